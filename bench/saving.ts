// A save costs what it changes: shapes that would be quadratic otherwise, at two sizes, on a thread in memory.
import { strictEqual } from "node:assert";
import { memoryCheckpointer, type Checkpointer } from "graphc";
import effects from "./generated/effects.js";
import fanOut from "./generated/fan-out.js";
import record from "./generated/record.js";
import { median, show, type Target } from "./measure.js";

type On = { checkpointer?: Checkpointer; thread?: string };

/** Each runs, reads the thread back if there is one, and gives the size that it has found. */
const SHAPES: Record<string, { size: number; run: (size: number, on: On) => Promise<number> }> = {
  "a fan-out, one task at a time": {
    size: 3000,
    async run(size, on) {
      const output = await fanOut.invoke(
        { items: Array.from({ length: size }, (_, n) => n) },
        { ...on, concurrency: 1 },
      );
      return (on.thread ? (await fanOut.getState(on))!.values : output).doubled.length;
    },
  },
  "a record that gains a key each step": {
    size: 300,
    async run(size, on) {
      const output = await record.invoke({ size }, on);
      return Object.keys((on.thread ? (await record.getState(on))!.values : output).seen).length;
    },
  },
  "many run.onces in a node": {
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

export async function saving(): Promise<Target[]> {
  const targets: Target[] = [];
  for (const [name, { size }] of Object.entries(SHAPES)) {
    console.log(`\nWhat a thread adds to ${name}`);
    const added = async (count: number): Promise<number> =>
      (await milliseconds(name, count, () => ({ checkpointer: memoryCheckpointer(), thread: "t" }))) -
      (await milliseconds(name, count, () => ({})));
    await added(size);
    const [small, large] = [
      show(String(size), await added(size), "ms"),
      show(String(10 * size), await added(10 * size), "ms"),
    ];
    targets.push({ what: `${name}, at 10 times the size ÷ at 1`, value: large / small, atMost: 15 });
  }
  return targets;
}
