import { postgresCheckpointer, postgresStore } from "../../../runtime/storage/postgres/index.js";
import { printable } from "../../diagnostics/pretty.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { readContext } from "../load.js";
import { findModules } from "../modules.js";
import { loadGraphs, untilStopped } from "./hosting.js";

export interface WorkerFlags {
  database?: string;
  schema?: string;
  context?: string;
  address: string;
  namespace: string;
  taskQueue: string;
  maxTasks: number;
}

export function workerCommand(paths: string[], flags: WorkerFlags): Promise<number> {
  return untilStopped(() => serve(paths, flags));
}

async function serve(paths: string[], flags: WorkerFlags): Promise<void> {
  const { database, schema, address, namespace, taskQueue, maxTasks } = flags;
  const { GRAPHC_KEY: key, TEMPORAL_API_KEY: apiKey } = process.env;
  const files = findModules(paths, "a worker");
  if (!database) throw new UsageError("a worker needs PostgreSQL; pass --database URL, or set GRAPHC_DATABASE_URL");
  const { createWorker } = await import("../../../runtime/hosts/temporal/index.js");
  const { graphs, load } = await loadGraphs(files, "a worker");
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
