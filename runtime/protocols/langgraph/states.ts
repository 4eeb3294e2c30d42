// The routes of a thread's state and history.
import { Hono, type Context } from "hono";
import type { Values } from "../../engine/machine.js";
import type { Env, Routes } from "../../hosts/http/app.js";
import { HttpError } from "../../hosts/http/errors.js";
import type { ServedThread } from "../../hosts/http/thread.js";
import type { StateView } from "../../hosts/http/views.js";
import { checkpointJson, EMPTY, parseCheckpoint, readAddress, readCheckpoint } from "./checkpoints.js";
import { Fields, LONGEST_PAGE, selection } from "./fields.js";
import { readValues } from "./input.js";
import { interruptsJson } from "./interrupts.js";
import { emptyState, START, stateJson } from "./shapes.js";

const STATE_KEYS = "values next tasks checkpoint metadata created_at parent_checkpoint interrupts".split(" ");

function readSelection(fields: Fields): (thread: ServedThread, state: StateView | undefined) => Values {
  const select = selection(fields, STATE_KEYS);
  return (thread, state) =>
    select({ ...stateJson(thread, state), interrupts: interruptsJson(state?.interrupts ?? []) });
}

/** A client follows a thread only if something comes `next`, so that must show a run that has yet to save its input. */
async function newestState(thread: ServedThread): Promise<StateView | undefined> {
  const state = await thread.state();
  if (state?.next.length || thread.info.unfinished === 0) return state;
  const [last] = await thread.runs({ limit: 1 });
  const isDone = state?.status === "done" && last?.checkpoint === state.checkpoint;
  return isDone || last?.status === "cancelled" ? state : { ...(state ?? emptyState(thread)), next: [START] };
}

async function sendState(c: Context<Env>, fields: Fields, checkpoint: string | undefined): Promise<Response> {
  // A subgraph's state is not shown, so there is nothing to add.
  fields.flag("subgraphs");
  const show = readSelection(fields);
  if (c.req.method === "POST") fields.end();
  const thread = await c.var.caller.thread(c.req.param("thread")!);
  if (checkpoint === EMPTY) return c.json(show(thread, emptyState(thread)));
  return c.json(show(thread, await (checkpoint === undefined ? newestState(thread) : thread.state(checkpoint))));
}

/** An id, a checkpoint, or a config that holds one. */
function readBefore(fields: Fields, thread: string): string | undefined {
  const json = fields.any("before");
  if (typeof json === "string") return parseCheckpoint(json, "before");
  const before = fields.inner("before");
  const checkpoint = readAddress(before.has("configurable") ? before.inner("configurable") : before, thread);
  before.end();
  return checkpoint;
}

/** Newest first, from `from` down, and at last the empty thread that the first checkpoint follows. */
async function* statesOf(thread: ServedThread, from: string | undefined): AsyncGenerator<StateView, void> {
  let isFromEmpty = from === EMPTY;
  if (from !== EMPTY)
    for await (const state of thread.history(from)) {
      isFromEmpty ||= state.parent === EMPTY;
      yield state;
    }
  if (isFromEmpty) yield emptyState(thread);
}

export function stateRoutes(): Routes {
  const app = new Hono<Env>();

  app.get("/threads/:thread/state", (c) => sendState(c, Fields.ofQuery(c), undefined));

  app.get("/threads/:thread/state/:checkpoint", (c) =>
    sendState(c, Fields.ofQuery(c), parseCheckpoint(c.req.param("checkpoint"), "checkpoint_id")),
  );

  app.post("/threads/:thread/state/checkpoint", async (c) => {
    const body = await Fields.ofBody(c);
    return sendState(c, body, readCheckpoint(body, c.req.param("thread")));
  });

  app.post("/threads/:thread/state", async (c) => {
    const body = await Fields.ofBody(c);
    const [json = {}, from] = [body.record("values"), readCheckpoint(body, c.req.param("thread"))];
    body.refuse("as_node", "an edit leaves what comes next as it is");
    body.end();
    const thread = await c.var.caller.thread(c.req.param("thread"), "edit");
    if (!thread.graph)
      throw new HttpError(409, "thread-mismatch", "The thread has no graph yet; make it with a graph_id");
    const state = await thread.update(readValues(thread.graph, json, "values").values, from);
    const checkpoint = checkpointJson(thread.id, state.checkpoint);
    return c.json({ checkpoint, configurable: checkpoint });
  });

  app.on(["GET", "POST"], "/threads/:thread/history", async (c) => {
    const isPost = c.req.method === "POST";
    const fields = isPost ? await Fields.ofBody(c) : Fields.ofQuery(c);
    const id = c.req.param("thread");
    const [limit = 10, show] = [fields.whole("limit", 1, LONGEST_PAGE), readSelection(fields)];
    const [before, only] = [readBefore(fields, id), readCheckpoint(fields, id)];
    fields.refuse("metadata");
    if (isPost) fields.end();
    const thread = await c.var.caller.thread(id);
    const states: Values[] = [];
    for await (const state of statesOf(thread, only ?? before)) {
      if (before === undefined || Number(state.checkpoint) < Number(before)) states.push(show(thread, state));
      if (only !== undefined || states.length === limit) break;
    }
    return c.json(states);
  });

  return app;
}
