// Does a queued run in this process, under the lease that it was taken with.
import { GraphError, messageOf, show } from "../../dsl/errors.js";
import { aborted } from "../../engine/abort.js";
import type { Observer } from "../../engine/execution.js";
import { checkInput } from "../../engine/input.js";
import type { Outcome } from "../../runs/info.js";
import { ThreadCalls } from "../../threads/calls.js";
import type { Checkpointer } from "../../threads/checkpointer.js";
import { failed, type Document } from "../../threads/document.js";
import type { Options } from "../../threads/graph.js";
import type { Lease, RowListener } from "../../threads/lease.js";
import { savedQuestionsOf } from "../../threads/summary.js";
import { Writer } from "../../threads/writer.js";
import { stepEvents } from "../process/stream.js";
import { outcomeOfError, type Job, type Performer } from "./job.js";
import type { RunRequest } from "./request.js";
import type { Inspection, RunnerOptions } from "./settings.js";

type Settings = Pick<RunnerOptions, "checkpointer" | "store" | "context"> & Inspection;

/** How long after it was queued a run waits for a process with the version that has saved its thread. */
const DEPLOY_MS = 300_000;

export function inProcess(settings: Settings): Performer {
  return { host: "", perform: (job) => new Start(job, settings).outcome() };
}

/** The outcome of a run whose thread has come to rest. */
export function outcomeOfDocument({ status, frame, error }: Document): Outcome {
  if (status === "paused") return { status, questions: savedQuestionsOf(frame) };
  if (status !== "failed") return { status: "done" };
  const { code, message, ...details } = error ?? { code: "node-failed", message: "The run has failed" };
  return { status: code === "aborted" ? "cancelled" : "failed", error: new GraphError(code, message, details) };
}

/** The input of a run whose thread is paused becomes an edit, and the question stays. `lease` holds the thread. */
export async function addBehindQuestion({ graph, log }: Job, { input }: RunRequest, lease: Lease): Promise<void> {
  const calls = new ThreadCalls(graph.machine, { forward: true }, log, graph.codec, (work) => work(lease));
  await calls.updateState(await checkInput(graph.machine, input));
}

class Start {
  private readonly job: Job;
  private readonly settings: Settings;
  /** The last that this start has written. */
  private document: Document | undefined;
  /** The call's hold on its thread. An aborted call may reject before it has saved, and the run does not end until it has. */
  private holding: Promise<unknown> | undefined;

  constructor(job: Job, settings: Settings) {
    this.job = job;
    this.settings = settings;
    const onRow: RowListener = (row) => {
      this.document = row.document;
      job.recorder.seq = row.seq;
      job.events.onRow(row);
    };
    // An observer hears of a task only once its row is durable, and a crash between the two would lose its `update`.
    onRow.onTask = (execution, task) => {
      if (task.status === "done") job.recorder.work = "unsaved";
      void stepEvents.finished!(execution, task);
    };
    onRow.onBegin = () => job.recorder.beginRow();
    job.lease.onRow = onRow;
  }

  async outcome(): Promise<Outcome> {
    this.job.recorder.add({ type: "started", start: this.job.run.starts }, false);
    const outcome = await this.attempt().catch((error: unknown) => outcomeOfError(error, this.job.signal));
    await this.holding?.catch(() => {});
    if (await this.isForNewerBuild(outcome)) return { ...outcome, status: "queued" };
    if (outcome.error && (this.document?.status ?? "pending") === "pending" && !this.job.recorder.isLost)
      await this.markFailed(outcome.error as GraphError);
    return outcome;
  }

  /** In a rolling deploy, an old process may come first to a thread that a new one has converted. */
  private async isForNewerBuild({ error }: Outcome): Promise<boolean> {
    const { run, graph, log } = this.job;
    if ((error as GraphError | undefined)?.code !== "thread-mismatch" || this.document) return false;
    const saved = ((await log.load())?.document as Document | undefined)?.frame.layout.version ?? 0;
    return saved > (graph.machine.migrate?.version ?? 0) && Date.now() - run.created < DEPLOY_MS;
  }

