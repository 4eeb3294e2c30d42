// Keeps a process for each spec that is in use, and replaces it after a save, a stop, a crash or a hang.
import { randomBytes } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { within } from "../../../runtime/engine/timers.js";
import { Child } from "./child.js";
import type { Api, RunEvent } from "./page/protocol.js";
import { STOP_GRACE_MS } from "./processes.js";
import type { Program } from "./program.js";
import type { Runner } from "./runner.js";
import type { Saved } from "./saved.js";

const MOST_PROCESSES = 4;
/** How long the pages that follow a run have to read its end from a process that is being replaced. */
const LAST_READ_MS = 1000;
const REPLACED = "The process has been replaced.";
const STOPPED = "The run was stopped, and its process was ended since it did not yield.";

type Emit = (event: RunEvent) => void;

interface RunnerProcess {
  child: Child<Runner>;
  ready: Promise<void>;
  /** A file has been saved since it started. */
  isStale: boolean;
  isLoaded: boolean;
}

interface Run {
  thread: string;
  runner: RunnerProcess;
  isStopped: boolean;
  over: Promise<void>;
}

interface Listener {
  programOf(file: string): Promise<Program>;
  onLoad(files: string[]): void;
  /** A run of this spec has begun or ended. */
  onRun(file: string): void;
}

export class Runs {
  private readonly runners = new Map<string, RunnerProcess>();
  /** A spec has one run at a time, so that to kill its process ends no other. */
  private readonly running = new Map<string, Run>();
  private readonly saved: Saved;
  private readonly listener: Listener;
  private isClosed = false;

  constructor(saved: Saved, listener: Listener) {
    this.saved = saved;
    this.listener = listener;
  }

  runningThread(file: string): string | undefined {
    return this.running.get(file)?.thread;
  }

  private runnerOf(file: string): RunnerProcess {
    if (this.isClosed) throw new Error("graphc dev has stopped.");
    const known = this.runners.get(file);
    if (known && !known.child.ended) return known;
    for (const [other, { child, isLoaded }] of this.runners) {
      const isSpare = this.runners.size >= MOST_PROCESSES && isLoaded && child.isIdle && !this.running.has(other);
      if (isSpare) child.end(REPLACED);
      if (child.ended) this.runners.delete(other);
    }
    const child = new Child<Runner>(new URL("runner.js", import.meta.url), "Your code");
    const load = async (): Promise<void> => {
      this.listener.onLoad(await child.call("load", await this.listener.programOf(file)));
      runner.isLoaded = true;
    };
    const ready = load().catch((error: Error) => {
      child.end(error.message);
      throw error;
    });
    const runner: RunnerProcess = { child, ready, isStale: false, isLoaded: false };
    this.runners.set(file, runner);
    return runner;
  }

  /** A read that a save, or the death of a run, has cut off is made again in a new process. */
  async read<T>(file: string, work: (child: Child<Runner>) => Promise<T>): Promise<T> {
    const [runner, run] = [this.runnerOf(file), this.running.get(file)];
    try {
      await runner.ready;
      return await work(runner.child);
    } catch (error) {
      const { ended } = runner.child;
      if (ended !== REPLACED && !(ended && runner.isLoaded && run?.runner === runner)) throw error;
      if (run?.runner === runner) await run.over;
      return this.read(file, work);
    }
  }

  async follow({ file, thread }: Api["follow"]["given"], emit: Emit, left: AbortSignal): Promise<void> {
    // Code that never yields could not say so, and the page must offer to stop it.
    if (this.runningThread(file) === thread) emit({ type: "running" });
    const note = await this.saved.note(file, thread);
    let told = 0;
    await this.read(file, (child) => {
      let count = 0;
      // Only a run that is under way has these two, so they do not count towards what a second reading skips.
      const take: Emit = (event) => {
        if (event.type === "running" || event.type === "usage") emit(event);
        else if (++count > told) emit((told++, event));
      };
      return child.call("follow", { thread, note }, take, left);
    });
  }

  async run(given: Api["run"]["given"], emit: Emit): Promise<void> {
    const { file, thread = randomBytes(3).toString("hex") } = given;
    const other = this.runningThread(file);
    if (other !== undefined) {
      const where = other === thread ? "on this thread, from another tab" : `on the thread ${other}`;
      throw new Error(`${file} is already running ${where}, so this was not used. Wait for that run, or stop it.`);
    }
    const run: Run = { thread, runner: this.runnerOf(file), isStopped: false, over: Promise.resolve() };
    this.running.set(file, run);
    const work = this.perform({ ...given, thread }, run, emit).finally(() => {
      this.running.delete(file);
      // A node that does not listen to its signal would go on in the background.
      if (run.runner.isStale || run.isStopped) void this.retire(file, run.runner);
      this.listener.onRun(file);
    });
    run.over = work.catch(() => {});
    await work;
  }

  private async perform(given: Api["run"]["given"] & { thread: string }, run: Run, emit: Emit): Promise<void> {
    const { file, thread } = given;
    const { child, ready } = run.runner;
    await ready;
    const note = await this.saved.note(file, thread);
    if (run.isStopped) throw new Error("The run was stopped before it began.");
    let last: RunEvent["type"] | undefined;
    try {
      await child.call("run", { ...given, note }, (event) => {
        if ((last = event.type) === "began") this.listener.onRun(file);
        emit(event);
      });
    } catch (error) {
      if (child.ended) await this.saved.noteCut(file, thread, child.ended).catch(console.error);
      if (!child.ended || last === undefined) throw error;
      if (last !== "ended") emit({ type: "ended", problem: { kind: "stopped", text: child.ended } });
    }
  }

  private async retire(file: string, runner: RunnerProcess): Promise<void> {
    const { child } = runner;
    if (this.runners.get(file) === runner) this.runners.delete(file);
    for (let waited = 0; !child.isIdle && !child.ended && waited < LAST_READ_MS; waited += 20) await setTimeout(20);
    child.end(REPLACED);
  }

  /** Asks first, so that the thread is saved and a node can end what it has started. Code that never yields cannot hear it. */
  async stop({ file, thread }: Api["stop"]["given"]): Promise<void> {
    const run = this.running.get(file);
    if (!run || (thread ?? run.thread) !== run.thread) {
      if (thread !== undefined && this.saved.exists) await this.read(file, (child) => child.call("stopOther", thread));
      return;
    }
    const { child, isLoaded } = run.runner;
    run.isStopped = true;
    if (!isLoaded) return child.end("The run was stopped before it began.");
    child.call("stop", undefined).catch(() => {});
    await within(STOP_GRACE_MS, run.over);
    if (this.running.get(file) === run) child.end(STOPPED);
    await run.over;
  }

  /** A run that is under way finishes on the code that it started with. */
  reload(): void {
    for (const [file, runner] of this.runners) {
      runner.isStale = true;
      if (this.running.get(file)?.runner !== runner) runner.child.end(REPLACED);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.running.keys()].map((file) => this.stop({ file })));
    for (const { child } of this.runners.values()) child.end("graphc dev has stopped.");
  }
}
