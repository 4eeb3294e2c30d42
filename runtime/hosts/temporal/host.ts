// What a worker brings to a call: the graph, and the options that cannot travel.
import type { Call as Shared, Execution, Observer } from "../../engine/execution.js";
import { GraphError, messageOf, show } from "../../dsl/errors.js";
import type { Options } from "../../threads/graph.js";
import type { Codec } from "../../saving/codec.js";
import { telling } from "../process/stream.js";
import type { Journal } from "../../threads/journal.js";
import { saveEvent, type SavedEvent } from "./events.js";
import type { Known } from "./graphs.js";
import type { CallData, Ledger } from "./ledger.js";
import type { Watch } from "./watch.js";

/** Called for each activity, so keep what is costly outside it. */
export type ContextFactory = (call: { graph: string; thread: string | undefined }) => unknown;

export interface Host {
  ledger: Ledger;
  watch: Watch;
  graphs: readonly Known[];
  context?: ContextFactory | undefined;
  store?: Options["store"];
  langchain?: unknown;
}

/** One activity's means to run nodes and routers of a call. */
export class Setting {
  readonly graph: Known;
  readonly codec: Codec;
  /** As nodes know it. */
  readonly thread: string | undefined;
  private context: unknown;
  private readonly host: Host;
  private readonly data: CallData;

  private constructor(host: Host, data: CallData, graph: Known) {
    this.host = host;
    this.data = data;
    this.graph = graph;
    this.codec = host.ledger.parts.codec.with(graph.machine.adapter?.classes);
    this.thread = data.isBorrowed ? undefined : data.thread;
  }

  static async of(host: Host, data: CallData): Promise<Setting> {
    const named = host.graphs.filter(({ machine }) => machine.name === data.graph);
    const graph = named.find(({ shape }) => shape === data.shape);
    if (!graph) {
      const name = show(data.graph);
      const problem =
        named.length > 0 ? `a build of ${name} with other fields or nodes than the client's` : `no graph ${name}`;
      throw new GraphError("stale", `A worker has ${problem}; once they agree, go on with invoke(null)`);
    }
    const setting = new Setting(host, data, graph);
    try {
      const made = await host.context?.({ graph: data.graph, thread: setting.thread });
      setting.context = made ?? graph.preset.context ?? {};
    } catch (cause) {
      throw new GraphError("node-failed", `A worker could not make the context: ${messageOf(cause)}`, { cause });
    }
    return setting;
  }

  /** What the graphs of one activity share. `tell` gets the events, if the call is streamed. */
  shared(journal: Journal, slots: number | null, tell: (event: SavedEvent, from: Execution) => void): Shared {
    const push: Observer["told"] = (execution, type, details) => {
      try {
        tell(saveEvent(this.codec, execution, type, details), execution);
      } catch (error) {
        journal.stop(error as GraphError);
      }
    };
    return {
      context: this.context,
      limits: Object.fromEntries(this.data.limits),
      slots: (slots ?? Infinity) - 1,
      observers: this.data.isStreamed ? [journal, telling(push)] : [journal],
      thread: journal,
      store: this.host.store ?? this.graph.preset.store,
      pauseBefore: this.data.pauseBefore,
      steps: 0,
      yielded: 0,
    };
  }

  /** Runs `work` as a call in process would. */
  around(root: Execution, work: () => Promise<void>): Promise<void> {
    const { machine, preset } = this.graph;
    return machine.adapter?.around(root, this.host.langchain ?? preset.langchain, work) ?? work();
  }
}