  private async attempt(): Promise<Outcome> {
    const { run, log, crashed } = this.job;
    const hasBegun = run.seq !== undefined;
    if (hasBegun) {
      const head = await log.load();
      if (head?.seq !== run.seq)
        throw new GraphError(
          "thread-busy",
          `Another call has used the thread ${show(log.id)} since this run's process died`,
        );
      const document = head!.document as Document;
      const wasHandedBack = document.error?.code === "aborted" && document.status === "failed" && !run.stop;
      // Going on from here would pass a breakpoint, or repeat what has failed.
      if (document.status !== "pending" && !wasHandedBack) return outcomeOfDocument(document);
    }
    if (crashed) return { status: "crashed", error: crashed };
    if (run.stop === "cancel" || (run.stop && hasBegun)) return { status: "cancelled", error: aborted() };
    const request = await this.job.request();
    const { checkpoint: _checkpoint, resetLimits: _resetLimits, ...lasting } = request.options;
    await this.call(hasBegun ? { ...request, input: null, options: lasting } : request);
    return outcomeOfDocument(this.document ?? (await this.showHead()));
  }

  private async call(request: RunRequest): Promise<void> {
    const { graph, log, lease, signal } = this.job;
    const { machine, preset, codec } = graph;
    const checkpointer: Checkpointer = {
      ...this.settings.checkpointer,
      "~open": (_, options) => new ThreadCalls(machine, options, log, codec, (work) => (this.holding = work(lease))),
    };
    const own = new AbortController();
    const options: Options = {
      ...preset,
      ...request.options,
      context: (await this.contextOf(request)) ?? preset.context,
      store: preset.store ?? this.settings.store,
      thread: log.id,
      checkpointer,
      signal: own.signal,
    };
    // A stop waits until the input is in the frame, which is then saved with it.
    const listen = (): void => (signal.aborted ? own.abort() : signal.addEventListener("abort", () => own.abort()));
    try {
      await graph.call(() => machine, request.input, options, this.observer(listen));
    } catch (error) {
      if ((error as GraphError).code !== "thread-paused" || !request.addsIfPaused) throw error;
      await addBehindQuestion(this.job, request, lease);
    }
  }

  private async contextOf({ user, owner }: RunRequest): Promise<unknown> {
    const { context } = this.settings;
    if (typeof context !== "function") return context;
    const { log, graph, signal } = this.job;
    const made = (async (): Promise<unknown> => context({ user, owner, thread: log.id, graph: graph.machine.name }))();
    return new Promise((resolve, reject) => {
      // No node will need it.
      const giveUp = (): void => resolve(undefined);
      if (signal.aborted) giveUp();
      signal.addEventListener("abort", giveUp);
      made.then(resolve, (cause: unknown) =>
        reject(new GraphError("node-failed", `The context could not be made: ${messageOf(cause)}`, { cause })),
      );
    });
  }

  private observer(onStart: () => void): Observer {
    const { events, recorder, graph } = this.job;
    const extra = this.settings.observe?.(
      (event) => events.emitted(event),
      () => recorder.write([]).catch(() => {}),
    );
    return {
      started: (root) => {
        if (this.settings.showsAllFields) root.visible = Object.keys(graph.machine.fields);
        onStart();
        return extra?.started?.(root);
      },
      finished: (execution, task) => extra?.finished?.(execution, task),
      committed(execution) {
        if (execution.parent) stepEvents.committed!(execution);
        extra?.committed?.(execution);
      },
      scheduled: (execution) => extra?.scheduled?.(execution),
      emitted(event) {
        if (event.type === "update") recorder.awaitRow();
        events.emitted(event);
        extra?.emitted?.(event);
      },
    };
  }

  /** A call that had nothing to do has written no row, and its followers still expect a state. */
  private async showHead(): Promise<Document> {
    const { seq, document } = (await this.job.log.load())!;
    this.job.lease.onRow!({ seq, kind: "rest", document: document as Document, parent: undefined });
    return document as Document;
  }

  /** A thread that the run has left `pending` would stay so for good. */
  private async markFailed(error: GraphError): Promise<void> {
    const { recorder, log, lease } = this.job;
    const { seq } = recorder;
    if (seq === undefined || seq !== (await log.newest())) return;
    const head = await log.load().catch(() => undefined);
    const document = head?.document as Document | undefined;
    if (document?.status !== "pending") return;
    const writer = new Writer(log, lease, head, seq);
    writer.onRow = lease.onRow;
    await writer.write("rest", failed(document, error), true);
  }
}
