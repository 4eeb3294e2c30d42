// Where a person sees the rules: the module, `explain`, the pictures, the local page and the editor.
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { graphc, makeProject, ROOT, specFiles } from "../support/project.js";
import { STRICTEST, tsc, TYPESCRIPTS } from "../support/tsc.js";
import { startDev } from "../dev/support.js";

const paying = (rules: string) => `
  const S = state({ amount: value(0), to: value(""), approved: value(false) });
  const review = S.graph({
    start: "ask", nodes: { ask: (s, run) => ({ approved: run.interrupt<boolean>(s.amount) }) }, edges: { ask: END },
    rules: { ask: { notAfter: "ask" } },
  });
  export default S.graph({
    start: "review",
    nodes: { review: { graph: review }, pay: (s) => void s.amount.toFixed() },
    edges: { review: (s) => (s.approved ? "pay" : END), pay: END },
    rules: ${rules},
  });`;
const SOUND = `{ pay: [{ after: "review/ask", fresh: true, unchanged: ["amount"] }, { when: (s) => /<b>\\*\\//.test(s.to) }] }`;
const cwd = makeProject(specFiles({ sound: paying(SOUND), broken: paying(`{ pay: { notAfter: "review/ask" } }`) }));

test("explain gives each rule with its verdict", () => {
  const { stdout } = graphc(cwd, "explain", "specs/sound.ts");
  expect(stdout).toContain(
    'pay runs only after a fresh "review/ask", with "amount" unchanged\n    proved and enforced (specs/sound.ts:12)',
  );
  expect(stdout).toMatch(/pay runs only when .*test\(s.to\)\n    enforced, but not proved/);
  expect(stdout).toContain('review/ask runs never after "review/ask"\n    proved and enforced');
});

test("a picture has a node's rules in its box, and marks the node of a broken one", () => {
  expect(graphc(cwd, "draw", "specs/sound.ts", "--format", "dot").stdout).toContain(
    String.raw`"pay\nrule: only after a fresh \"review/ask\"\nwith \"amount\" unchanged\nrule: only when`,
  );
  expect(graphc(cwd, "draw", "specs/sound.ts", "--format", "svg").stdout).not.toContain("<b>");
  expect(graphc(cwd, "draw", "specs/broken.ts", "--format", "dot").stdout).toMatch(
    /"pay\\nrule: .*error: broken-rule"/,
  );
});

test("a module has them in the node's case", () => {
  expect(graphc(cwd, "build", "specs/sound.ts").status).toBe(0);
  expect(fs.readFileSync(path.join(cwd, "generated/sound.ts"), "utf8")).toMatch(
    /case "pay":.*\n *\/\/ by rule, runs only after a fresh "review\/ask", with "amount" unchanged\n/,
  );
});

test("the manual shows the error that its spec really gives", () => {
  const repriced = fs.readFileSync(path.join(ROOT, "test/cases/broken-rule/repriced.ts"), "utf8");
  const { stdout } = graphc(makeProject({ "specs/a.ts": repriced }), "check");
  const lines = stdout.split("\n").filter((line) => /^error| = /.test(line));
  expect(fs.readFileSync(path.join(ROOT, "docs/guides/rules.md"), "utf8")).toContain(lines.join("\n"));
});

test("the local page lists them", async () => {
  const dev = await startDev(cwd);
  onTestFinished(() => dev.stop().then(() => {}));
  const rules = async () => (await dev.ask("view", { file: "specs/sound.ts" })).at(-1).result.rules;
  await vi.waitFor(async () => expect(await rules()).toHaveLength(3), 60_000);
  expect(await rules()).toContainEqual(["review/ask", 'runs never after "review/ask": proved and enforced']);
});

const SLIPS = {
  node: `{ pya: { after: "review" } }`,
  innerNode: `{ "review/aks": { after: "pay" } }`,
  after: `{ pay: { after: ["review", "reveiw"] } }`,
  innerAfter: `{ pay: { notAfter: "review/aks" } }`,
  noSubgraph: `{ review: { followedBy: "pay/ask" } }`,
  field: `{ pay: { after: "review", unchanged: ["amuont"] } }`,
  read: `{ pay: { when: (s) => s.aproved } }`,
  async: `{ pay: { when: async (s) => s.approved } }`,
  key: `{ pay: { after: "review", frseh: true } }`,
};

test.each(Object.keys(TYPESCRIPTS))("TypeScript %s finds each slip in a rule, and nothing else", async (version) => {
  const slips = Object.fromEntries(Object.entries(SLIPS).map(([name, rules]) => [name, paying(rules)]));
  const agent = `import { toolAgent } from "graphc/langchain";
    const agent = toolAgent({ tools: [], limit: 3, rules: { tools: { after: "model", fresh: true } } });
    const inner = state({}).graph({ start: "a", nodes: { a: () => {} }, edges: { a: END } });
    let same = inner;
    same = state({}).graph({ start: "b", nodes: { b: () => {} }, edges: { b: END } });
    const middle = state({}).graph({ start: "inner", nodes: { inner: { graph: inner } }, edges: { inner: END } });
    const vague: import("graphc").AnySpec<unknown> = same;
    export default state({}).context<import("graphc").ContextOf<typeof agent>>().graph({
      start: "agent", nodes: { agent: { graph: agent, limit: 2 }, middle: { graph: middle }, vague: { graph: vague } },
      rules: { "middle/inner/a": { after: "agent/model", notAfter: "vague/b" } },
    });`;
  const options = { ...STRICTEST, noUnusedLocals: false, types: ["node"] };
  const project = makeProject({
    ...specFiles({ ...slips, sound: paying(SOUND), agent }),
    "tsconfig.json": JSON.stringify({ compilerOptions: options }),
  });
  const files = (await tsc(project, version)).map((error) => /^specs\/(\w+)/.exec(error)![1]!);
  expect([...new Set(files)].sort()).toEqual(Object.keys(SLIPS).sort());
});
