// Runners in one process that can be cut off from their database at an exact write.
import { AsyncLocalStorage } from "node:async_hooks";
import { createRunner } from "graphc/runner";
import { Runs } from "../../dist/runtime/hosts/runner/runs.js";
import type { Database } from "../support/backends.js";
import { gate } from "./support.js";

/** A process dies `before` or `after` a write takes effect, or lives through an `outage` or a `lost reply`. */
export const FAULTS = ["before", "after", "outage", "lost reply"] as const;
export type Fault = (typeof FAULTS)[number];

export interface Process {
  /** The write, counted from 1, that meets the fault. */
  cutAt?: number;
  fault?: Fault;
  writes: number;
  isDead: boolean;
  died: ReturnType<typeof gate<void>>;
  /** Holds each write up, before it takes effect. */
  delay?: (() => unknown) | undefined;
  takesRuns: boolean;
  errors: any[];
  ended: any[];
}

const current = new AsyncLocalStorage<Process>();
export const never = () => new Promise<never>(() => {});

async function through(isWrite: boolean, send: () => Promise<unknown>) {
  const process = current.getStore();
  if (isWrite) await process?.delay?.();
  if (process?.isDead) return never();
  if (!process || !isWrite || ++process.writes !== process.cutAt) return send();
  const { fault } = process;
  process.isDead = fault === "before" || fault === "after";
  if (fault === "after" || fault === "lost reply") await send();
  if (!process.isDead) throw new Error("the connection has dropped");
  process.died.open();
  return never();
}

/** No lease lapses by itself within a test, so nothing here depends on time. */
export async function cuttable(database: Database, graphs: any[], saving: object = {}) {
  const checkpointer: any = await database.checkpointer({ leaseMs: 600_000, ...saving });
  const { storage } = checkpointer["~parts"];
  const [sqlite, postgres] = ["sqlite", "postgres"].map((name) => storage[Symbol.for(`graphc.${name}`)]);
  const db = sqlite ?? postgres;
  for (const name of sqlite ? ["all", "writeSoon"] : ["query"]) {
    const send = db[name];
    db[name] = (first: unknown, ...rest: unknown[]) => {
      const isWrite = !/^\s*SELECT|expires = NULL/.test(String(first));
      return through(isWrite, () => send(first, ...rest));
    };
  }
  const { claim } = storage;
  storage.claim = async (...args: unknown[]) => current.getStore()?.takesRuns !== false && claim(...args);

  return {
    checkpointer,
    lapseLeases: () =>
      sqlite?.write((run: any) => run("DELETE FROM graphc_leases")) ?? postgres.query("DELETE FROM graphc_leases"),
    /** A dead process runs no more of its nodes. */
    start(given: Partial<Process>, on: (run: any) => unknown = () => {}, options: object = {}) {
      const process: Process = {
        writes: 0,
        isDead: false,
        died: gate(),
        takesRuns: true,
        errors: [],
        ended: [],
        ...given,
      };
      const inside = <T>(work: () => T) => current.run(process, work);
      const runner = inside(() =>
        createRunner({
          graphs,
          checkpointer,
          context: { on: (run: any) => (process.isDead ? never() : on(run)) },
          drainMs: 0,
          onError: (error) => process.errors.push(error),
          onEnd: (run) => process.ended.push(run),
          ...options,
        }),
      );
      const graph = (one: any, thread: string): any => {
        const queued: any = runner.graph(one.with({ thread }));
        const call =
          (name: string) =>
          (...args: unknown[]) =>
            inside(() => queued[name](...args));
        /** As a server queues messages that may come to stand behind a question. */
        const add = (input: object) =>
          inside(async () => {
            const runs = new Runs({ graphs, checkpointer });
            const request = { input, options: {}, addsIfPaused: true, user: undefined, owner: undefined };
            await runs.add(runs.graphOf(one.name), { id: thread }, request as any, { ifBusy: "queue" });
            await runs.drain();
          });
        return { ...queued, add, start: call("start"), cancel: call("cancel") };
      };
      return Object.assign(process, { graph, close: () => inside(() => runner.close()) });
    },
  };
}
