// Keeps a process for each spec that is in use, and replaces it after a save, a crash or a hang.
import { randomBytes } from "node:crypto";
import { addUsage, usageRows } from "../terminal/usage.js";
import { Child } from "./child.js";
import type { Note, Notes } from "./notes.js";
import type { Api, RunEvent, Start } from "./page/protocol.js";
import type { Program, Runner } from "./runner.js";

const MOST_PROCESSES = 4;
const STOP_GRACE_MS = 2500;
const REPLACED = "The process has been replaced.";
const STOPPED = "The run was stopped, and its process was ended since it did not yield.";

interface RunnerProcess {
  child: Child<Runner>;
  ready: Promise<void>;
  /** A file has been saved since it started. */
  isStale: boolean;
  isLoaded: boolean;
}

export class Runs {
  private readonly runners = new Map<string, RunnerProcess>();
  /** The process of each run that is under way, by spec. */
  private readonly running = new Map<string, { runner: RunnerProcess; isStopped: boolean }>();
  private readonly notes: Notes;
  private readonly load: (file: string, child: Child<Runner>) => Promise<void>;

  constructor(notes: Notes, programOf: (file: string) => Promise<Program>, onLoad: (files: string[]) => void) {
    this.notes = notes;
    this.load = async (file, child) => onLoad(await child.call("load", await programOf(file)));
  }

  private runnerOf(file: string): RunnerProcess {
    const known = this.runners.get(file);
    if (known && !known.child.ended) return known;
    for (const [other, { child, isLoaded }] of this.runners) {
      const isSpare = this.runners.size >= MOST_PROCESSES && isLoaded && child.isIdle && !this.running.has(other);
      if (isSpare) child.end(REPLACED);
      if (child.ended) this.runners.delete(other);
    }
    const child = new Child<Runner>(new URL("runner.js", import.meta.url), "Your code");
    const ready = this.load(file, child).then(
      () => void (runner.isLoaded = true),
      (error: Error) => {
        child.end(error.message);
        throw error;
      },
    );
    const runner: RunnerProcess = { child, ready, isStale: false, isLoaded: false };
    this.runners.set(file, runner);
    return runner;
  }

  /** A read that a save has cut off is made again, on the new code. */
  async read<T>(file: string, work: (child: Child<Runner>) => Promise<T>): Promise<T> {
    const runner = this.runnerOf(file);
    try {
      await runner.ready;
      return await work(runner.child);
    } catch (error) {
      if (runner.child.ended === REPLACED) return this.read(file, work);
      throw error;
    }
  }

  /** A run that nobody is watching is stopped. */
  async run(
    { file, thread: given, start }: Api["run"]["given"],
    emit: (event: RunEvent) => void,
    left: AbortSignal,
  ): Promise<void> {
    if (this.running.has(file)) throw new Error(`${file} is already running; stop that run first`);
    const run = { runner: this.runnerOf(file), isStopped: false };
    this.running.set(file, run);
    left.addEventListener("abort", () => this.running.get(file) === run && this.stop(file));
    const { child, ready } = run.runner;
    const saves: Promise<void>[] = [];
    try {
      await ready;
      const thread = given ?? randomBytes(3).toString("hex");
      const fresh: Note = { title: titleOf(start), created: Date.now(), branches: {} };
      const note = (await this.notes.get(file, thread)) ?? fresh;
      let hasBegun = false;
      if (run.isStopped) return emit({ type: "failed", text: "The run was stopped.", stopped: true });
      await child.call("run", { thread, start }, (event) => {
        if (event.type === "branched") note.branches[event.checkpoint] = event.from;
        // A refused input makes no thread.
        const begins = !hasBegun && event.type !== "failed";
        if (begins && (start.kind === "input" || start.kind === "branch")) note.used = [];
        if (event.type === "called") addUsage((note.used ??= []), event.call);
        if (begins || event.type === "branched" || event.type === "called")
          saves.push(this.notes.put(file, thread, note).catch(console.error));
        if (begins) emit({ type: "began", thread });
        hasBegun ||= begins;
        if (event.type === "called") emit({ type: "usage", rows: usageRows(note.used!) });
        else if (event.type !== "branched") emit(event);
      });
    } catch (error) {
      emit({ type: "failed", text: (error as Error).message, stopped: child.ended === STOPPED });
    } finally {
      await Promise.all(saves);
      this.running.delete(file);
      // A node that does not listen to its signal would go on in the background.
      if (run.runner.isStale || run.isStopped) child.end(REPLACED);
    }
  }

  /** Asks first, so that the thread is saved. Code that never yields cannot hear it. */
  stop(file: string): void {
    const run = this.running.get(file);
    if (!run) return this.runners.get(file)?.child.end("Your code was stopped.");
    run.isStopped = true;
    run.runner.child.call("stop", undefined).catch(() => {});
    setTimeout(() => this.running.get(file) === run && run.runner.child.end(STOPPED), STOP_GRACE_MS).unref();
  }

  /** A run that is under way finishes on the code that it started with. */
  reload(): void {
    for (const [file, runner] of this.runners) {
      runner.isStale = true;
      if (this.running.get(file)?.runner !== runner) runner.child.end(REPLACED);
    }
  }

  close(): void {
    for (const { child } of this.runners.values()) child.end("graphc dev has stopped.");
  }
}

function titleOf(start: Start): string {
  const texts =
    start.kind === "input" ? start.values.map(([, json]) => json.replace(/(?:[\s"[\]{}]|\\[n"])+/g, " ").trim()) : [];
  return Array.from(
    texts
      .join(", ")
      .replace(/ (?=[,:])/g, "")
      .slice(0, 160),
  )
    .slice(0, 80)
    .join("");
}
