import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { getEventListeners } from "node:events";
import { failure, gate, idle, logging, never, on } from "./support.js";

// Vitest fails the file on an unhandled rejection.
const S = logging();
const { graphs } = await buildGraphs({
  chain: `${S} export default S.graph({ start: "a", nodes: { a: note, b: note }, edges: { a: "b", b: END } });`,
  fan: `${S} export default S.graph({ start: () => [1, 2, 3].map((n) => send("w", n)), nodes: { w: { each: item, onError: "b" }, b: note }, edges: { w: "b", b: END } });`,
  outer: `import chain from "./chain.js"; ${S} export default S.graph({ start: "sub", nodes: { sub: { graph: chain } }, edges: { sub: END } });`,
  caller: `import outer from "./outer.js"; ${S} export default S.graph({ start: "c", nodes: { c: async (_, run) => { await run.call(outer, {}); } }, edges: { c: END } });`,
  router: `${S} export default S.graph({ start: async (_, run) => { await run.context.on?.(run); return "b" as const; }, nodes: { b: note }, edges: { b: END } });`,
  endless: `export default state({ n: sum() }).graph({ start: "a", nodes: { a: { run: () => ({ n: 1 }), limit: Infinity } }, edges: { a: (s) => s.n < 0 ? END : "a" } });`,
});

function held() {
  const [controller, release] = [new AbortController(), gate()];
  const runs: any[] = [];
  const options = on((run) => (runs.push({ signal: run.signal, emit: run.emit }), release.opened), {
    signal: controller.signal,
    concurrency: 1,
  });
  return { controller, release, runs, options };
}

for (const name of ["chain", "fan", "outer", "caller", "router"] as const) {
  test.each(["open", "fail"] as const)(`an abort ends ${name} at once, and a late %s starts nothing`, async (late) => {
    const { controller, release, runs, options } = held();
    const call = graphs[name].invoke({}, options);
    await idle();
    controller.abort("enough");
    expect(await failure(call)).toMatchObject({ code: "aborted", cause: "enough", state: { log: [] } });
    runs[0].emit("late");
    release[late](undefined);
    await idle();
    expect(runs.map(({ signal }) => signal.reason)).toEqual(["enough"]);
    expect(getEventListeners(controller.signal, "abort")).toEqual([]);
  });

  test(`a reader that leaves stops ${name}, even while it waits for an event`, async () => {
    const { controller, release, runs, options } = held();
    const events = graphs[name].stream({}, options);
    const next = events.next();
    await idle();
    await events.return();
    release.open();
    await idle();
    expect([(await next).done, runs.map(({ signal }) => signal.aborted)]).toEqual([true, [true]]);
    expect(getEventListeners(controller.signal, "abort")).toEqual([]);
  });
}

test("a signal that has already aborted runs nothing", async () => {
  const { controller, runs, options } = held();
  controller.abort();
  expect([(await failure(graphs.router.invoke({}, options))).code, runs]).toEqual(["aborted", []]);
});

test("a break between steps starts no other node", async () => {
  const started: string[] = [];
  for await (const event of graphs.chain.stream(
    {},
    on((run) => started.push(run.node)),
  ))
    if (event.type === "state") break;
  await idle();
  expect(started).toEqual(["a"]);
});

test("an abort throws from the stream", async () => {
  const controller = new AbortController();
  const next = graphs.chain
    .stream(
      {},
      on(() => (controller.abort(), never()), { signal: controller.signal }),
    )
    .next();
  expect((await failure(next)).code).toBe("aborted");
});

test("a loop that never waits can still be aborted from outside", async () => {
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  expect((await failure(graphs.endless.invoke({}, { signal: controller.signal }))).code).toBe("aborted");
});
