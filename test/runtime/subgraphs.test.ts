import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { collect, failure, gate, idle, logging, never, on } from "./support.js";

const S = logging();
const around = (child: string) => `import child from "./${child}.js"; ${S}
  export default S.graph({ start: "pre", nodes: { pre: note, sub: { graph: child } }, edges: { pre: "sub", sub: END } });`;
const calling = (child: string, body: string) => `import child from "./${child}.js"; ${S}
  export default S.graph({ start: "a", nodes: { a: async (_, run) => { ${body} } }, edges: { a: END } });`;
const shared = `n: sum(), list: append<number>(), bag: merge<{ a: number; b: number }>(), digits: reducer((t: string, n: number) => t + n, "")`;
const { graphs } = await buildGraphs({
  leaf: `${S} export default S.graph({ start: "leaf", nodes: { leaf: note }, edges: { leaf: END } });`,
  one: around("leaf"),
  two: around("one"),
  call: calling("two", `return { log: [(await run.call(child, { log: ["in"] })).log.join("+")] };`),
  mixed: around("call"),
  callCall: calling("mixed", `return { log: (await run.call(child, {})).log };`),
  inTurn: calling(
    "leaf",
    `const [x, y] = [run.call(child, { log: ["x"] }), run.call(child, { log: ["y"] })]; await x; await y;`,
  ),
  leaves: calling("one", `void run.call(child, {}); await run.context.on?.(run);`),
  badInput: calling("leaf", `await run.call(child, JSON.parse('{"typo":1}'));`),
  writer: `export default state({ ${shared}, own: value(1) }).graph({ start: "a", edges: { a: "b", b: END }, nodes: {
    a: (s) => ({ n: 1, list: overwrite([s.list.length]), bag: { a: 1 }, digits: 1, own: 2 }), b: () => ({ n: 2, list: [7], bag: { b: 2 }, digits: 2 }) } });`,
  sharing: `import writer from "./writer.js"; export default state({ ${shared} }).graph({ start: "sub", nodes: { sub: { graph: writer } }, edges: { sub: END } });`,
  narrow: `export default state({ a: value(0), b: value(0), seen: value("") }).graph({ input: ["a"], output: ["seen"], start: "x",
    nodes: { x: (s) => ({ seen: s.a + "," + s.b, a: 9, b: 9 }) }, edges: { x: END } });`,
  wide: `import narrow from "./narrow.js"; export default state({ a: value(1), b: value(2), seen: value("") }).graph({ start: "sub", nodes: { sub: { graph: narrow } }, edges: { sub: END } });`,
});

test("the child's writes come back in order, through the parent's reducers", async () => {
  expect(await graphs.sharing.invoke({ n: 10, list: [5, 5], bag: { a: 0 }, digits: 9 })).toStrictEqual({
    n: 13,
    list: [2, 7],
    bag: { a: 1, b: 2 },
    digits: "912",
  });
});

test("the stream shows them joined as far as their fields allow", async () => {
  const events = await collect(graphs.sharing.stream({}));
  expect(events.filter(({ node }) => node === "sub").map(({ update }) => update)).toMatchObject([
    { n: 3, list: { value: [0, 7] }, bag: { a: 1, b: 2 }, digits: 1 },
    { digits: 2 },
  ]);
});

test("the child's input and output say which fields cross", async () => {
  expect(await graphs.wide.invoke({})).toEqual({ a: 1, b: 2, seen: "1,0" });
});

test("the two forms nest in each other, and a call has a state of its own", async () => {
  expect((await graphs.callCall.invoke({ log: ["top"] })).log).toEqual(["top", "pre", "in+pre+pre+leaf"]);
});

test("a failure at depth has the whole path, its own cause and the outer state", async () => {
  const cause = new Error("boom");
  const error = await failure(
    graphs.mixed.invoke(
      {},
      on((run) => run.node === "leaf" && Promise.reject(cause)),
    ),
  );
  expect([error.code, error.node, error.cause, error.state]).toEqual([
    "node-failed",
    "sub/a/sub/sub/leaf",
    cause,
    { log: ["pre"] },
  ]);
});

test("a call's input is checked", async () => {
  expect(await failure(graphs.badInput.invoke({}))).toMatchObject({ code: "invalid-input", node: "a" });
});

// Vitest fails the file on an unhandled rejection.
test("a call that was not yet awaited when another failed is stopped quietly", async () => {
  const signals: AbortSignal[] = [];
  const error = await failure(
    graphs.inTurn.invoke(
      {},
      on((run) => (signals.push(run.signal) === 1 ? idle().then(() => Promise.reject(new Error("boom"))) : never())),
    ),
  );
  await idle();
  expect([error.node, signals[1]!.aborted]).toEqual(["a/leaf", true]);
});

test("a call that waits for a slot never starts after an abort", async () => {
  const controller = new AbortController();
  let started = 0;
  const call = graphs.inTurn.invoke(
    {},
    on(() => (started++, never()), { concurrency: 1, signal: controller.signal }),
  );
  await idle();
  controller.abort();
  expect((await failure(call)).code).toBe("aborted");
  await idle();
  expect(started).toBe(1);
});

test("a call that its node leaves behind is stopped quietly", async () => {
  const [inside, release] = [gate(), gate()];
  const seen: string[] = [];
  await graphs.leaves.invoke(
    {},
    on((run) => (seen.push(run.node), run.node === "a" ? inside.opened : (inside.open(), release.opened))),
  );
  release.open();
  await idle();
  expect(seen).toEqual(["a", "pre"]);
});
