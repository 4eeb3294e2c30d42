// The routes of runs.
import { Hono, type Context } from "hono";
import type { Env, Routes } from "../../hosts/http/app.js";
import type { Caller } from "../../hosts/http/caller.js";
import { unsupported } from "../../hosts/http/errors.js";
import { stopping } from "../../hosts/http/streams.js";
import type { ServedThread } from "../../hosts/http/thread.js";
import type { RunView } from "../../hosts/http/views.js";
import { Fields, selection } from "./fields.js";
import { cancelOnDisconnect, resultOf } from "./follow.js";
import { readModes } from "./modes.js";
import { readRunBody, type RunBody } from "./run-request.js";
import { readLastEventId, runFrames } from "./run-stream.js";
import { RUN_STATUSES, runJson, thrownJson } from "./shapes.js";
import { startRun, type Started } from "./start.js";

const RUN_KEYS =
  "run_id thread_id assistant_id status metadata kwargs multitask_strategy created_at updated_at cancel_reason";
const RUNS_AT_ONCE = 200;

function pathOf({ thread, run }: Started): string {
  return `/threads/${encodeURIComponent(thread.id)}/runs/${run.id}`;
}

/** A client whose stream drops comes back at `location`. */
function streamHeaders(started: Started, cancels: boolean): Record<string, string> {
  const path = pathOf(started);
  return { "content-location": path, location: `${path}/stream${cancels ? "?cancel_on_disconnect=1" : ""}` };
}

/** A run with no thread gets a new one, which is deleted once its client has been given the end. */
async function readRun(c: Context<Env>): Promise<RunBody & { isTemporary: boolean }> {
  const thread = c.req.param("thread");
  const body = readRunBody(c.var.caller, await Fields.ofBody(c), thread ?? crypto.randomUUID());
  body.request.creates ||= thread === undefined;
  if (thread === undefined) body.request.input ??= { values: {}, messages: new Map() };
  return { ...body, isTemporary: thread === undefined && !body.keeps };
}

async function discard(caller: Caller, thread: ServedThread): Promise<void> {
  if (await thread.permits.may("delete")) await thread.delete().catch((error: unknown) => caller.report(error));
}

/** With `cancel_on_disconnect`, the user must be allowed to cancel. */
async function join(c: Context<Env>): Promise<{ started: Started; cancels: boolean }> {
  const cancels = Fields.ofQuery(c).flag("cancel_on_disconnect") === true;
  const thread = await c.var.caller.thread(c.req.param("thread")!, cancels ? "run" : "read");
  return { started: { thread, run: await thread.run(c.req.param("run")!) }, cancels };
}

export function runRoutes(): Routes {
  const app = new Hono<Env>();

  app.on("POST", ["/threads/:thread/runs", "/runs"], async (c) => {
    const { request, isTemporary } = await readRun(c);
    if (isTemporary)
      throw unsupported('a background run with no thread, unless on_completion is "keep"', "on_completion");
    const started = await startRun(c.var.caller, request);
    return c.json(runJson(started.thread, started.run), 200, { "content-location": pathOf(started) });
  });

  app.on("POST", ["/threads/:thread/runs/stream", "/runs/stream"], async (c) => {
    const { caller } = c.var;
    const { request, cancelsOnDisconnect, isTemporary } = await readRun(c);
    return caller.stream(async (signal) => {
      const started = await startRun(caller, { ...request, isFollowed: true });
      if (cancelsOnDisconnect) cancelOnDisconnect(caller, started, signal);
      const onEnd = isTemporary ? () => discard(caller, started.thread) : undefined;
      const cancels = cancelsOnDisconnect && (await started.thread.permits.may("run"));
      return { headers: streamHeaders(started, cancels), frames: runFrames(caller, started, signal, { onEnd }) };
    });
  });

  app.on("POST", ["/threads/:thread/runs/wait", "/runs/wait"], async (c) => {
    const { caller } = c.var;
    const { request, cancelsOnDisconnect, isTemporary } = await readRun(c);
    return caller.wait(async (signal) => {
      const started = await startRun(caller, { ...request, isFollowed: true });
      if (cancelsOnDisconnect) cancelOnDisconnect(caller, started, signal);
      c.header("content-location", pathOf(started));
      try {
        const result = await resultOf(started, signal);
        if (!result) throw stopping();
        if (isTemporary) await discard(caller, started.thread);
        return c.json(result);
      } catch (error) {
        // After a 5xx, a client may send the request again, which would start a second run.
        return c.json({ __error__: thrownJson(caller, error) });
      }
    });
  });

  app.get("/threads/:thread/runs", async (c) => {
    const query = Fields.ofQuery(c);
    const { limit, offset } = query.page();
    const status = query.oneOf("status", [...new Set(Object.values(RUN_STATUSES)), "timeout"]);
    const select = selection(query, RUN_KEYS.split(" "));
    const thread = await c.var.caller.thread(c.req.param("thread"));
    const found: RunView[] = [];
    for (let to = thread.info.runs; to > 0 && found.length < offset + limit;) {
      const page = await thread.runs({ to, limit: status ? RUNS_AT_ONCE : offset + limit });
      found.push(...page.filter((run) => (status ?? RUN_STATUSES[run.status]) === RUN_STATUSES[run.status]));
      to = (page.at(-1)?.number ?? 1) - 1;
    }
    return c.json(found.slice(offset, offset + limit).map((run) => select(runJson(thread, run))));
  });

  app.get("/threads/:thread/runs/:run", async (c) => {
    const thread = await c.var.caller.thread(c.req.param("thread"));
    return c.json(runJson(thread, await thread.run(c.req.param("run"))));
  });

  app.get("/threads/:thread/runs/:run/join", (c) =>
    c.var.caller.wait(async (signal) => {
      const { started, cancels } = await join(c);
      if (cancels) cancelOnDisconnect(c.var.caller, started, signal);
      const result = await resultOf(started, signal);
      if (!result) throw stopping();
      return c.json(result);
    }),
  );

  app.get("/threads/:thread/runs/:run/stream", (c) => {
    const { caller } = c.var;
    const following = { modes: readModes(Fields.ofQuery(c)), after: readLastEventId(c.req.header("last-event-id")) };
    return caller.stream(async (signal) => {
      const { started, cancels } = await join(c);
      if (cancels) cancelOnDisconnect(caller, started, signal);
      return { headers: streamHeaders(started, cancels), frames: runFrames(caller, started, signal, following) };
    });
  });

  app.post("/threads/:thread/runs/:run/cancel", async (c) => {
    const query = Fields.ofQuery(c);
    if (query.oneOf("action", ["interrupt", "rollback"]) === "rollback") throw unsupported("a rollback", "action");
    const waits = query.flag("wait");
    const thread = await c.var.caller.thread(c.req.param("thread"), "run");
    const [id] = await thread.cancel(c.req.param("run"));
    if (!waits) return c.body(null, 202);
    const hasEnded =
      id === undefined || (await c.var.caller.wait(async (signal) => thread.ended(await thread.run(id), signal)));
    if (!hasEnded) throw stopping();
    return c.body(null, 204);
  });

  return app;
}
