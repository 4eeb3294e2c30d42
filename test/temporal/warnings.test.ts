// A caller whose run gets nowhere is told so, and goes on waiting.
import { expect, onTestFinished, vi } from "vitest";
import { gate } from "../runtime/support.js";
import { build } from "./graphs.js";
import { abortOf, openSite, test, until, type Site } from "./support.js";

const { graphs } = await build("chain");
const ABC = ["a", "b", "c"];

/** Gives the warnings about a site's queue so far. */
function listen({ taskQueue }: Site) {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  return () => warn.mock.calls.map(([text]) => String(text)).filter((text) => text.includes(`queue "${taskQueue}"`));
}

test("a queue that no worker has served is warned of once, however many calls wait", async () => {
  const site = await openSite();
  const warnings = listen(site);
  const results = [1, 2, 3].map(() => site.open(graphs.chain).remote.invoke({}));
  await until(() => warnings().length);
  await site.startWorker(graphs);
  for (const result of results) expect((await result).log).toEqual(ABC);
  expect(warnings()).toEqual([expect.stringContaining("No worker serves")]);
});

test("workers that have just stopped", async () => {
  const site = await openSite();
  const warnings = listen(site);
  const stop = await site.startWorker(graphs);
  await site.open(graphs.chain).remote.invoke({});
  await stop();
  const result = site.open(graphs.chain).remote.invoke({});
  await until(() => warnings().length);
  expect(warnings()[0]).toContain("No worker");
  await site.startWorker(graphs);
  expect((await result).log).toEqual(ABC);
});

test("workers that stop in the middle of a run", async () => {
  const site = await openSite();
  const warnings = listen(site);
  const stop = await site.startWorker(graphs);
  const began = gate();
  let ran = 0;
  const { remote } = site.open(graphs.chain, async (run) => {
    if (++ran === 2) throw (began.open(), await abortOf(run));
  });
  const result = remote.invoke({});
  await began.opened;
  await stop();
  await until(() => warnings().length);
  expect(warnings()[0]).toContain("No worker");
  await site.startWorker(graphs);
  expect((await result).log).toEqual(ABC);
});

test("workers that cannot reach the database", async () => {
  const site = await openSite();
  const warnings = listen(site);
  let isDown = false;
  const checkpointer = await site.through((_, send) => (isDown ? Promise.reject(new Error("down")) : send()));
  await site.startWorker(graphs, { checkpointer });
  isDown = true;
  const result = site.open(graphs.chain).remote.invoke({});
  await until(() => warnings().some((text) => text.includes("keeps failing")));
  isDown = false;
  expect((await result).log).toEqual(ABC);
});

test("a node that takes its time is no cause for a warning", async () => {
  const site = await openSite();
  const warnings = listen(site);
  await site.startWorker(graphs);
  let looks = 0;
  const describe = async (input: unknown, next: (input: unknown) => Promise<unknown>) => (looks++, next(input));
  const client = await site.newClient({ client: { interceptors: { workflow: [{ describe }] } } });
  const { thread } = site.open(graphs.chain, () => until(() => looks >= 3));
  expect((await client.graph(graphs.chain).invoke({}, { thread })).log).toEqual(ABC);
  expect(warnings()).toEqual([]);
});
