import { spawn, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { Client, Connection } from "@temporalio/client";
import { DefaultLogger, Runtime } from "@temporalio/worker";
import type { CheckpointerOptions } from "graphc";
import { postgresCheckpointer } from "graphc/postgres";
import { createClient, createWorker } from "graphc/temporal";
import pg from "pg";
import { afterAll, inject, test as anyTest, vi } from "vitest";

Runtime.install({
  logger: new DefaultLogger("ERROR"),
  // The test runner ends this process with a signal, which the runtime would take for itself.
  shutdownSignals: [],
  telemetryOptions: { logging: { filter: "error", forward: {} } },
});

export const address = inject("temporal");
export const hasServers = address !== "" && inject("postgres") !== "";
export const test = anyTest.skipIf(!hasServers);
export const workflowBundle = { codePath: inject("workflowBundle") };
export const until = <T>(check: () => T | Promise<T>) => vi.waitUntil(check, { timeout: 60_000, interval: 20 });

const endings: (() => unknown)[] = [];
afterAll(async () => {
  for (const end of endings.splice(0).reverse()) await end();
});

export async function newDatabase() {
  const name = `t${randomUUID().replaceAll("-", "")}`;
  const admin = new pg.Client(`${inject("postgres")}/postgres`);
  await admin.connect();
  await admin.query(`CREATE DATABASE ${name}`);
  await admin.end();
  return `${inject("postgres")}/${name}`;
}

/** A process, by default of Node, once it has printed `ready`. It is killed after the file's tests. */
export async function startProcess(args: string[], ready: string, options: object = {}, program = process.execPath) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  endings.push(() => kill(child));
  let output = "";
  await new Promise<void>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (chunk) => (output += chunk).includes(ready) && resolve());
    child.once("exit", () => reject(new Error(`The process ended early:\n${output}`)));
  });
  return child;
}

export async function kill(child: ChildProcess, signal: NodeJS.Signals = "SIGKILL") {
  if (child.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, "exit");
  return child.exitCode;
}

/** A database, a task queue and a client. Workers are started on demand. */
export async function openSite(options: CheckpointerOptions = {}) {
  const url = await newDatabase();
  const checkpointer = await postgresCheckpointer(url, options);
  const pool = new pg.Pool({ connectionString: url });
  const place = { checkpointer, connection: { address }, taskQueue: randomUUID() };
  const connection = await Connection.connect({ address });
  endings.push(() => Promise.all([checkpointer.close(), pool.end(), connection.close()]));
  const temporal = new Client({ connection });
  const sql = async (text: string, ...values: unknown[]) => (await pool.query(text, values)).rows;
  const newClient = async (more: object = {}) => {
    const made = await createClient({ ...place, client: { identity: "client" }, ...more });
    endings.push(() => made.close());
    return made;
  };
  const client = await newClient();
  const hooks = new Map<string | undefined, unknown>();

  return {
    ...place,
    url,
    client,
    newClient,
    temporal,
    sql,
    count: async (status: string) => (await sql("SELECT FROM graphc_tasks WHERE status = $1", status)).length,

    /** A checkpointer on this database whose every query goes through `around`. */
    through: (around: (text: string, send: () => Promise<unknown[]>) => Promise<unknown[]>) =>
      postgresCheckpointer(
        { query: async (text, values = []) => ({ rows: await around(text, () => sql(text, ...values)) }) },
        options,
      ),

    /** A worker in this process. By default, a node's `context.on` is the hook of its thread. */
    async startWorker(graphs: object, { worker: more, ...rest }: any = {}) {
      const worker = await createWorker({
        ...place,
        graphs: Object.values(graphs),
        context: ({ thread }) => ({ on: hooks.get(thread) }),
        worker: { workflowBundle, identity: "worker", shutdownGraceTime: 100, ...more },
        ...rest,
      });
      const running = worker.run();
      const stop = () => (worker.shutdown(), running);
      endings.push(stop);
      return stop;
    },

    /** A graph on a new thread, both on Temporal and in process. */
    open(graph: any, on?: (run: any, payload: any) => unknown, thread: string = randomUUID()) {
      hooks.set(thread, on);
      const remote: any = client.graph(graph).with({ thread });
      return { thread, remote, local: graph.with({ thread, checkpointer, context: { on } }) };
    },

    /** The histories of a workflow, one for each time that it has continued as new. */
    async histories(workflowId: string) {
      const handle = temporal.workflow.getHandle(workflowId);
      await handle.result().catch(() => {});
      const all = [];
      for (let runId: any = (await handle.describe()).raw.workflowExecutionInfo!.firstRunId; runId;) {
        all.push(await temporal.workflow.getHandle(workflowId, runId).fetchHistory());
        runId = all.at(-1)!.events!.at(-1)!.workflowExecutionContinuedAsNewEventAttributes?.newExecutionRunId;
      }
      return all;
    },
  };
}

export type Site = Awaited<ReturnType<typeof openSite>>;

/** Resolves with the reason when a node's signal aborts. */
export const abortOf = ({ signal }: { signal: AbortSignal }) =>
  signal.aborted ? Promise.resolve(signal.reason) : once(signal, "abort").then(() => signal.reason);
