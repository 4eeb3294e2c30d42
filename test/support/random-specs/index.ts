// Random specs, as source. All that a node or router decides freely it takes from the context, so a test can try every run.
// Most loops get a guard that should end them, and stray writes and edges then spoil some of those guards.
import { Dice } from "./dice.js";
import { Noise } from "./noise.js";
import { planOf } from "./shape.js";
import { sourceOf } from "./source.js";

export { Dice };
export type { Probe } from "./probe.js";

export interface RandomSpec {
  /** It needs the DSL imported. */
  source: string;
  /** The loop forms and other constructs that it holds. */
  forms: string[];
  /** For each field of its `input` list, some values that a caller may give. `undefined` leaves the field out. */
  inputs: Record<string, unknown[]>;
  pauses: boolean;
}

/** The same seed and index give the same spec. With `noisy`, its bodies also hold code that has no bearing on the graph. */
export function randomSpec(seed: number, index: number, { noisy = false } = {}): RandomSpec {
  const plan = planOf(new Dice(seed, index));
  const lengths: number[] = [];
  const measure = (statements: string[]) => (lengths.push(statements.join("").length), statements);
  const plain = sourceOf(plan, { mix: measure, declarations: [] });
  return {
    source: noisy ? sourceOf(planOf(new Dice(seed, index)), new Noise(new Dice(seed, index, 1), lengths)) : plain,
    forms: [...plan.forms],
    inputs: plan.inputs ?? {},
    pauses: plan.pauses,
  };
}
