// A turn of a chat on a short thread and on a long one, in SQLite, and the reading of a whole history.
import path from "node:path";
import { start, type Started } from "./contender.js";
import type * as Measures from "./contenders/thread/measures.js";
import { figure, inFolder, inTurns, median } from "./measure.js";
import { installPeers } from "./peers.js";
import { goal, table } from "./tables.js";

const LENGTHS = [200, 2000];
/** As many as it takes for one of them to read the rows under a kept head again. */
const WARM_TURNS = 51;
const COLD_TURNS = 7;
const WARM_UP = { threads: 10, turns: 20 };

interface Thread {
  child: Started<typeof Measures>;
  library: Measures.Library;
  file: string;
  length: number;
}

async function threadOf(folder: string, library: Measures.Library, length: number): Promise<Thread> {
  const child = await start<typeof Measures>("contenders/thread/measures.js");
  const file = path.join(folder, `${library}-${length}.db`);
  // A server's code has been through many turns.
  for (let thread = 0; thread < WARM_UP.threads; thread++) {
    await child.call("open", library, `${file}-${thread}`, 0);
    for (let turn = 0; turn < WARM_UP.turns; turn++) await child.call("turn");
  }
  await child.call("open", library, file, 0);
  await child.call("steps", length);
  return { child, library, file, length };
}

async function turnOn(thread: Thread): Promise<number> {
  thread.length += 2;
  return thread.child.call("turn");
}

/** The medians and the means of warm turns, and the medians of cold ones: graphc's for each length, and then LangGraph's. */
async function turnTimes(folder: string): Promise<Record<"warm" | "mean" | "cold", number[]>> {
  const threads: Thread[] = [];
  // Each thread has its stated length halfway through the warm turns.
  for (const library of ["graphc", "deltas"] as const)
    for (const length of LENGTHS) threads.push(await threadOf(folder, library, length - WARM_TURNS - 1));
  const totals = new Map<Thread, number>();
  const warm = await inTurns(threads, WARM_TURNS, async (thread, round) => {
    const time = await turnOn(thread);
    if (round > 0) totals.set(thread, (totals.get(thread) ?? 0) + time);
    return time;
  });
  const cold = await inTurns(threads, COLD_TURNS, async (thread) => {
    await thread.child.call("open", thread.library, thread.file, thread.length);
    return turnOn(thread);
  });
  for (const { child } of threads) await child.call("checkSaved").finally(() => child.stop());
  return { warm, mean: threads.map((thread) => totals.get(thread)! / WARM_TURNS), cold };
}

async function histories(folder: string): Promise<{ times: number[]; heaps: number[] }> {
  const readers = [];
  for (const length of LENGTHS) {
    const child = await start<typeof Measures>("contenders/thread/measures.js");
    await child.call("open", "graphc", path.join(folder, `history-${length}.db`), 0);
    await child.call("steps", length);
    // Both read as many checkpoints before they are timed.
    for (let read = 0; read < 2 * LENGTHS[1]!; read += length) await child.call("history");
    readers.push({ child, heaps: [] as number[] });
  }
  const times = await inTurns(readers, 7, async ({ child, heaps }) => {
    const { time, heap } = await child.call("history");
    heaps.push(heap);
    return time;
  });
  for (const { child } of readers) await child.stop();
  return { times, heaps: readers.map(({ heaps }) => median(heaps)) };
}

export function turns(): Promise<void> {
  installPeers();
  return inFolder(async (folder) => {
    const { warm, mean, cold } = await turnTimes(folder);
    const { times, heaps } = await histories(folder);
    const cells = (values: number[], unit: string): string[] =>
      [0, 1, 2, 3].map((at) => (at < values.length ? figure(values[at]!, unit) : ""));
    const growth = ([short, long]: number[], atMost: number): string =>
      goal({ what: "2,000 ÷ 200", value: long! / short!, atMost });
    await table("turns", [
      ["Measure", "graphc, 200 messages", "2,000", "LangGraph.js with its delta channel, 200", "2,000", "Target"],
      ["a warm turn", ...cells(warm, "ms"), growth(warm, 2)],
      ["a warm turn, as a mean", ...cells(mean, "ms")],
      ["a cold turn", ...cells(cold, "ms")],
      ["reading the whole history", ...cells(times, "ms"), growth(times, 15)],
      ["the heap that it holds", ...cells(heaps, "MB"), goal({ what: "MB at 2,000", value: heaps[1]!, atMost: 45 })],
    ]);
  });
}
