// What a graph does on a thread: a call, an edit, and the reading of its state.
import { isResume, type Resume } from "../dsl/commands.js";
import { GraphError, invalidInput, Refusal, show } from "../dsl/errors.js";
import type { Json } from "../dsl/saved.js";
import { randomId } from "../engine/attempt.js";
import { apply } from "../engine/commit.js";
import type { Thread } from "../engine/execution.js";
import { openQuestionsOf, newFrame, questionsOf, type Frame } from "../engine/frame.js";
import { applyInput } from "../engine/input.js";
import type { Machine, Values } from "../engine/machine.js";
import { isUpdate } from "../engine/task.js";
import type { Codec } from "../saving/codec.js";
import { same } from "../saving/patch.js";
import { stored } from "../saving/storage.js";
import { forNewRun, RUN, THREAD, usageIn } from "../usage/ledger.js";
import { answersOf, pausedThread, refuseResume, resetLimits, wake } from "./answers.js";
import { rewound, withoutUsedApprovals } from "./branches.js";
import { closeFailed, closeCall, unlessStuck, type OpenCall } from "./closing.js";
import { decodeFrame, positionOf, type Document } from "./document.js";
import { Encoder } from "./encoder.js";
import type { Decoded } from "./field-encoder.js";
import type { Options, Snapshot } from "./graph.js";
import { Journal } from "./journal.js";
import type { HeldLease, Lease } from "./lease.js";
import { NEWEST, seqOf, type Loaded, type Log } from "./log.js";
import { fit, isCurrent, layoutOf, migrate } from "./migrate.js";
import { askAgain, markEdited } from "./provenance.js";
import { lapseWhileUnread } from "./readers.js";
import { salvagedState } from "./salvaged.js";
import { seeded } from "./seeds.js";
import { SharedValues } from "./shared-values.js";
import { indexOf, labelsOf } from "./summary.js";
import { Writer } from "./writer.js";

/** One thread of a checkpointer, as one graph sees it under some options. */
export class ThreadCalls {
  readonly openQuestionsOf = openQuestionsOf;
  private readonly machine: Machine;
  private readonly options: Options;
  private readonly log: Log;
  private readonly codec: Codec;
  private readonly hold: <T>(work: (lease: Lease) => Promise<T>) => Promise<T>;

  constructor(machine: Machine, options: Options, log: Log, codec: Codec, hold: ThreadCalls["hold"]) {
    this.machine = machine;
    this.options = options;
    this.log = log;
    this.codec = codec;
    this.hold = hold;
  }

  /** New input has passed its checks already. `run` takes a frame to its end or a pause. */
  call(input: Values | Resume | null, run: (frame: Frame, thread: Thread) => Promise<void>): Promise<void> {
    return unlessStuck(this.options.signal, (onAborted) =>
      this.hold(async (lease) => {
        const openCall = await this.begin(lease, input);
        const { frame, journal } = openCall;
        lease.onLost = (error) => journal.stop(error);
        journal.onStart = (root) => lapseWhileUnread(root, journal, lease);
        try {
          await run(frame, journal).catch((error: GraphError) => {
            if (error.code === "aborted") onAborted(error);
            return closeFailed(openCall, error);
          });
          await closeCall(openCall);
        } finally {
          lease.lingering = journal.linger();
        }
      }),
    );
  }

  /** The part of a call that comes before any node or router: new input is applied, or answers are handed out. */
  async begin(lease: HeldLease, input: Values | Resume | null): Promise<OpenCall> {
    const { log, codec, options } = this;
    const isNew = input !== null && !isResume(input);
    const { from, writer } = await (isNew && options.checkpoint === "0" ? this.startOver(lease) : this.open(lease));
    const saved = from?.document as Document | undefined;
    let frame: Frame;
    let decoded: Decoded | undefined;
    if (isNew) {
      ({ frame, decoded } = this.start(saved, input));
      writer.ledger &&= forNewRun(writer.ledger);
    } else {
      if (!saved) throw refuseResume(`There is no thread ${show(log.id)} to go on with`);
      frame = decodeFrame(saved.frame, codec);
      decoded = this.decoded(saved, frame.state);
      migrate(this.machine, frame, true);
      wake(frame, isResume(input) ? answersOf(input, frame, log.id) : new Map(), codec);
      if (input === null) askAgain(frame);
      if (options.resetLimits) resetLimits(frame);
    }
    const isIdle = !isNew && !wake(frame, new Map(), codec);
    const journal = new Journal(log.id, frame, writer, codec, isNew, decoded);
    let undone = from;
    if (this.machine.rules && from && from.seq !== writer.newest && !isIdle) {
      // A host may undo the call by the number of a row, and the checkpoint's own row still has the used approvals.
      await writer.write("progress", from.document, false);
      undone = { ...from, seq: writer.newest };
    }
    writer.onRow = lease.onRow;
    // An answer is durable before anything acts on it. So is the start of a queued run, which another may have to take over.
    if (isResume(input) || (lease.onRow && !isNew && !isIdle)) await journal.saveProgress();
    if (isIdle) {
      // A call that died or was stopped just before it paused has left only questions, and has not said so.
      const isUnsaid = saved!.status !== "paused" && frame.tasks.length > 0;
      await journal.close(isUnsaid ? "paused" : undefined);
      // A branch becomes the head even if it has nothing to run, so that the next call finds it.
      if (!isUnsaid && options.checkpoint !== undefined && from!.seq !== (await log.newest()))
        await writer.write("rest", from!.document, false);
      const { labels } = writer;
      if (labels.length > 0) await stored("save the metadata", () => indexOf(log.storage).label(log.name, labels));
    }
    return { frame, journal, writer, isIdle, from: async () => undone };
  }

