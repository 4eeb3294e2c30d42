// The routes that make, read, label and delete a thread.
import { Hono } from "hono";
import type { Values } from "../../engine/machine.js";
import type { Env, Routes } from "../../hosts/http/app.js";
import { badRequest, HttpError } from "../../hosts/http/errors.js";
import { Fields } from "./fields.js";
import { threadJson } from "./shapes.js";

/** Two keys of metadata name the thread's graph, which is kept apart, so that they cannot come to be untrue. */
export function readMetadata(fields: Fields): { graphs: string[]; metadata: Values } {
  const { graph_id: _graph, assistant_id: _assistant, ...metadata } = fields.record("metadata") ?? {};
  const inner = fields.inner("metadata");
  return { graphs: [...new Set([inner.text("graph_id") ?? [], inner.text("assistant_id") ?? []].flat())], metadata };
}

export function threadRoutes(): Routes {
  const app = new Hono<Env>();

  app.post("/threads", async (c) => {
    const { caller } = c.var;
    const body = await Fields.ofBody(c);
    const id = body.text("thread_id") || crypto.randomUUID();
    const mayExist = body.oneOf("if_exists", ["raise", "do_nothing"]) === "do_nothing";
    const { graphs, metadata } = readMetadata(body);
    body.refuse("ttl");
    body.refuse("supersteps", "make the thread, and then update its state");
    body.end();
    if (graphs.length > 1) throw badRequest("metadata.assistant_id", "differs from metadata.graph_id");
    const { thread, isNew } = await caller.createThread(id, graphs.map((name) => caller.graph(name))[0], metadata);
    if (!isNew && !mayExist) throw new HttpError(409, "conflict", "There is a thread with this id", "thread_id");
    return c.json(threadJson(thread, await thread.state()));
  });

  app.get("/threads/:thread", async (c) => {
    Fields.ofQuery(c).refuse("include");
    const thread = await c.var.caller.thread(c.req.param("thread"));
    return c.json(threadJson(thread, await thread.state()));
  });

  app.patch("/threads/:thread", async (c) => {
    const body = await Fields.ofBody(c);
    const { graphs, metadata } = readMetadata(body);
    body.refuse("ttl");
    body.end();
    const before = await c.var.caller.thread(c.req.param("thread"), "edit");
    if (graphs.some((name) => name !== before.graph?.name)) throw badRequest("metadata.graph_id", "cannot be changed");
    await before.setMetadata(metadata);
    if (c.req.header("prefer") === "return=minimal") return c.body(null, 204);
    const thread = await c.var.caller.thread(before.id);
    return c.json(threadJson(thread, await thread.state()));
  });

  app.delete("/threads/:thread", async (c) => {
    await (await c.var.caller.thread(c.req.param("thread"), "delete")).delete();
    return c.body(null, 204);
  });

  return app;
}
