import type { ContextFactory } from "../../../runtime/hosts/temporal/index.js";
import { postgresCheckpointer, postgresStore } from "../../../runtime/storage/postgres/index.js";
import { lazy } from "../../graph/collections.js";
import { printable } from "../../diagnostics/printable.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { contextIn, loadModule, readContext, type Loader } from "../load.js";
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
  const { graphs, load } = await loadGraphs(files);
  const context = await contextOf(load, flags.context);

  const checkpointer = await postgresCheckpointer(database, { key, schema });
  const store = await postgresStore(database, { key, schema });
  const worker = await createWorker({
    graphs,
    context,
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

/** A function is called once for all the calls of plain clients, and with `{ user, thread }` for each activity of a server's run. */
async function contextOf(load: Loader, file: string | undefined): Promise<ContextFactory> {
  const given = file === undefined ? undefined : await loadModule(load, "--context", file, contextIn);
  const shared = lazy(() => readContext(load, file));
  if (typeof given !== "function" || given.length === 0) await shared();
  return (call) => (typeof given === "function" && "user" in call ? (given as ContextFactory)(call) : shared());
}
