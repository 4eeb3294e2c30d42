// What a worker brings to a call: the graph, and the options that cannot travel.
import { GraphError, messageOf, show } from "../../dsl/errors.js";
import type { Call, Execution, StreamEvent } from "../../engine/execution.js";
import type { Values } from "../../engine/machine.js";
import type { Codec } from "../../saving/codec.js";
import type { Options } from "../../threads/graph.js";
import type { Journal } from "../../threads/journal.js";
import { UsageMeter } from "../../usage/meter.js";
import type { ModelCallQueue } from "../../usage/queue.js";
import { stepEvents } from "../process/stream.js";
import { saveEvent, type SavedEvent } from "../../runs/saved-events.js";
import type { RunCaller } from "../runner/settings.js";
import { METERED, SERVED, type LoadedGraph } from "./graphs.js";
import type { Queues } from "./queues.js";
import type { TemporalRun, TemporalRunData, TemporalRecords } from "./records.js";
import type { Watch } from "./watch.js";

/** Called for each activity, so keep what is costly outside it. */
export type ContextFactory = (call: { graph: string; thread: string | undefined } & Served) => unknown;

/** Only a run that a server has queued has these keys. */
type Served = Partial<Pick<RunCaller, "user" | "owner">>;

export interface Host {
  records: TemporalRecords;
  watch: Watch;
  queues: Queues;
  graphs: readonly LoadedGraph[];
  context?: ContextFactory | undefined;
  /** The worker's, for `store` and the options that adapters name. */
  options: Values;
}

/** One activity's means to run nodes and routers of a call. */
export interface Environment {
  graph: LoadedGraph;
  codec: Codec;
  /** As nodes know it. */
  thread: string | undefined;
  /** Present if the graph is metered. */
  queue: ModelCallQueue | undefined;
  /** What the graphs of the activity share. `emit` gets the events, if the call is streamed. */
  callOf(journal: Journal, slots: number | null, emit: (event: SavedEvent) => void): Call;
  /** Runs `work` as a call in process would. */
  around(root: Execution, work: () => Promise<void>): Promise<void>;
}

function graphOf({ graphs }: Host, data: TemporalRunData): LoadedGraph {
  const named = graphs.filter(({ machine }) => machine.name === data.graph);
  const wanted = data.shape.replace(SERVED, "");
  const graph = named.find(({ shape }) => [shape, shape + METERED].includes(wanted));
  if (graph && (graph.isMetered || graph.shape === wanted)) return graph;
  const name = show(data.graph);
  const difference = graph
    ? "no meter, unlike the client's"
    : "other fields or nodes than the client's, or other rules";
  const problem = named.length > 0 ? `a build of ${name} with ${difference}` : `no graph ${name}`;
  throw new GraphError("stale", `A worker has ${problem}; once they agree, go on with invoke(null)`);
}

/** Gives `work` the environment of an activity, for as long as that takes. */
export async function inEnvironment<T>(
  host: Host,
  call: TemporalRun,
  work: (environment: Environment) => Promise<T>,
): Promise<T> {
  const graph = graphOf(host, call.data);
  if (!graph.isMetered) return work(await environmentOf(host, call.data, graph));
  return host.queues.using(call, async (queue) => {
    await queue.sync();
    return work(await environmentOf(host, call.data, graph, queue));
  });
}

/** The budget and the prices of a worker's own preset hold too. */
function meterOf(
  { metering, isStreamed }: TemporalRunData,
  { preset }: LoadedGraph,
  queue: ModelCallQueue,
  emit: (event: StreamEvent) => void,
): UsageMeter {
  const budgets = [metering?.budget, preset.budget].filter((budget) => budget !== undefined);
  const onUsage = metering?.isReported && !isStreamed ? emit : undefined;
  return new UsageMeter({ budgets, prices: { ...preset.prices, ...metering?.prices }, onUsage }, queue);
}

async function environmentOf(
  host: Host,
  data: TemporalRunData,
  graph: LoadedGraph,
  queue?: ModelCallQueue,
): Promise<Environment> {
  const { adapter } = graph.machine;
  const codec = host.records.parts.codec.with(adapter?.classes);
  const thread = data.isBorrowed ? undefined : data.thread;
  let context: unknown;
  try {
    const served = data.caller === undefined ? {} : (codec.decode(data.caller) as Served);
    context = (await host.context?.({ graph: data.graph, thread, ...served })) ?? graph.preset.context ?? {};
  } catch (cause) {
    throw new GraphError("node-failed", `A worker could not make the context: ${messageOf(cause)}`, { cause });
  }
  const option = (name: string): unknown => host.options[name] ?? (graph.preset as Values)[name];
  return {
    graph,
    codec,
    thread,
    queue,
    around: (root, work) => adapter?.around(root, option(adapter.option), work) ?? work(),
    callOf(journal, slots, emit) {
      const emitted = (event: StreamEvent): void => {
        try {
          emit(saveEvent(codec, event));
        } catch (error) {
          journal.stop(error as GraphError);
        }
      };
      const meter = queue && meterOf(data, graph, queue, emitted);
      const reader = data.isStreamed ? { ...stepEvents, emitted } : undefined;
      return {
        context,
        limits: Object.fromEntries(data.limits),
        slots: (slots ?? Infinity) - 1,
        observers: [journal, reader].filter((one) => one !== undefined),
        meter,
        thread: journal,
        store: option("store") as Options["store"],
        pauseBefore: data.pauseBefore,
        steps: 0,
      };
    },
  };
}

/** Tells the journal and the meter of the graph that an activity runs. Neither waits for anything. */
export function announce(root: Execution): void {
  root.call.meter?.started(root);
  for (const observer of root.call.observers) void observer.started?.(root);
}
