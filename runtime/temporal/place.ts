// What a worker and its clients must agree on.
import { GraphError, messageOf } from "../errors.js";
import type { Checkpointer } from "../threads/checkpointer.js";

export const TASK_QUEUE = "graphc";
export const PLACE = ["checkpointer", "connection", "namespace", "taskQueue"];

export interface Place<Connection> {
  /** From `postgresCheckpointer`, with the same database, `key` and `classes` everywhere. Closing it is up to you. */
  checkpointer: Checkpointer;
  /** Temporal's own options, such as `address`, `tls` and `apiKey`. */
  connection?: Connection | undefined;
  /** `default` by default. */
  namespace?: string | undefined;
  /** `graphc` by default. Every worker on a queue must have all the graphs that are sent to it. */
  taskQueue?: string | undefined;
}

/** Runs a request to Temporal, and gives its failure the code `storage`. */
export async function reaching<T>(doing: string, request: () => Promise<T>): Promise<T> {
  try {
    return await request();
  } catch (cause) {
    const inner = (cause as Error).cause;
    const reason = messageOf(cause) + (inner instanceof Error ? ` (${inner.message})` : "");
    throw new GraphError("storage", `Could not ${doing}: ${reason}`, { cause });
  }
}
