import { fileURLToPath } from "node:url";
import type { NativeConnectionOptions, WorkerOptions as SdkOptions } from "@temporalio/worker";
import { GraphError, show } from "../../dsl/errors.js";
import type { Store } from "../../dsl/store.js";
import { activitiesOf } from "./activities.js";
import { know, type AnyGraph, type Known } from "./graphs.js";
import type { ContextFactory } from "./host.js";
import { Ledger } from "./ledger.js";
import { needed } from "./packages.js";
import { connecting, placeOf, reaching, type Place } from "./place.js";
import { Watch } from "./watch.js";

export interface WorkerOptions extends Place<NativeConnectionOptions> {
  /** The default exports of generated modules. */
  graphs: readonly AnyGraph[];
  /** Makes what nodes and routers see as `run.context`. */
  context?: ContextFactory | undefined;
  /** What they see as `run.store`. */
  store?: Store | undefined;
  /** `callbacks`, `tags` and `metadata` for the models and tools inside. */
  langchain?: object | undefined;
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
function knowAll(graphs: readonly AnyGraph[]): Known[] {
  if (!Array.isArray(graphs as unknown) || graphs.length === 0)
    throw new GraphError("invalid-input", "A worker needs the option graphs, a list of at least one");
  const known: Known[] = [];
  for (const graph of graphs.map(know)) {
    const { name } = graph.machine;
    if (known.some(({ machine, shape }) => machine.name === name && shape === graph.shape)) {
      const problem = `Two of the worker's graphs are named ${show(name)} and have the same fields and nodes`;
      throw new GraphError("invalid-input", `${problem}; rename one of their specs`);
    }
    known.push(graph);
  }
  return known;
}

export async function createWorker(options: WorkerOptions): Promise<Worker> {
  const { namespace, taskQueue } = placeOf(options, ["graphs", "context", "store", "langchain", "worker"]);
  const { context, store, langchain } = options;
  if (context !== undefined && typeof context !== "function")
    throw new GraphError("invalid-input", "A worker's context must be a function that makes the context");
  const graphs = knowAll(options.graphs);
  const ledger = await Ledger.open(options.checkpointer);
  const [sdk, activity] = await needed(Promise.all([import("@temporalio/worker"), import("@temporalio/activity")]));
  const host = { ledger, watch: new Watch(ledger.tables), graphs, context, store, langchain };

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
