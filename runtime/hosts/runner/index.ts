// `graphc/runner`: runs that outlive their callers and their processes, on SQLite or PostgreSQL.
import { refuseOthers } from "../../saving/storage.js";
import type { Graph, GraphTypes } from "../../threads/graph.js";
import { queuedGraph, type QueuedGraph } from "./queued-graph.js";
import type { User } from "./request.js";
import { Runs } from "./runs.js";
import { RUN_LIMITS, type RunnerOptions } from "./settings.js";

export type { RunEvent } from "../../runs/events.js";
export type { RunInfo } from "../../runs/info.js";
export type { RunStatus } from "../../runs/queue.js";
export type { QueuedGraph, StartOptions } from "./queued-graph.js";
export type { User } from "./request.js";
export type { IfBusy } from "./runs.js";
export type { RunCaller, RunnerOptions } from "./settings.js";

export interface Runner<Caller extends User = User> {
  /** One of the runner's graphs, with calls that go through the queue. */
  graph<T extends GraphTypes, HasContext extends boolean>(graph: Graph<T, HasContext>): QueuedGraph<T, Caller>;
  /** Lets the runs of this process go on for `drainMs`, and hands the rest back to the queue. */
  close(): Promise<void>;
}

/** Takes queued runs from now until `close`, those that a dead process has left among them. */
export function createRunner<Caller extends User = User>(options: RunnerOptions<Caller>): Runner<Caller> {
  refuseOthers(options, ["graphs", "checkpointer", "store", "context", "onEnd", "onError", ...RUN_LIMITS]);
  const runs = new Runs(options as RunnerOptions);
  return {
    graph: (graph) => queuedGraph(runs, options.checkpointer, graph as unknown as Graph) as never,
    async close() {
      await runs.drain();
      // Those who wait for a run that has just ended get its result first.
      await runs.followers.settled();
      runs.followers.close();
    },
  };
}
