// What every request passes, whichever protocol it is for.
import { randomUUID } from "node:crypto";
import path from "node:path";
import { sqliteCheckpointer } from "graphc/sqlite";
import { createServer } from "graphc/server";
import { describe, expect, onTestFinished, test } from "vitest";
import { buildGraphs, temporaryFolder } from "../support/project.js";
import { auth, eventually, gate, serve } from "./support.js";

const { graphs } = await buildGraphs({
  held: `
    const S = state({ n: value(0), secret: value("") }).context<{ on: (run: any) => unknown }>();
    export default S.graph({
      input: ["n"], output: ["n"], start: "a", edges: { a: END },
      nodes: { a: async (_s, run) => (await run.context.on(run), { secret: "hidden" }) },
    });`,
  capped: `
    import { z } from "zod";
    import { messages } from "graphc/ai";
    const strict = (_old: string, next: string): string => { if (next === "bad") throw "private"; return next; };
    const S = state({ cents: value<number>(), code: value(""), note: reducer(strict, ""), messages: messages() });
    export default S.graph({
      inputSchema: z.object({
        cents: z.number().max(100),
        code: z.string().refine((code) => code !== "down" || JSON.parse("private")).transform((code) => code.trim()).default("none"),
      }),
      start: "a", nodes: { a: () => {} }, edges: { a: END },
    });`,
  pays: `
    const S = state({ amount: value(0), paid: append<number>(), ok: value(false) });
    export default S.graph({
      input: ["amount"], start: "ask", edges: { ask: (s) => (s.ok ? "pay" : END), pay: END },
      nodes: { ask: (s, run) => ({ ok: run.interrupt<boolean>(s.amount) }), pay: (s) => ({ paid: [s.amount] }) },
    });`,
});

/** Requests go straight to `fetch`, so any host name stays in this process. */
async function open(options: object = {}) {
  const { server, lines } = await serve({ graphs, context: { on() {} }, ...options });
  const send = (route: string, body?: unknown, headers: object = {}, init: object = {}) => {
    const posted = body !== undefined && {
      method: "POST",
      body: typeof body === "string" ? body : JSON.stringify(body),
    };
    return server.fetch(
      new Request(new URL(route, "http://localhost:2024"), { ...posted, headers: { ...headers }, ...init }),
    );
  };
  const as = (user: string) => async (route: string, body?: unknown, init?: object) => {
    const response = await send(route, body, { "x-user": user }, init);
    return { status: response.status, body: (await response.json().catch(() => undefined)) as any };
  };
  return { server, lines, send, as };
}

const run = (graph: string, more: object) => ({ assistant_id: graph, if_not_exists: "create", ...more });

describe("origins and hosts", () => {
  test.each([
    [200, {}],
    [200, { host: "127.0.0.1:2024", origin: "http://127.0.0.1:2024" }],
    [200, { host: "[::1]:2024" }],
    [200, { origin: "http://localhost:5173", "sec-fetch-site": "same-origin" }],
    [200, { origin: "https://app.test", "sec-fetch-site": "cross-site" }],
    [403, { origin: "https://other.test" }],
    [403, { origin: "http://localhost:3000" }],
    [403, { origin: "null" }],
    [403, { "sec-fetch-site": "cross-site" }],
    [403, { origin: "https://other.test", "x-forwarded-host": "other.test" }],
    [403, { host: "other.test:2024", "sec-fetch-site": "same-origin" }],
    [403, { host: "localhost.other.test" }],
    [403, { host: "127.0.0.1.other.test" }],
  ])("with no auth, %i for %j", async (status, headers) => {
    const { send } = await open({ cors: "HTTPS://App.test/" });
    expect((await send("/threads", {}, headers)).status).toBe(status);
  });

  test("a listed origin gets its preflight with no user, and can read a refusal", async () => {
    const { send } = await open({ cors: ["https://app.test"], auth });
    const origin = "https://app.test";
    const asked = { origin, "access-control-request-method": "POST", "access-control-request-headers": "x-user" };
    const { status, headers } = await send("/threads", undefined, asked, { method: "OPTIONS" });
    expect([status, headers.get("access-control-allow-headers")]).toEqual([204, "x-user"]);
    const refused = await send("/threads", {}, { origin });
    expect([refused.status, refused.headers.get("access-control-allow-origin")]).toEqual([401, origin]);
  });

  test("with auth, any host is served, and no other site can use a cookie", async () => {
    const { send } = await open({ auth, cors: "*" });
    const status = async (headers: object) =>
      (await send("/threads", {}, { "x-user": "ada", host: "api.test", ...headers })).status;
    expect(await status({ origin: "https://api.test", cookie: "a=b" })).toBe(200);
    expect(await status({ origin: "https://other.test" })).toBe(200);
    expect(await status({ origin: "https://other.test", cookie: "a=b" })).toBe(403);
  });
});

