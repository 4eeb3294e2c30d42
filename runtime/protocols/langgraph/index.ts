// LangGraph's two protocols. In the run protocol a client follows one run, and in the thread protocol all the runs of a thread.
import { Hono } from "hono";
import type { Env, Routes } from "../../hosts/http/app.js";
import { assistantRoutes } from "./assistants.js";
import { commandRoutes } from "./commands.js";
import { runRoutes } from "./runs.js";
import { searchRoutes } from "./search.js";
import { stateRoutes } from "./states.js";
import { storeRoutes } from "./store.js";
import { threadStreamRoutes } from "./thread-stream.js";
import { threadRoutes } from "./threads.js";
import { unsupportedRoutes } from "./unsupported.js";

export function langGraphRoutes(): Routes {
  return new Hono<Env>()
    .route("/", unsupportedRoutes())
    .route("/", assistantRoutes())
    .route("/", searchRoutes())
    .route("/", threadRoutes())
    .route("/", stateRoutes())
    .route("/", runRoutes())
    .route("/", storeRoutes())
    .route("/", commandRoutes())
    .route("/", threadStreamRoutes());
}
