import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { failure, logging, on, stepsOf } from "./support.js";

const S = logging(`to: value<"b" | "c">("b"), yes: value(true)`);
const rest = `b: note, c: note }, edges: { b: END, c: END`;
const { graphs } = await buildGraphs({
  router: `${S} export default S.graph({ start: "a", nodes: { a: note, ${rest}, a: async (s, run) => { await run.context.on?.(run, "?"); return s.to; } } });`,
  start: `${S} export default S.graph({ start: (s) => s.to, nodes: { ${rest} } });`,
  sync: `${S} export default S.graph({ start: (s, run) => { void run.context.on?.(run); return s.to; }, nodes: { ${rest} } });`,
  labels: `${S} export default S.graph({ start: "a", nodes: { a: note, ${rest}, a: { route: (s) => s.yes, to: { true: "b", false: ["c", "b"] } } } });`,
  jump: `${S} export default S.graph({ start: "a", nodes: { a: (s) => s.yes ? goto(s.to, { log: ["jump"] }) : { log: ["stay"] }, d: note, ${rest}, a: "d", d: END } });`,
  fan: `${S} export default S.graph({ start: "a", nodes: { a: () => goto([send("w", 2), "b", send("w", 1)]), w: { each: item }, b: note }, edges: { w: END, b: END } });`,
});

test("a router chooses, at the start too, and costs no step", async () => {
  expect(await stepsOf(graphs.router, { to: "c" })).toEqual(["a a?", "c"]);
  expect(await stepsOf(graphs.start, { to: "c" })).toEqual(["c"]);
});

test("a label leads to a target or to a list", async () => {
  expect(await stepsOf(graphs.labels)).toEqual(["a", "b"]);
  expect(await stepsOf(graphs.labels, { yes: false })).toEqual(["a", "b c"]);
});

test("a goto takes the place of the edge for that visit", async () => {
  expect((await graphs.jump.invoke({})).log).toEqual(["jump", "b"]);
  expect((await graphs.jump.invoke({ yes: false })).log).toEqual(["stay", "d"]);
});

test("a goto may mix targets and sends", async () => {
  expect((await graphs.fan.invoke({})).log).toEqual(["b", "w2", "w1"]);
});

test.each([
  ["router", { to: "nowhere" }],
  ["router", { to: "a" }],
  ["router", { to: ["b"] }],
  ["router", { to: null }],
  ["labels", { yes: "maybe" }],
  ["labels", { yes: "constructor" }],
  ["jump", { to: "nowhere" }],
] as const)("%s refuses the route of %o", async (name, input) => {
  expect(await failure(graphs[name].invoke(input))).toMatchObject({ code: "invalid-route", node: "a" });
});

test("a router that throws fails the call, after its node's write", async () => {
  const cause = new Error("boom");
  const error = await failure(
    graphs.router.invoke(
      {},
      on((_, asked) => asked && Promise.reject(cause)),
    ),
  );
  expect(error).toMatchObject({ code: "node-failed", node: "a", cause, state: { log: ["a"] } });
});

test("a router that throws at once is over, as one that returns is", async () => {
  const events = graphs.sync.stream(
    {},
    on((run) => {
      queueMicrotask(() => run.emit("late"));
      throw new Error("boom");
    }),
  );
  expect((await failure(events.next())).code).toBe("node-failed");
});

test.each([[new Error("boom")], ["text"], [undefined], [null]])(
  "a node that throws %o fails the call",
  async (cause) => {
    const error = await failure(
      graphs.labels.invoke(
        {},
        on((run) => run.node === "b" && Promise.reject(cause)),
      ),
    );
    expect([error.code, error.node, error.cause, error.state.log]).toEqual(["node-failed", "b", cause, ["a"]]);
  },
);
