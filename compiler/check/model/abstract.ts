// What is known of a field's value while runs are explored: a range of numbers, one other constant, or nothing.
import type { Condition, Effect, Field, Scalar, Test } from "../../graph.js";

export type Known = { low: number; high: number } | { is: Exclude<Scalar, number> } | undefined;

const MOST_CASES = 4096;

export function known(value: Scalar): Known {
  if (typeof value !== "number") return { is: value };
  return Number.isFinite(value) ? { low: value, high: value } : undefined;
}

export function initialOf({ initial }: Field): Known {
  return initial && known(initial.value);
}

export function keyOf(value: Known): string {
  return !value ? "?" : "is" in value ? String(JSON.stringify(value.is)) : `${value.low}:${value.high}`;
}

export function after(effect: Effect, value: Known): Known {
  if (effect.kind !== "move") return effect.kind === "set" ? known(effect.value) : undefined;
  const { scale, min, max } = effect;
  if (scale === 0) return { low: min, high: max };
  if (scale === 1 && min === 0 && max === 0) return value;
  if (!value || "is" in value) return undefined;
  const [low, high] = scale > 0 ? [value.low, value.high] : [value.high, value.low];
  const moved = { low: scale * low + min, high: scale * high + max };
  return moved.low <= moved.high && moved.low < Infinity && moved.high > -Infinity ? moved : undefined;
}

/** The answer to a test, or nothing if it could be either. */
function answer(test: Test, value: Known): boolean | undefined {
  if (!value) return undefined;
  if (test.kind === "equals") return "is" in value && value.is === test.value;
  if (test.kind === "truthy") {
    if ("is" in value) return Boolean(value.is);
    return value.low > 0 || value.high < 0 ? true : value.low === value.high ? false : undefined;
  }
  const holds = (x: number): boolean => {
    const [a, b] = [test.scale * x + test.offset, test.value];
    return test.op === "<" ? a < b : test.op === "<=" ? a <= b : test.op === ">" ? a > b : a >= b;
  };
  if ("is" in value) return holds(Number(value.is));
  return holds(value.low) === holds(value.high) ? holds(value.low) : undefined;
}

export function mayHold(condition: Condition, valueOf: (field: string) => Known, seen?: Set<Condition>): boolean {
  if (typeof condition === "boolean") return condition;
  if (seen?.has(condition)) return false;
  seen?.add(condition);
  const given = answer(condition.test, valueOf(condition.test.field));
  if (given !== undefined) return mayHold(given ? condition.yes : condition.no, valueOf, seen);
  const visited = seen ?? new Set();
  return mayHold(condition.yes, valueOf, visited) || mayHold(condition.no, valueOf, visited);
}

/** Whether a condition can hold with each field at a value of its type. Tests that rule out every value cannot. */
export function fitsTypes(condition: Condition, fields: readonly Field[]): boolean {
  const tested = new Set(testsOf(condition).map(({ field }) => field));
  let cases = [new Map<string, Known>()];
  for (const { name, literals } of fields) {
    if (!literals || !tested.has(name) || cases.length * literals.length > MOST_CASES) continue;
    cases = cases.flatMap((values) => literals.map((literal) => new Map(values).set(name, known(literal))));
  }
  return cases.some((values) => mayHold(condition, (field) => values.get(field)));
}

export function testsOf(condition: Condition): Test[] {
  const parts = new Set([condition]);
  const tests: Test[] = [];
  for (const part of parts) {
    if (typeof part === "boolean") continue;
    tests.push(part.test);
    parts.add(part.yes).add(part.no);
  }
  return tests;
}

/** The values of a field at which the answers to some tests change. */
export function thresholdsOf(tests: readonly Test[], field: string): number[] {
  return tests
    .flatMap((test) => (test.field === field && test.kind === "compare" ? (test.value - test.offset) / test.scale : []))
    .filter(Number.isFinite);
}

/** Whether an effect changes a number by starting from it. */
export function isRelative(effect: Effect): effect is Effect & { kind: "move" } {
  return effect.kind === "move" && effect.scale !== 0 && (effect.scale !== 1 || effect.min !== 0 || effect.max !== 0);
}
