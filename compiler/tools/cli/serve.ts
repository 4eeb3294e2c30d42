import { once } from "node:events";
import type { Server as HttpServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { isLoopback } from "../../../runtime/hosts/http/origins.js";
import { createServer, type Server, type ServerOptions } from "../../../runtime/server/index.js";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { printable } from "../../diagnostics/printable.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { classesIn, contextIn, loadModule, type Loader } from "../load.js";
import { findModules } from "../modules.js";
import { loadGraphs, untilStopped } from "./hosting.js";

export interface ServeFlags extends Pick<
  ServerOptions,
  | "database"
  | "schema"
  | "leaseMs"
  | "cacheBytes"
  | "drainMs"
  | "keepEventsMs"
  | "maxRuns"
  | "maxQueued"
  | "maxStreams"
  | "maxBodyBytes"
> {
  port: number;
  host: string;
  context?: string;
  auth?: string;
  classes?: string;
  cors?: string[];
  temporal?: string;
  namespace: string;
  taskQueue: string;
}

/** Longer than the idle time of common load balancers, so that they close a connection first. */
const KEEP_ALIVE_MS = 75_000;
/** How long the last replies get to leave. */
const FLUSH_MS = 1000;

export function serveCommand(paths: string[], flags: ServeFlags): Promise<number> {
  return untilStopped(() => serve(paths, flags));
}

async function serve(paths: string[], flags: ServeFlags): Promise<void> {
  const { port, host, context, auth, classes, temporal, namespace, taskQueue, ...rest } = flags;
  const { GRAPHC_KEY: key, TEMPORAL_API_KEY: apiKey } = process.env;
  if (auth === undefined && !isLoopback(host))
    throw new UsageError(`--host ${printable(host)} would let anyone use the server, so it needs --auth MODULE`);
  const { graphs, load } = await loadGraphs(findModules(paths, "a server"));
  const connection = { address: temporal!, ...(apiKey && { apiKey, tls: true }) };
  const server = createServer({
    ...rest,
    graphs,
    key,
    ...(context !== undefined && { context: await loadModule(load, "--context", context, contextIn) }),
    ...(auth !== undefined && (await authIn(load, auth))),
    ...(classes !== undefined && { classes: await loadModule(load, "--classes", classes, classesIn) }),
    ...(temporal !== undefined && { temporal: { connection, namespace, taskQueue } }),
  });
  const stopped = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  try {
    await server.ready;
    const http = await listen(server, port, host);
    const address = `http://${host.includes(":") ? `[${host}]` : host}:${(http.address() as AddressInfo).port}`;
    console.log(printable(`serving ${graphs.map(({ name }) => name).join(", ")} at ${address}`));
    // With the signal's listener gone, a second one ends the process at once.
    await stopped;
    await server.close();
    await Promise.race([once(http.close(), "close"), once(AbortSignal.timeout(FLUSH_MS), "abort")]);
  } finally {
    await server.close();
  }
}

async function listen({ fetch }: Server, port: number, host: string): Promise<HttpServer> {
  // The user's code shares this process, and must keep Node's own Request and Response.
  const http = createAdaptorServer({ fetch, overrideGlobalObjects: false }) as HttpServer;
  http.keepAliveTimeout = KEEP_ALIVE_MS;
  await once(http.listen(port, host), "listening").catch((error: unknown) => {
    throw new UsageError(`port ${port} of ${printable(host)} cannot be used: ${reasonOf(error)}`);
  });
  return http;
}

function authIn(load: Loader, file: string): Promise<Pick<ServerOptions, "auth" | "allow">> {
  return loadModule(load, "--auth", file, ({ default: auth, allow }) => {
    if (typeof auth !== "function") throw new Error("its default export must be a function of a request");
    return { auth, allow } as Pick<ServerOptions, "auth" | "allow">;
  });
}
