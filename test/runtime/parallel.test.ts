import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { overwrite } from "graphc";
import { failure, gate, idle, logging, never, on } from "./support.js";

const names = ["z", "n2", "😀", "b", "ｚ", "B", "n10"];
const S = logging();
const { graphs } = await buildGraphs({
  wide: `${S} export default S.graph({ start: ${JSON.stringify(names)},
    nodes: { ${names.map((name) => `"${name}": note`).join()} }, edges: { ${names.map((name) => `"${name}": END`).join()} } });`,
  views: `export default state({ n: sum(), seen: append<number>() }).graph({ start: ["a", "b"], edges: { a: END, b: END },
    nodes: { a: (s) => ({ n: 1, seen: [s.n] }), b: async (s) => { await null; return { n: 2, seen: [s.n] }; } } });`,
  writes: `type U = { n?: number; last?: string };
    export default state({ n: sum(), last: value(""), updates: value<U[]>([]) }).graph({ output: ["n", "last"],
      start: (s) => s.updates.map((u) => send("w", u)), nodes: { w: { each: (u: U) => u } }, edges: { w: END } });`,
  keeping: `export default state({ last: reducer((a: string, b?: string) => b ?? a, ""), writes: value<(string | undefined)[]>([]) }).graph({
      output: ["last"], start: (s) => s.writes.map((last) => send("w", last)), nodes: { w: { each: (last?: string) => ({ last }) } }, edges: { w: END } });`,
  nested: `import wide from "./wide.js"; ${S} export default S.graph({ start: ["x", "y"], nodes: { x: { graph: wide }, y: { graph: wide } }, edges: { x: END, y: END } });`,
  calls: `import wide from "./wide.js"; ${S} export default S.graph({ start: "a", edges: { a: END }, nodes: {
    a: async (_, run) => ({ log: (await Promise.all([run.call(wide, {}), run.call(wide, {}), run.call(wide, {})])).flatMap((r) => r.log) }) } });`,
});
const ordered = ["B", "b", "n10", "n2", "z", "ｚ", "😀"];

/** Finishes one task at a time, the newest first, and notes how many were running. */
async function lastFirst(graph: any, concurrency?: number | null) {
  const running: (() => void)[] = [];
  let most = 0;
  const call = graph.invoke(
    {},
    on(() => new Promise<void>((open) => (most = Math.max(most, running.push(open)))), { concurrency }),
  );
  for (await idle(); running.length > 0; await idle()) running.pop()!();
  return { log: (await call).log, most };
}

test.each([
  [undefined, 7],
  [null, 7],
  [1, 1],
  [2, 2],
  [6, 6],
  [50, 7],
])("at concurrency %s, %d run at once and writes go in code-point order", async (concurrency, most) =>
  expect(await lastFirst(graphs.wide, concurrency)).toEqual({ log: ordered, most }),
);

test.each([1, 2, 3, 10])("subgraphs share a concurrency of %d", async (most) => {
  expect(await lastFirst(graphs.nested, most)).toEqual({ log: [...ordered, ...ordered], most });
});

test.each([1, 2, 3, 10])("the calls of one node share a concurrency of %d", async (most) => {
  expect(await lastFirst(graphs.calls, most)).toEqual({ log: [...ordered, ...ordered, ...ordered], most });
});

test("the tasks of a step start from one state", async () => {
  expect(await graphs.views.invoke({ n: 5 })).toEqual({ n: 8, seen: [5, 5] });
});

test.each([
  [{ last: "a" }, { last: "a" }],
  [{ n: overwrite(1) }, { n: 1 }],
  [{ n: 1 }, { n: overwrite(1) }],
])("%o beside %o is a conflict", async (...updates) => {
  expect(await failure(graphs.writes.invoke({ updates }))).toMatchObject({
    code: "invalid-update",
    node: "w",
    state: { n: 0, last: "" },
  });
});

test("an overwrite beside no write is no conflict", async () => {
  expect(await graphs.writes.invoke({ updates: [{ n: overwrite(4) }, { n: undefined, last: "x" }] })).toEqual({
    n: 4,
    last: "x",
  });
});

test("a reducer that keeps the last write takes one in a step, and undefined is none", async () => {
  expect(await graphs.keeping.invoke({ writes: ["a", undefined] })).toEqual({ last: "a" });
  expect(await failure(graphs.keeping.invoke({ writes: ["a", "b"] }))).toMatchObject({ code: "invalid-update" });
});

test("a failure names its node, aborts its siblings, and starts no other task", async () => {
  const signals: Record<string, AbortSignal> = {};
  const failing = gate();
  const call = graphs.wide.invoke(
    {},
    on((run) => ((signals[run.node] = run.signal), run.node === "b" ? failing.opened : never()), { concurrency: 3 }),
  );
  await idle();
  failing.fail(new Error("boom"));
  expect(await failure(call)).toMatchObject({ code: "node-failed", node: "b", state: { log: [] } });
  await idle();
  expect([Object.keys(signals), signals.B!.aborted, signals.n10!.aborted]).toEqual([["B", "b", "n10"], true, true]);
});
