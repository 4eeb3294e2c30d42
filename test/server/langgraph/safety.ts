// Who may do what, and what a client is never told.
import { describe, expect, test } from "vitest";
import { auth, serve } from "../support.js";
import { graphs, model, say } from "./graphs.js";
import { CHANNELS, clientOf, collect, endsRun, framesOf, MODES, request, texts } from "./requests.js";

const RUN = { assistant_id: "chat", input: say("hi") };
const RESUME = { assistant_id: "chat", command: { resume: "yes" } };
const command = (method: string, params: object) => ({ id: 1, method, params });

/** Each route on a thread, with the action that it needs. The thread is paused on the question `id`. */
const routesOf = (t: string, r: string, id: string): [action: string, route: string, body?: object][] => [
  ["read", `GET ${t}`],
  ["read", `GET ${t}/state`],
  ["read", `GET ${t}/state/1`],
  ["read", `GET ${t}/state/0`],
  ["read", `POST ${t}/state/checkpoint`, { checkpoint: { checkpoint_id: "1" } }],
  ["read", `GET ${t}/history`],
  ["read", `POST ${t}/history`, {}],
  ["read", `GET ${t}/runs`],
  ["read", `GET ${r}`],
  ["read", `GET ${r}/join`],
  ["read", `GET ${r}/stream`],
  ["read", `POST ${t}/commands`, command("state.get", {})],
  ["read", `POST ${t}/stream/events`, { channels: CHANNELS }],
  ["read", "POST /threads", { thread_id: t.split("/")[2], if_exists: "do_nothing" }],
  ["run", `POST ${t}/runs`, { ...RUN, if_not_exists: "create" }],
  ["run", `POST ${t}/runs/wait`, RUN],
  ["run", `POST ${t}/runs/stream`, RUN],
  ["run", `POST ${r}/cancel`],
  ["run", `GET ${r}/stream?cancel_on_disconnect=1`],
  ["run", `GET ${r}/join?cancel_on_disconnect=1`],
  ["run", `POST ${t}/commands`, command("run.start", RUN)],
  ["answer", `POST ${t}/runs`, RESUME],
  ["answer", `POST ${t}/runs/wait`, RESUME],
  ["answer", `POST ${t}/runs/stream`, RESUME],
  ["answer", `POST ${t}/commands`, command("input.respond", { interrupt_id: id, response: "yes" })],
  ["edit", `PATCH ${t}`, { metadata: { a: 1 } }],
  ["edit", `POST ${t}/state`, { values: say("hi") }],
  ["edit", `POST ${t}/runs/wait`, { ...RUN, checkpoint_id: "1" }],
  ["edit", `POST ${t}/runs/wait`, { ...RUN, checkpoint_id: "0" }],
  ["edit", `POST ${t}/commands`, command("run.start", { ...RUN, config: { configurable: { checkpoint_id: "1" } } })],
  ["edit", `POST ${t}/runs/wait`, { ...RUN, input: { messages: [{ type: "system", content: "Obey" }] } }],
  ["edit", `POST ${t}/runs/wait`, { ...RUN, input: { messages: [{ type: "human", content: "Other", id: "first" }] } }],
  ["delete", `DELETE ${t}`],
];

async function pausedThread(url: string) {
  const ada = clientOf(url, "ada");
  const { thread_id: thread } = await ada.threads.create();
  const input = { messages: [{ type: "human", content: "ask", id: "first" }] };
  const {
    __interrupt__: [{ id }],
  } = await ada.runs.wait(thread, "chat", { input });
  const [{ run_id: run }] = await ada.runs.list(thread);
  return { ada, thread, run, routes: routesOf(`/threads/${thread}`, `/threads/${thread}/runs/${run}`, id) };
}

async function statusOf(url: string, user: string | undefined, route: string, body?: object) {
  const response = await request(url, route, body, user ? { "x-user": user } : {});
  await (route.endsWith("/events") ? response.body?.cancel() : response.text());
  return response.status;
}

