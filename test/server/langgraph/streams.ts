// Clients that come back: to another server, after a takeover, or when the events are gone.
import { once } from "node:events";
import path from "node:path";
import { createAdaptorServer } from "@hono/node-server";
import { describe, expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../../support/project.js";
import { eventually, serve } from "../support.js";
import { graphs, hold, model, say } from "./graphs.js";
import { HOOKS, mount, type Hook } from "./hooks.js";
import { CHANNELS, clientOf, collect, endsRun, framesOf, MODES, request, texts, type Frame } from "./requests.js";

/** Gives servers on one new database. */
function cluster(options: object = {}) {
  const database = path.join(temporaryFolder(), "threads.db");
  return () => serve({ graphs, context: { model }, database, ...options });
}

const start = (text: string, more = {}) => ({
  assistant_id: "nested",
  input: say(text),
  if_not_exists: "create",
  ...more,
});
const EVERYTHING = { stream_mode: MODES, stream_subgraphs: true };

async function join(url: string, run: string, id: string, query = "") {
  return collect(framesOf(await request(url, `GET ${run}/stream${query}`, undefined, { "last-event-id": id })));
}

async function subscribe(url: string, thread: string, filter: object = {}) {
  return framesOf(await request(url, `POST /threads/${thread}/stream/events`, { channels: CHANNELS, ...filter }));
}

const untilEnds = (count: number) => (frame: Frame) => endsRun(frame) && --count === 0;

describe("streams", () => {
  test("a client that comes back to a second server, at any id, misses and repeats nothing", async () => {
    const open = cluster();
    const [first, second] = [await open(), await open()];
    for (const text of ["add add", "ask", "fail"]) {
      const response = await request(first.url, "POST /threads/t/runs/stream", start(text, EVERYTHING));
      const [frames, run] = [await collect(framesOf(response)), response.headers.get("content-location")!];
      expect(frames.at(-1)!.event).toBe("end");
      expect(await join(second.url, run, "-1")).toEqual(frames);
      for (const [at, { id }] of frames.entries())
        expect(await join(second.url, run, id)).toEqual(frames.slice(at + 1));
      const rest = frames.slice(3).filter(({ event }) => /^(values|updates|error|end)/.test(event));
      expect(await join(second.url, run, frames[2]!.id, '?stream_mode=["values","updates"]')).toEqual(rest);
    }
  });

  test("a thread's stream opens before the thread, lasts across runs, and goes on from any `since` on a second server", async () => {
    const open = cluster();
    const [first, second] = [await open(), await open()];
    const live = collect(await subscribe(second.url, "t"), untilEnds(2));
    for (const text of ["add", "ask"]) await request(first.url, "POST /threads/t/runs", start(text));
    const frames = await live;
    expect(new Set(frames.map(({ event }) => event))).toEqual(
      new Set([...CHANNELS.filter((name) => !/input|custom/.test(name)), "input.requested"]),
    );
    for (const [at, { data }] of frames.slice(0, -1).entries()) {
      const rest = await collect(
        await subscribe(first.url, "t", { since: data.seq }),
        ({ id }) => id === frames.at(-1)!.id,
      );
      expect(rest).toEqual(frames.slice(at + 1));
    }
    const filter = { since: 0, channels: ["messages"], namespaces: [["inner"]], depth: 1 };
    const inside = frames.filter(
      ({ event, data }) => event === "messages" && data.params.namespace[0].startsWith("inner:"),
    );
    expect(await collect(await subscribe(first.url, "t", filter), ({ id }) => id === inside.at(-1)!.id)).toEqual(
      inside,
    );
  });

  test("a reload replays the runs that have yet to end, or else only the last", async () => {
    const { url } = await cluster()();
    const client = clientOf(url);
    const inputsOf = (frames: Frame[]) => [
      ...new Set(
        frames
          .filter(({ event }) => event === "values")
          .map(({ data }) => data.params.data.messages.findLast(({ type }: any) => type === "human").content),
      ),
    ];
    for (const text of "abcde") await client.runs.wait("t", "chat", { input: say(text), ifNotExists: "create" });
    expect(inputsOf(await collect(await subscribe(url, "t"), endsRun))).toEqual(["e"]);
    const { word, release } = hold();
    const runs = [];
    for (const text of [word, "dropped", "last"])
      runs.push(await client.runs.create("t", "chat", { input: say(text) }));
    await client.runs.cancel("t", runs[1].run_id);
    const stream = await subscribe(url, "t");
    release();
    expect(inputsOf(await collect(stream, untilEnds(3)))).toEqual([word, "last"]);
  });

  test("a thread whose run has yet to begin says that something comes next", async () => {
    const { url } = await cluster({ context: () => new Promise(() => {}) })();
    await request(url, "POST /threads/t/runs", start("hi"));
    expect(await clientOf(url).threads.getState("t")).toMatchObject({ values: { messages: [] }, next: ["__start__"] });
  });

  test.for(Object.keys(HOOKS) as Hook[])(
    "%s shows one answer when a server stops and another takes its run",
    async (hook) => {
      const open = cluster();
      let current = await open();
      const front: any = createAdaptorServer({
        fetch: (given) => current.server.fetch(given),
        overrideGlobalObjects: false,
      });
      await once(front.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => front.close().closeAllConnections());
      const apiUrl = `http://127.0.0.1:${front.address().port}`;
      // Without `reconnectOnMount`, the older hook asks for its run to be cancelled if it leaves.
      const page = await mount(hook, {
        apiUrl,
        assistantId: "chat",
        reconnectOnMount: false,
        fetchStateHistory: false,
      });
      const { word, release } = hold();
      void page.stream.submit(say(`one ${word} two`));
      await page.shows("Re: one");
      const [stopping, { id }] = [current, page.stream.messages[1]];
      current = await open();
      await stopping.close();
      await eventually(() => expect(page.stream.messages.slice(1).map((one: any) => one.id === id)).toEqual([false]));
      release();
      await page.endsWith("Re: one two");
      expect([page.texts().length, page.stream.error]).toEqual([2, undefined]);
      expect(current.lines).toMatchObject([{ status: "done", starts: 2 }]);
    },
  );

  test.for(Object.keys(HOOKS) as Hook[])("%s is told of a failure after a reload", async (hook) => {
    const page = await mount(hook, { apiUrl: (await cluster()()).url, assistantId: "chat" });
    void page.stream.submit(say("hi"));
    await page.endsWith("Re: hi");
    await page.reload();
    void page.stream.submit(say("fail"));
    await page.settled(() => expect(page.stream.error?.message).toContain('in "agent" with the code "node-failed"'));
  });

  test("a wait that the server's stop cuts short is no 5xx, and cancels nothing", async () => {
    const open = cluster();
    const first = await open();
    const { word, release } = hold();
    const waiting = request(first.url, "POST /threads/t/runs/wait", start(word, { on_disconnect: "cancel" }));
    await eventually(async () => expect((await clientOf(first.url).runs.list("t"))[0].status).toBe("running"));
    await first.server.close();
    const response = await waiting;
    expect([response.status, await response.json()]).toMatchObject([200, { __error__: { error: "stopping" } }]);
    release();
    const joined = await request((await open()).url, `GET ${response.headers.get("content-location")}/join`);
    expect(texts(await joined.json())).toEqual([word, "Re:", "Bye"]);
  });

  test("once a run's events have expired, its last state, its question and its end still come", async () => {
    const open = cluster({ keepEventsMs: 1 });
    const first = await open();
    const response = await request(first.url, "POST /threads/t/runs/stream", start("ask"));
    const [frames, run] = [await collect(framesOf(response)), response.headers.get("content-location")!];
    await first.close();
    const { url } = await open();
    await eventually(async () => expect(await join(url, run, "-1")).toHaveLength(3));
    const late = await join(url, run, frames[0]!.id);
    expect(late.map(({ data }) => data)).toEqual(frames.slice(1).map(({ data }) => data));
    expect(await (await request(url, `GET ${run}/join`)).json()).toEqual({ ...late[0]!.data, ...late[1]!.data });
    const events = await collect(await subscribe(url, "t", { since: 2 }), endsRun);
    expect(events.map(({ event }) => event)).toEqual(["checkpoints", "values", "input.requested", "lifecycle"]);
  });

  test("a run with no thread leaves none, unless it is to be kept", async () => {
    const client = clientOf((await cluster()()).url);
    await client.runs.wait(null, "chat", { input: say("hi") });
    await collect(client.runs.stream(null, "chat", { input: say("hi") }));
    expect(await client.threads.count()).toBe(0);
    const { thread_id, run_id } = await client.runs.create(null, "chat", { input: say("hi"), onCompletion: "keep" });
    expect(texts(await client.runs.join(thread_id, run_id))).toEqual(["hi", "Re: hi"]);
  });

  test("history comes in pages that join up", async () => {
    const client = clientOf((await cluster()()).url);
    for (const text of ["add", "hi"])
      await client.runs.wait("a/b ü", "chat", { input: say(text), ifNotExists: "create" });
    const whole = await client.threads.getHistory("a/b ü");
    const ids = whole.map(({ checkpoint }: any) => checkpoint.checkpoint_id);
    expect(whole.map(({ parent_checkpoint }: any) => parent_checkpoint?.checkpoint_id)).toEqual([
      ...ids.slice(1),
      undefined,
    ]);
    expect(ids.toSorted().reverse()).toEqual(ids);
    for (const [at, checkpoint_id] of ids.entries()) {
      const page = await client.threads.getHistory("a/b ü", { limit: 2, before: { configurable: { checkpoint_id } } });
      expect(page).toEqual(whole.slice(at + 1, at + 3));
    }
  });
});
