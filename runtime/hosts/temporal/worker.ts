import { fileURLToPath } from "node:url";
import type { NativeConnectionOptions, WorkerOptions as SdkOptions } from "@temporalio/worker";
import { invalidInput, show } from "../../dsl/errors.js";
import type { Store } from "../../dsl/store.js";
import { ADAPTER_OPTIONS, type AdapterOption } from "../../threads/graph.js";
import { checkOptions } from "../process/options.js";
import { activitiesOf } from "./activities.js";
import type { AnyGraph } from "../runner/graphs.js";
import { loadGraph, type LoadedGraph } from "./graphs.js";
import type { ContextFactory } from "./host.js";
import { connecting, checkOptionsOf, reaching, type SharedOptions } from "./options.js";
import { needed } from "./packages.js";
import { Queues } from "./queues.js";
import { TemporalRecords } from "./records.js";
import { Watch } from "./watch.js";

/** The option of a model library, such as `langchain`, is as in a call. */
export interface WorkerOptions
  extends SharedOptions<NativeConnectionOptions>, Partial<Record<AdapterOption, object | undefined>> {
  /** The default exports of generated modules. */
  graphs: readonly AnyGraph[];
  /** Makes what nodes and routers see as `run.context`. */
  context?: ContextFactory | undefined;
  /** What they see as `run.store`. */
  store?: Store | undefined;
  /** More of Temporal's own options, such as `maxConcurrentActivityTaskExecutions`. */
  worker?: Omit<SdkOptions, "connection" | "namespace" | "taskQueue" | "activities" | "workflowsPath"> | undefined;
}

export interface Worker {
  /** Works until `shutdown`, or until the process gets SIGINT or SIGTERM. */
  run(): Promise<void>;
  /** Takes no more work. Tasks that outlast `shutdownGraceTime` see their signal, and go to another worker. */
  shutdown(): void;
}

/** The module of the workflow, for Temporal's `bundleWorkflowCode` and `runReplayHistory`. */
export const workflowsPath: string = fileURLToPath(new URL("workflow.js", import.meta.url));

/** A name is that of the spec's file, which two folders may share, so a call names its graph's shape too. */
function loadGraphs(graphs: readonly AnyGraph[]): LoadedGraph[] {
  if (!Array.isArray(graphs as unknown) || graphs.length === 0)
    throw invalidInput("A worker needs the option graphs, a list of at least one");
  const known: LoadedGraph[] = [];
  for (const graph of graphs.map(loadGraph)) {
    const { name } = graph.machine;
    // A client's `onUsage` hears of every call, so a worker takes only these two from its preset.
    checkOptions(graph.machine, { budget: graph.preset.budget, prices: graph.preset.prices });
    if (known.some(({ machine, shape }) => machine.name === name && shape === graph.shape)) {
      const problem = `Two of the worker's graphs are named ${show(name)} and have the same fields and nodes`;
      throw invalidInput(`${problem}; rename one of their specs`);
    }
    known.push(graph);
  }
  return known;
}

export async function createWorker(options: WorkerOptions): Promise<Worker> {
  const { namespace, taskQueue } = checkOptionsOf(options, [
    "graphs",
    "context",
    "store",
    ...ADAPTER_OPTIONS,
    "worker",
  ]);
  const { context } = options;
  if (context !== undefined && typeof context !== "function")
    throw invalidInput("A worker's context must be a function that makes the context");
  const graphs = loadGraphs(options.graphs);
  const records = await TemporalRecords.open(options.checkpointer);
  if (graphs.some(({ isMetered }) => isMetered)) await records.ledgers.prepare();
  const [sdk, activity] = await needed(Promise.all([import("@temporalio/worker"), import("@temporalio/activity")]));
  const host = {
    records,
    watch: new Watch(records.storage),
    queues: new Queues(records),
    graphs,
    context,
    options: { ...options },
  };

  const connection = await connecting(options, (to) => sdk.NativeConnection.connect(to));
  const worker = await reaching("start a Temporal worker", () =>
    sdk.Worker.create({
      ...(!options.worker?.workflowBundle && { workflowsPath }),
      shutdownGraceTime: 10_000,
      // Activities pace their own heartbeats. By default each is held back for most of its timeout.
      maxHeartbeatThrottleInterval: 100,
      ...options.worker,
      connection,
      namespace,
      taskQueue,
      activities: activitiesOf(host, activity),
    }),
  ).catch(async (error: unknown) => {
    await connection.close();
    throw error;
  });
  return {
    run: () => worker.run().finally(() => connection.close()),
    shutdown() {
      if (worker.getState() === "RUNNING") worker.shutdown();
    },
  };
}
