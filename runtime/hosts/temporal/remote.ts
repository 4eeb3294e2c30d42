// A generated graph whose calls run on Temporal.
import { aborted, onAbort } from "../../engine/abort.js";
import { resultOf } from "../process/call.js";
import type { Observer } from "../../engine/execution.js";
import type { Values } from "../../engine/machine.js";
import { GraphError, show } from "../../dsl/errors.js";
import type { Breakpoints, Given, Graph, GraphTypes, Held, Options } from "../../threads/graph.js";
import { checkOptions } from "../process/options.js";
import { stream, type Control } from "../process/stream.js";
import { cancel, follow } from "./follow.js";
import { know, type Known } from "./graphs.js";
import { adopt, launch, type Remote } from "./launch.js";
import { workflowIdOf } from "./workflows.js";

/** The same types, without the options that are the worker's. */
export type Away<T extends GraphTypes> = Omit<T, "context" | "langchain"> & {
  context: undefined;
  langchain: undefined;
};

export interface RemoteGraph<T extends GraphTypes = GraphTypes> extends Omit<Graph<T, true>, "with"> {
  /** Starts a call on a thread, and does not wait for it. There is no workflow if there was nothing to run. */
  start(input: Given<T>, options?: Options<T>): Promise<{ workflowId: string | undefined }>;
  /** What the thread's latest call on Temporal gives, once it has ended. */
  attach(options?: Options<T>): Promise<T["result"]>;
  /** Aborts the thread's call on Temporal, whoever has started it. Gives whether there was one. */
  cancel(options?: Options<T>): Promise<boolean>;
  /** The same graph with these options preset. */
  with(options: Options<T> & Breakpoints<T>): RemoteGraph<Held<T>>;
  with(options: Options<T>): RemoteGraph<T>;
}

const WORKERS_OWN = ["context", "store", "langchain"] as const;

export function remoteGraph(remote: Remote, given: Graph): RemoteGraph {
  const { ledger, closed } = remote;
  const { checkpointer } = ledger;
  const graph = given.with({ checkpointer });

  /** The local graph, with a call's options preset. */
  const local = (options: Options = {}): Graph => {
    const misplaced = WORKERS_OWN.find((name) => options[name] !== undefined);
    if (misplaced)
      throw new GraphError("invalid-input", `The option ${misplaced} cannot travel; give it to the worker`);
    if ((options.checkpointer ?? checkpointer) !== checkpointer)
      throw new GraphError("invalid-input", "A call on Temporal uses the checkpointer of its client");
    return graph.with(options);
  };
  const open = (options: Options | undefined, needsThread: boolean): Known => {
    if (closed.aborted) throw new GraphError("storage", "The client is closed");
    const known = know(local(options));
    const { machine, preset } = known;
    checkOptions(machine, preset);
    if (preset.thread === undefined && (needsThread || preset.checkpoint !== undefined))
      throw new GraphError("invalid-input", "This needs the option thread");
    return known;
  };
  const call = async (input: unknown, options?: Options, observer?: Observer, control?: Control): Promise<Values> => {
    const known = open(options, false);
    return leaving(known.preset.signal, control, async (signal) => {
      const begun = await launch(remote, known, input, observer !== undefined, () => signal.aborted);
      if (!("id" in begun)) return resultOf(known.machine, begun, control);
      return follow(remote, known.machine, begun, signal, observer, control);
    });
  };

  return {
    name: graph.name,
    invoke: (input: unknown, options?: Options) => call(input, options),
    stream: (input: unknown, options?: Options) =>
      stream((observer, control) => call(input, options, observer, control)),
    async start(input, options) {
      const known = open(options, true);
      const begun = await launch(remote, known, input, false, () => known.preset.signal?.aborted === true);
      return { workflowId: "id" in begun ? workflowIdOf(begun.id) : undefined };
    },
    async attach(options) {
      const { machine, preset } = open(options, true);
      const last = await ledger.readLast(preset.thread!);
      if (last?.data.graph !== machine.name) {
        const problem = `The thread ${show(preset.thread)} has no call to ${show(machine.name)} on Temporal`;
        throw new GraphError("invalid-resume", problem);
      }
      if (last.held) await adopt(remote, last);
      return leaving(preset.signal, undefined, (signal) => follow(remote, machine, last, signal));
    },
    async cancel(options) {
      const last = await ledger.readLast(open(options, true).preset.thread!);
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

/** Gives `work` one signal for the caller's abort and for a reader that leaves. */
async function leaving<T>(
  signal: AbortSignal | undefined,
  control: Control | undefined,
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
