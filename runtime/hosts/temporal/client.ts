import { setMaxListeners } from "node:events";
import type { ClientOptions as SdkOptions, ConnectionOptions } from "@temporalio/client";
import type { Graph, GraphTypes } from "../../threads/graph.js";
import type { Performer } from "../runner/job.js";
import { loadGraph } from "./graphs.js";
import { connecting, checkOptionsOf, type SharedOptions } from "./options.js";
import { sdk } from "./packages.js";
import { TemporalRecords } from "./records.js";
import { relay } from "./relay.js";
import { remoteGraph, type RemoteTypes, type RemoteGraph } from "./remote.js";
import { Workflows } from "./workflows.js";

export interface ClientOptions extends SharedOptions<ConnectionOptions> {
  /** More of Temporal's own options, such as `identity`. */
  client?: Omit<SdkOptions, "connection" | "namespace"> | undefined;
}

export interface Client {
  /** The same graph, with calls that run on the workers. */
  graph<T extends GraphTypes, HasContext extends boolean>(graph: Graph<T, HasContext>): RemoteGraph<RemoteTypes<T>>;
  /** Stops waiting for runs, which go on. */
  close(): Promise<void>;
  /** What a server needs to hand its runs to the workers. */
  readonly "~relay": (onError: (error: unknown) => void) => Performer;
}

export async function createClient(options: ClientOptions): Promise<Client> {
  const { namespace, taskQueue } = checkOptionsOf(options, ["client"]);
  const records = await TemporalRecords.open(options.checkpointer);
  const connection = await connecting(options, (to) => sdk.Connection.connect(to));
  const client = new sdk.Client({ ...options.client, connection, namespace });
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const remote = {
    records,
    workflows: new Workflows(client, taskQueue, records.parts.leaseMs),
    closed: closing.signal,
  };
  return {
    graph(graph) {
      loadGraph(graph);
      return remoteGraph(remote, graph as unknown as Graph) as never;
    },
    "~relay": (onError) => relay(remote, onError),
    async close() {
      if (closing.signal.aborted) return;
      closing.abort();
      await connection.close();
    },
  };
}
