import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { collect, failure, gate, idle, logging, on } from "./support.js";

const S = logging();
const { graphs } = await buildGraphs({
  chain: `${S} export default S.graph({ start: "a", nodes: { a: note, b: note }, edges: { a: "b", b: END } });`,
  outer: `import chain from "./chain.js"; ${S} export default S.graph({ start: "sub", nodes: { sub: { graph: chain } }, edges: { sub: END } });`,
  pair: `${S} export default S.graph({ start: ["a", "b"], nodes: { a: note, b: note }, edges: { a: END, b: END } });`,
});

test("events come in order, and done has what invoke returns", async () => {
  expect(
    await collect(
      graphs.chain.stream(
        {},
        on((run) => run.emit(run.step * 10)),
      ),
    ),
  ).toStrictEqual([
    { type: "custom", step: 1, path: [], node: "a", data: 10 },
    { type: "update", step: 1, path: [], node: "a", update: { log: ["a"] } },
    { type: "state", step: 1, path: [], state: { log: ["a"] } },
    { type: "custom", step: 2, path: [], node: "b", data: 20 },
    { type: "update", step: 2, path: [], node: "b", update: { log: ["b"] } },
    { type: "state", step: 2, path: [], state: { log: ["a", "b"] } },
    { type: "done", step: 2, path: [], output: { log: ["a", "b"] } },
  ]);
});

test("a subgraph's events have its path and its own steps", async () => {
  const events = await collect(graphs.outer.stream({}));
  expect(events.map(({ type, step, path }) => `${path}:${step} ${type}`)).toEqual([
    "sub:1 update",
    "sub:1 state",
    "sub:2 update",
    "sub:2 state",
    ":1 update",
    ":1 state",
    ":1 done",
  ]);
});

test("an event arrives while its step is still running", async () => {
  const slow = gate();
  const events = graphs.pair.stream(
    {},
    on((run) => run.node === "a" && (run.emit("busy"), slow.opened)),
  );
  expect((await events.next()).value.data).toBe("busy");
  expect((await events.next()).value.node).toBe("b");
  slow.open();
  expect((await collect(events)).map(({ type }) => type)).toEqual(["update", "state", "done"]);
});

test.each(["chain", "outer"] as const)("a slow reader holds %s back between steps", async (name) => {
  const started: string[] = [];
  const events = graphs[name].stream(
    {},
    on((run) => started.push(run.node)),
  );
  for (const expected of [[], ["a"], ["a"], ["a", "b"]]) {
    await idle();
    expect(started).toEqual(expected);
    await events.next();
  }
  await events.return();
});

test("a refused input throws before the first event", async () => {
  expect((await failure(graphs.chain.stream({ typo: 1 }).next())).code).toBe("invalid-input");
});

test("a failure throws after the events that came before it", async () => {
  const events = graphs.chain.stream(
    {},
    on((run) => run.node === "b" && (run.emit("last words"), Promise.reject(new Error("boom")))),
  );
  for (const type of ["update", "state", "custom"]) expect((await events.next()).value.type).toBe(type);
  expect(await failure(events.next())).toMatchObject({ code: "node-failed", node: "b" });
});

test("an emit from a node that has finished is dropped", async () => {
  let emit: (data: unknown) => void;
  const events = await collect(
    graphs.chain.stream(
      {},
      on((run) => (run.node === "a" ? (emit = run.emit) : emit("late"))),
    ),
  );
  expect(events.filter(({ type }) => type === "custom")).toEqual([]);
});