test.each([
  [{ cors: "*" }, /needs auth/],
  [{ cors: "app.test" }, /origins such as/],
  [{ allow: () => true }, /needs auth/],
  [{ aut: auth }, /no option "aut"/],
  [{ auth: { default: auth } }, /auth must be a function/],
  [{ graphs: [] }, /at least one/],
  [{ graphs: [{}] }, /generated module/],
  [{ maxStreams: 0 }, /maxStreams/],
  [{ temporal: "localhost:1", context: {} }, /workers make the context/],
])("the options %o are refused", (options, words) => {
  expect(() => createServer({ graphs, ...options } as never)).toThrow(words);
});

test("an auth that throws, or gives no id, lets nobody in, and only the log says why", async () => {
  for (const faulty of [() => JSON.parse("private"), () => ({ id: 7 })]) {
    const { send, lines } = await open({ auth: faulty });
    const response = await send("/threads", {});
    expect([response.status, await response.text()]).toEqual([500, expect.not.stringMatching(/private|auth/)]);
    expect(lines).toMatchObject([
      { event: "error", request: "POST /threads", error: { message: expect.stringContaining("auth") } },
    ]);
  }
});

test("a body that is too large, too deep or no JSON is refused, with or without its length", async () => {
  const { send } = await open({ maxBodyBytes: 1000 });
  const codeOf = async (response: Response) => [response.status, ((await response.json()) as any).code];
  const large = JSON.stringify({ metadata: { a: "x".repeat(2000) } });
  expect(await codeOf(await send("/threads", large, { "content-length": String(large.length) }))).toEqual([
    413,
    "too-large",
  ]);
  const endless = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(100).fill(32)) });
  expect((await send("/threads", undefined, {}, { method: "POST", body: endless, duplex: "half" })).status).toBe(413);
  expect(await codeOf(await send("/threads", `{"metadata":${"[".repeat(900)}`))).toEqual([400, "too-deep"]);
  for (const body of ["{", "[]", "1"])
    expect(await codeOf(await send("/threads", body))).toEqual([400, "invalid-input"]);
  expect((await send("/threads", `\uFEFF{"metadata":{"a":"\\"${"[".repeat(200)}"}}\r\n`)).status).toBe(200);
});

test("input of another type or field is refused by name, and makes no thread", async () => {
  const ada = (await open({ auth })).as("ada");
  const thread = `/threads/${randomUUID()}`;
  expect(await ada(`${thread}/runs`, run("held", { input: { n: "1" } }))).toMatchObject({
    status: 400,
    body: { field: expect.stringMatching(/n$/) },
  });
  expect(await ada(`${thread}/runs`, run("held", { input: { secret: "" } }))).toMatchObject({
    status: 400,
    body: { message: expect.stringContaining("secret") },
  });
  expect((await ada(thread)).status).toBe(404);
});

