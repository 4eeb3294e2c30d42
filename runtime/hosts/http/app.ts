// What every request passes before a protocol sees it.
import { Hono } from "hono";
import { show } from "../../dsl/errors.js";
import type { User } from "../runner/request.js";
import { Caller } from "./caller.js";
import { errorResponse, HttpError, refusalOf } from "./errors.js";
import { guardOrigins } from "./origins.js";
import type { Auth, Service } from "./service.js";
import { stopping } from "./streams.js";

export type Env = { Variables: { caller: Caller; maxBodyBytes: number } };

/** A protocol's routes. Each handler has `c.var.caller`, and throws to refuse. */
export type Routes = Hono<Env>;

export interface AppSettings {
  service: Promise<Service>;
  protocols: readonly Routes[];
  auth: Auth | undefined;
  origins: readonly string[];
  basePath: string;
  maxBodyBytes: number;
  onError(error: unknown, request: Request): void;
}

export function createApp(settings: AppSettings): Hono<Env> {
  const { service, auth, maxBodyBytes } = settings;
  const root = new Hono<Env>({ strict: false });
  root.onError((error, c) => {
    const { refusal, isWhole } = refusalOf(error);
    if (!isWhole && !c.req.raw.signal.aborted) settings.onError(error, c.req.raw);
    return errorResponse(refusal);
  });
  root.notFound((c) =>
    errorResponse(new HttpError(404, "not-found", `There is no route ${c.req.method} ${c.req.path}`)),
  );
  root.use(guardOrigins(settings.origins, auth !== undefined));

  const app = root.basePath(settings.basePath);
  app.on("GET", ["/health", "/ok"], (c) => c.json({ ok: true }));
  app.get("/ready", async (c) => {
    const { runs, isStopping } = await service;
    if (isStopping) throw stopping();
    await runs.followers.list("ready", { limit: 1 });
    return c.json({ ok: true });
  });
  app.use(async (c, next) => {
    const user = auth && (await userOf(auth, c.req.raw));
    c.set("caller", new Caller(await service, c.req.raw, user));
    c.set("maxBodyBytes", maxBodyBytes);
    await next();
  });
  for (const protocol of settings.protocols) app.route("/", protocol);
  return root;
}

async function userOf(auth: Auth, request: Request): Promise<User> {
  let user: User | null | undefined;
  try {
    user = await auth(request);
  } catch (cause) {
    throw new Error("auth has thrown; to refuse a request, it returns undefined", { cause });
  }
  if (!user) throw new HttpError(401, "unauthorized", "This request is not signed in");
  if (typeof user.id !== "string" || user.id === "")
    throw new Error(`auth must give a user whose id is a string, and that is ${show(user.id)}`);
  return user;
}
