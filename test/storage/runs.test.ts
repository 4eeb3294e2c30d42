import { memoryCheckpointer } from "graphc";
import { expect, test } from "vitest";
import { followRun } from "../../dist/runtime/runs/follow.js";
import { newRun, RunRecords, statusOf } from "../../dist/runtime/runs/records.js";
import { startRun } from "../../dist/runtime/runs/start.js";
import { memoryRuns } from "../../dist/runtime/storage/memory/runs.js";
import { gate, idle } from "../runtime/support.js";

function open() {
  const storage = memoryRuns();
  return { records: new RunRecords(storage, memoryCheckpointer()), wait: (run: any) => storage.changed(run) };
}

test("a follower that comes late gets each event once, in order, and every follower gets the end", async () => {
  const { records, wait } = open();
  const held = gate();
  const { id } = await startRun(records, "t", async (emit) => {
    emit({ n: 1 });
    emit({ n: 2 });
    await held.opened;
    emit({ n: 3 });
    throw new RangeError("too far");
  });
  await idle();
  const events: object[] = [];
  const followers = [(event: object) => void events.push(event), undefined];
  const ends = Promise.all(followers.map((onEvent) => followRun(records, id, { onEvent, wait })));
  await idle();
  expect([events, statusOf((await records.readLast("t"))!)]).toEqual([[{ n: 1 }, { n: 2 }], "running"]);
  held.open();
  const runs = await ends;
  expect([events, runs.map((run) => statusOf(run!))]).toEqual([
    [{ n: 1 }, { n: 2 }, { n: 3 }],
    ["failed", "failed"],
  ]);
  expect(records.loadError(runs[0]!.data.error!)).toEqual(new RangeError("too far"));
});

test("only one of two rivals takes a turn, and a run that has ended stays as it is", async () => {
  const { records, wait } = open();
  const data = { thread: "t" };
  const first = (await records.commit(newRun("r", data), data, {}))!;
  const ended = (await records.commit(first, data, { ended: true }))!;
  expect(await records.commit(first, data, { events: [{ lost: true }] })).toBeUndefined();
  expect(await records.commit(ended, data, {})).toBeUndefined();
  expect([statusOf((await records.read("r"))!), await records.storage.nextEvents("r", [])]).toEqual(["done", []]);
  expect(await followRun(records, "unknown", { wait })).toBeUndefined();
});
