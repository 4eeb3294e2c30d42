// The least and the most that a number can be.
import type { Evaluator } from "./evaluator.js";
import { NEVER } from "./guards.js";
import type { Range, Single, Unknown, Value } from "./values.js";

export const ANY_LENGTH: Range = { least: 0, most: Infinity, orNaN: false, isSized: true };
export const ANY_COUNT: Range = { ...ANY_LENGTH, isSized: false };

export function between(least: number, most: number): Range {
  return { least, most, orNaN: false, isSized: most < Infinity };
}

export function numberOf(value: Value): number | undefined {
  return value.kind === "constant" && Number.isFinite(value.value) ? (value.value as number) : undefined;
}

/** Whether the code has tested a value for truth, and found it so on all the current paths. */
export function isFoundTruthy({ guards, now }: Evaluator, { facts, path }: Unknown): boolean {
  const truthy = path ? guards.made({ variable: path.name, kind: "truthy" }) : facts.get("truthy");
  return truthy !== undefined && guards.without(now.guard, truthy) === NEVER;
}

export function rangeOf(ev: Evaluator, value: Single): Range | undefined {
  if (value.kind === "unknown") {
    // NaN is falsy, so `n || 3` is a number.
    return isFoundTruthy(ev, value) ? { ...(value.range ?? between(-Infinity, Infinity)), orNaN: false } : value.range;
  }
  if (value.kind !== "linear") {
    const number = numberOf(value);
    return number === undefined ? undefined : between(number, number);
  }
  if (value.range || value.path.kind === "value") return value.range;
  return sum(
    scaledRange(value.path.kind === "length" ? ANY_LENGTH : ANY_COUNT, value.scale),
    between(value.offset, value.offset),
  );
}

/** One range for all that a value can be here. */
export function hullOf(ev: Evaluator, value: Value): Range | undefined {
  const ranges = ev.singles(value).map((single) => rangeOf(ev, single));
  if (ranges.length === 0 || !ranges.every((range) => range !== undefined)) return undefined;
  return {
    least: Math.min(...ranges.map(({ least }) => least)),
    most: Math.max(...ranges.map(({ most }) => most)),
    orNaN: ranges.some(({ orNaN }) => orNaN),
    isSized: ranges.every(({ isSized }) => isSized),
  };
}

/** The least that a number can be, if it is sure to be one. */
export function leastOf(ev: Evaluator, value: Single): number | undefined {
  const range = rangeOf(ev, value);
  return range && !range.orNaN && range.least > -Infinity ? range.least : undefined;
}

export function sum(a: Range | undefined, b: Range | undefined): Range | undefined {
  if (!a || !b) return undefined;
  return {
    least: a.least + b.least,
    most: a.most + b.most,
    orNaN: a.orNaN || b.orNaN,
    isSized: a.isSized && b.isSized,
  };
}

export function scaledRange(range: Range | undefined, by: number): Range | undefined {
  if (!range || by === 0 || !Number.isFinite(by)) return undefined;
  const [least, most] = by > 0 ? [range.least * by, range.most * by] : [range.most * by, range.least * by];
  return { least, most, orNaN: range.orNaN, isSized: most < Infinity || (by > 0 && range.isSized) };
}

/** Of `Math.min` or `Math.max`. A number that nothing is known of may be NaN, and then so is the result. */
export function extreme(which: "min" | "max", given: readonly (Range | undefined)[]): Range {
  const ranges = given.map((range) => range ?? { ...between(-Infinity, Infinity), orNaN: true });
  return {
    least: Math[which](...ranges.map(({ least }) => least)),
    most: Math[which](...ranges.map(({ most }) => most)),
    orNaN: ranges.some(({ orNaN }) => orNaN),
    isSized: ranges[which === "min" ? "some" : "every"](({ isSized }) => isSized),
  };
}
