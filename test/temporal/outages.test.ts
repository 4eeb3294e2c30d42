// The database or Temporal goes away, loses a reply, or has no free worker.
import { Worker } from "@temporalio/worker";
import { expect } from "vitest";
import weather from "../../generated/weather.js";
import { collect, failure, gate } from "../runtime/support.js";
import { build } from "./graphs.js";
import { abortOf, openSite, test, until, workflowBundle } from "./support.js";

const { graphs } = await build("chain", "fan");
const ABC = ["a", "b", "c"];
const isTaskWrite = (text: string) => text.includes("INSERT INTO graphc_task_rows SELECT $1, $2");
const told = (events: any[], type: string) => events.flatMap((event) => (event.type === type ? event.node : []));

/** Once armed, fails the first try of every query that it `picks`: before the query is made, or after. */
function flaky(when: "before" | "after", picks: (text: string) => boolean = () => true) {
  const failed = new Set<string>();
  const around = async (text: string, send: () => Promise<unknown[]>) => {
    if (!fault.isArmed || !picks(text) || failed.delete(text)) return send();
    failed.add(text);
    if (when === "after") await send();
    throw new Error("the connection has dropped");
  };
  const fault = { isArmed: false, around };
  return fault;
}

test.each(["before", "after"] as const)("a worker that is cut off %s each save repeats nothing", async (when) => {
  const site = await openSite();
  const fault = Object.assign(flaky(when, isTaskWrite), { isArmed: true });
  await site.startWorker(graphs, { checkpointer: await site.through(fault.around) });
  let [ran, paid] = [0, 0];
  const { remote } = site.open(graphs.chain, async (run) => {
    run.emit(++ran);
    await run.once("pay", () => paid++);
  });
  const events = await collect(remote.stream({}));
  expect(events.at(-1).output.log).toEqual(ABC);
  expect([ran, paid, told(events, "custom"), told(events, "update")]).toEqual([3, 3, ABC, ABC]);
});

test("a worker that loses the reply to each commit applies no step twice", async () => {
  const site = await openSite();
  const fault = flaky("after", (text) => text.includes("INSERT INTO graphc_calls"));
  await site.startWorker(graphs, { checkpointer: await site.through(fault.around) });
  fault.isArmed = true;
  let ran = 0;
  expect([(await site.open(graphs.chain, () => ran++).remote.invoke({})).log, ran]).toEqual([ABC, 3]);
});

test.each(["before", "after"] as const)("a client that is cut off %s its queries misses no event", async (when) => {
  const site = await openSite();
  const fault = flaky(when, (text) => !text.includes("graphc_checkpoints"));
  const client = await site.newClient({ checkpointer: await site.through(fault.around) });
  await site.startWorker(graphs, { context: () => ({ on: () => (fault.isArmed = true) }) });
  const events = await collect(client.graph(graphs.chain).stream({}));
  expect([events.at(-1).output.log, told(events, "update")]).toEqual([ABC, ABC]);
});

test("a client that cannot reach the database cancels through Temporal", async () => {
  const site = await openSite();
  await site.startWorker(graphs);
  const controller = new AbortController();
  const { signal } = controller;
  const checkpointer = await site.through((_, send) => (signal.aborted ? Promise.reject(new Error("down")) : send()));
  const { remote, thread } = site.open(graphs.chain, (run) => (controller.abort("why"), abortOf(run)));
  const call = (await site.newClient({ checkpointer })).graph(graphs.chain).invoke({}, { thread, signal });
  expect(await failure(call)).toMatchObject({ code: "aborted", cause: "why" });
  expect((await failure(remote.attach())).code).toBe("aborted");
});

test("a client whose checkpointer is closed says that the run goes on", async () => {
  const site = await openSite();
  await site.startWorker(graphs);
  const checkpointer = await site.through((_, send) => send());
  const go = gate();
  const { remote, thread } = site.open(graphs.chain, () => checkpointer.close().then(() => go.opened));
  const error = await failure((await site.newClient({ checkpointer })).graph(graphs.chain).invoke({}, { thread }));
  expect(error).toMatchObject({ code: "storage", message: expect.stringContaining("the run goes on") });
  go.open();
  expect((await remote.attach()).log).toEqual(ABC);
});

test("a task that was saved as done by a lost worker still gives its update", async () => {
  const site = await openSite();
  let writes = 0;
  const checkpointer = await site.through(async (text, send) => {
    const rows = await send();
    if (isTaskWrite(text) && ++writes === 1) await site.sql("UPDATE graphc_tasks SET owner = NULL");
    return rows;
  });
  await site.startWorker(graphs, { checkpointer });
  let ran = 0;
  const late = () => new Promise((resolve) => setImmediate(resolve));
  const { remote } = site.open(graphs.chain, (run) => {
    if (ran++ === 0) void run.once("late", late);
  });
  expect([told(await collect(remote.stream({})), "update"), ran]).toEqual([ABC, 3]);
});

test("a node whose result the database keeps refusing does not run for ever", async () => {
  const site = await openSite();
  let writes = 0;
  const refuse = () => site.sql("UPDATE graphc_tasks SET starts = 10").then(() => []);
  const checkpointer = await site.through((text, send) => (isTaskWrite(text) && ++writes === 1 ? refuse() : send()));
  await site.startWorker(graphs, { checkpointer });
  const error = await failure(site.open(graphs.chain).remote.invoke({}));
  expect(error).toMatchObject({ code: "node-failed", message: expect.stringContaining("10 times") });
});

test("a fault on the worker that is not the database's fails the call, and is not tried for ever", async () => {
  const site = await openSite();
  const langchain = {
    get tags() {
      throw new TypeError("no tags");
    },
  };
  await site.startWorker({ weather }, { langchain });
  await expect(site.open(weather).remote.invoke({ messages: "hi" })).rejects.toThrow("no tags");
});

const FULL = { worker: { maxConcurrentActivityTaskExecutions: 3 } };

test("a failure stops a fan-out whose other tasks fill the workers and the queue", async () => {
  const site = await openSite();
  await site.startWorker(graphs, FULL);
  let ran = 0;
  const { remote } = site.open(graphs.fan, (run) => (++ran === 3 ? Promise.reject(new Error("boom")) : abortOf(run)));
  expect(await failure(remote.invoke({ n: 30 }))).toMatchObject({ code: "node-failed", node: "item" });
  expect(ran).toBe(3);
});

test("so does Temporal's own cancel, and its history replays", async () => {
  const site = await openSite();
  await site.startWorker(graphs, FULL);
  let ran = 0;
  const { remote } = site.open(graphs.fan, (run) => (ran++, abortOf(run)));
  const { workflowId } = await remote.start({ n: 30 });
  await until(() => ran === 3);
  const handle = site.temporal.workflow.getHandle(workflowId);
  await handle.cancel();
  expect([(await failure(remote.attach())).code, ran]).toEqual(["aborted", 3]);
  await Worker.runReplayHistory({ workflowBundle }, (await site.histories(workflowId))[0]);
  expect((await handle.describe()).status.name).toBe("CANCELLED");
});
