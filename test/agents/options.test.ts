// What the compiler makes of `approve`, `history` and `response`, and the types that reach the module.
import { check } from "graphc/compiler";
import { expect, test } from "vitest";
import { IMPORTS } from "../langchain/support.js";
import { buildGraphs, makeProject, specFiles, writeFiles } from "../support/project.js";
import { STRICTEST, tsc, TYPESCRIPTS } from "../support/tsc.js";

const TOOLS = `${IMPORTS}
  const S = state({ messages: messages(), ceiling: value(100) }).context<{ model: BaseChatModel }>();
  const refund = stateTool(S, { name: "refund", description: "", schema: z.object({ cents: z.number() }) }, () => "ok");
  const mail = tool(() => "sent", { name: "mail", description: "", schema: z.object({ to: z.string() }) });
  const answer = z.object({ city: z.string() });`;

const { folder, report } = await buildGraphs({
  approving: `${TOOLS} export default toolAgent(S, {
    tools: [refund, mail], limit: 3, approve: { refund: (args, s) => args.cents > s.ceiling, mail: true } });`,
  node: `${TOOLS} export default S.graph({
    start: "tools", nodes: { tools: toolNode([refund, mail], { approve: { refund: (args, s) => args.cents > s.ceiling } }) },
    edges: { tools: END } });`,
  trimming: `${TOOLS} export default toolAgent({ tools: [mail], limit: 3, history: { maxTokens: 500 } });`,
  summarizing: `${TOOLS} export default toolAgent({ tools: [mail], limit: 3, history: { maxTokens: 500, summarize: true } });`,
  answering: `${TOOLS} export default toolAgent({ tools: [mail], limit: 3, response: answer, output: ["response"] });`,
  givingUp: `${TOOLS} export default toolAgent(S, { tools: [], limit: { max: 3, else: END }, response: answer });`,
  inside: `${TOOLS} const agent = toolAgent(S, { tools: [], limit: 2, response: answer });
    export default state({ ...S.fields, response: value<{ city: string }>(), shown: value("") }).context<{ model: BaseChatModel }>().graph({
      start: "agent", nodes: { agent: { graph: agent }, show: (s) => ({ shown: s.response.city }) }, edges: { agent: "show", show: END } });`,
});

test("they give no warning, and a summary counts in the cost", () => {
  expect(report.diagnostics).toEqual([]);
  const calls = Object.fromEntries(report.graphs.map(({ name, cost }) => [name, cost!.calls]));
  expect(calls).toMatchObject({ approving: 3, trimming: 3, summarizing: 6, answering: 3 });
});

test("a name in approve that is no tool's is an error", async () => {
  const slip = `${TOOLS} export default toolAgent(S, { tools: [refund, mail], limit: 3, approve: { refnud: true } });`;
  const { diagnostics } = await check("specs", { cwd: makeProject(specFiles({ slip })) });
  expect(diagnostics).toMatchObject([{ code: "type-error", help: 'did you mean "refund"?' }]);
});

test.each(Object.keys(TYPESCRIPTS))("TypeScript %s sees questions, answers and responses", async (version) => {
  writeFiles(folder, {
    "tsconfig.json": JSON.stringify({
      compilerOptions: { ...STRICTEST, noUnusedLocals: false, declaration: true, types: ["node"] },
      files: ["use.ts"],
    }),
    "use.ts": `import { resume } from "graphc";
      import approving, { type Context } from "./generated/approving.js";
      import answering from "./generated/answering.js";
      import givingUp from "./generated/givingUp.js";
      import "./generated/node.js";
      import "./generated/inside.js";
      declare const context: Context;
      const { value } = (await approving.invoke({ messages: "hi" }, { context })).__interrupt__![0]!;
      const shown: number | string = value.tool === "refund" ? value.args.cents : value.args.to;
      await approving.invoke(resume({ args: { cents: 1 } }), { context });
      await approving.invoke(resume({ reason: "too much" }), { context });
      // @ts-expect-error
      await approving.invoke(resume({ args: { cents: "1" } }), { context });
      // @ts-expect-error
      await approving.invoke(resume("yes"), { context });
      const city: string = (await answering.invoke({ messages: "hi" }, { context })).response.city;
      // @ts-expect-error
      (await answering.invoke({ messages: "hi" }, { context })).response.town;
      // @ts-expect-error
      (await givingUp.invoke({ messages: "hi" }, { context })).response.city;`,
  });
  expect(await tsc(folder, version)).toEqual([]);
});
