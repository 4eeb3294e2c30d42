// `graphc/temporal`: runs generated graphs on Temporal's workers, with their state in PostgreSQL.
export { createClient, type Client, type ClientOptions } from "./client.js";
export type { ContextFactory } from "./host.js";
export type { RemoteGraph } from "./remote.js";
export { createWorker, workflowsPath, type Worker, type WorkerOptions } from "./worker.js";
