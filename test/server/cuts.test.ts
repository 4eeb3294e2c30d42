// A runner is cut off at each write of a run in turn. All must then be as if it had not been.
import { resume } from "graphc";
import { expect, test } from "vitest";
import { onBackends, type Database } from "../support/backends.js";
import { buildGraphs } from "../support/project.js";
import { cuttable, FAULTS, type Fault } from "./cuts.js";

const PRELUDE = `
  const S = state({ log: append<string>(), seen: merge<Record<string, number>>() }).context<{ on: (run: any) => unknown }>();
  const node = S.node(async (s, run) => (await run.context.on(run), { log: [run.node], seen: { [run.node]: s.log.length } }));
  const effect = S.node(async (_s, run) => {
    await run.once("effect", ({ idempotencyKey }) => void run.context.on({ node: run.node, idempotencyKey }));
    return { log: [run.node] };
  });
  const ask = S.node((_s, run) => ({ log: [run.interrupt<string>("well?")] }));`;
const line = (b: string) => `start: "a", nodes: { a: node, b: ${b} }, edges: { a: "b", b: END }`;

const { graphs } = await buildGraphs({
  line: `${PRELUDE} export default S.graph({ ${line("node")} });`,
  keyed: `${PRELUDE} export default S.graph({ ${line("effect")} });`,
  ruled: `${PRELUDE} export default S.graph({ ${line("effect")}, rules: { b: { after: "a" } } });`,
  wide: `${PRELUDE} export default S.graph({ start: ["a", "b", "c"], nodes: { a: node, b: node, c: node }, edges: { a: END, b: END, c: END } });`,
  asks: `${PRELUDE} export default S.graph({ start: ["ask", "a"], nodes: { ask, a: node, b: node }, edges: { ask: "b", a: END, b: END } });`,
  chat: `import { messages } from "graphc/ai";
    export default state({ log: append<string>(), seen: merge<Record<string, number>>(), messages: messages() })
      .graph({ start: "ask", nodes: { ask: (_s, run) => ({ log: [run.interrupt<string>("well?")] }) }, edges: { ask: END } });`,
  spends: `${PRELUDE}
    const spend = S.node(async (_s, run) => {
      await run.once("call", () => run.spend("fake", async () => run.context.on(run), () => ({ inputTokens: 1, outputTokens: 1 })));
      return { log: [run.node] };
    });
    export default S.graph({ start: "a", nodes: { a: spend, b: spend }, edges: { a: "b", b: END } });`,
});

const untilAborted = ({ signal }: any) =>
  signal.aborted || new Promise((resolve) => signal.addEventListener("abort", resolve));
const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

interface Scenario {
  graph: keyof typeof graphs;
  /** Plain calls, which leave the thread as the run finds it. What this gives goes to `start`. */
  prepare?: (plain: any) => Promise<unknown>;
  start: (queued: any, prepared: any) => Promise<unknown>;
  /** Makes what each node does, in whichever process. */
  nodes?: (queued: any) => (run: any) => unknown;
  /** Those of the runs, the latest first, and then the thread's. */
  statuses: string[];
  /** Any one of these. */
  logs: string[];
}

const failingAtB = (plain: any) =>
  plain.invoke({}, { context: { on: ({ node }: any) => node === "b" && JSON.parse("{") } }).catch(() => {});

async function beforeB(plain: any) {
  await plain.invoke({});
  for await (const { next, checkpoint } of plain.getStateHistory()) if (next[0] === "b") return checkpoint;
}

const SCENARIOS: Record<string, Scenario> = {
  "new input": { graph: "line", start: (it) => it.start({ log: [">"] }), statuses: ["done", "done"], logs: [">ab"] },
  "tasks that stream side by side": {
    graph: "wide",
    start: (it) => it.start({}),
    nodes: () => async (run) => {
      await pause(run.node === "c" ? 5 : 0);
      run.emit(run.node);
    },
    statuses: ["done", "done"],
    logs: ["abc"],
  },
  "a question beside a task": {
    graph: "asks",
    start: (it) => it.start({ log: [">"] }),
    statuses: ["paused", "paused"],
    logs: [">"],
  },
  "an answer": {
    graph: "asks",
    prepare: (plain) => plain.invoke({}),
    start: (it) => it.start(resume("!")),
    statuses: ["done", "done"],
    logs: ["!ab", "a!b"],
  },
  "messages behind a question": {
    graph: "chat",
    prepare: (plain) => plain.invoke({}),
    start: (it) => it.add({ log: [">"], messages: [{ role: "user", content: "also" }] }),
    statuses: ["paused", "paused"],
    logs: [">"],
  },
  "null after a failure": {
    graph: "line",
    prepare: failingAtB,
    start: (it) => it.start(null),
    statuses: ["done", "done"],
    logs: ["ab"],
  },
  "a node that fails": {
    graph: "line",
    start: (it) => it.start({}),
    nodes: () => (run) => run.node === "b" && JSON.parse("{"),
    statuses: ["failed", "failed"],
    logs: ["a"],
  },
  "a branch": {
    graph: "keyed",
    prepare: beforeB,
    start: (it, checkpoint) => it.start(null, { checkpoint }),
    statuses: ["done", "done"],
    logs: ["ab"],
  },
  "a branch under rules": {
    graph: "ruled",
    prepare: beforeB,
    start: (it, checkpoint) => it.start(null, { checkpoint }),
    statuses: ["done", "done"],
    logs: ["ab"],
  },
  "new input on a branch under rules": {
    graph: "ruled",
    prepare: beforeB,
    start: (it, checkpoint) => it.start({ log: [">"] }, { checkpoint }),
    statuses: ["done", "done"],
    logs: ["a>ab"],
  },
  "from one breakpoint to the next": {
    graph: "line",
    prepare: (plain) => plain.invoke({}, { pauseBefore: ["a"] }),
    start: (it) => it.start(null, { pauseBefore: ["a", "b"] }),
    statuses: ["paused", "paused"],
    logs: ["a"],
  },
  "a budget": {
    graph: "spends",
    start: (it) => it.start({}, { budget: { calls: 1 } }),
    statuses: ["failed", "failed"],
    // A call whose result was lost still counts.
    logs: ["a", ""],
  },
  "a cancel": {
    graph: "line",
    start: (it) => it.start({}),
    nodes: (it) => (run) => run.node === "b" && it.cancel().then(() => untilAborted(run)),
    statuses: ["cancelled", "failed"],
    logs: ["a"],
  },
  "an interrupt": {
    graph: "line",
    start: (it) => it.start({ log: ["1"] }),
    nodes(it) {
      let second: Promise<unknown> | undefined;
      return (run) =>
        run.node === "b" &&
        !second &&
        (second = it.start({ log: ["2"] }, { ifBusy: "interrupt" })).then(() => untilAborted(run));
    },
    statuses: ["done", "cancelled", "done"],
    logs: ["1a2ab"],
  },
};

