// A generated graph whose calls run on Temporal.
import { GraphError, invalidInput, show } from "../../dsl/errors.js";
import type { UsageEvent } from "../../dsl/usage.js";
import { aborted, onAbort } from "../../engine/abort.js";
import type { Observer } from "../../engine/execution.js";
import { openQuestionsOf } from "../../engine/frame.js";
import type { Values } from "../../engine/machine.js";
import { ADAPTER_OPTIONS } from "../../threads/graph.js";
import type {
  AdapterOption,
  Breakpoints,
  Given,
  Graph,
  GraphTypes,
  WithBreakpoints,
  Options,
} from "../../threads/graph.js";
import { tellCaller } from "../../usage/model-call.js";
import { resultOf } from "../process/call.js";
import { checkOptions } from "../process/options.js";
import { stream, type StreamControl } from "../process/stream.js";
import { loadGraph, type LoadedGraph } from "./graphs.js";
import { adopt, launch, type Remote } from "./launch.js";
import { cancel, waitForResult } from "./result.js";
import { workflowIdOf } from "./workflows.js";

/** The same types, without the options that are the worker's. */
export type RemoteTypes<T extends GraphTypes> = Omit<T, WorkersOwn> & Record<WorkersOwn, undefined>;
type WorkersOwn = "context" | AdapterOption;

export interface RemoteGraph<T extends GraphTypes = GraphTypes> extends Omit<Graph<T, true>, "with"> {
  /** Starts a call on a thread, and does not wait for it. There is no workflow if there was nothing to run. */
  start(input: Given<T>, options?: Options<T>): Promise<{ workflowId: string | undefined }>;
  /** What the thread's latest call on Temporal gives, once it has ended. */
  attach(options?: Options<T>): Promise<T["result"]>;
  /** Aborts the thread's call on Temporal, whoever has started it. Gives whether there was one. */
  cancel(options?: Options<T>): Promise<boolean>;
  /** The same graph with these options preset. */
  with(options: Options<T> & Breakpoints<T>): RemoteGraph<WithBreakpoints<T>>;
  with(options: Options<T>): RemoteGraph<T>;
}

export function remoteGraph(remote: Remote, given: Graph): RemoteGraph {
  const { records, closed } = remote;
  const { checkpointer } = records;
  const graph = given.with({ checkpointer });

  /** The local graph, with a call's options preset. */
  const local = (options: Options = {}): Graph => {
    const misplaced = (["context", "store", ...ADAPTER_OPTIONS] as const).find((name) => options[name] !== undefined);
    if (misplaced) throw invalidInput(`The option ${misplaced} cannot travel; give it to the worker`);
    if ((options.checkpointer ?? checkpointer) !== checkpointer)
      throw invalidInput("A call on Temporal uses the checkpointer of its client");
    return graph.with(options);
  };
  const open = (options: Options | undefined, needsThread: boolean): LoadedGraph => {
    if (closed.aborted) throw new GraphError("storage", "The client is closed");
    const known = loadGraph(local(options));
    const { machine, preset } = known;
    checkOptions(machine, preset);
    if (preset.thread === undefined && (needsThread || (preset.checkpoint ?? preset.metadata) !== undefined))
      throw invalidInput("This needs the option thread");
    return known;
  };
  const call = async (
    input: unknown,
    options?: Options,
    observer?: Observer,
    control?: StreamControl,
  ): Promise<Values> => {
    const known = open(options, false);
    return leaving(known.preset.signal, control, async (signal) => {
      const begun = await launch(remote, known, input, observer !== undefined, () => signal.aborted);
      if (!("id" in begun)) return resultOf(known.machine, begun, openQuestionsOf(begun), observer);
      return waitForResult(remote, known.machine, begun, signal, reporting(known.preset, observer));
    });
  };

  return {
    name: graph.name,
    invoke: (input: unknown, options?: Options) => call(input, options),
    stream: (input: unknown, options?: Options) =>
      stream((observer, control) => call(input, options, observer, control)),
    async start(input, options) {
      const known = open(options, true);
      refuseOnUsage(known.preset, "start");
      const begun = await launch(remote, known, input, false, () => known.preset.signal?.aborted === true);
      return { workflowId: "id" in begun ? workflowIdOf(begun.id) : undefined };
    },
    async attach(options) {
      const { machine, preset } = open(options, true);
      refuseOnUsage(preset, "attach");
      const last = await records.readLast(preset.thread!);
      if (last?.data.graph !== machine.name) {
        const problem = `The thread ${show(preset.thread)} has no call to ${show(machine.name)} on Temporal`;
        throw new GraphError("invalid-resume", problem);
      }
      if (last.held) await adopt(remote, last);
      return leaving(preset.signal, undefined, (signal) => waitForResult(remote, machine, last, signal));
    },
    async cancel(options) {
      const last = await records.readLast(open(options, true).preset.thread!);
      if (last?.held) await cancel(remote, last.id, aborted());
      return last?.held === true;
    },
    getState: async (options) => local(options).getState(),
    async *getStateHistory(options) {
      yield* local(options).getStateHistory();
    },
    updateState: async (update, options) => local(options).updateState(update),
    with: (options: Options) => remoteGraph(remote, local(options)),
  } as RemoteGraph;
}

function refuseOnUsage({ onUsage }: Options, method: string): void {
  if (onUsage)
    throw invalidInput(
      `${method} gets no events, so it cannot serve onUsage; use invoke or stream, or read getState().usage`,
    );
}

/** Passes the workers' `usage` events to `onUsage` too. */
function reporting({ onUsage }: Options, observer: Observer | undefined): Observer | undefined {
  if (!onUsage) return observer;
  return {
    emitted(event) {
      observer?.emitted?.(event);
      if (event.type === "usage") tellCaller(onUsage, { ...event } as UsageEvent);
    },
  };
}

/** Gives `work` one signal for the caller's abort and for a reader that leaves. */
async function leaving<T>(
  signal: AbortSignal | undefined,
  control: StreamControl | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const abort = (): void => controller.abort(signal?.reason);
  if (control) control.stop = abort;
  if (signal?.aborted || control?.left) abort();
  const forget = signal && onAbort(signal, abort);
  try {
    return await work(controller.signal);
  } finally {
    forget?.();
  }
}
