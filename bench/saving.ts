// A save costs what it changes: shapes that would be quadratic otherwise, at two sizes, on a thread in memory.
import { strictEqual } from "node:assert";
import { memoryCheckpointer, type Checkpointer } from "graphc";
import effects from "./generated/effects.js";
import fanOut from "./generated/fan-out.js";
import record from "./generated/record.js";
import { figure, median } from "./measure.js";
import { goal, table } from "./tables.js";

type On = { checkpointer?: Checkpointer; thread?: string };

/** Each runs, reads the thread back if there is one, and gives the size that it has found. */
const SHAPES: Record<string, { size: number; run: (size: number, on: On) => Promise<number> }> = {
  "a fan-out of 3,000, one task at a time": {
    size: 3000,
    async run(size, on) {
      const output = await fanOut.invoke(
        { items: Array.from({ length: size }, (_, n) => n) },
        { ...on, concurrency: 1 },
      );
      return (on.thread ? (await fanOut.getState(on))!.values : output).doubled.length;
    },
  },
  "a `merge` field that gains a key in each of 300 steps": {
    size: 300,
    async run(size, on) {
      const output = await record.invoke({ size }, on);
      return Object.keys((on.thread ? (await record.getState(on))!.values : output).seen).length;
    },
  },
  "1,000 calls of `run.once` in a node": {
    size: 1000,
    async run(size, on) {
      const output = await effects.invoke({ size }, on);
      return (on.thread ? (await effects.getState(on))!.values : output).total;
    },
  },
};

async function milliseconds(name: string, size: number, on: () => On): Promise<number> {
  const samples: number[] = [];
  for (let run = 0; run < 3; run++) {
    const start = process.cpuUsage();
    strictEqual(await SHAPES[name]!.run(size, on()), size);
    const { user, system } = process.cpuUsage(start);
    samples.push((user + system) / 1000);
  }
  return median(samples);
}

export async function saving(): Promise<void> {
  const rows = [["What a thread adds to", "CPU time", "At 10 times the size", "Target"]];
  for (const [name, { size }] of Object.entries(SHAPES)) {
    const added = async (count: number): Promise<number> =>
      (await milliseconds(name, count, () => ({ checkpointer: memoryCheckpointer(), thread: "t" }))) -
      (await milliseconds(name, count, () => ({})));
    await added(size);
    const [small, large] = [await added(size), await added(10 * size)];
    rows.push([
      name,
      figure(small, "ms"),
      figure(large, "ms"),
      goal({ what: "ratio", value: large / small, atMost: 15 }),
    ]);
  }
  await table("saving", rows);
}