async function all(events: AsyncIterable<any>) {
  const found: any[] = [];
  for await (const { state, ...event } of events) found.push({ ...event, state: state?.() });
  return found;
}

/** Cuts at the first write, then at the second, and so on until a run has no more. Gives how many there were. */
async function cutEverywhere(database: Database, scenario: Scenario, fault: Fault) {
  const graph = graphs[scenario.graph];
  const cluster = await cuttable(database, [graph], { key: "k".repeat(32) });
  const { checkpointer } = cluster;
  const client = cluster.start({ takesRuns: false });
  for (let cutAt = 1; ; cutAt++) {
    const thread = `${fault} ${cutAt}`;
    const plain = graph.with({ checkpointer, thread, context: { on() {} } });
    const queued = client.graph(graph, thread);
    await scenario.start(queued, await scenario.prepare?.(plain));
    const keys = new Map<string, Set<string>>();
    const work = scenario.nodes?.(queued);
    const on = (run: any) => {
      keys.set(run.node, (keys.get(run.node) ?? new Set<string>()).add(run.idempotencyKey));
      return work?.(run);
    };
    const live = all(queued.follow());
    const over = live.then(() => all(queued.follow()));
    const victim = cluster.start({ cutAt, fault }, on);
    await Promise.race([over, victim.died]);
    if (!victim.isDead) await victim.close();
    else void victim.close();
    if (victim.isDead) await cluster.lapseLeases();
    const heir = cluster.start({}, on);
    await over;
    await heir.close();

    const [state, runs] = [await plain.getState(), await queued.listRuns()];
    expect(
      [...runs, state].map(({ status }) => status),
      thread,
    ).toEqual(scenario.statuses);
    expect(scenario.logs, thread).toContain(state.values.log.join(""));
    const { interrupts, status, isRunning, error } = state;
    expect([isRunning, runs[0].checkpoint, runs[0].error?.code], thread).toEqual([
      false,
      state.checkpoint,
      error?.code,
    ]);
    expect(runs[0].interrupts, thread).toEqual(interrupts);
    const indexed = await checkpointer["~parts"].finder.get(thread);
    expect(indexed, thread).toMatchObject({ status, interrupts, runs: runs.length, unfinished: 0 });
    for (const [node, used] of keys) expect(used.size, `${thread}: keys of ${node}`).toBeLessThanOrEqual(runs.length);
    expect(heir.errors, thread).toEqual([]);
    if (!victim.isDead) expect(victim.ended.length + heir.ended.length, thread).toBe(runs.length);

    expect(await live, thread).toEqual(await all(queued.follow({ run: runs.at(-1).id })));
    const events = await all(queued.follow());
    expect(
      events.map(({ number }) => number),
      thread,
    ).toEqual(events.map((_, at) => at + 1));
    const updated = events.flatMap(({ type, node }) => (type === "update" ? node : []));
    expect(updated, thread).toEqual([...new Set(updated)]);
    expect(updated, thread).toEqual(
      expect.arrayContaining([...keys.keys()].filter((node) => node in state.values.seen)),
    );
    const checkpoints = events.filter(({ type }) => type === "checkpoint");
    expect(checkpoints.at(-1), thread).toMatchObject({ checkpoint: state.checkpoint, status });
    for (const { checkpoint, state: shown } of checkpoints)
      expect(shown, thread).toEqual((await plain.getState({ checkpoint })).values);
    if (victim.writes < cutAt) return client.close().then(() => cutAt - 1);
  }
}

onBackends(
  (create) => {
    test.each(Object.keys(SCENARIOS))("%s", async (name) => {
      const cuts = FAULTS.map(async (fault) => cutEverywhere(await create(), SCENARIOS[name]!, fault));
      for (const writes of await Promise.all(cuts)) expect(writes).toBeGreaterThan(3);
    });
  },
  ["sqlite", "postgres"],
);
