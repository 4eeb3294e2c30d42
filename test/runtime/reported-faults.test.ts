import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { getEventListeners } from "node:events";
import { collect, failure, gate, idle, logging, on } from "./support.js";

// Faults that users of other graph engines have reported, each with its right value.
const S = logging(`items: value<number[]>([])`) + "const join = { run: note, join: true } as const;";
const around = (child: string, name: string) => `import child from "./${child}.js"; ${S}
  export default S.graph({ start: "${name}", nodes: { ${name}: note, sub: { graph: child } }, edges: { ${name}: "sub", sub: END } });`;
const secretive = logging(`secret: value("")`);
const { graphs } = await buildGraphs({
  fan: `${S} export default S.graph({ start: (s) => s.items.map((n) => send("w", n)), nodes: { w: { each: item } }, edges: { w: END } });`,
  skipped: `${S} export default S.graph({ start: (s) => s.items.length ? ["a", "b"] : ["a"], nodes: { a: note, b: note, j: join }, edges: { a: "j", b: "j", j: END } });`,
  leaf: `${S} export default S.graph({ start: "x", nodes: { x: note, y: note }, edges: { x: "y", y: END } });`,
  middle: around("leaf", "m"),
  top: around("middle", "t"),
  pair: `import leaf from "./leaf.js"; ${S} export default S.graph({ start: ["p", "q"], nodes: { p: { graph: leaf }, q: { graph: leaf } }, edges: { p: END, q: END } });`,
  joins: `${S} export default S.graph({ start: ["plain", "split"], nodes: { plain: note, split: note, w: { each: item }, inner: join, outer: join },
    edges: { plain: "outer", split: (s) => s.items.map((n) => send("w", n)), w: "inner", inner: "outer", outer: END } });`,
  teller: `${secretive} export default S.graph({ start: "a", nodes: { a: () => ({ secret: "inner", log: ["inner"] }) }, edges: { a: END } });`,
  hidden: `import teller from "./teller.js"; ${secretive} export default S.graph({ output: ["log"], start: "a",
    nodes: { a: () => ({ secret: "outer", log: ["outer"] }), sub: { graph: teller } }, edges: { a: "sub", sub: END } });`,
});

test.each([1, 2, 3, 4, 5, 6, 7, Infinity])(
  "six sent items give six results in order at concurrency %d",
  async (concurrency) => {
    const { log } = await graphs.fan.invoke(
      { items: [1, 2, 3, 4, 5, 6] },
      on((_, n) => n % 2 && idle(), { concurrency }),
    );
    expect(log).toEqual(["w1", "w2", "w3", "w4", "w5", "w6"]);
  },
);

test("a join behind a skipped branch runs once", async () =>
  expect((await graphs.skipped.invoke({})).log).toEqual(["a", "j"]));

test("a list gets one item from each writer at every level of subgraph", async () => {
  expect((await graphs.top.invoke({ log: ["in"] })).log).toEqual(["in", "t", "m", "x", "y"]);
});

test("parallel subgraphs do not clash over a field that neither wrote", async () => {
  expect(await graphs.pair.invoke({ items: [1] })).toEqual({ items: [1], log: ["x", "y", "x", "y"] });
});

test("a fan-out into an inner join, beside a plain branch, reaches the outer join", async () => {
  expect((await graphs.joins.invoke({ items: [1, 2] })).log).toEqual(["plain", "split", "w1", "w2", "inner", "outer"]);
  expect((await graphs.joins.invoke({})).log).toEqual(["plain", "split", "inner", "outer"]);
});

test("an abort that closes the stream stops the nested graph", async () => {
  const [controller, release] = [new AbortController(), gate()];
  const started: string[] = [];
  const hook = (run: any) => (started.push(run.node), run.node === "x" && (controller.abort(), release.opened));
  expect((await failure(collect(graphs.top.stream({}, on(hook, { signal: controller.signal }))))).code).toBe("aborted");
  release.open();
  await idle();
  expect(started).toEqual(["t", "m", "x"]);
});

test("a signal shared by many runs has one listener, and then none", async () => {
  const { signal } = new AbortController();
  const counts = new Set<number>();
  const options = on((run) => run.signal && counts.add(getEventListeners(signal, "abort").length), { signal });
  await Promise.all(
    Array.from({ length: 50 }, (_, n) =>
      n % 2 ? graphs.top.invoke({}, options) : collect(graphs.top.stream({}, options)),
    ),
  );
  expect([[...counts], getEventListeners(signal, "abort")]).toEqual([[1], []]);
});

test("a field left out of output is in no event, not even a subgraph's", async () => {
  const events = await collect(graphs.hidden.stream({ secret: "input" }));
  expect(events.map((event) => Object.keys(event.update ?? event.state ?? event.output))).toEqual(
    Array.from({ length: 7 }, () => ["log"]),
  );
});
