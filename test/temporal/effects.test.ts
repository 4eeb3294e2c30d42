// Answers and effects mean on Temporal what they mean in process.
import { setTimeout as sleep } from "node:timers/promises";
import { resume } from "graphc";
import { expect } from "vitest";
import { failure, gate } from "../runtime/support.js";
import { asked, at, boom } from "../threads/support.js";
import { build } from "./graphs.js";
import { openSite, test, until } from "./support.js";

const { graphs } = await build("chain", "fan");

test("a yes to 150 does not pay 9,000", async () => {
  const site = await openSite();
  await site.startWorker(graphs);
  const [amounts, paid]: number[][] = [[150], []];
  const { remote } = site.open(
    graphs.chain,
    at("b", (run) => {
      const amount = amounts!.shift() ?? 9000;
      if (run.interrupt(amount)) paid!.push(amount);
    }),
  );
  await remote.invoke({});
  expect([asked(await remote.invoke(resume(true))), paid]).toEqual([[9000], []]);
  await remote.invoke(resume(true));
  expect(paid).toEqual([9000]);
});

test("a key is the same on both hosts, and each task has its own", async () => {
  const site = await openSite();
  await site.startWorker(graphs);
  const keys: string[] = [];
  let isDown = true;
  const { remote, local } = site.open(graphs.fan, (run) =>
    run.once("pay", ({ idempotencyKey }: any) => (keys.push(idempotencyKey), isDown && boom())),
  );
  await failure(remote.invoke({ n: 3 }));
  expect((await remote.getState()).error).toMatchObject({ code: "node-failed", node: "item" });
  isDown = false;
  await local.invoke(null);
  expect([keys.length > 4, new Set(keys).size]).toEqual([true, 4]);
});

test("a payment that outlasts an abort holds the thread, and is saved", async () => {
  const site = await openSite();
  await site.startWorker(graphs);
  const [began, payment, leave] = [gate(), gate(), new AbortController()];
  let paid = 0;
  const { remote, local } = site.open(
    graphs.chain,
    at("a", (run) => run.once("pay", () => (paid++, began.open(), payment.opened))),
  );
  const call = failure(remote.invoke({}, { signal: leave.signal }));
  await began.opened;
  leave.abort();
  expect((await call).code).toBe("aborted");
  await sleep(2000);
  expect((await failure(local.invoke(null))).code).toBe("thread-busy");
  payment.open();
  await until(async () => !(await remote.getState()).isRunning);
  expect([(await remote.invoke(null)).log, paid]).toEqual([["a", "b", "c"], 1]);
});
