// Random sessions that mix answers, edits, aborts, discards and branches, with a model that changes its mind.
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { memoryCheckpointer, resumeEach } from "graphc";
import { expect, test } from "vitest";
import { collect } from "../runtime/support.js";
import { buildGraphs } from "../support/project.js";

const { graphs } = await buildGraphs({
  refunds: `import type { Run } from "graphc";
type Context = { quote(): Promise<number>; pay(key: string, amount: number, approved: number): Promise<string> };
const S = state({ extra: value(0), receipts: append<string>() }).context<Context>();
/** The answer is the amount that the person saw. */
async function refund(run: Run<Context>, amount: number) {
  const approved = run.interrupt<number>(amount);
  return { receipts: [await run.once("pay", ({ idempotencyKey }) => run.context.pay(idempotencyKey, amount, approved))] };
}
const child = S.graph({ start: "refund", nodes: { refund: (s, run) => refund(run, s.extra + 3) }, edges: { refund: END } });
const approval = state({ amount: value(0), approved: value(0) }).context<Context>().graph({
  start: "ask", nodes: { ask: (s, run) => ({ approved: run.interrupt<number>(s.amount) }) }, edges: { ask: END } });
export default S.graph({
  start: ["quoted", "sub", "called", "plan"],
  nodes: {
    quoted: async (s, run) => refund(run, s.extra + (await run.context.quote())),
    sub: { graph: child },
    called: async (s, run) => {
      const amount = s.extra + (await run.context.quote());
      const { approved } = await run.call(approval, { amount });
      return { receipts: [await run.once("pay", ({ idempotencyKey }) => run.context.pay(idempotencyKey, amount, approved))] };
    },
    plan: () => {},
    item: { each: (amount: number, run) => refund(run, amount) },
  },
  edges: { quoted: END, sub: END, called: END, plan: (s) => Array.from({ length: 9 }, (_, n) => send("item", s.extra + n)), item: END },
});`,
});

const move = fc.record({
  kind: fc.constantFrom("answer", "answer", "answer", "null", "edit", "discard", "branch", "quote"),
  n: fc.nat(511),
  /** The caller leaves while this many-th payment of the call is under way. */
  leavesAt: fc.option(fc.nat(2), { freq: 2 }),
});

test("no payment is made twice, or for another amount than was shown", async () => {
  const seen = { payments: 0, aborts: 0, askedAgain: 0 };
  const property = fc.asyncProperty(fc.array(move, { minLength: 4, maxLength: 16 }), async (moves) => {
    const payments: { key: string; amount: number; approved: number }[] = [];
    const shown = new Map<string, number>();
    let [quote, untilLeaving, leave] = [100, -1, new AbortController()];
    const context = {
      quote: async () => quote,
      async pay(key: string, amount: number, approved: number) {
        payments.push({ key, amount, approved });
        if (untilLeaving-- === 0) leave.abort();
        await setImmediate();
        return key;
      },
    };
    const graph = graphs.refunds.with({ checkpointer: memoryCheckpointer(), thread: "t", context });
    const invoke = (input: unknown, options = {}) =>
      graph.invoke(input, { ...options, signal: (leave = new AbortController()).signal }).catch((error: any) => {
        expect(error.code).toBe("aborted");
        seen.aborts++;
      });
    const answering = async (pick: (at: number) => unknown) => {
      const { interrupts } = await graph.getState();
      for (const { id, value } of interrupts) expect(shown.get(id) ?? shown.set(id, value).get(id)).toBe(value);
      const chosen = interrupts.filter((_: unknown, at: number) => pick(at));
      return chosen.length > 0 ? resumeEach(Object.fromEntries(chosen.map(({ id, value }: any) => [id, value]))) : null;
    };

    await invoke({});
    /** The payments since the run or the branch began. */
    let since = 0;
    for (const { kind, n, leavesAt } of moves) {
      untilLeaving = leavesAt ?? -1;
      if (kind === "answer") await invoke(await answering((at) => (n >> at) & 1));
      else if (kind === "null") await invoke(null);
      else if (kind === "edit") await graph.updateState({ extra: n });
      else if (kind === "quote") quote = n;
      else {
        since = payments.length;
        const history = await collect(graph.getStateHistory());
        if (kind === "discard") await invoke({}, { discard: true });
        else await invoke(null, { checkpoint: history[n % history.length].checkpoint });
      }
    }
    untilLeaving = -1;
    for (let calls = 0; calls < 6; calls++) await invoke(await answering(() => true));

    const { status, values } = await graph.getState();
    expect(status).toBe("done");
    expect(payments.filter(({ amount, approved }) => amount !== approved)).toEqual([]);
    expect(new Set(payments.map(({ key }) => key)).size).toBe(payments.length);
    expect(payments.slice(since).filter(({ key }) => !values.receipts.includes(key))).toEqual([]);
    seen.payments += payments.length;
    if (since === 0 && shown.size > 12) seen.askedAgain++;
  });
  await fc.assert(property, {
    seed: Number(process.env.GRAPHC_SEED ?? 1),
    numRuns: Number(process.env.GRAPHC_RUNS ?? 60),
  });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(5);
});
