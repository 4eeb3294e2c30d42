// Drives threads at random, and judges what has run by marks that the test itself puts into answers and edits.
// GRAPHC_RUNS sets the number of threads for each graph, and GRAPHC_SEED the first seed.
import { memoryStorage, resumeEach, type ThreadStorage } from "graphc";
import { expect, test } from "vitest";
import { seeded } from "../durability/support.js";
import { buildGraphs } from "../support/project.js";
import { threadOn } from "./support.js";

const RUNS = Number(process.env.GRAPHC_RUNS ?? 15);
const SEED = Number(process.env.GRAPHC_SEED ?? 1);
const MOVES = 30;

// `stamp` changes with each write of `amount`, and `ticket` is the answer that has approved. No question shows either.
const S = `
  import type { Run } from "graphc";
  type Context = { on: (s: unknown, run: unknown) => void; pick: (below: number) => number };
  const S = state({ amount: value(0), stamp: value(0), ticket: value(0), note: value(0), log: append<string>(),
    hasRead: value(false), owes: value(false) }).context<Context>();
  const work = (s: unknown, run: Run<Context>) => { run.context.on(s, run); return { log: [run.node] }; };
  const wait = S.node((s, run) => (run.interrupt("wait"), work(s, run)));
  const ask = S.node((s, run) => {
    const ticket = run.interrupt<number>("Pay?");
    if (s.note % 2 === 0) run.interrupt("wait");
    return { ...work(s, run), ticket };
  });
  const reprice = S.node((s, run) => ({ ...work(s, run), amount: 1, stamp: run.context.pick(1e9) }));
  const RULE = { after: "approve", fresh: true, unchanged: ["amount"] } as const;
  const LAPS = { max: 3, else: END } as const;`;
const IMPORTS = 'import asking from "./asking.js"; import paying from "./paying.js";';
const looping = (approve: string, pay: string, rules = "pay: RULE") => `${IMPORTS} ${S}
  export default S.graph({ start: "reprice", edges: { reprice: "approve", approve: "pay", pay: (s) => (s.note % 3 ? "reprice" : "approve") },
    nodes: { reprice, approve: { ${approve}, limit: LAPS }, pay: { ${pay} } }, rules: { ${rules} } });`;
const { graphs } = await buildGraphs({
  asking: `${S} export default S.graph({ start: "ask", nodes: { ask, file: wait }, edges: { ask: "file", file: END } });`,
  paying: `${S} export default S.graph({ start: "first", nodes: { first: wait, pay: work }, edges: { first: "pay", pay: END } });`,
  plain: looping("run: ask", "run: wait"),
  subgraph: looping("graph: asking", "run: work, retry: { attempts: 2, delay: 0 }"),
  named: looping("graph: asking", "graph: paying", '"pay/pay": { ...RULE, after: "approve/ask" }'),
  called: looping(
    "run: async (s, run) => ({ ticket: (await run.call(asking, { note: s.note })).ticket })",
    "run: work",
  ),
  parallel: `${S} export default S.graph({ start: ["approve", "side"], rules: { pay: RULE },
    nodes: { approve: ask, side: wait, other: wait, pay: work }, edges: { approve: ["pay", "other"], side: END, other: END, pay: END } });`,
  around: `import plain from "./plain.js"; ${S} export default S.graph({ start: ["sub", "side"],
    nodes: { sub: { graph: plain }, side: wait }, edges: { sub: END, side: END } });`,
  hub: `${S} export default S.graph({ start: "hub", rules: { mail: { notAfter: "read" }, reserve: { followedBy: "charge" } },
    nodes: { hub: { run: wait, limit: 8 }, mail: work, read: (s, run) => ({ ...work(s, run), hasRead: true }),
      reserve: (s, run) => ({ ...work(s, run), owes: true }), charge: (s, run) => ({ ...work(s, run), owes: false }) },
    edges: { mail: "hub", read: "hub", reserve: "hub", charge: "hub", hub: (s, { context }) => {
      if (context.pick(3) === 0) return s.hasRead ? "reserve" : "mail";
      if (context.pick(2) === 0) return s.owes ? "charge" : END;
      return context.pick(2) === 0 ? "read" : "reserve";
    } } });`,
});

/** A storage that can die at some write, before or after it has taken the rows. */
function mortal() {
  const real = memoryStorage();
  const life = { writes: Infinity, isTaken: false };
  const write: ThreadStorage["write"] = async (...given) => {
    if (given[3].length === 0 || life.writes-- > 0) return real.write(...given);
    if (life.isTaken && life.writes === -1) await real.write(...given);
    throw new Error("crash");
  };
  return { life, storage: { ...real, write } };
}

const BREAKPOINTS = {
  plain: ["approve", "pay"],
  subgraph: ["approve/file", "pay"],
  named: ["approve/ask", "approve/file", "pay", "pay/pay"],
  called: ["approve", "pay"],
  parallel: ["pay"],
  around: ["sub/pay"],
  hub: ["mail", "hub"],
};
type Name = keyof typeof BREAKPOINTS;

