import { hash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export function median(numbers: readonly number[]): number {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1]!;
}

/**
 * The median of each one's measure. They take turns, so that a slow spell of the machine hits them all. Each round has an order
 * of its own, since a process goes on collecting garbage during the turn after its own. Round 0 only warms up.
 */
export async function inTurns<T>(
  all: readonly T[],
  rounds: number,
  measure: (one: T, round: number) => number | Promise<number>,
): Promise<number[]> {
  const samples = all.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    const lot = (at: number): string => hash("sha256", `${round} ${at}`);
    const order = [...all.keys()].toSorted((a, b) => (lot(a) < lot(b) ? -1 : 1));
    for (const at of order) samples[at]!.push(await measure(all[at]!, round));
  }
  return samples.map((one) => median(one.slice(1)));
}

export async function inFolder<T>(work: (folder: string) => T): Promise<Awaited<T>> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "graphc-bench-"));
  try {
    return await work(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** NaN is the figure of a contender that could not run. */
export function figure(value: number, unit = ""): string {
  if (Number.isNaN(value)) return "skipped";
  return `${value.toLocaleString("en-US", { maximumSignificantDigits: 3 })} ${unit}`.trim();
}
