// The routes of the store.
import { Hono } from "hono";
import type { Item } from "../../dsl/store.js";
import type { Values } from "../../engine/machine.js";
import type { Env, Routes } from "../../hosts/http/app.js";
import { badRequest } from "../../hosts/http/errors.js";
import { toJson } from "../messages/index.js";
import { Fields } from "./fields.js";

function itemJson({ namespace, key, value, createdAt, updatedAt, score }: Item): Values {
  return { namespace, key, value: toJson(value), created_at: createdAt, updated_at: updatedAt, score };
}

/** An item is read by its namespace with dots between the labels, so one with a dot in it could not be. */
function readNamespace(body: Fields): string[] {
  const namespace = body.texts("namespace") ?? body.missing("namespace");
  if (namespace.length === 0 || namespace.some((label) => label === "" || label.includes(".")))
    throw badRequest("namespace", "must have at least one label, and none that is empty or has a dot");
  return namespace;
}

/** "*" stands for any one label. */
function fits(labels: readonly string[], pattern: readonly string[]): boolean {
  return labels.length >= pattern.length && pattern.every((label, at) => label === "*" || label === labels[at]);
}

export function storeRoutes(): Routes {
  const app = new Hono<Env>();

  app.put("/store/items", async (c) => {
    const body = await Fields.ofBody(c);
    const [namespace, key] = [readNamespace(body), body.requiredText("key")];
    const value = body.record("value") ?? body.missing("value");
    body.refuse("ttl");
    body.refuse("index");
    body.end();
    await c.var.caller.store.put(namespace, key, value);
    return c.body(null, 204);
  });

  app.get("/store/items", async (c) => {
    const query = Fields.ofQuery(c);
    const namespace = query.text("namespace");
    query.flag("refresh_ttl");
    const item = await c.var.caller.store.get(namespace ? namespace.split(".") : [], query.requiredText("key"));
    return c.json(item ? itemJson(item) : null);
  });

  app.delete("/store/items", async (c) => {
    const body = await Fields.ofBody(c);
    const [namespace, key] = [readNamespace(body), body.requiredText("key")];
    body.end();
    await c.var.caller.store.delete(namespace, key);
    return c.body(null, 204);
  });

  app.post("/store/items/search", async (c) => {
    const body = await Fields.ofBody(c);
    const prefix = body.texts("namespace_prefix") ?? [];
    const options = { ...body.page(), filter: body.shortRecord("filter"), query: body.text("query") || undefined };
    body.flag("refresh_ttl");
    body.end();
    return c.json({ items: (await c.var.caller.store.search(prefix, options)).map(itemJson) });
  });

  app.post("/store/namespaces", async (c) => {
    const body = await Fields.ofBody(c);
    const [prefix = [], suffix = []] = [body.texts("prefix"), body.texts("suffix")];
    const [depth, { limit, offset }] = [body.whole("max_depth", 1), body.page(100)];
    body.end();
    const all = await c.var.caller.store.listNamespaces(prefix.slice(0, [...prefix, "*"].indexOf("*")));
    const found = all
      .filter((labels) => fits(labels, prefix) && fits(labels.toReversed(), suffix.toReversed()))
      .map((labels) => labels.slice(0, depth));
    const distinct = new Map(found.map((labels) => [JSON.stringify(labels), labels]));
    return c.json({ namespaces: [...distinct.values()].slice(offset, offset + limit) });
  });

  return app;
}
