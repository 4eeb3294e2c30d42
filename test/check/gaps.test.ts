// Where a function is not followed in full, the module still works, and graphc says what it did not follow.
import { check } from "graphc/compiler";
import { describe, expect, test } from "vitest";
import { buildGraphs, graphc, importFrom, makeProject, specFiles } from "../support/project.js";

const CHILD = `export const child = state({ left: value(1), laps: sum() }).graph({
  start: "inner",
  nodes: { inner: (s) => ({ left: s.left - 1, laps: 1 }) },
  edges: { inner: (s) => (s.left > 0 ? "inner" : END) },
});`;
const parent = (before: string, call: string) => `import type { Run } from "graphc";
${CHILD}
type Handler = (run: Run) => Promise<{ laps: number }>;
${before}
export default state({ out: value(0) }).context<{ plugin: Handler; boxed(box: { run: Run }): ReturnType<Handler> }>().graph({
  start: "work",
  nodes: { work: async (_s, run) => ({ out: (await ${call}).laps }) },
  edges: { work: END },
});`;
/** A chain of calls that is too deep for the reader's stack, and not for the machine's. */
const chain = (last: string) =>
  Array.from(
    { length: 1500 },
    (_, at) =>
      `function f${at}<T>(run: Run, value: T): ${last === "value" ? "T" : "ReturnType<Handler>"} { return ${at < 1499 ? `f${at + 1}(run, value)` : last}; }`,
  ).join("\n");

const { graphs, bounds, folder } = await buildGraphs({
  input: parent("", "run.call(child, { left: 5 })"),
  registry: parent(
    'const all: Record<string, Handler> = {};\nall["a"] = (run) => run.call(child, { left: 3 });',
    'all["a"]!(run)',
  ),
  context: parent("", "run.context.plugin(run)"),
  boxed: parent("", "run.context.boxed({ run })"),
  wrapped: parent(
    "const memo = (fn: Handler): Handler => new Proxy(fn, {});\nconst handler = memo((run) => run.call(child, {}));",
    "handler(run)",
  ),
  deep: parent(chain("run.call(child, {})"), "f0(run, 0)"),
  jumping: `import type { Run } from "graphc";
${chain("value")}
const leave = (n: number) => { if (n === 1) return goto("other", {}); return {}; };
export default state({ n: value(0) }).graph({
  input: ["n"],
  start: "work",
  nodes: { work: (s, run) => { if (f0(run, s.n) === 0) return goto(END, {}); return leave(s.n); }, next: () => ({ n: 5 }), other: () => ({ n: 7 }) },
  edges: { work: "next", next: END, other: END },
});`,
});

test("a body that is not followed keeps each goto, though its return type is {}", async () => {
  const ends = await Promise.all([0, 1, 2].map((n) => graphs.jumping.invoke({ n })));
  expect(ends).toEqual([{ n: 0 }, { n: 7 }, { n: 5 }]);
});

describe("a fresh build calls its child", () => {
  test("with the value that it passes", async () => {
    expect(bounds.input.visits["work/inner"]).toBe(5);
    expect(await graphs.input.invoke({})).toEqual({ out: 5 });
  });

  test("through a registry", async () => {
    expect(bounds.registry.visits["work/inner"]).toBe(3);
    expect(await graphs.registry.invoke({})).toEqual({ out: 3 });
  });

  test.each(["context", "boxed", "wrapped", "deep"] as const)("through code that is not followed: %s", async (name) => {
    const { child } = await importFrom(folder, `specs/${name}.js`);
    const context = { plugin: (run: any) => run.call(child, {}), boxed: ({ run }: any) => run.call(child, {}) };
    expect(bounds[name].visits["work/inner"]).toBe(null);
    expect(await graphs[name].invoke({}, { context })).toEqual({ out: 1 });
  });
});

test("explain lists what was not followed", () => {
  expect(graphc(folder, "explain", "specs/context.ts").stdout).toMatch(
    /Not followed\n {2}"work" hands `run` to code .*\(specs\/context.ts:12\)/,
  );
  expect(graphc(folder, "explain", "specs/deep.ts").stdout).toContain('"work" is too intricate to follow, so');
  expect(graphc(folder, "explain", "specs/registry.ts").stdout).not.toContain("Not followed");
});

test("a diagnostic names the function that could not be followed, and keeps what was found in it", async () => {
  const spec = `import type { Run } from "graphc";
${chain("value")}
export default state({ n: sum(), log: append<string>(), draft: value<string>() }).graph({
  input: [],
  output: [],
  start: "work",
  nodes: { work: (s, run) => (s.log.push("x"), { n: f0(run, 1) }) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});`;
  const { diagnostics } = await check("specs", { cwd: makeProject(specFiles({ spec })) });
  const named = expect.arrayContaining([expect.stringContaining('"work" is too intricate to follow')]);
  expect(diagnostics).toMatchObject([
    { code: "read-before-write", severity: "warning", notes: named },
    { code: "state-mutation" },
    { code: "unbounded-loop", notes: named },
  ]);
});