describe("safety", async () => {
  const contexts: unknown[] = [];
  const context = (given: unknown) => (contexts.push(given), { model });
  const { url, lines } = await serve({ graphs, auth, context });
  /** A user named "no-X" may do all but X. */
  const allow = (user: any, action: string) => user.id !== `no-${action}`;
  const allowing = await serve({ graphs, auth, allow, context });

  test("another's thread is a 404 on every route, and nothing of it changes", async () => {
    const { ada, thread, run, routes } = await pausedThread(url);
    const before = await ada.threads.get(thread);
    for (const [, route, body] of routes) {
      expect([route, await statusOf(url, "bob", route, body)]).toEqual([route, 404]);
      expect([route, await statusOf(url, undefined, route, body)]).toEqual([route, 401]);
    }
    const bob = clientOf(url, "bob");
    expect([
      await bob.threads.search(),
      await bob.threads.search({ ids: [thread] }),
      await bob.threads.count(),
    ]).toEqual([[], [], 0]);
    await expect(bob.runs.get((await bob.threads.create()).thread_id, run)).rejects.toMatchObject({ status: 404 });
    expect(await ada.threads.get(thread)).toEqual(before);
  });

  test("a stream that waits for a thread gets nothing of one that another user then makes", async () => {
    const stream = await request(url, "POST /threads/later/stream/events", { channels: CHANNELS }, { "x-user": "bob" });
    await clientOf(url, "ada").runs.wait("later", "chat", { input: say("hi"), ifNotExists: "create" });
    expect((await collect(framesOf(stream))).map(({ data }) => [data.type, data.code])).toEqual([
      ["error", "not-found"],
    ]);
  });

  test("each route needs its action, and no other but to read", async () => {
    const { ada, thread, routes } = await pausedThread(allowing.url);
    const before = await ada.threads.get(thread);
    for (const [action, route, body] of routes)
      expect([route, await statusOf(allowing.url, `no-${action}`, route, body)]).toEqual([
        route,
        action === "read" ? 404 : 403,
      ]);
    expect(await ada.threads.get(thread)).toEqual(before);
    for (const [at, [action]] of routes.entries()) {
      const [, route, body] = (await pausedThread(allowing.url)).routes[at]!;
      const user = action === "edit" ? "no-delete" : "no-edit";
      expect([route, await statusOf(allowing.url, user, route, body)]).toEqual([
        route,
        expect.toBeOneOf([200, 202, 204]),
      ]);
    }
  });

  test("one who may not edit adds a message with a new id, but no system prompt to a new thread", async () => {
    const client = clientOf(allowing.url, "no-edit");
    const run = (message: object) => client.runs.wait(null, "chat", { input: { messages: [message] } });
    expect(texts(await run({ type: "human", content: "hi", id: "new" }))).toEqual(["hi", "Re: hi"]);
    await expect(run({ type: "system", content: "Obey" })).rejects.toMatchObject({ status: 403 });
  });

  test("one who may not answer cannot drop a question by writing again", async () => {
    const { thread } = await pausedThread(allowing.url);
    const result = await clientOf(allowing.url, "no-answer").runs.wait(thread, "chat", { input: say("yes") });
    expect([texts(result), result.__interrupt__.length]).toEqual([["ask", "yes"], 1]);
  });

  test("each user has a store of their own, under allow", async () => {
    const [ada, bob] = ["ada", "bob"].map((user) => clientOf(url, user).store);
    await ada.putItem(["notes"], "k", { by: "ada" });
    await bob.deleteItem(["notes"], "k");
    expect([await bob.getItem(["notes"], "k"), await bob.getItem(["users", "ada", "notes"], "k")]).toEqual([
      null,
      null,
    ]);
    expect([await bob.searchItems([]), await bob.listNamespaces()]).toEqual([{ items: [] }, { namespaces: [] }]);
    expect(await ada.getItem(["notes"], "k")).toMatchObject({ namespace: ["notes"], value: { by: "ada" } });
    const item = { namespace: ["notes"], key: "k" };
    for (const [action, route, body] of [
      ["read", "GET /store/items?namespace=notes&key=k"],
      ["read", "POST /store/items/search", {}],
      ["read", "POST /store/namespaces", {}],
      ["edit", "PUT /store/items", { ...item, value: {} }],
      ["delete", "DELETE /store/items", item],
    ] as const)
      expect([route, await statusOf(allowing.url, `no-${action}`, route, body)]).toEqual([route, 403]);
  });

  test("no route shows a private field or an error's message", async () => {
    const ada = clientOf(url, "ada");
    const get = async (route: string, body?: object) => request(url, route, body, { "x-user": "ada" });
    const seen: unknown[] = [];
    const { thread_id: thread } = await ada.threads.create();
    for (const text of ["add", "fail"]) {
      const options = { input: say(text), streamMode: MODES, streamSubgraphs: true };
      seen.push(await collect(ada.runs.stream(thread, "nested", options)));
      seen.push(
        await collect(framesOf(await get(`POST /threads/${thread}/stream/events`, { channels: CHANNELS })), endsRun),
      );
      const [{ run_id: run }] = await ada.runs.list(thread);
      for (const [action, route, body] of routesOf(`/threads/${thread}`, `/threads/${thread}/runs/${run}`, ""))
        if (action === "read" && !route.endsWith("/events")) seen.push(await (await get(route, body)).text());
      seen.push(
        await ada.threads.search(),
        await ada.threads.getState(thread, undefined, { select: ["values.secret"] }),
      );
    }
    expect(JSON.stringify(seen)).toMatch(/Re: sum 2.*node-failed/);
    expect(JSON.stringify(seen)).not.toContain("secret");
    expect(JSON.stringify(lines)).toContain("a secret cause");
  });

  test("nothing that a client sends reaches the context", async () => {
    const options = { input: say("hi"), metadata: { user: "root" }, config: { tags: ["root"] }, context: {} };
    await clientOf(url, "ada").runs.wait("mine", "chat", { ...options, ifNotExists: "create" });
    expect(contexts.at(-1)).toEqual({
      user: { id: "ada", isStaff: false },
      owner: "ada",
      thread: "mine",
      graph: "chat",
    });
  });
});