async function drive(name: Name, seed: number, seen: Set<string>) {
  const pick = seeded(Math.imul(seed, 0x9e3779b1));
  const { life, storage } = mortal();
  const { graph, checkpointer, id } = threadOn(graphs[name], storage);
  const faults: string[] = [];
  const moves: string[] = [];
  /** For each question, the stamp when its id was first to be seen. An answer is a ticket for that stamp. */
  const shown = new Map<string, number>();
  const tickets = [{ stamp: NaN, use: "" }];
  let [branch, isExcused, failures, oldest] = [0, false, 0, 1];

  const look = async (options?: object) => {
    const snapshot = await graph.getState(options);
    for (const one of snapshot?.interrupts ?? []) if (!shown.has(one.id)) shown.set(one.id, snapshot.values.stamp);
    return snapshot;
  };
  const sinceInput = ({ log }: any): string[] => log.slice(log.lastIndexOf("input"));
  const owes = (s: any) => sinceInput(s).lastIndexOf("reserve") > sinceInput(s).lastIndexOf("charge");
  const on = (s: any, run: any) => {
    seen.add(run.node);
    if (run.node === "mail" && sinceInput(s).includes("read")) faults.push("mail after read");
    if (run.node === "pay") {
      const ticket = tickets[s.ticket]!;
      const use = `${branch} ${s.log.length}`;
      // A subgraph's own rule is about its own copy, which the stamp of the thread does not follow.
      if (name !== "around" && ticket.stamp !== s.stamp) faults.push("paid for what was not approved");
      if ((ticket.use ||= use) !== use || s.ticket === 0) faults.push("paid with no ticket of its own");
    }
    if (failures > 0 && pick(2) === 0 && failures--) throw new Error("boom");
  };

  for (let move = 0; move < MOVES && faults.length === 0; move++) {
    const head = await look();
    const newest = Number(head?.checkpoint ?? 0);
    const at = head && pick(6) === 0 ? { checkpoint: String(Math.max(oldest, newest - pick(12))) } : {};
    const from = await look(at);
    if (from?.checkpoint !== head?.checkpoint) [branch, isExcused] = [branch + 1, true];
    const [question] = from?.interrupts.slice(pick(from.interrupts.length)) ?? [];
    const kind = !from || from.status === "done" || from.error?.code === "limit" ? 0 : pick(20);
    const isStuck = from?.error?.code === "rule" && pick(2) === 0;
    const options = {
      ...at,
      context: { on, pick },
      ...(pick(3) === 0 && { pauseBefore: BREAKPOINTS[name].filter(() => pick(2)) }),
    };
    failures = Number(pick(6) === 0);
    Object.assign(life, { writes: pick(6) === 0 ? pick(5) : Infinity, isTaken: pick(2) === 0 });
    moves.push(JSON.stringify({ kind, isStuck, ...options, ...life, failures, question }));
    try {
      if (kind === 0 || isStuck) {
        // Until the input is saved, the last run is the one that goes on.
        life.writes += 2;
        [branch, isExcused] = [branch + 1, false];
        await graph.invoke({ log: ["input"], note: pick(6), ticket: 0 }, { ...options, discard: true });
      } else if (kind < 4) {
        isExcused ||= name !== "around" && !from.interrupts.some(({ value }: any) => value === "Pay?");
        await graph.updateState({ amount: pick(2), stamp: 1 + pick(1e9), hasRead: false, owes: false }, at);
      } else if (kind === 4) await graph.updateState({ hasRead: from.values.hasRead }, at);
      else if (kind === 5 && from.checkpoint === head.checkpoint) {
        await checkpointer.prune(id, { keep: 1 + pick(4) });
      } else if (question && kind > 6) {
        const ticket = tickets.push({ stamp: shown.get(question.id)!, use: "" }) - 1;
        await graph.invoke(resumeEach({ [question.id]: ticket }), options);
      } else await graph.invoke(null, options);
    } catch (error: any) {
      seen.add(error.code);
      const isBroken = () => (error.node === "mail" ? sinceInput(error.state).includes("read") : owes(error.state));
      const isExpected = {
        rule: error.code === "rule" && (name === "hub" ? isBroken() : isExcused),
        "invalid-resume": from?.checkpoint !== head?.checkpoint,
        "node-failed": error.message.includes("boom"),
        storage: error.message.includes("crash"),
        limit: name === "hub",
      }[error.code as string];
      if (!isExpected) faults.push(`${error.code}: ${error.message}`);
    }
    life.writes = Infinity;
    oldest = (await storage.read(id, Infinity, Infinity)).at(-1)?.seq ?? 1;
    const now = await look();
    if (now?.status === "done" && owes(now.values)) faults.push("ended owing");
  }
  expect(faults, `seed ${seed}, after\n${moves.join("\n")}`).toEqual([]);
}

test.each(Object.keys(BREAKPOINTS) as Name[])(
  "no node of %s runs against its rule, or is refused with no cause",
  async (name) => {
    const seen = new Set<string>();
    for (let seed = SEED; seed < SEED + RUNS; seed++) await drive(name, seed, seen);
    expect([...seen]).toEqual(
      expect.arrayContaining([name === "hub" ? "mail" : "pay", "rule", "storage", "node-failed"]),
    );
  },
);
