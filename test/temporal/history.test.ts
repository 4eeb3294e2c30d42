// What Temporal's history holds, and how large it gets. GRAPHC_RECORD=1 records history.json again.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { historyToJSON } from "@temporalio/common/proto-utils";
import proto from "@temporalio/proto";
import { Worker } from "@temporalio/worker";
import { resume } from "graphc";
import { format, resolveConfig } from "prettier";
import { beforeAll, expect, test as anyTest } from "vitest";
import { failure } from "../runtime/support.js";
import { ROOT } from "../support/project.js";
import { build } from "./graphs.js";
import { hasServers, openSite, test, workflowBundle, type Site } from "./support.js";

const { graphs } = await build("fan", "long", "free", "inner", "outer");
const RECORDED = path.join(import.meta.dirname, "history.json");

let site: Site;
beforeAll(async () => {
  if (!hasServers) return;
  site = await openSite();
  await site.startWorker(graphs);
});

const bytesOf = (history: object) => Buffer.from(proto.temporal.api.history.v1.History.encode(history).finish());

async function run(remote: any, input: unknown, options?: object, at = site) {
  const { workflowId } = await remote.start(input, options);
  const result = await remote.attach().catch((error: unknown) => error);
  return { result, histories: await at.histories(workflowId) };
}

test("no state, input, question, answer, error, secret or thread gets into a history", async () => {
  const own = await openSite({ key: "k".repeat(32) });
  let isDown = true;
  const checkpointer = await own.through(async (text, send) => {
    if (isDown && text.includes("UPDATE graphc_tasks")) throw ((isDown = false), new Error("MARKER of the database"));
    return send();
  });
  const on = async (run: any) => {
    run.emit("MARKER of an event");
    if (run.node === "b") return { log: [await run.once("pay", () => "MARKER of a result")] };
    throw new Error(`MARKER of an error ${run.interrupt("MARKER of a question")} ${run.context.secret}`);
  };
  await own.startWorker(graphs, { checkpointer, context: () => ({ on, secret: "MARKER of a secret" }) });
  const { remote } = own.open(graphs.free, undefined, "MARKER of a thread");
  const paused = await run(remote, { text: "MARKER of an input" }, {}, own);
  const failed = await run(remote, resume("MARKER of an answer"), {}, own);

  expect(failed.result.message).toContain("MARKER of an error MARKER of an answer MARKER of a secret");
  const text = Buffer.concat([...paused.histories, ...failed.histories].map(bytesOf)).toString("latin1");
  // The search does see payloads, and the failure of an activity.
  expect(text).toContain('"graph":"free"');
  expect(text).toContain("its log has the reason");
  expect(text).not.toContain("MARKER");
  expect(text).not.toContain(ROOT);
  expect(await own.sql("SELECT FROM graphc_calls WHERE position('MARKER' IN data) > 0")).toEqual([]);
});

test("a run with 5 MB of state finishes, with a history of a few kB", async () => {
  const noise = (seed: string) => createHash("shake256", { outputLength: 1_875_000 }).update(seed).digest("base64");
  const { remote } = site.open(graphs.free, ({ node }) => ({ log: [noise(node)] }));
  const { result, histories } = await run(remote, { text: noise("in") + noise("put") });
  expect(result.text).toHaveLength(5_000_000);
  expect(result.text === noise("in") + noise("put") && result.log.join() === `${noise("a")},${noise("b")}`).toBe(true);
  expect(bytesOf(histories[0]!).length).toBeLessThan(20_000);
});

test("a long loop continues as new, and its limit holds across that", { timeout: 300_000 }, async () => {
  let ran = 0;
  const { remote } = site.open(graphs.long, () => ran++);
  const { result, histories } = await run(remote, { n: 5000 }, { limits: { a: 750 } });
  expect([result.code, result.state.log.length, ran]).toEqual(["limit", 750, 750]);
  expect(histories.length).toBeGreaterThan(1);
  await Worker.runReplayHistory({ workflowBundle }, histories.at(-1));
});

test(
  "a fan-out wider than the limit on pending activities continues as new and finishes, in linear room",
  { timeout: 300_000 },
  async () => {
    const sizes = [];
    for (const n of [210, 2100]) {
      const { remote, thread } = site.open(graphs.fan);
      const { result, histories } = await run(remote, { n });
      expect(result.log).toEqual([...Array.from({ length: n }, (_, at) => `item${at}`), "after"]);
      expect(histories.length > 1).toBe(n > 2000);
      for (const { events } of histories) {
        let [pending, most] = [0, 0];
        for (const event of events!) {
          if (event.activityTaskScheduledEventAttributes) most = Math.max(most, ++pending);
          if (event.activityTaskCompletedEventAttributes) pending--;
        }
        expect(most).toBeLessThanOrEqual(500);
        expect(events!.length).toBeLessThan(10_240);
      }
      const sql = "SELECT sum(length(data))::integer AS size FROM graphc_checkpoints WHERE thread = $1";
      sizes.push((await site.sql(sql, Buffer.from(thread)))[0].size);
    }
    expect(sizes[1] / sizes[0]).toBeLessThan(12);
  },
);

test("a run with a subgraph, a fan-out and a failure replays", async () => {
  const { remote } = site.open(graphs.outer, ({ node }) => node === "end" && Promise.reject(new Error("boom")));
  const { histories } = await run(remote, { n: 3 }, { concurrency: 2 });
  expect((await failure(remote.attach())).node).toBe("end");
  await Worker.runReplayHistory({ workflowBundle }, histories[0]);
  if (!process.env.GRAPHC_RECORD) return;
  const text = JSON.stringify(JSON.parse(historyToJSON(histories[0]!)));
  fs.writeFileSync(RECORDED, await format(text, { ...(await resolveConfig(RECORDED)), parser: "json" }));
});

anyTest("the recorded history replays on the current workflow, and a changed one does not", async () => {
  const text = fs.readFileSync(RECORDED, "utf8");
  await Worker.runReplayHistory({ workflowBundle }, JSON.parse(text));
  const changed = JSON.parse(text.replace('"graphcTask"', '"graphcAdvance"'));
  await expect(Worker.runReplayHistory({ workflowBundle }, changed)).rejects.toThrow(/determinism/i);
});
