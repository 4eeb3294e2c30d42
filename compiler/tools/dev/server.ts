// The HTTP side. The page runs the user's code, so only the page itself, opened with the secret, may call it.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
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

export async function listen(handlers: Handlers, wanted: number | undefined): Promise<{ url: string; close(): void }> {
  const assets = readAssets();
  const secret = randomBytes(24).toString("base64url");
  const expected = Buffer.from(`Bearer ${secret}`);
  let hosts: string[] = [];

  const server = http.createServer((request, response) => {
    const { method, url = "", headers } = request;
    const reply = (status: number, text: string, type = "text/plain"): void =>
      void response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(text);
    // Another site can point a name of its own at loopback, which only the Host header shows.
    if (!hosts.includes(headers.host ?? "")) return reply(403, "This host is refused.");
    if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`)
      return reply(403, "This origin is refused.");
    const asset = method === "GET" ? assets.get(url.split("?")[0]!) : undefined;
    if (asset) return reply(200, asset[1], asset[0]);
    const name = /^\/api\/(\w+)$/.exec(url)?.[1] ?? "";
    if (method !== "POST" || !Object.hasOwn(handlers, name)) return reply(404, "There is no such page.");
    const given = Buffer.from(headers.authorization ?? "");
    if (given.length !== expected.length || !timingSafeEqual(given, expected))
      return reply(401, "Open the address that graphc dev has printed. It has a new secret at each start.");
    if (!(Number(headers["content-length"]) <= LONGEST_BODY)) return reply(413, "A request holds at most 32 MB.");
    json(request).then(
      (body) => answer(handlers[name as keyof Api], body, response),
      () => reply(400, "The request is not JSON."),
    );
  });

  const bind = (port: number): Promise<unknown> => once(server.listen(port, "127.0.0.1"), "listening");
  await bind(wanted ?? USUAL_PORT).catch((error: NodeJS.ErrnoException) => {
    if (wanted === undefined) return bind(0);
    const reason = error.code === "EADDRINUSE" ? "it is in use" : reasonOf(error);
    throw new UsageError(`--port ${wanted} cannot be used: ${reason}`);
  });
  const { port } = server.address() as AddressInfo;
  hosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
  return { url: `http://${hosts[0]}/#${secret}`, close: () => server.close().closeAllConnections() };
}

async function answer(handler: Handlers[keyof Api], body: unknown, response: http.ServerResponse): Promise<void> {
  const left = new AbortController();
  response.on("close", () => response.writableEnded || left.abort());
  response.writeHead(200, { ...HEADERS, "content-type": "application/x-ndjson" });
  const write = (line: Line): void => {
    if (!response.writableEnded) response.write(`${JSON.stringify(line)}\n`);
  };
  try {
    write({ result: (await handler(body as never, (event: unknown) => write({ event }), left.signal)) ?? null });
  } catch (error) {
    write({ error: messageOf(error) });
  }
  response.end();
}
