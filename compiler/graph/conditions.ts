// Turns "when a way may be taken" into "when it is taken". A `Condition` leaves out what the reader could not follow, so
// it holds whenever its way is taken, and perhaps more often. A way is sure only where no other way's condition holds.
import { memo } from "./collections.js";
import type { Condition, Test } from "./graph.js";

export interface Literal {
  test: Test;
  holds: boolean;
}

/** Any one of the rows, and all of the tests in it. */
export type Rows = Literal[][];

/** `exact`: the way is taken just when the rows hold. `enough`: also at other times. `needed`: only then, and not always. */
export type Criterion = { rows: Rows; is: "exact" | "enough" | "needed" };

/** The tests are tried in every combination. */
const MOST_TESTS = 8;

/** What decides for a way with any of the conditions `own`, given that it or one of its `rivals` is taken. */
export function criterionOf(own: readonly Condition[], rivals: readonly Condition[]): Criterion | undefined {
  const tests = testsOf([...own, ...rivals]);
  if (!tests) return undefined;
  // A case has a bit for each test, which is set if the test holds.
  const bits = new Map([...tests.keys()].sort().map((key, index) => [key, 1 << index]));
  const bitOf = memo((test: Test): number => bits.get(keyOf(test))!);
  const holds = (at: Condition, one: number): boolean =>
    typeof at === "boolean" ? at : holds(one & bitOf(at.test) ? at.yes : at.no, one);
  const cases = Array.from({ length: 1 << bits.size }, (_, one) => one);
  const mine = cases.filter((one) => own.some((condition) => holds(condition, one)));
  const theirs = cases.filter((one) => rivals.some((condition) => holds(condition, one)));
  const sure = mine.filter((one) => !theirs.includes(one));

  const [wanted, barred] = sure.length > 0 ? [sure, theirs] : [mine, theirs.filter((one) => !mine.includes(one))];
  const rows = cover(wanted, barred, [...bits.values()]).map(({ value, mask }) =>
    [...bits].flatMap(([key, bit]) => (mask & bit ? { test: tests.get(key)!, holds: (value & bit) !== 0 } : [])),
  );
  if (rows.length === 0 || rows.some((row) => row.length === 0)) return undefined;
  return { rows, is: sure.length === mine.length ? "exact" : sure.length > 0 ? "enough" : "needed" };
}

/** The cases that agree with `value` in the bits of `mask`. */
interface Pattern {
  value: number;
  mask: number;
}

/** Short patterns that match all of the `wanted` cases, and none that is `barred`. */
function cover(wanted: readonly number[], barred: readonly number[], bits: readonly number[]): Pattern[] {
  const matches = ({ value, mask }: Pattern, one: number): boolean => ((value ^ one) & mask) === 0;
  const patterns = new Set<Pattern>();
  for (const value of wanted) {
    if ([...patterns].some((pattern) => matches(pattern, value))) continue;
    let mask = -1;
    // A test that fails is dropped first, since one that holds reads better.
    for (const bit of bits.toSorted((a, b) => Math.sign(value & a) - Math.sign(value & b)))
      if (!barred.some((one) => matches({ value, mask: mask & ~bit }, one))) mask &= ~bit;
    patterns.add({ value, mask });
  }
  for (const pattern of patterns) {
    const others = [...patterns].filter((other) => other !== pattern);
    if (wanted.every((one) => others.some((other) => matches(other, one)))) patterns.delete(pattern);
  }
  return [...patterns];
}

function testsOf(conditions: readonly Condition[]): Map<string, Test> | undefined {
  const tests = new Map<string, Test>();
  const parts = new Set(conditions);
  for (const part of parts) {
    if (typeof part === "boolean") continue;
    if (tests.set(keyOf(part.test), part.test).size > MOST_TESTS) return undefined;
    parts.add(part.yes).add(part.no);
  }
  return tests;
}

/** JSON alone would take both infinities for `null`. */
function keyOf(test: Test): string {
  return JSON.stringify(test, (_, value: unknown) => (typeof value === "number" ? [String(value)] : value));
}
