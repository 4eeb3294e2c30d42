// A test teaches something of the value that it tests. Splitting the value into the cases that the test tells apart keeps
// that knowledge until the variable is written, so that two tests of one value agree.
import type { Condition, Transfer, Test, Variable } from "../../graph/graph.js";
import { beside } from "../../graph/numbers.js";
import { answer, isInterval, known, mayHold, type Interval, type Known, type ValueOf } from "./abstract.js";

export const MIRRORED = { "<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==" } as const;

/**
 * The first test that leaves a condition open and whose variable can be split, with the cases of that. With `splitsPairs`, a test
 * of two variables splits one of them where the other is known exactly.
 */
export function nextSplit(
  condition: Condition,
  valueOf: ValueOf,
  variableOf: (name: string) => Variable | undefined,
  splitsPairs = false,
): { variable: string; cases: Known[] } | undefined {
  if (typeof condition === "boolean" || !mayHold(condition, valueOf) || !mayHold(condition, valueOf, false))
    return undefined;
  const parts = new Set<Condition>([condition]);
  for (const part of parts) {
    if (typeof part === "boolean") continue;
    const given = answer(part.test, valueOf);
    const test = splitsPairs ? againstConstant(part.test, valueOf) : part.test;
    const variable = given === undefined ? variableOf(test.variable) : undefined;
    const cases = variable && casesOf(variable, valueOf(test.variable), test);
    if (cases) return { variable: test.variable, cases };
    if (given !== false) parts.add(part.yes);
    if (given !== true) parts.add(part.no);
  }
  return undefined;
}

function againstConstant(test: Test, valueOf: ValueOf): Test {
  if (test.kind !== "compare" || test.against === undefined) return test;
  const { against, ...own } = test;
  const [left, right] = [test.variable, against]
    .map(valueOf)
    .map((one) => isInterval(one) && one.low === one.high && one);
  if (right) return { ...own, value: own.value + right.low };
  if (!left) return test;
  const value = own.scale * left.low + own.offset;
  return { kind: "compare", variable: against, scale: 1, offset: own.value, op: MIRRORED[own.op], value };
}

function casesOf(variable: Variable, value: Known, test: Test): Known[] | undefined {
  if (value && "is" in value) return undefined;
  if (isInterval(value)) return splitInterval(value, test, variable.kind !== "value");
  const { not = [], truthy } = value ?? {};
  const isPossible = (one: Known): boolean => !one || !("is" in one) || (!not.includes(one.is) && truthy !== !one.is);
  if (variable.literals) {
    const isUnset = variable.initial !== undefined && variable.initial.value === undefined;
    const literals = [...new Set([...variable.literals, ...(isUnset ? [undefined] : [])])];
    return literals
      .filter((one) => !not.includes(one) && truthy !== !one)
      .map((one) => known(one) ?? { low: -Infinity, high: Infinity });
  }
  if (test.kind === "equals") return [{ is: test.value }, { not: [...not, test.value], truthy }];
  if (test.kind === "truthy") return [true, false].map((is) => ({ not, truthy: is }));
  if (!variable.numeric || test.against !== undefined) return undefined;
  const numbers = truthy === false ? known(0) : { low: -Infinity, high: Infinity };
  return [numbers, ...[NaN, undefined, null].map(known)].filter(isPossible);
}

function splitInterval({ low, high }: Interval, test: Test, isWhole: boolean): Interval[] | undefined {
  if (test.kind === "equals" || (test.kind === "compare" && test.against !== undefined)) return undefined;
  const at = test.kind === "truthy" ? 0 : (test.value - test.offset) / test.scale;
  if (!Number.isFinite(at)) return undefined;
  const [below, above] = isWhole ? [Math.ceil(at) - 1, Math.floor(at) + 1] : [beside(at, -1), beside(at, 1)];
  const parts = [
    { low, high: Math.min(high, below) },
    ...(low <= at && at <= high && (!isWhole || Number.isInteger(at)) ? [{ low: at, high: at }] : []),
    { low: Math.max(low, above), high },
  ].filter((part) => part.low <= part.high);
  const merged: Interval[] = [];
  for (const part of parts) {
    const last = merged.at(-1);
    const given = answer(test, () => part);
    if (last && given !== undefined && given === answer(test, () => last)) last.high = part.high;
    else merged.push(part);
  }
  return merged.length > 1 ? merged : undefined;
}

/** What a transfer that gives no constant still says of the value that it leaves. */
export function casesAfter(transfer: Transfer): Known[] {
  if (transfer.kind !== "unknown") return [undefined];
  return (
    transfer.among?.map(known) ?? [
      transfer.is && { not: [undefined, null], truthy: transfer.is === "truthy" || undefined },
    ]
  );
}
