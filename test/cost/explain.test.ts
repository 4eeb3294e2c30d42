// How the model calls of a graph are shown: by check, explain and draw, and under a ceiling.
import { build, check } from "graphc/compiler";
import { expect, test } from "vitest";
import { adding, cli } from "../cli/support.js";
import { makeProject } from "../support/project.js";

const HELPERS = `import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { Runnable } from "@langchain/core/runnables";
import { END, state, sum, value, type RunOf } from "graphc";
export const S = state({ n: sum(), pages: value<string[]>([]) }).context<{ model: BaseChatModel; some: Runnable; look(): string }>();
export const ask = (run: RunOf<typeof S>) => run.context.model.invoke("q");
export const once = S.node(async (_, run) => { await ask(run); });
export const child = S.graph({ start: "inner", nodes: { inner: once }, edges: { inner: END } });
export const endless = S.graph({ start: "inner", nodes: { inner: async (_, run) => { while ((await ask(run)).text); } }, edges: { inner: END } });
export declare function elsewhere(...args: unknown[]): Promise<string>;
import { messages, stateTool, toolAgent } from "graphc/langchain";
import { z } from "zod";
const Chat = state({ messages: messages() }).context<{ model: BaseChatModel }>();
const asking = stateTool(Chat, { name: "ask", description: "", schema: z.object({}) }, async (_, s, run) => (await run.context.model.invoke("q")).text);
export const agent = toolAgent(Chat, { tools: [asking], limit: 3 });`;

/** The graph is on line 3. */
const spec = (graph: string) => `import { END, send } from "graphc";
import { agent, ask, child, elsewhere, endless, once, S } from "../helpers.js";
export default S.graph({ ${graph} });`;
const only = (node: string, rest = "") => `start: "a", nodes: { a: ${node} }, edges: { a: END }, ${rest}`;
const doing = (body: string) => only(`async (s, run) => { ${body} }`);
const LOOP = "for (const _ of s.pages) await ask(run);";

const UNKNOWN: Record<string, [graph: string, reason: RegExp]> = {
  loop: [doing(LOOP), /"a" calls a model in a loop.*loop.ts:3\)\n.*slice.*the node `calls: n`/],
  batch: [doing("await run.context.model.batch(s.pages);"), /"a" gives a model a batch/],
  callback: [doing("await elsewhere(() => ask(run));"), /"a" (calls a model in a callback|hands a model)/],
  recursion: [
    doing("const f = async (): Promise<void> => { if ((await ask(run)).text) await f(); }; await f();"),
    /recursive/,
  ],
  handed: [doing("await elsewhere(run.context.model);"), /"a" hands a model/],
  make: [doing('await run.context.some.invoke("q");'), /"a" calls a Runnable, an agent or a graph of unknown make/],
  tool: [only("{ graph: agent }"), /"a\/tools" has a tool that calls a model.*helpers.ts:\d+/],
  callee: [doing("for (const _ of s.pages) await run.call(child, {});"), /"a" can give `run.call` a graph/],
  "in-callee": [doing("await run.call(endless, {});"), /"a\/inner" calls a model in a loop.*\(helpers.ts:8\)/],
  "in-subgraph": [only("{ graph: endless }"), /"a\/inner" calls a model in a loop.*\(helpers.ts:8\)/],
  attempts: [
    only("{ retry: { attempts: Number(process.env.N) }, calls: 1, run: once }"),
    /`retry.attempts` has no bound/,
  ],
  "retried-subgraph": [
    only("{ retry: { attempts: Number(process.env.N) }, graph: child }"),
    /`retry.attempts` has no bound/,
  ],
  visits: [
    'start: "a", nodes: { a: { limit: Infinity, run: once } }, edges: { a: (_, run) => (run.context.look() ? "a" : END) }',
    /"a" calls a model, and has no bound on its visits.*\n.*limit.*budget/,
  ],
  tasks: [
    'start: (s) => s.pages.map((page) => send("a", page)), nodes: { a: { each: async (_: string, run) => { await ask(run); } } }, edges: { a: END }',
    /"a" calls a model, and has no bound on its tasks/,
  ],
  router: [
    `start: "a", nodes: { a: { calls: 1, run: once } }, edges: { a: async (s, run) => { ${LOOP} return END; } }`,
    /the router of "a" calls a model in a loop.*\n.*budget/,
  ],
  start: [
    `start: async (s, run) => { ${LOOP} return "a" as const; }, nodes: { a: () => {} }, edges: { a: END }`,
    /the start router calls a model in a loop/,
  ],
  overflow: [
    doing("for (let i = 0; i < 1e9; i++) for (let j = 0; j < 1e9; j++) await ask(run);"),
    /more model calls than a number holds/,
  ],
};

