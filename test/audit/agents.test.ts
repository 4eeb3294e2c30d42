// Prebuilt agents and entrypoints. Each is also run, on a model that counts its calls.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { audit } from "graphc/compiler";
import { graphc, importFrom, makeProject, stripTypes } from "../support/project.js";
import { MODEL, OF_LANGCHAIN, OF_LANGGRAPH } from "./agent-programs.js";

const CASES = Object.entries({ ...OF_LANGGRAPH, ...OF_LANGCHAIN });
const cwd = makeProject({
  "model.ts": MODEL,
  ...Object.fromEntries(CASES.map(([name, [text]]) => [`${name}.ts`, text])),
});
const report = await audit(".", { cwd });
stripTypes(cwd);

test.each(CASES)("says what bounds %s", (name, [, boundedBy, { calls = null, turns, note } = {}]) => {
  expect(report.agents!.filter(({ file }) => file === `${name}.ts`)).toMatchObject([
    {
      boundedBy,
      calls,
      ...(turns && { turns }),
      ...(note && { notes: expect.arrayContaining([expect.stringContaining(note)]) }),
    },
  ]);
});

test.each(CASES)("LangGraph agrees on %s", async (name, [, boundedBy, expected]) => {
  const {
    calls,
    made = calls,
    fails = 0,
    ending = boundedBy === "recursionLimit" ? "GraphRecursionError" : "ends",
  } = expected!;
  const { seen } = await importFrom(cwd, "model.js");
  Object.assign(seen, { calls: 0, fails });
  const { agent } = await importFrom(cwd, `${name}.js`);
  const found = await agent.invoke({ messages: ["hello"] }, { configurable: { thread_id: "1" } }).then(
    () => "ends",
    (error: Error) => error.name,
  );
  expect([seen.calls, found]).toEqual([made, ending]);
});

const forms = makeProject({
  "alias.ts": `import { createAgent as build } from "langchain";\nexport const aliased = build({ model: "a" });`,
  "barrel.ts": `export { createAgent as agentOf, modelCallLimitMiddleware as cap } from "langchain";`,
  "barrelled.ts": `import { agentOf, cap } from "./barrel.js";\nimport { MOST, tools } from "./settings.js";\nexport default agentOf({ model: "a", tools, middleware: [cap({ runLimit: MOST })] });`,
  "settings.ts": `import { mine } from "some-package";\nexport const MOST = 7;\nexport const tools = [mine];\nexport const config = { recursionLimit: 80 };`,
  "namespace.ts": `import * as lg from "@langchain/langgraph";\nimport * as prebuilt from "@langchain/langgraph/prebuilt";\nconst flow = lg.entrypoint({ name: "a" }, () => 1);\nconst react = prebuilt.createReactAgent({ llm, tools }).withConfig({ recursionLimit: 9 });`,
  "required.cjs": `const { createReactAgent: make } = require("@langchain/langgraph/prebuilt");\nconst lc = require("langchain");\nconst first = make({ llm, tools });\nconst second = (0, lc.createAgent)({ model: "a" });`,
  "loaded.ts": `export async function load() {\n  const { createAgent } = await import("langchain");\n  return createAgent({ model: "a", tools });\n}`,
  "factory.ts": `import { createAgent } from "langchain";\nexport const team = (options) => createAgent({ model: "a", ...options });`,
  "caller.ts": `import { team } from "./factory.js";\nimport { load } from "./loaded.js";\nimport { config } from "./settings.js";\nteam({ tools: [] });\nexport const run = async (most) => { const one = await load(); await one.invoke({}, config); await one.stream({}, { recursionLimit: most }); };`,
  "renamed.ts": `import { createAgent } from "langchain";\nexport const desk = (tools) => createAgent({ model: "a", tools });\ndesk([]);`,
  "renaming.ts": `import { desk as table } from "./renamed.js";\ntable(tools);`,
  "twice.ts": `import { createAgent } from "langchain";\nconst inner = (tools) => createAgent({ model: "a", tools });\nexport const outer = (tools) => inner(tools);\nouter([]);`,
  "twice-removed.ts": `import { outer } from "./twice.js";\nouter([search]);`,
  "others/own.ts": `import { createReactAgent } from "langchain/agents";\nimport { entrypoint } from "some-package";\nfunction createAgent() {}\ncreateAgent();\ncreateReactAgent({});\nentrypoint("a", () => {});`,
});
// As in a project whose packages are not installed.
fs.rmSync(path.join(forms, "node_modules/langchain"));

