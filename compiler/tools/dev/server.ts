// The HTTP side. The page runs the user's code, so only the page itself, opened with the secret, may call it.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { stream } from "hono/streaming";
import { messageOf } from "../../../runtime/dsl/errors.js";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { DOCUMENT, ICON } from "./document.js";
import type { Api, Line } from "./page/protocol.js";
import { STYLE } from "./style.js";

/** `left` is aborted when the page goes away before the reply has ended. */
export type Handlers = {
  [Name in keyof Api]: (
    given: Api[Name]["given"],
    emit: (event: Api[Name]["event"]) => void,
    left: AbortSignal,
  ) => Promise<Api[Name]["result"] | void> | void;
};

const USUAL_PORT = 4747;
const LONGEST_BODY = 32 * 1024 * 1024;

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; base-uri 'none'; " +
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

/** All that can be fetched, read once. No path from a request reaches the file system. */
function readAssets(): Map<string, [type: string, text: string]> {
  const folder = new URL("page/", import.meta.url);
  const assets = new Map<string, [string, string]>([
    ["/", ["text/html", DOCUMENT]],
    ["/style.css", ["text/css", STYLE]],
    ["/icon.svg", ["image/svg+xml", ICON]],
  ]);
  for (const name of fs.readdirSync(folder).filter((one) => one.endsWith(".js")))
    assets.set(`/${name}`, ["text/javascript", fs.readFileSync(new URL(name, folder), "utf8")]);
  return assets;
}

function appOf(handlers: Handlers, secret: string, hosts: readonly string[]): Hono {
  const expected = Buffer.from(`Bearer ${secret}`);
  const app = new Hono();
  app.use(async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const { host = "", origin = `http://${host}` } = c.req.header();
    // Another site can point a name of its own at loopback, which only the Host header shows.
    if (!hosts.includes(host)) return c.text("This host is refused.", 403);
    return origin === `http://${host}` ? next() : c.text("This origin is refused.", 403);
  });
  app.notFound((c) => c.text("There is no such page.", 404));
  for (const [target, [type, text]] of readAssets())
    app.get(target, (c) => c.body(text, 200, { "content-type": `${type}; charset=utf-8` }));
  app.post(
    "/api/*",
    async (c, next) => {
      const given = Buffer.from(c.req.header("authorization") ?? "");
      if (given.length === expected.length && timingSafeEqual(given, expected)) return next();
      return c.text("Open the address that graphc dev has printed. It has a new secret at each start.", 401);
    },
    bodyLimit({ maxSize: LONGEST_BODY, onError: (c) => c.text("A request holds at most 32 MB.", 413) }),
  );
  for (const [name, handler] of Object.entries(handlers)) {
    app.post(`/api/${name}`, async (c) => {
      const given: unknown = await c.req.json().catch(() => undefined);
      if (given === undefined) return c.text("The request is not JSON.", 400);
      c.header("content-type", "application/x-ndjson");
      return stream(c, async (reply) => {
        const left = new AbortController();
        reply.onAbort(() => left.abort());
        const write = (line: Line): Promise<unknown> => reply.writeln(JSON.stringify(line));
        try {
          const result = await handler(given as never, (event: unknown) => void write({ event }), left.signal);
          await write({ result: result ?? null });
        } catch (error) {
          await write({ error: messageOf(error) });
        }
      });
    });
  }
  return app;
}

export async function listen(handlers: Handlers, wanted: number | undefined): Promise<{ url: string; close(): void }> {
  const secret = randomBytes(24).toString("base64url");
  const server = http.createServer();
  const bind = (port: number): Promise<unknown> => once(server.listen(port, "127.0.0.1"), "listening");
  await bind(wanted ?? USUAL_PORT).catch((error: unknown) => {
    if (wanted === undefined) return bind(0);
    throw new UsageError(`--port ${wanted} cannot be used: ${reasonOf(error)}`);
  });
  const { port } = server.address() as AddressInfo;
  const hosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
  const answer = getRequestListener(appOf(handlers, secret, hosts).fetch);
  server.on("request", (request, response) => void answer(request, response));
  return { url: `http://${hosts[0]}/#${secret}`, close: () => server.close().closeAllConnections() };
}
