// Saves a run as it goes. A step is durable before the next starts, and a finished task before its worker goes on.
import type { GraphError } from "../dsl/errors.js";
import type { Schema } from "../dsl/schema.js";
import type { Attempt } from "../engine/attempt.js";
import { updatesOf } from "../engine/commit.js";
import type { Execution, Thread } from "../engine/execution.js";
import type { Frame, Task } from "../engine/frame.js";
import type { Machine } from "../engine/machine.js";
import type { Codec } from "../saving/codec.js";
import type { Ledger } from "../usage/ledger.js";
import { failed, hasBegun, type Document, type Status } from "./document.js";
import { Encoder } from "./encoder.js";
import type { Decoded } from "./field-encoder.js";
import type { RowKind } from "./log.js";
import { layoutOf } from "./migrate.js";
import { buildOf } from "./provenance.js";
import { Replay } from "./replay.js";
import { within } from "../engine/timers.js";
import type { Writer } from "./writer.js";

/** How long a call waits for a `run.once` that is under way: when told to stop, and when it has failed. */
export const ONCE_GRACE_MS = 2000;
export const ONCE_PATIENCE_MS = 30_000;
/** How long after that the thread stays held for it, so that its result is saved. */
const ONCE_LIMIT_MS = 600_000;

export class Journal implements Thread {
  readonly id: string | undefined;
  readonly replay: Replay;
  /** Whether a node has finished or a `run.once` has begun in this call. */
  hasWorked = false;
  onStart: ((root: Execution) => void) | undefined;
  /** The run's own graph, once it has started. */
  private root: Execution | undefined;
  private readonly frame: Frame;
  private readonly writer: Writer;
  private readonly encoder: Encoder;
  /** The state of the last `step` row. */
  private stepState: object | undefined;
  private writing: Promise<void> = Promise.resolve();
  private queued: Promise<void> | undefined;
  private closed = false;
  /** Once a write has failed, what the storage holds is not known, and nothing more is written. */
  private broken: GraphError | undefined;
  private readonly routing = new Map<Execution, ReturnType<typeof setTimeout>>();
  private readonly onces = new Map<Promise<unknown>, { attempt: Attempt; key: string }>();
  /** Those that were under way when the call was closed. */
  private late: [Promise<unknown>, { attempt: Attempt }][] = [];

  constructor(
    id: string | undefined,
    frame: Frame,
    writer: Writer,
    codec: Codec,
    isNewState: boolean,
    decoded?: Decoded,
  ) {
    this.id = id;
    this.frame = frame;
    this.writer = writer;
    this.encoder = new Encoder(codec);
    this.replay = new Replay(codec);
    this.stepState = isNewState ? undefined : frame.state;
    if (decoded) this.encoder.fields.adopt(frame, decoded);
    // Input that cannot be saved is refused now, and what was loaded is encoded before a node can change it.
    this.encoder.frame(frame);
  }

  started(root: Execution): void {
    this.root = root;
    this.onStart?.(root);
  }

  /** A breakpoint holds a step once, and only before any of its tasks has begun. */
  holds(frame: Frame): boolean {
    return !frame.held && !frame.tasks.some(hasBegun) && (frame.held = true);
  }

  /** Ends the whole call, so that no `catch`, `retry` or `onError` can go on without its thread. */
  stop(error: GraphError): void {
    this.root?.stop(error);
  }

  finished(execution: Execution, task: Task): Promise<void> | undefined {
    if (task.question) task.question.build = buildOf(execution.machine, task.node);
    this.encoder.taskChanged(task);
    if (task.status === "done") this.hasWorked = true;
    // The last task of a step is saved with the step, or with the pause, a moment from now.
    const isLast = !execution.frame.tasks.findLast((other) => other.status !== "done" && other !== task);
    if (!isLast) this.check(execution, task);
    this.writer.onRow?.onTask?.(execution, task);
    return isLast ? undefined : this.saveProgress();
  }

  committed(execution: Execution): void {
    const { frame } = execution;
    frame.held = undefined;
    for (const update of frame.exits.flatMap(updatesOf))
      for (const field in update) this.encoder.fields.written(frame, field, update[field]);
    // If a router takes time, the step's writes are saved meanwhile, so that a crash repeats only the routing.
    this.routing.set(
      execution,
      setTimeout(() => void this.saveProgress().catch(() => {})),
    );
  }

  scheduled(execution: Execution): Promise<void> {
    clearTimeout(this.routing.get(execution));
    this.routing.delete(execution);
    if (execution.parent) return this.saveProgress();
    return this.guard(this.save("step", this.frame.tasks.length > 0 ? "pending" : "done"));
  }

  entered(machine: Machine, frame: Frame): void {
    frame.layout ??= layoutOf(machine);
  }

  answer(attempt: Attempt, question: unknown, schema: Schema | undefined): { answer: unknown } | undefined {
    return this.owned(attempt, () => this.replay.answer(attempt, question, schema));
  }

  retrying(task: Task): void {
    this.encoder.restore(task);
  }

  splitting(attempt: Attempt): () => void {
    const retire = this.replay.splitting(attempt);
    return () => retire() && this.encoder.taskChanged(attempt.task!);
  }

  calling(attempt: Attempt, machine: Machine, input: unknown): (fresh: Frame) => Frame {
    const around = this.replay.around(attempt);
    return (fresh) => {
      this.encoder.taskChanged(attempt.task!);
      return this.owned(attempt, () => this.replay.frameFor(attempt, around, machine, input, fresh));
    };
  }

