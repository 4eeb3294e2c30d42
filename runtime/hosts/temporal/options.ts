// What a worker and its clients must agree on.
import { GraphError, invalidInput, messageOf, show } from "../../dsl/errors.js";
import { refuseOthers } from "../../saving/storage.js";
import type { Checkpointer } from "../../threads/checkpointer.js";

export interface SharedOptions<Connection> {
  /** From `postgresCheckpointer`, with the same database, `key` and `classes` everywhere. Closing it is up to you. */
  checkpointer: Checkpointer;
  /** Temporal's own options, such as `address`, `tls` and `apiKey`. */
  connection?: Connection | undefined;
  /** `default` by default. */
  namespace?: string | undefined;
  /** `graphc` by default. Every worker on a queue must have all the graphs that are sent to it. */
  taskQueue?: string | undefined;
}

/** Checks the options, of which `others` are one side's own, and fills in the defaults. */
export function checkOptionsOf(
  options: SharedOptions<object>,
  others: readonly string[],
): { namespace: string; taskQueue: string } {
  refuseOthers(options, ["checkpointer", "connection", "namespace", "taskQueue", ...others]);
  const { connection = {}, namespace = "default", taskQueue = "graphc" } = options;
  // Temporal would take a bare address for no options, and connect to its default one.
  if (typeof connection !== "object" || connection === null)
    throw invalidInput('connection must be an object, such as { address: "host:7233" }');
  for (const [name, value] of Object.entries({ namespace, taskQueue })) {
    if (typeof value !== "string" || value === "") throw invalidInput(`${name} must be a name, and is ${show(value)}`);
  }
  return { namespace, taskQueue };
}

export function connecting<Options extends { address?: string }, T>(
  { connection }: SharedOptions<Options>,
  connect: (options: Options | undefined) => Promise<T>,
): Promise<T> {
  return reaching(`connect to Temporal at ${connection?.address ?? "localhost:7233"}`, () => connect(connection));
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