  private start(saved: Document | undefined, input: Values): { frame: Frame; decoded: Decoded | undefined } {
    const { machine } = this;
    if (saved?.status === "paused" && !this.options.discard) throw pausedThread(this.log.id);
    const { left, decoded } = saved ? this.leftBy(saved) : { left: machine.initial(), decoded: undefined };
    const state = applyInput(machine, left, input);
    const frame = {
      ...newFrame(machine.adapter?.settle(machine, left, state) ?? state),
      layout: layoutOf(machine),
      seed: randomId(),
    };
    return { frame, decoded };
  }

  /** The state that a new run starts from. Of what the last one had pending, the tool calls that have finished are kept. */
  private leftBy(saved: Document): { left: Values; decoded?: Decoded | undefined } {
    const { machine, codec } = this;
    if (machine.adapter?.salvage && saved.frame.tasks.some(({ children }) => children))
      return { left: salvagedState(machine, decodeFrame(saved.frame, codec), this.options.discard === true) };
    const left = this.restore(saved, false).state;
    return { left, decoded: this.decoded(saved, left) };
  }

  /** Nothing if a migration may have changed the values. */
  private decoded({ frame }: Document, values: Values): Decoded | undefined {
    return isCurrent(this.machine, frame.layout) ? { saved: frame.state, values: { ...values } } : undefined;
  }

  updateState(update: unknown): Promise<Snapshot> {
    const { machine } = this;
    return this.hold(async (lease) => {
      if (!isUpdate(update))
        throw new GraphError("invalid-update", `updateState takes a plain object, and was given ${show(update)}`);
      const { from, writer } = await this.open(lease);
      const saved = from?.document as Document | undefined;
      const frame = saved
        ? this.restore(saved, true)
        : { ...newFrame(machine.initial()), exits: [], layout: layoutOf(machine) };
      const decoded = saved && this.decoded(saved, frame.state);
      const newEncoder = (): Encoder => {
        const encoder = new Encoder(this.codec);
        if (decoded) encoder.fields.adopt(frame, decoded);
        return encoder;
      };
      const before = newEncoder().state(frame);
      try {
        const edit = this.options.forward ? this.forwarded(frame, update) : update;
        apply(machine, frame.state, edit);
        machine.rules?.edited(frame, edit).forEach(markEdited);
      } catch (error) {
        throw new GraphError("invalid-update", `updateState ${(error as Refusal).message}`, {
          cause: (error as Refusal).cause,
        });
      }
      const encoder = newEncoder();
      if (!same(before, encoder.state(frame))) markEdited(frame);
      const document: Document = { status: "done", ...saved, frame: encoder.frame(frame) };
      writer.onRow = lease.onRow;
      await writer.write("rest", document, false);
      const { seq, time } = writer.head!;
      return this.snapshot(
        seq,
        writer.head!.document,
        time,
        await this.log.before(seq, await this.log.entry(seq)),
        false,
      );
    });
  }

  private forwarded(frame: Frame, given: Values): Values {
    const { machine } = this;
    if (!machine.adapter?.forward) throw new Refusal("has the option `forward`, which needs a messages() field");
    const { update, reached } = machine.adapter.forward(machine, frame, given);
    reached.forEach(markEdited);
    return update;
  }

