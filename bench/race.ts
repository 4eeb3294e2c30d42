// The time of short pieces of work, which take turns and have their results checked.
import { deepStrictEqual } from "node:assert";
import { built, start, type Started } from "./contender.js";
import type * as Sampler from "./contenders/sampler.js";
import { sample, type Sample } from "./contenders/sampler.js";
import { inTurns } from "./measure.js";
import { canRun } from "./peers.js";

const ROUNDS = 7;
const ROUND_MS = 150;
/** Long enough for V8 to have optimised the larger libraries too. */
const WARM_UP_MS = 3000;

interface Work {
  name: string;
  /** How many units of work, such as steps, one call does. */
  units: number;
  expected: unknown;
}

/** A module that is set up with `input`, or with the model that another module exports. */
export interface Contender extends Work {
  module: string;
  input?: unknown;
  model?: string;
}

/** graphc against itself, in this process, where a database takes the time. */
export interface Variant extends Work {
  run: () => unknown;
}

function microseconds({ name, units, expected }: Work, { milliseconds, result }: Sample): number {
  deepStrictEqual(result, expected, `${name} got the wrong result`);
  return (milliseconds * 1000) / units;
}

/** The median microseconds of a unit, by contender, each in a process of its own. It is NaN for one that cannot run here. */
export async function race(contenders: readonly Contender[]): Promise<number[]> {
  const all: [Contender, Started<typeof Sampler>][] = [];
  try {
    for (const one of contenders) if (canRun(one.module)) all.push([one, await start("contenders/sampler.js")]);
    for (const [{ module, input, model }, child] of all)
      await child.call("prepare", built(module), input, model && built(model));
    const times = await inTurns(all, ROUNDS, async ([one, child], round) =>
      microseconds(one, await child.call("sampleWork", round ? ROUND_MS : WARM_UP_MS)),
    );
    return contenders.map((one) => times[all.findIndex(([other]) => other === one)] ?? NaN);
  } finally {
    await Promise.all(all.map(([, child]) => child.stop()));
  }
}

export function raceHere(variants: readonly Variant[], rounds = ROUNDS): Promise<number[]> {
  return inTurns(variants, rounds, async (one) => microseconds(one, await sample(one.run, ROUND_MS)));
}