test("finds agents under any name, and follows them through files", async () => {
  const { agents, graphs, diagnostics } = await audit(".", { cwd: forms });
  expect([graphs, diagnostics]).toEqual([[], []]);
  expect(
    agents!.map(
      ({ file, line, name, kind, boundedBy, turns }) => `${file}:${line} ${name} ${kind} ${boundedBy} ${turns}`,
    ),
  ).toEqual([
    "alias.ts:2 aliased createAgent no-tools 1",
    "barrelled.ts:3 barrelled createAgent modelCallLimitMiddleware 7",
    "factory.ts:2 team createAgent no-tools 1",
    "loaded.ts:3 load createAgent recursionLimit null",
    "namespace.ts:3 flow entrypoint code null",
    "namespace.ts:4 react createReactAgent recursionLimit null",
    "renamed.ts:2 desk createAgent recursionLimit null",
    "required.cjs:3 first createReactAgent recursionLimit null",
    "required.cjs:4 second createAgent no-tools 1",
    "twice.ts:2 inner createAgent recursionLimit null",
  ]);
  expect(agents!.flatMap(({ name, recursionLimits }) => recursionLimits.map((one) => ({ name, ...one })))).toEqual([
    { name: "load", file: "settings.ts", line: 4, steps: 80 },
    { name: "load", file: "caller.ts", line: 5, steps: null },
    { name: "react", file: "namespace.ts", line: 4, steps: 9 },
  ]);
});

test("functions of the same names from elsewhere make no agents", () =>
  expect(audit("others", { cwd: forms })).rejects.toThrow("there is no LangGraph graph in others"));

test("a project with only agents passes, and the command says what bounds each", () => {
  expect(
    graphc(forms, "audit", "alias.ts", "barrelled.ts", "barrel.ts", "namespace.ts", "--deny-warnings"),
  ).toMatchObject({
    status: 0,
    stdout: `alias.ts:2 aliased: createAgent, at most 1 model call, as it has no tools
barrelled.ts:3 barrelled: createAgent, at most 7 turns, by modelCallLimitMiddleware
  note: its tools may call models of their own
namespace.ts:3 flow: entrypoint, no model calls
namespace.ts:4 react: createReactAgent, only recursionLimit is sure to bound its model calls (9 steps at namespace.ts:4, 25 steps by default)
4 agents, no findings
`,
  });
});

test("lists deep agents, supervisors and swarms", async () => {
  const cwd = makeProject({
    "team.ts": `import { createDeepAgent } from "deepagents";
      import { modelCallLimitMiddleware } from "langchain";
      import { createSupervisor } from "@langchain/langgraph-supervisor";
      import { createSwarm } from "@langchain/langgraph-swarm";
      export const free = createDeepAgent();
      export const capped = createDeepAgent({ middleware: [modelCallLimitMiddleware({ runLimit: 4 })] });
      export const boss = createSupervisor({ agents: [free, capped], llm }).compile();
      export const swarm = createSwarm({ agents: [free, capped], defaultActiveAgent: "free" });
      boss.invoke({}, { recursionLimit: 40 });`,
    "own.ts": `const createSupervisor = () => 1;\ncreateSupervisor();`,
  });
  expect((await audit(".", { cwd })).agents).toMatchObject([
    { name: "free", kind: "createDeepAgent", boundedBy: "recursionLimit" },
    { name: "capped", boundedBy: "modelCallLimitMiddleware", turns: 4, calls: null },
    { name: "boss", kind: "createSupervisor", boundedBy: "recursionLimit", recursionLimits: [{ steps: 40 }] },
    { name: "swarm", kind: "createSwarm", boundedBy: "recursionLimit" },
  ]);
});
