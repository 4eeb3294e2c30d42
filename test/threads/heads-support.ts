import { createCheckpointer, memoryStorage, type CheckpointerOptions, type ThreadStorage } from "graphc";
import { buildGraphs } from "../support/project.js";

const spec = (fields: string, more = "") => `import { messages } from "graphc/langchain";
const inner = state({ log: append<any>() }).graph({
  start: "ask", nodes: { ask: (_, run) => ({ log: [run.interrupt<string>("well?")] }) }, edges: { ask: END } });
export default state({
  messages: messages(), log: append<any>(), notes: merge<Record<string, any>>({}), last: value<any>(null), left: value(0), asks: value(false),
  own: reducer<any[], any>((all, one) => Reflect.apply(Array.prototype.push, all, [one]) ? all : [], []), ${fields}
}).context<{ work: (s: any) => Promise<{ messages?: any; log?: any[]; notes?: Record<string, any>; last?: any; own?: any }> }>().graph({
  input: ["messages", "log", "notes", "last", "left", "asks", "own"], start: "work", ${more}
  nodes: { work: { limit: 5000, run: async (s, { context }) => ({ ...(await context.work(s)), left: s.left - 1 }) }, inner: { graph: inner } },
  edges: { work: (s) => (s.left > 0 ? "work" : s.asks ? "inner" : END), inner: END },
});`;

export const { graphs } = await buildGraphs({
  chat: spec(""),
  twin: spec(""),
  wider: spec("extra: append<string>()"),
  newer: spec("", "migrate: { version: 1, state: (old: any) => ({ ...old, log: [...old.log].reverse() }) },"),
});

export class Money {
  cents: number[];

  constructor(...cents: number[]) {
    this.cents = cents;
  }
}

/** Long enough that a few of them make a thread worth keeping. */
export const text = (n: number | string) => `${n} `.repeat(1500).slice(0, 3000);

/** A storage that counts the rows that are read, and whose next writes a test can decide. */
export function watchedStorage() {
  const inner = memoryStorage();
  const watch = { rowsRead: 0, fates: [] as ("fine" | "lost" | "unanswered")[], owner: "" };
  const storage: ThreadStorage = {
    ...inner,
    async claim(thread, owner, ms) {
      const isClaimed = await inner.claim(thread, owner, ms);
      if (isClaimed) watch.owner = owner;
      return isClaimed;
    },
    async read(...args) {
      const rows = await inner.read(...args);
      watch.rowsRead += rows.length;
      return rows;
    },
    async write(...args) {
      const fate = watch.fates.shift() ?? "fine";
      const isWritten = fate !== "lost" && (await inner.write(...args));
      if (fate !== "fine") throw new Error("timed out");
      return isWritten;
    },
  };
  return {
    watch,
    storage,
    open: (options?: CheckpointerOptions) =>
      createCheckpointer(storage, { classes: [Money], leaseMs: 3_600_000, ...options }),
    /** As an operator would, with no checkpointer. */
    put: async (thread: string, rows: Parameters<ThreadStorage["write"]>[3], dropBelow?: number) => {
      await inner.claim(thread, "operator", 60_000);
      await inner.write(thread, "operator", 60_000, rows, dropBelow);
      await inner.release(thread, "operator");
    },
  };
}

/** Changes every list and object that it can reach. */
export function spoil(value: any, seen = new Set()) {
  if (typeof value !== "object" || value === null || seen.has(value) || Object.isFrozen(value)) return;
  seen.add(value);
  if (value instanceof Date) return void value.setTime(0);
  if (value instanceof Map) return void value.set("spoilt", true);
  for (const [key, item] of Object.entries(value)) {
    if (typeof item === "string" && key !== "type" && key !== "id") value[key] = "spoilt";
    else spoil(item, seen);
  }
  if (Array.isArray(value)) value.reverse();
  else value.spoilt = true;
}

export async function historyOf(graph: any) {
  const all = [];
  for await (const snapshot of graph.getStateHistory()) all.push(snapshot);
  return all;
}