test("an edit is no way round the inputSchema, and fills in none of its defaults", async () => {
  const ada = (await open({ auth })).as("ada");
  const thread = `/threads/${randomUUID()}`;
  await ada(`${thread}/runs/wait`, run("capped", { input: { cents: 1, code: "a" } }));
  const edit = (values: object) => ada(`${thread}/state`, { values });
  expect(await edit({ cents: 5000 })).toMatchObject({ status: 400, body: { field: "cents" } });
  await edit({ cents: 2, code: " b " });
  await edit({ cents: 3 });
  await edit({ note: "c" });
  expect((await ada(thread)).body.values).toMatchObject({ cents: 3, code: "b", note: "c" });
});

test("only the log has what a schema or a reducer has thrown, and a client is told of its own slip", async () => {
  const { as, lines } = await open({ auth });
  const [ada, thread] = [as("ada"), `/threads/${randomUUID()}`];
  await ada(`${thread}/runs/wait`, run("capped", { input: { cents: 1 } }));
  const refusals = [
    await ada(`${thread}/runs`, run("capped", { input: { cents: 1, code: "down" } })),
    await ada(`${thread}/state`, { values: { note: "bad" } }),
  ];
  const hidden = { status: 400, body: { message: expect.not.stringContaining("private") } };
  expect(refusals).toMatchObject([hidden, hidden]);
  const logged = { error: { message: expect.stringContaining("private") } };
  expect(lines.filter(({ event }) => event === "error")).toMatchObject([logged, logged]);
  const { body } = await ada(`${thread}/state`, { values: { messages: [{ type: "remove", id: "gone" }] } });
  expect(body.message).toContain('there is no message "gone" to remove');
});

test("a thread is one graph's, so another cannot show its fields", async () => {
  const ada = (await open({ auth })).as("ada");
  const thread = `/threads/${randomUUID()}`;
  await ada(`${thread}/runs/wait`, run("held", { input: {} }));
  expect(await ada(`${thread}/runs`, run("pays", { input: {} }))).toMatchObject({
    status: 409,
    body: { code: "thread-mismatch" },
  });
});

test("a customer can neither give an approval, drop it, nor use it again", async () => {
  const allow = (user: any, action: string, { owner }: any) =>
    user.isStaff || (action !== "answer" && owner === user.id);
  const { as } = await open({ auth, allow });
  const [ada, staff, thread] = [as("ada"), as("staff"), `/threads/${randomUUID()}`];
  await ada(`${thread}/runs/wait`, run("pays", { input: { amount: 900 } }));
  const approve = run("pays", { command: { resume: true } });
  expect((await ada(`${thread}/runs`, approve)).status).toBe(403);
  expect((await as("bob")(`${thread}/runs`, approve)).status).toBe(404);
  expect((await ada(`${thread}/runs`, run("pays", { input: { amount: 1 } }))).status).toBe(409);
  expect((await staff(`${thread}/runs`, run("pays", { command: { resume: "no" } }))).status).toBe(400);
  expect((await staff(`${thread}/runs/wait`, approve)).body.paid).toEqual([900]);

  const outcomes: number[] = [];
  // The rows are the start of the step, its pause, the answer, the next step, and the end.
  for (const checkpoint of ["2", "3", "4"]) {
    const at = { checkpoint: { checkpoint_id: checkpoint } };
    outcomes.push((await ada(`${thread}/runs`, run("pays", at))).status);
    outcomes.push((await ada(`${thread}/state`, { values: { amount: 5000 }, ...at })).status);
  }
  expect(outcomes).toEqual(Array(6).fill(403));
  const stale = { ...approve, checkpoint: { checkpoint_id: "2" } };
  expect(await staff(`${thread}/runs`, stale)).toMatchObject({ status: 409, body: { code: "invalid-resume" } });
  expect((await ada(`${thread}/runs/wait`, run("pays", { checkpoint: { checkpoint_id: "1" } }))).status).toBe(200);
  expect((await ada(thread)).body).toMatchObject({ status: "interrupted", values: { paid: [] } });
});

