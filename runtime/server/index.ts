// `graphc/server`: generated graphs behind LangGraph's protocols and the AI SDK's, on `Request` and `Response`.
import type { User } from "../hosts/runner/request.js";
import { openServer, type Server } from "./open.js";
import type { ServerOptions } from "./options.js";

export type { Action, Allow, Auth, Subject } from "../hosts/http/service.js";
export type { User } from "../hosts/runner/request.js";
export type { RunCaller } from "../hosts/runner/settings.js";
export type { LogLine } from "./log.js";
export type { Server, ServerOptions };

export function createServer<Caller extends User = User>(options: ServerOptions<Caller>): Server {
  return openServer(options as object as ServerOptions);
}
