// Each graph is one assistant, whose id is the graph's name.
import { Hono } from "hono";
import type { Values } from "../../engine/machine.js";
import type { Env, Routes } from "../../hosts/http/app.js";
import type { Caller } from "../../hosts/http/caller.js";
import type { ServedGraph } from "../../hosts/http/service.js";
import { Fields, selection } from "./fields.js";
import { holds } from "./search.js";

const METADATA = { created_by: "system" };
const KEYS = "assistant_id graph_id name description version config context metadata created_at updated_at".split(" ");

function matching({ graphs }: Caller, body: Fields): ServedGraph[] {
  const [id, part = "", metadata = {}] = [body.text("graph_id"), body.text("name"), body.record("metadata")];
  if (!holds(METADATA, metadata)) return [];
  return graphs.filter(({ name }) => name === (id ?? name) && name.toLowerCase().includes(part.toLowerCase()));
}

export function assistantRoutes(): Routes {
  const app = new Hono<Env>();
  const since = new Date();
  const assistantJson = ({ name }: ServedGraph): Values => ({
    assistant_id: name,
    graph_id: name,
    name,
    description: null,
    version: 1,
    config: {},
    context: {},
    metadata: METADATA,
    created_at: since,
    updated_at: since,
  });

  app.get("/info", (c) =>
    c.json({ context: "js", server: "graphc", flags: { assistants: true, crons: false, langsmith: false } }),
  );

  app.post("/assistants/search", async (c) => {
    const body = await Fields.ofBody(c);
    const [graphs, { limit, offset }, select] = [matching(c.var.caller, body), body.page(), selection(body, KEYS)];
    const order = body.oneOf("sort_by", ["assistant_id", "graph_id", "name", "created_at", "updated_at"]);
    const sign = body.oneOf("sort_order", ["asc", "desc"]) === "asc" ? 1 : -1;
    body.end();
    if (order && !order.endsWith("_at")) graphs.sort((a, b) => (a.name < b.name ? -sign : sign));
    const next: Record<string, string> =
      graphs.length > offset + limit ? { "x-pagination-next": `${offset + limit}` } : {};
    return c.json(
      graphs.slice(offset, offset + limit).map((graph) => select(assistantJson(graph))),
      200,
      next,
    );
  });

  app.post("/assistants/count", async (c) => {
    const body = await Fields.ofBody(c);
    const { length } = matching(c.var.caller, body);
    body.end();
    return c.json(length);
  });

  app.get("/assistants/:assistant", (c) => c.json(assistantJson(c.var.caller.graph(c.req.param("assistant")))));

  return app;
}
