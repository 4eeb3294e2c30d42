// Weighs the runs of a contender in waiting/, inside its own process.
import { deepStrictEqual } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { defaultOf } from "./sampler.js";

type Waiting = (wait: () => Promise<void>) => (signal?: AbortSignal) => Promise<unknown>;

const RESULT = { log: ["first", "second"] };

async function heap(): Promise<number> {
  for (let round = 0; round < 3; round++) await sleep(10).then(() => globalThis.gc!());
  return process.memoryUsage().heapUsed / 1e6;
}

/** The megabytes that `count` runs hold while they wait. */
export async function held(file: string, count: number): Promise<number> {
  let [arrived, open] = [0, (): void => {}];
  const gate = new Promise<void>((resolve) => (open = resolve));
  const run = (await defaultOf<Waiting>(file))(() => (arrived++, gate));
  const before = await heap();
  const runs = Array.from({ length: count }, () => run());
  while (arrived < count) await sleep(10);
  const after = await heap();
  open();
  for (const result of await Promise.all(runs)) deepStrictEqual(result, RESULT, `${file} got the wrong result`);
  return after - before;
}

/** The megabytes that `count` runs leave behind. They share one signal, as those of a server do. */
export async function growth(file: string, count: number): Promise<number> {
  const run = (await defaultOf<Waiting>(file))(async () => {});
  const { signal } = new AbortController();
  const repeat = async (times: number): Promise<number> => {
    for (let at = 1; at < times; at++) await run(signal);
    deepStrictEqual(await run(signal), RESULT);
    return heap();
  };
  const before = await repeat(10_000);
  return Math.max(0, (await repeat(count)) - before);
}
