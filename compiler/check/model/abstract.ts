// What is known of a variable's value while runs are explored: a range of numbers, one other constant, what it is not, or nothing.
import type { Condition, Transfer, Scalar, Test, Variable } from "../../graph/graph.js";

export interface Interval {
  low: number;
  high: number;
}

/** The only number that `is` holds is NaN. */
export type Known = Interval | { is: Scalar } | { not: Scalar[]; truthy?: boolean | undefined } | undefined;

export type ValueOf = (variable: string) => Known;

const MOST_CASES = 4096;

export const NON_NEGATIVE: Interval = { low: 0, high: Infinity };

export function known(value: Scalar): Known {
  if (typeof value !== "number" || Number.isNaN(value)) return { is: value };
  return Number.isFinite(value) ? { low: value, high: value } : undefined;
}

export function isInterval(value: Known): value is Interval {
  return value !== undefined && "low" in value;
}

export function initialOf({ initial }: Pick<Variable, "initial">): Known {
  return initial && known(initial.value);
}

export function keyOf(value: Known): string {
  const show = (one: Scalar): string => (typeof one === "string" ? JSON.stringify(one) : String(one));
  if (!value || "is" in value) return value ? show(value.is) : "?";
  return "not" in value ? `${value.truthy}!${value.not.map(show).sort().join("!")}` : `${value.low}:${value.high}`;
}

/** What holds of a value that is one of two. */
export function either(a: Known, b: Known): Known {
  if (isInterval(a) && isInterval(b)) return { low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) };
  return keyOf(a) === keyOf(b) ? a : undefined;
}

/** The value that a transfer leaves. `valueOf` gives the variable that it copies. */
export function after(transfer: Transfer, value: Known, valueOf?: ValueOf): Known {
  const own = afterOwn(transfer, value);
  const source = transfer.from && valueOf?.(transfer.from.variable);
  if (!source) return own;
  const copy = afterOwn({ ...transfer.from!, kind: "move", scale: 1 }, source);
  if (!isInterval(own)) return copy ?? own;
  const both = isInterval(copy) ? { low: Math.max(own.low, copy.low), high: Math.min(own.high, copy.high) } : own;
  return both.low <= both.high ? both : own;
}

function afterOwn(transfer: Transfer, value: Known): Known {
  if (transfer.kind !== "move") return transfer.kind === "set" ? known(transfer.value) : undefined;
  const { scale, min, max } = transfer;
  if (scale === 0) return { low: min, high: max };
  if (scale === 1 && min === 0 && max === 0) return value;
  if (!isInterval(value)) return value && "is" in value && Number.isNaN(value.is) ? value : undefined;
  const [low, high] = scale > 0 ? [value.low, value.high] : [value.high, value.low];
  const moved = { low: scale * low + min, high: scale * high + max };
  return moved.low <= moved.high && moved.low < Infinity && moved.high > -Infinity ? moved : undefined;
}

/** The answer to a test, or nothing if it could be either. */
export function answer(test: Test, valueOf: ValueOf): boolean | undefined {
  const value = valueOf(test.variable);
  if (test.kind === "compare") return compare(test, value, test.against === undefined ? ZERO : valueOf(test.against));
  if (!value) return undefined;
  if ("is" in value) return test.kind === "equals" ? value.is === test.value : Boolean(value.is);
  if ("not" in value) {
    if (test.kind === "truthy") return value.truthy;
    return value.not.includes(test.value) || value.truthy === !test.value ? false : undefined;
  }
  if (test.kind === "equals") return false;
  return value.low > 0 || value.high < 0 ? true : value.low === value.high ? false : undefined;
}

const ZERO = { low: 0, high: 0 };

function compare(
  { scale, offset, op, value }: Test & { kind: "compare" },
  left: Known,
  right: Known,
): boolean | undefined {
  const asNumber = (one: Known): Known => (one && "is" in one ? { low: Number(one.is), high: Number(one.is) } : one);
  const [x, y] = [asNumber(left), asNumber(right)];
  // `undefined` passes no comparison, though it equals itself.
  if ([x, y].some((one) => isInterval(one) && Number.isNaN(one.low)))
    return op === "==" && right !== ZERO && !isInterval(left) && !isInterval(right) ? undefined : false;
  if (!isInterval(x) || !isInterval(y)) return undefined;
  const ends = [scale * x.low + offset, scale * x.high + offset];
  const [a, b] = [
    { low: Math.min(...ends), high: Math.max(...ends) },
    { low: y.low + value, high: y.high + value },
  ];
  if (op === "==") {
    if (a.high < b.low || a.low > b.high) return false;
    // `null` counts as 0 in arithmetic, and does not equal it.
    return a.low === a.high && b.low === b.high && isInterval(left) && isInterval(right) ? true : undefined;
  }
  const [less, more] = op.startsWith("<") ? [a, b] : [b, a];
  if (op.length === 1) return less.high < more.low ? true : less.low >= more.high ? false : undefined;
  return less.high <= more.low ? true : less.low > more.high ? false : undefined;
}

/** Whether a condition can come out as `wanted`. */
export function mayHold(condition: Condition, valueOf: ValueOf, wanted = true, seen?: Set<Condition>): boolean {
  if (typeof condition === "boolean") return condition === wanted;
  if (seen?.has(condition)) return false;
  seen?.add(condition);
  const given = answer(condition.test, valueOf);
  if (given !== undefined) return mayHold(given ? condition.yes : condition.no, valueOf, wanted, seen);
  const visited = seen ?? new Set();
  return mayHold(condition.yes, valueOf, wanted, visited) || mayHold(condition.no, valueOf, wanted, visited);
}

/** Whether a condition can hold with each variable at a value of its type. Tests that rule out every value cannot. */
export function fitsTypes(condition: Condition, variables: ReadonlyMap<string, Variable>): boolean {
  let cases = [new Map<string, Known>()];
  for (const name of new Set(testsOf(condition).map(({ variable }) => variable))) {
    const literals = variables.get(name)?.literals;
    if (!literals || cases.length * literals.length > MOST_CASES) continue;
    cases = cases.flatMap((values) => literals.map((literal) => new Map(values).set(name, known(literal))));
  }
  return cases.some((values) => mayHold(condition, (variable) => values.get(variable)));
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

/** The one or two variables that a test asks about. */
export function askedBy(test: Test): string[] {
  return test.kind === "compare" && test.against !== undefined ? [test.variable, test.against] : [test.variable];
}

/** The values of a variable at which the answers to some tests against constants change. */
export function thresholdsOf(tests: readonly Test[], variable: string): number[] {
  return tests
    .filter((test) => test.variable === variable)
    .flatMap((test) =>
      test.kind === "compare" && test.against === undefined ? (test.value - test.offset) / test.scale : [],
    )
    .filter(Number.isFinite);
}

/** Whether a transfer changes a number by starting from it. */
export function isRelative(transfer: Transfer): transfer is Transfer & { kind: "move" } {
  return (
    transfer.kind === "move" &&
    transfer.scale !== 0 &&
    (transfer.scale !== 1 || transfer.min !== 0 || transfer.max !== 0)
  );
}

/** Whether a transfer gives a constant or a number, whatever was there. */
export function isAbsolute(transfer: Transfer): boolean {
  return transfer.kind === "set" || (transfer.kind === "move" && transfer.scale === 0);
}
