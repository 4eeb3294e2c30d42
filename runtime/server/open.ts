// Puts a server together: its database, its runs and its routes.
import { createApp } from "../hosts/http/app.js";
import { originsOf } from "../hosts/http/origins.js";
import type { Service } from "../hosts/http/service.js";
import { Streams } from "../hosts/http/streams.js";
import { partsOf } from "../hosts/runner/graphs.js";
import { Runs } from "../hosts/runner/runs.js";
import type { Inspection, RunnerOptions } from "../hosts/runner/settings.js";
import { chatRoutes } from "../protocols/chat/index.js";
import { langGraphRoutes } from "../protocols/langgraph/index.js";
import { closingOnError } from "../saving/storage.js";
import { openDatabase, type Database } from "./database.js";
import { errorLine, printLine, runLine } from "./log.js";
import { checkServerOptions, type ServerOptions } from "./options.js";
import { connectTemporal } from "./temporal.js";

type Closable = Pick<Database, "close">;

export interface Server {
  fetch: (request: Request) => Promise<Response>;
  /** Resolves once the database is open and runs are being taken. Until then, requests wait. */
  ready: Promise<void>;
  /** Refuses new runs, lets those of this process go on for `drainMs`, hands the rest back, and ends every stream. */
  close: () => Promise<void>;
}

/** What `graphc dev` adds. With `showsAllFields`, the server trusts its clients with all fields, events and errors. */
export interface Extension extends Inspection {
  /** Gets what a `Caller` is made from, for requests that do not come over HTTP. */
  onOpen?: (service: Service) => void;
}

export function openServer(options: ServerOptions, extension: Extension = {}): Server {
  const { named, maxBodyBytes, ...streamLimits } = checkServerOptions(options);
  const { auth, allow, basePath = "/", log = printLine } = options;
  const origins = originsOf(options.cors, auth !== undefined);
  const onError = (error: unknown, request?: Request): void => log(errorLine(error, request));

  const open = async (database: Database): Promise<{ service: Service; opened: Closable[] }> => {
    const { checkpointer, store } = database;
    const temporal = options.temporal === undefined ? undefined : await connectTemporal(options.temporal, checkpointer);
    const unique = [...new Set(named.map(([, graph]) => graph))];
    const onEnd: RunnerOptions["onEnd"] = (run, user) => log(runLine(run, user));
    const settings = { ...options, ...extension, graphs: unique, checkpointer, store, onEnd, onError };
    const runs = new Runs(settings, temporal?.["~relay"](onError));
    const graphs = named.map(([name, graph]) => ({ ...runs.graphOf(partsOf(graph)[0]().name), name }));
    const streams = new Streams(streamLimits, onError);
    const isTrusting = extension.showsAllFields === true;
    const service: Service = {
      runs,
      graphs,
      checkpointer,
      store,
      streams,
      allow,
      isTrusting,
      isStopping: false,
      onError,
    };
    extension.onOpen?.(service);
    return { service, opened: temporal ? [temporal, database] : [database] };
  };
  const opening = openDatabase(options).then((database) => closingOnError(database, () => open(database)));
  const service = opening.then((parts) => parts.service);
  const ready = service.then(() => {});
  // A caller need not wait for `ready`, since each request then fails and is logged.
  ready.catch(() => {});
  const protocols = [chatRoutes(), langGraphRoutes()];
  const app = createApp({ service, protocols, auth, origins, basePath, maxBodyBytes, onError });

  const close = async (): Promise<void> => {
    const parts = await opening.catch(() => undefined);
    if (!parts) return;
    const { runs, streams } = parts.service;
    parts.service.isStopping = true;
    await runs.drain();
    await runs.followers.settled();
    streams.close();
    runs.followers.close();
    for (const one of parts.opened) await one.close();
  };
  let closing: Promise<void> | undefined;
  return { fetch: async (request) => app.fetch(request), ready, close: () => (closing ??= close()) };
}