  async getState(): Promise<Snapshot | undefined> {
    // The lease is looked at first, so that a run that ends meanwhile is not taken for one whose process has died.
    const isHeld = await this.log.isHeld();
    const loaded = await this.load();
    if (!loaded) return undefined;
    const { seq, document, entry } = loaded;
    const isNewest = this.options.checkpoint === undefined || seq === (await this.log.newest());
    const isRunning = isNewest && (await this.isRunning(document, isHeld));
    return this.snapshot(seq, document, entry.time, await this.log.before(seq, entry), isRunning);
  }

  private async isRunning(document: Json, wasHeld: boolean | undefined): Promise<boolean> {
    const isPending = (document as Document).status === "pending";
    return wasHeld === undefined ? isPending : wasHeld || (isPending && (await this.log.isHeld()) === true);
  }

  async *getStateHistory(): AsyncGenerator<Snapshot, void> {
    const upTo = this.options.checkpoint === undefined ? NEWEST : (await this.load())!.seq;
    const [isHeld, newest] = [await this.log.isHeld(), await this.log.newest()];
    const shared = new SharedValues(this.codec);
    for await (const { seq, entry, listed, document, before } of this.log.history(upTo)) {
      if (!listed) continue;
      const json = await document();
      const isRunning = seq >= newest && (await this.isRunning(json, isHeld));
      yield this.snapshot(seq, json, entry.time, await before(), isRunning, shared);
    }
  }

  private async load(): Promise<Loaded | undefined> {
    const { checkpoint } = this.options;
    if (checkpoint === undefined) return this.log.load();
    const seq = seqOf(checkpoint);
    const loaded = seq === undefined ? undefined : await this.log.load(seq);
    if (!loaded) throw invalidInput(`The thread ${show(this.log.id)} has no checkpoint ${show(checkpoint)}`);
    return loaded;
  }

  private async open(lease: HeldLease): Promise<{ from: Loaded | undefined; writer: Writer }> {
    const from = await this.load();
    const newest = this.options.checkpoint === undefined ? (from?.seq ?? 0) : await this.log.newest();
    const writer = await this.writerOn(lease, from, newest);
    if (!from) return { from, writer };
    let document = seeded(from, writer, this.log.id);
    if (from.seq !== newest) {
      const { log, machine, codec } = this;
      if (machine.rules) document = await withoutUsedApprovals(log, from.seq, document, machine, codec);
      document = await rewound(log, from.seq, document);
    }
    writer.ledger = document.usage;
    return { from: { ...from, document }, writer };
  }

  /** The checkpoint "0" is the thread before its first input. What the thread has used since still counts. */
  private async startOver(lease: HeldLease): Promise<{ from: undefined; writer: Writer }> {
    const head = await this.log.load();
    const writer = await this.writerOn(lease, head, head?.seq ?? 0);
    writer.startOver();
    return { from: undefined, writer };
  }

  private async writerOn(lease: HeldLease, from: Loaded | undefined, newest: number): Promise<Writer> {
    const writer = new Writer(this.log, lease, from, newest);
    if (this.options.metadata !== undefined) {
      indexOf(this.log.storage);
      writer.labels = await labelsOf(this.log, this.options.metadata);
    }
    return writer;
  }

  private restore({ frame: saved }: Document, pending: boolean, shared?: SharedValues): Frame {
    // `migrate.state` may change an instance that cannot be copied for it.
    const decodeField =
      this.machine.migrate?.state && !isCurrent(this.machine, saved.layout) ? undefined : shared?.field;
    const frame = decodeFrame(
      pending ? saved : { ...saved, exits: [], triggers: [], tasks: [] },
      this.codec,
      decodeField,
    );
    fit(this.machine, frame, pending);
    return frame;
  }

  private snapshot(
    seq: number,
    json: Json,
    time: number | undefined,
    parent: number,
    isRunning: boolean,
    shared?: SharedValues,
  ): Snapshot {
    const document = json as Document;
    let frame: Frame;
    try {
      frame = this.restore(document, true, shared);
    } catch (error) {
      // A thread that no longer fits is shown as it was saved, which is what its migration must be written from.
      if ((error as GraphError).code !== "thread-mismatch") throw error;
      frame = decodeFrame(document.frame, this.codec, shared?.field);
    }
    const { next, step } = positionOf(frame);
    return {
      values: frame.state,
      next,
      interrupts: questionsOf(frame),
      status: document.status,
      checkpoint: String(seq),
      parent: String(parent),
      step,
      ...(time !== undefined && { updatedAt: new Date(time) }),
      isRunning,
      usage: { run: usageIn(document.usage, RUN), thread: usageIn(document.usage, THREAD) },
      ...(document.status === "failed" && document.error && { error: { ...document.error } }),
    };
  }
}