test("a search that passes over very many threads of others still gives the user's own, and says so", async () => {
  const checkpointer = await sqliteCheckpointer(":memory:");
  onTestFinished(() => checkpointer.close());
  const { as, send, server } = await open({
    checkpointer,
    auth,
    allow: (user: any, _: string, { owner }: any) => owner === user.id,
  });
  const { thread_id } = (await as("ada")("/threads", {})).body;
  const { index } = checkpointer["~parts"].storage;
  const newer = { graph: "held", owner: "bob", created: (Date.now() + 1000) * 1000, labels: [] };
  await Promise.all(Array.from({ length: 2500 }, (_, n) => index!.create({ ...newer, thread: `t${n}` })));
  const response = await send("/threads/search", {}, { "x-user": "ada" });
  expect([await response.json(), response.headers.has("graphc-partial")]).toMatchObject([[{ thread_id }], true]);
  await server.close();
});

test("streams and queued runs past their limits are refused before anything starts, until there is room", async () => {
  const held = gate();
  const limits = { maxStreams: 3, maxStreamsPerUser: 2, maxQueued: 4 };
  const { send, as } = await open({ auth, context: { on: () => held }, ...limits });
  const start = (user: string, route = "runs/stream") =>
    send(`/threads/${randomUUID()}/${route}`, run("held", { input: {} }), { "x-user": user });
  const first = await start("ada");
  const statuses = [];
  for (const user of ["ada", "ada", "bob", "cy"]) statuses.push((await start(user)).status);
  expect(statuses).toEqual([200, 429, 200, 429]);
  expect((await as("cy")("/threads/search", {})).body).toEqual([]);
  await first.body!.cancel();
  expect((await start("cy")).status).toBe(200);
  const refused = await start("cy", "runs");
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "1"]);
  held.open();
  await eventually(async () => expect((await start("cy", "runs")).status).toBe(200));
});

test("each run has one line in the log, with the error that its client is not told", async () => {
  const { as, lines } = await open({ auth, context: { on: () => JSON.parse("private") } });
  const thread = randomUUID();
  const { body } = await as("ada")(`/threads/${thread}/runs/wait`, run("held", { input: {} }));
  expect(JSON.stringify(body)).toMatch(/^(?!.*private).*node-failed/);
  const error = {
    code: "node-failed",
    node: "a",
    message: expect.stringContaining("private"),
    stack: expect.stringContaining("SyntaxError"),
  };
  await eventually(() =>
    expect(lines).toMatchObject([
      { event: "run", thread, graph: "held", user: "ada", status: "failed", starts: 1, error },
    ]),
  );
});

test("health needs no user, and a server that is stopping or has no database is not ready", async () => {
  const held = gate();
  const { send, as, server } = await open({ auth, basePath: "/api", drainMs: 60_000, context: { on: () => held } });
  const statuses = () =>
    Promise.all(["/api/health", "/api/ready", "/health"].map(async (route) => (await send(route)).status));
  expect(await statuses()).toEqual([200, 200, 404]);
  const start = () => as("ada")(`/api/threads/${randomUUID()}/runs`, run("held", { input: {} }));
  await start();
  const closing = server.close();
  await eventually(async () => expect(await statuses()).toEqual([200, 503, 404]));
  expect((await start()).status).toBe(503);
  held.open();
  await closing;

  const broken = createServer({ graphs, database: path.join(temporaryFolder(), "."), log() {} });
  await expect(broken.ready).rejects.toMatchObject({ code: "storage" });
  expect((await broken.fetch(new Request("http://localhost/ready"))).status).toBe(503);
  await broken.close();
});

test("a body with no length is read over a real connection, and so is a request with none", async () => {
  const { url } = await serve({ graphs, maxBodyBytes: 1000 });
  const post = (text: string) =>
    fetch(`${url}/threads`, { method: "POST", body: new Blob([text]).stream(), duplex: "half" } as RequestInit);
  const { thread_id, metadata }: any = await (await post('{"metadata":{"a":"한"}}')).json();
  expect(metadata).toMatchObject({ a: "한" });
  expect((await fetch(`${url}/threads/${thread_id}`, { method: "DELETE" })).status).toBe(204);
  expect((await post(" ".repeat(2000))).status).toBe(413);
});
