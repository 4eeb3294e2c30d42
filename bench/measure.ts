import { deepStrictEqual } from "node:assert";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export interface Contender {
  name: string;
  /** How many units of work, such as steps, one call does. */
  units: number;
  run: () => unknown;
  expected: unknown;
}

/** A figure, and what it must reach. */
export interface Target {
  what: string;
  value: number;
  atMost?: number;
  atLeast?: number;
}

const ROUNDS = 9;
const SAMPLE_MS = 150;

export function median(numbers: readonly number[]): number {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1]!;
}

/** The median microseconds of a unit, by contender. They take turns, so that a slow spell of the machine hits them all. */
export async function race(title: string, unit: string, contenders: readonly Contender[]): Promise<number[]> {
  const samples = contenders.map((): number[] => []);
  for (let round = -1; round < ROUNDS; round++) {
    for (const [index, { name, units, run, expected }] of contenders.entries()) {
      const start = performance.now();
      let [calls, result]: [number, unknown] = [0, undefined];
      for (; performance.now() - start < SAMPLE_MS; calls++) result = await run();
      // The first round only warms the code up.
      if (round >= 0) samples[index]!.push(((performance.now() - start) * 1000) / calls / units);
      deepStrictEqual(result, expected, `${name} got the wrong result`);
    }
  }
  console.log(`\n${title}`);
  return contenders.map(({ name }, index) => show(name, median(samples[index]!), `µs a ${unit}`));
}

/** Prints a measurement, and hands it on. */
export function show(name: string, value: number, unit: string): number {
  console.log(`  ${name.padEnd(44)}${figure(value).padStart(10)} ${unit}`);
  return value;
}

export async function inFolder<T>(work: (folder: string) => T): Promise<Awaited<T>> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "graphc-bench-"));
  try {
    return await work(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

export function figure(value: number): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

/** Returns whether all are met. */
export function judge(targets: readonly Target[]): boolean {
  return targets
    .map(({ what, value, atMost = Infinity, atLeast = 0 }) => {
      const isMet = value <= atMost && value >= atLeast;
      const goal =
        atMost < Infinity ? `at most ${figure(atMost)}` : atLeast > 0 ? `at least ${figure(atLeast)}` : undefined;
      console.log(
        `  ${what.padEnd(44)}${figure(value).padStart(10)}${goal ? ` (${goal}: ${isMet ? "met" : "MISSED"})` : ""}`,
      );
      return isMet;
    })
    .every(Boolean);
}
