// Runs in the background: queued, joined and stopped.
import { expect } from "vitest";
import { hold, say } from "../../server/langgraph/graphs.js";
import { eventually } from "../../server/support.js";
import { all, heldRun, newThread, only, pick, statusOf, texts, withoutHold, type Scenario } from "./shared.js";

export const OF_RUNS: Record<string, Scenario> = {
  async runs({ client, note }) {
    const thread = await newThread(client);
    const first = await heldRun(client, thread, { metadata: { from: "test" } });
    const shown = (run: any) => ({
      ...pick(run, "run_id", "thread_id", "status", "multitask_strategy", "created_at"),
      from: run.metadata.from,
    });
    note("running", [shown(await client.runs.get(thread, first.id)), (await client.threads.get(thread)).status]);
    note("input", "input" in (await client.runs.get(thread, first.id)).kwargs);
    note(
      "rejected",
      await statusOf(client.runs.create(thread, "chat", { input: say("no"), multitaskStrategy: "reject" })),
    );
    const second = await client.runs.create(thread, "chat", { input: say("next") });
    note("queued", shown(second));
    first.release();
    note("joined", withoutHold(texts(await client.runs.join(thread, second.run_id))));
    const listed = await client.runs.list(thread);
    note("listed", [
      [first.id, second.run_id].map((id) => shown(listed.find((run: any) => run.run_id === id))),
      listed.length,
    ]);
    note("by status", await client.runs.list(thread, { status: "running" }));
    note("newest first", listed[0].run_id === second.run_id);
    const join = (options: object) => all(client.runs.joinStream(thread, first.id, options));
    const events = await join({ lastEventId: "-1" });
    const lines = (some: any[]) => some.map(({ event, data }) => [event, data[0]?.content]);
    note("replayed", lines(events));
    note("from an id", lines(await join({ lastEventId: events[2].id })));
    note("one mode", only("values", lines(await join({ lastEventId: "-1", streamMode: "values" }))));
    note("with no id", (await join({})).length > 1);
    note("unknown run", await statusOf(client.runs.get(thread, crypto.randomUUID())));
    note("stateless", [
      texts(await client.runs.wait(null, "chat", { input: say("hi") })),
      (await all(client.runs.stream(null, "chat", { input: say("hi") }))).map(({ event }) => event),
    ]);
  },

  async stops({ client, note }) {
    const thread = await newThread(client);
    const status = async (run: string) => (await client.runs.get(thread, run)).status;
    const cancelled = await heldRun(client, thread);
    await client.runs.cancel(thread, cancelled.id, true);
    const { values, next, tasks } = await client.threads.getState(thread);
    note("cancelled", [await status(cancelled.id), withoutHold(texts(values)), next]);
    note("thread", [(await client.threads.get(thread)).status, tasks[0].error !== null]);
    const interrupted = await heldRun(client, thread);
    const result = await client.runs.wait(thread, "chat", { input: say("now"), multitaskStrategy: "interrupt" });
    note("interrupted", [await status(interrupted.id), withoutHold(texts(result))]);

    const leaving = new AbortController();
    let left = "";
    for await (const { event, data } of client.runs.stream(thread, "chat", {
      input: say(hold().word),
      streamMode: "messages-tuple",
      onDisconnect: "cancel",
      signal: leaving.signal,
    })) {
      if (event === "metadata") left = data.run_id;
      else break;
    }
    leaving.abort();
    await eventually(async () => expect(await status(left)).not.toBe("running"));
    note("left", await status(left));
    note(
      "rollback",
      await statusOf(client.runs.wait(thread, "chat", { input: say("hi"), multitaskStrategy: "rollback" })),
    );
  },
};