const cwd = makeProject({
  "helpers.ts": HELPERS,
  ...Object.fromEntries(Object.entries(UNKNOWN).map(([name, [graph]]) => [`unknown/${name}.ts`, spec(graph)])),
  "specs/plain.ts": adding(),
  "specs/metered.ts": spec(only("() => {}", "budget: { usd: 1 }")),
  "specs/three.ts": spec(
    `start: "a", edges: { a: "b", b: "c", c: END },
    nodes: { a: once, b: { graph: child }, c: async (_, run) => { run.context.look(); run.context.look(); await ask(run); } }`,
  ),
  "specs/capped.ts": spec(only(`{ calls: 7, run: async (s, run) => { ${LOOP} } }`, "budget: { calls: 2 }")),
});

const explained = await cli(cwd, "explain", "unknown");
const partOn = (text: string, file: string) =>
  text.split(/^(?=\S+\.ts: one call)/m).find((part) => part.startsWith(file));

test.each(Object.entries(UNKNOWN))("explain says why the number is unknown: %s", (name, [, reason]) => {
  const part = partOn(explained.stdout, `unknown/${name}.ts`);
  expect(part, explained.stdout).toContain("makes an unknown number of model calls");
  const [, reasons] = /is not known\n(.*?)\n\n/s.exec(part!)!;
  expect(reasons).toMatch(reason);
  expect(reasons!.split("\n")).toHaveLength(2);
});

test("explain gives each call's line, the caps and each assumption once", async () => {
  const { stdout } = await cli(cwd, "explain", "specs");
  const three = partOn(stdout, "specs/three.ts");
  expect(three).toContain("one call ends within 3 steps, and makes at most 3 model calls");
  expect(three).toContain('Model calls\n  run.context.model.invoke (helpers.ts:5) in "a", "c", "b/inner"\n');
  expect(three).toContain("Assumed to call no model\n  specs/three.ts: run.context.look (line 4)\n");
  expect(three).toMatch(/^b\/inner +1 +1 +1$/m);
  expect(partOn(stdout, "specs/capped.ts")).toMatch(/budget of 2 model calls.*\n.*"a" declares at most 7 model calls/);
  expect(partOn(stdout, "specs/metered.ts")).toContain("lowers no figure");
  expect(partOn(stdout, "specs/plain.ts")).not.toMatch(/model/i);
});

test("check speaks of model calls wherever there is a meter, and --max-calls is part of the cache's key", async () => {
  expect((await cli(cwd, "check", "specs", "unknown/loop.ts")).stdout.split("\n")).toEqual([
    "specs/capped.ts: 1 node, at most 1 step and 2 model calls",
    "specs/metered.ts: 1 node, at most 1 step and 0 model calls",
    "specs/plain.ts: 1 node, at most 1 step",
    "specs/three.ts: 3 nodes, at most 3 steps and 3 model calls",
    "unknown/loop.ts: 1 node, at most 1 step, and an unknown number of model calls",
    "",
  ]);
  const { status, stdout } = await cli(
    cwd,
    "check",
    "specs",
    "unknown/loop.ts",
    "--max-calls",
    "2",
    "--format",
    "json",
  );
  const { diagnostics, graphs } = JSON.parse(stdout);
  expect([status, graphs.length]).toEqual([1, 5]);
  expect(diagnostics).toMatchObject([
    { code: "too-many-calls", message: '"three" can make 3 model calls, and the most allowed is 2' },
    { code: "too-many-calls", file: "unknown/loop.ts", notes: [expect.stringMatching(/in a loop.*\(line 3\)$/)] },
  ]);
  expect(await cli(cwd, "check", "--max-calls", "-1")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("whole"),
  });
});

test("maxCalls stops a build, and names a cause in another file", async () => {
  const { diagnostics, outputs } = await build("unknown/in-subgraph.ts", { cwd, maxCalls: 1000 });
  expect(diagnostics).toMatchObject([{ notes: [expect.stringContaining("(line 8 of ../helpers.ts)")] }]);
  expect(outputs).toEqual([]);
  expect((await check("specs/three.ts", { cwd, maxCalls: 3 })).diagnostics).toEqual([]);
});

test.each([
  ["svg", "specs/three.ts", /≤ 1 model call.*three: at most 3 steps and 3 model calls/s],
  ["dot", "specs/capped.ts", /1 step and 2 model calls.*≤ 2 model calls/s],
  ["mermaid", "unknown/loop.ts", /model calls unknown.*an unknown number of model calls/s],
])("a picture in %s shows the calls of the graph and of each node", async (format, file, shown) => {
  expect((await cli(cwd, "draw", file, "--format", format)).stdout).toMatch(shown);
});
