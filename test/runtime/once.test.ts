import { expect, test, vi } from "vitest";
import { buildGraphs } from "../support/project.js";
import { gate, logging, on } from "./support.js";

const S = logging();
const { graphs } = await buildGraphs({
  retry: `${S} export default S.graph({ start: "a", nodes: { a: { run: note, timeout: 60_000, retry: { attempts: 3, delay: 0 } } }, edges: { a: END } });`,
  laps: `${S} export default S.graph({ start: "a", nodes: { a: { run: note, limit: { max: 2, else: END } }, w: { each: item } },
    edges: { a: () => [send("w", 1), send("w", 2)], w: "a" } });`,
});

test("a retry does not repeat it, even when its result is undefined", async () => {
  const pay = vi.fn();
  let tries = 0;
  await graphs.retry.invoke(
    {},
    on(async ({ once }) => {
      await once("pay", pay);
      if (++tries < 3) throw new Error("again");
    }),
  );
  expect([tries, pay.mock.calls.length]).toEqual([3, 1]);
});

test("a failure is not kept", async () => {
  const pay = vi.fn().mockRejectedValueOnce(new Error("boom")).mockResolvedValue("paid");
  const results: unknown[] = [];
  await graphs.retry.invoke(
    {},
    on(async ({ once }) => results.push(await once("pay", pay))),
  );
  expect(results).toEqual(["paid"]);
});

test("each key, task and visit has its own result, and askers at the same time share one", async () => {
  let runs = 0;
  const count = () => ++runs;
  await graphs.laps.invoke(
    {},
    on(({ once }) => Promise.all([once("x", count), once("x", count), once("y", count)])),
  );
  expect(runs).toBe(12);
});

test("a late result from an attempt that timed out does not replace the one in use", async () => {
  vi.useFakeTimers();
  const late = gate<string>();
  const results: unknown[] = [];
  let tries = 0;
  const call = graphs.retry.invoke(
    {},
    on(async ({ once }) => {
      const attempt = ++tries;
      const result = await once("id", () => (attempt === 1 ? late.opened : "second"));
      if (attempt > 1) results.push(result);
      late.open("first");
      if (attempt === 2) throw new Error("again");
    }),
  );
  await Promise.all([call, vi.runAllTimersAsync()]).finally(() => vi.useRealTimers());
  expect(results).toEqual(["second", "second"]);
});
