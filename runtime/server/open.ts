// Puts a server together: its database, its runs and its routes.
import { createApp } from "../hosts/http/app.js";
import { originsOf } from "../hosts/http/origins.js";
import type { Service } from "../hosts/http/service.js";
import { Streams } from "../hosts/http/streams.js";
import { partsOf } from "../hosts/runner/graphs.js";
import { Runs } from "../hosts/runner/runs.js";
import type { Inspection } from "../hosts/runner/settings.js";
import { chatRoutes } from "../protocols/chat/index.js";
import { langGraphRoutes } from "../protocols/langgraph/index.js";
import { closingOnError } from "../saving/storage.js";
import { openDatabase } from "./database.js";
import { errorLine, printLine, runLine } from "./log.js";
import { checkServerOptions, type ServerOptions } from "./options.js";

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

  const opening = openDatabase(options).then((database) =>
    closingOnError(database, () => {
      const { checkpointer, store } = database;
      const runs = new Runs({
        ...options,
        ...extension,
        graphs: [...new Set(named.map(([, graph]) => graph))],
        checkpointer,
        store,
        onEnd: (run, user) => log(runLine(run, user)),
        onError,
      });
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
      return { service, database };
    }),
  );
  const service = opening.then((opened) => opened.service);
  const ready = service.then(() => {});
  // A caller need not wait for `ready`, since each request then fails and is logged.
  ready.catch(() => {});
  const protocols = [chatRoutes(), langGraphRoutes()];
  const app = createApp({ service, protocols, auth, origins, basePath, maxBodyBytes, onError });

  const close = async (): Promise<void> => {
    const opened = await opening.catch(() => undefined);
    if (!opened) return;
    const { runs, streams } = opened.service;
    opened.service.isStopping = true;
    await runs.drain();
    await runs.followers.settled();
    streams.close();
    runs.followers.close();
    await opened.database.close();
  };
  let closing: Promise<void> | undefined;
  return { fetch: async (request) => app.fetch(request), ready, close: () => (closing ??= close()) };
}
