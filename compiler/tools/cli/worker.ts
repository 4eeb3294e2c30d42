import path from "node:path";
import { messageOf } from "../../../runtime/dsl/errors.js";
import type { Graph, GraphError } from "../../../runtime/index.js";
import { postgresCheckpointer, postgresStore } from "../../../runtime/storage/postgres/index.js";
import { printable } from "../../diagnostics/pretty.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { loaderFor, readContext, type Loader } from "../load.js";
import { findModules } from "../modules.js";

export interface WorkerFlags {
  database?: string;
  schema?: string;
  context?: string;
  address: string;
  namespace: string;
  taskQueue: string;
  maxTasks: number;
}

export async function workerCommand(paths: string[], flags: WorkerFlags): Promise<number> {
  try {
    await serve(paths, flags);
    return 0;
  } catch (error) {
    console.error(`graphc: ${printable(messageOf(error))}`);
    return error instanceof UsageError || (error as GraphError).code === "invalid-input" ? 2 : 1;
  }
}

async function serve(paths: string[], flags: WorkerFlags): Promise<void> {
  const { database, schema, address, namespace, taskQueue, maxTasks } = flags;
  const { GRAPHC_KEY: key, TEMPORAL_API_KEY: apiKey } = process.env;
  const files = findModules(paths, "a worker");
  if (!database) throw new UsageError("a worker needs PostgreSQL; pass --database URL, or set GRAPHC_DATABASE_URL");
  const { createWorker } = await import("../../../runtime/hosts/temporal/index.js");
  const load = loaderFor(files[0]!);
  const graphs: Graph[] = [];
  for (const file of files) graphs.push(await graphIn(load, file));
  const context = await readContext(load, flags.context);

  const checkpointer = await postgresCheckpointer(database, { key, schema });
  const store = await postgresStore(database, { key, schema });
  const worker = await createWorker({
    graphs,
    context: () => context,
    checkpointer,
    store,
    connection: { address, ...(apiKey && { apiKey, tls: true }) },
    namespace,
    taskQueue,
    worker: { maxConcurrentActivityTaskExecutions: maxTasks },
  });
  const running = worker.run();
  console.log(printable(`serving ${graphs.map(({ name }) => name).join(", ")} on the task queue ${taskQueue}`));
  await running;
  await Promise.all([checkpointer.close(), store.close()]);
}

async function graphIn(load: Loader, file: string): Promise<Graph> {
  try {
    return (await load(file)).default as Graph;
  } catch (error) {
    throw new Error(`${path.relative(".", file)} cannot be loaded: ${messageOf(error)}`, { cause: error });
  }
}