  once(attempt: Attempt, key: string, fn: () => unknown): Promise<unknown> {
    const { execution } = attempt;
    const task = attempt.task!;
    this.hasWorked = true;
    const keep = async (): Promise<unknown> => {
      const result = await this.replay.within(attempt, key, fn);
      // An attempt that timed out may finish late, and must not replace what its successor has used.
      if (!attempt.over || !task.kept!.has(key)) task.kept!.set(key, result);
      this.encoder.taskChanged(task);
      this.check(execution, task, key);
      await this.saveProgress();
      return result;
    };
    const running = keep().finally(() => this.onces.delete(running));
    this.onces.set(running, { attempt, key });
    return running;
  }

  get ledger(): Ledger | undefined {
    return this.writer.ledger;
  }

  saveLedger(ledger: Ledger): Promise<void> {
    this.writer.ledger = ledger;
    return this.saveProgress();
  }

  /** Whether a `run.once` is under way. */
  get hasOnceUnderWay(): boolean {
    return this.onces.size > 0;
  }

  /** After `close`: saves the result of each `run.once` that is still under way and will be asked for. Nothing if there is none. */
  linger(): Promise<void> | undefined {
    const late = this.late.filter(([, { attempt }]) => attempt.task!.status !== "done");
    if (late.length === 0 || this.broken) return undefined;
    let isOver = false;
    const save = async (): Promise<void> => {
      const head = this.writer.head!.document as Document;
      if (!isOver) await this.writer.write("progress", { ...head, frame: this.encoder.frame(this.frame) }, true);
    };
    const saves = late.map(([running]) => running.then(() => (this.writing = this.writing.then(save))));
    return within(ONCE_LIMIT_MS, Promise.allSettled(saves), { holdsProcess: false }).then(() => {
      isOver = true;
      return this.writing.catch(() => {});
    });
  }

  /** Saves where the call has stopped, and nothing after that. */
  async close(given: Status | undefined, error?: GraphError): Promise<void> {
    for (const timer of this.routing.values()) clearTimeout(timer);
    if (this.onces.size > 0) await this.awaitOnces();
    this.closed = true;
    this.late = [...this.onces].filter(([, { attempt, key }]) => !attempt.over || !attempt.task!.kept!.has(key));
    await this.writing;
    if (this.broken) throw this.broken;
    const { tasks, exits, triggers } = this.frame;
    const isOver = tasks.length + exits.length + triggers.length === 0;
    if (
      given === undefined ||
      (isOver &&
        (this.writer.head?.document as Document | undefined)?.status === "done" &&
        this.frame.state === this.stepState)
    )
      return;
    const status = isOver ? "done" : given;
    let document: Document;
    try {
      document = this.document(status);
    } catch (unsaveable) {
      // What cannot be saved is given up, and the thread stays at its last save.
      const last = this.writer.head?.document as Document | undefined;
      if (last) await this.writer.write("rest", failed(last, error ?? (unsaveable as GraphError)), true);
      throw unsaveable;
    }
    if (error && status === "failed") document = failed(document, error);
    await this.writer.write("rest", document, this.frame.state === this.stepState);
  }

  /** A `run.once` whose result is not saved will run again, so a pause waits for it, and a failure for a good while. */
  private async awaitOnces(): Promise<void> {
    const root = this.root!;
    const isAwaited = ({ task, aborted }: Attempt): boolean =>
      task!.status !== "done" && (aborted?.error as Error | undefined)?.name !== "TimeoutError";
    const needed = [...this.onces].flatMap(([running, { attempt }]) => (isAwaited(attempt) ? [running] : []));
    const kept = Promise.allSettled(needed);
    if (!root.stopped) await Promise.race([kept, new Promise((resolve) => (root.onStop = resolve))]);
    else if (!["aborted", "thread-busy", "storage"].includes(root.stopped.code)) await within(ONCE_PATIENCE_MS, kept);
    await within(ONCE_GRACE_MS, Promise.allSettled(this.onces.keys()));
  }

  /** Saves whatever has changed. Requests that come while a write is under way share the next one. */
  saveProgress(): Promise<void> {
    return (this.queued ??= this.guard(this.save("progress", "pending")));
  }

  document(status: Status): Document {
    return { status, frame: this.encoder.frame(this.frame) };
  }

  private save(kind: RowKind, status: Status): Promise<void> {
    const saved = this.writing.then(async () => {
      if (kind === "progress") this.queued = undefined;
      if (this.broken) throw this.broken;
      if (this.closed) return;
      const { state } = this.frame;
      const document: Document = { status, frame: this.encoder.next(this.frame) };
      await this.writer.write(kind, document, state === this.stepState).catch((error: GraphError) => {
        throw (this.broken = error);
      });
      if (kind === "step") this.stepState = state;
    });
    this.writing = saved.catch(() => {});
    return saved;
  }

  private guard(saving: Promise<void>): Promise<void> {
    return saving.catch((error: GraphError) => {
      this.stop(error);
      throw error;
    });
  }

  private owned<T>({ execution, node }: Pick<Attempt, "execution" | "node">, work: () => T): T {
    try {
      return work();
    } catch (error) {
      if ((error as Error).name !== "GraphError") throw error;
      (error as GraphError).node = execution.qualify(node);
      this.stop(error as GraphError);
      throw error;
    }
  }

  /** Forgets a result that cannot be saved, so that it does not take the results of other tasks with it. */
  check(execution: Execution, task: Task, key?: string): void {
    this.owned({ execution, node: task.node }, () => {
      try {
        if (key === undefined) this.encoder.task(task);
        else this.encoder.result(task, key);
      } catch (error) {
        if (key === undefined)
          Object.assign(task, { status: "pending", update: undefined, updates: undefined, goto: undefined });
        else task.kept!.delete(key);
        throw error;
      }
    });
  }
}
