// What a worker brings to a call: the graph, and the options that cannot travel.
import { GraphError, messageOf, show } from "../../dsl/errors.js";
import type { Call, Execution, StreamEvent } from "../../engine/execution.js";
import type { Values } from "../../engine/machine.js";
import type { Codec } from "../../saving/codec.js";
import type { Options } from "../../threads/graph.js";
import type { Journal } from "../../threads/journal.js";
import { stepEvents } from "../process/stream.js";
import { saveEvent, type SavedEvent } from "./events.js";
import type { LoadedGraph } from "./graphs.js";
import type { TemporalRunData, TemporalRecords } from "./records.js";
import type { Watch } from "./watch.js";

/** Called for each activity, so keep what is costly outside it. */
export type ContextFactory = (call: { graph: string; thread: string | undefined }) => unknown;

export interface Host {
  records: TemporalRecords;
  watch: Watch;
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
  /** What the graphs of the activity share. `emit` gets the events, if the call is streamed. */
  callOf(journal: Journal, slots: number | null, emit: (event: SavedEvent) => void): Call;
  /** Runs `work` as a call in process would. */
  around(root: Execution, work: () => Promise<void>): Promise<void>;
}

function graphOf({ graphs }: Host, data: TemporalRunData): LoadedGraph {
  const named = graphs.filter(({ machine }) => machine.name === data.graph);
  const graph = named.find(({ shape }) => shape === data.shape);
  if (graph) return graph;
  const name = show(data.graph);
  const problem =
    named.length > 0 ? `a build of ${name} with other fields or nodes than the client's` : `no graph ${name}`;
  throw new GraphError("stale", `A worker has ${problem}; once they agree, go on with invoke(null)`);
}

export async function environmentOf(host: Host, data: TemporalRunData): Promise<Environment> {
  const graph = graphOf(host, data);
  const { adapter } = graph.machine;
  const codec = host.records.parts.codec.with(adapter?.classes);
  const thread = data.isBorrowed ? undefined : data.thread;
  let context: unknown;
  try {
    context = (await host.context?.({ graph: data.graph, thread })) ?? graph.preset.context ?? {};
  } catch (cause) {
    throw new GraphError("node-failed", `A worker could not make the context: ${messageOf(cause)}`, { cause });
  }
  const option = (name: string): unknown => host.options[name] ?? (graph.preset as Values)[name];
  return {
    graph,
    codec,
    thread,
    around: (root, work) => adapter?.around(root, option(adapter.option), work) ?? work(),
    callOf(journal, slots, emit) {
      const emitted = (event: StreamEvent): void => {
        try {
          emit(saveEvent(codec, event));
        } catch (error) {
          journal.stop(error as GraphError);
        }
      };
      return {
        context,
        limits: Object.fromEntries(data.limits),
        slots: (slots ?? Infinity) - 1,
        observers: data.isStreamed ? [journal, { ...stepEvents, emitted }] : [journal],
        thread: journal,
        store: option("store") as Options["store"],
        pauseBefore: data.pauseBefore,
        steps: 0,
      };
    },
  };
}
