// Keeps out the pages of other sites, which a browser would otherwise let act with its user's cookies or on its own machine.
import type { MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { invalidInput, show } from "../../dsl/errors.js";
import { HttpError } from "./errors.js";

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

/** Origins as a browser sends them, from what people type. */
export function originsOf(given: string | readonly string[] = [], hasAuth: boolean): string[] {
  return [given].flat().map((origin) => {
    if (origin === "*" && hasAuth) return origin;
    if (origin === "*") throw invalidInput('cors "*" would let any page use the server, so it needs auth');
    const url = URL.canParse(origin) ? new URL(origin) : undefined;
    if (url?.host && /^\/?$/.test(url.pathname + url.search) && !url.host.includes("*"))
      return `${url.protocol}//${url.host}`;
    throw invalidInput(`cors takes origins such as "https://example.com", and was given ${show(origin)}`);
  });
}

export function guardOrigins(origins: readonly string[], hasAuth: boolean): MiddlewareHandler {
  const exposeHeaders = [
    "content-location",
    "location",
    "retry-after",
    "graphc-partial",
    "x-pagination-next",
    "x-vercel-ai-ui-message-stream",
  ];
  const shared = { exposeHeaders, maxAge: 600 };
  const listed = cors({ ...shared, origin: [...origins], credentials: true });
  const anyone = cors({ ...shared, origin: "*" });
  return async (c, next) => {
    const host = c.req.header("host") ?? new URL(c.req.url).host;
    // Another site can point a name of its own at loopback, which only this shows.
    if (!hasAuth && !isLoopback(host.replace(/:\d+$/, "")))
      throw new HttpError(403, "forbidden", "With no auth, this server answers only as localhost");
    const origin = c.req.header("origin");
    if (origin !== undefined && origins.includes(origin)) return listed(c, next);
    const site = c.req.header("sec-fetch-site");
    const ownHosts = [host, hasAuth ? c.req.header("x-forwarded-host") : undefined];
    const isOwn =
      site === undefined
        ? origin === undefined || ownHosts.includes(origin.replace(/^https?:\/\//, ""))
        : site === "same-origin" || site === "none";
    if (isOwn) return next();
    // Under "*" a page cannot read a reply to a request with cookies, but the request would still act.
    if (origins.includes("*") && c.req.header("cookie") === undefined) return anyone(c, next);
    throw new HttpError(403, "forbidden", "Pages of this origin may not call the server; list it under cors");
  };
}
