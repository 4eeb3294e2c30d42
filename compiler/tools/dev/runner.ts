// The process that runs the user's code: one spec, as it was at one save.
import { Worker } from "node:worker_threads";
import { within } from "../../../runtime/engine/timers.js";
import { serve } from "./child.js";
import { FOR_EVER, tellRun } from "./events.js";
import { Host } from "./host.js";
import type { Checkpoint, RunEvent, Standing, Start } from "./page/protocol.js";
import { STOP_GRACE_MS } from "./processes.js";
import { loadProgram, type Program } from "./program.js";
import type { Note } from "./saved.js";
import { historyOf, standingOf } from "./standing.js";
import { prepare } from "./starts.js";

type OnThread = { thread: string; note: Note | undefined };
type Emit = (event: RunEvent) => void;

/** How many of a thread's runs a page is shown when it opens that. History has the rest. */
const RUNS_SHOWN = 20;

let host: Host;

const methods = {
  /** Gives the files of the project that were loaded. */
  async load(program: Program): Promise<string[]> {
    const loaded = await loadProgram(program);
    await (host = new Host(program)).open(loaded);
    return loaded.files;
  },

  run(
    { thread: name, note, start, seen }: OnThread & { start: Start; seen?: string | undefined },
    emit: Emit,
  ): Promise<void> {
    return host.run(
      name,
      (thread) => prepare(host, thread, start, seen),
      (thread, run) => tellRun(host, { thread, run, note }, emit, FOR_EVER),
    );
  },

  async follow({ thread: name, note }: OnThread, emit: Emit, left: AbortSignal): Promise<void> {
    const thread = await host.thread(name);
    if (!thread) return;
    for (const run of (await thread.runs({ limit: RUNS_SHOWN })).reverse()) {
      if (!run.isOver) emit({ type: "running" });
      await tellRun(host, { thread, run, note }, emit, left);
    }
  },

  stop: (): Promise<void> => host.stopOwn(),

  stopOther: (thread: string): Promise<void> => host.stopOther(thread),

  async standing({ thread: name, checkpoint, note }: OnThread & { checkpoint?: string }): Promise<Standing | null> {
    const thread = await host.thread(name);
    return thread ? standingOf(host, thread, checkpoint, note) : null;
  },

  async history({ thread: name, most, note }: OnThread & { most: number }): Promise<Checkpoint[]> {
    const thread = await host.thread(name);
    return thread ? historyOf(thread, most, note) : [];
  },
};

export type Runner = typeof methods;

new Worker(new URL("watchdog.js", import.meta.url), { workerData: process.ppid }).unref();
serve(methods, () => within(STOP_GRACE_MS, host ? host.stopOwn() : Promise.resolve()));
