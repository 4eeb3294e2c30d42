// The routes of LangGraph's server that this one lacks. Each says so, where a 404 would look like a wrong id.
import { Hono } from "hono";
import type { Env, Routes } from "../../hosts/http/app.js";
import { unsupported } from "../../hosts/http/errors.js";

const LACKING: [what: string, methods: string, ...paths: string[]][] = [
  ["crons", "GET POST PATCH DELETE", "/runs/crons/*", "/threads/:thread/runs/crons/*"],
  ["batches of runs; start each by itself", "POST", "/runs/batch"],
  ["cancelling many runs at once; cancel each by itself", "POST", "/runs/cancel"],
  ["joining a run without its thread", "GET", "/runs/:run/stream"],
  ["deleting a run; delete its thread", "DELETE", "/threads/:thread/runs/:run"],
  ["copying a thread", "POST", "/threads/:thread/copy"],
  ["pruning threads through the server", "POST", "/threads/prune"],
  ["metadata on a checkpoint", "PATCH", "/threads/:thread/state"],
  ["joining a thread's stream in the run protocol; use threads.stream()", "GET", "/threads/:thread/stream"],
  ['WebSockets; use the transport "sse"', "GET", "/threads/:thread/stream/events"],
  ["making or changing an assistant; each graph is one", "POST", "/assistants"],
  ["making or changing an assistant; each graph is one", "PATCH DELETE", "/assistants/:assistant"],
  ["versions of an assistant", "POST", "/assistants/:assistant/versions", "/assistants/:assistant/latest"],
  [
    "reading a graph's shape; use graphc draw",
    "GET",
    "/assistants/:assistant/graph",
    "/assistants/:assistant/subgraphs/*",
  ],
  ["reading a graph's schemas; its module has its types", "GET", "/assistants/:assistant/schemas"],
  ["generative UI", "GET POST", "/ui/:assistant/*"],
];

export function unsupportedRoutes(): Routes {
  const app = new Hono<Env>();
  for (const [what, methods, ...paths] of LACKING)
    app.on(methods.split(" "), paths, () => {
      throw unsupported(what);
    });
  return app;
}
