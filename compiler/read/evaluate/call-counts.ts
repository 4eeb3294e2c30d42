// The arithmetic of counts of model calls.
import { uniqueBy } from "../../graph/collections.js";
import type { Uncounted, Unmetered } from "../../graph/effects.js";
import { spanOf, type ts } from "../../typescript/index.js";
import type { CallCount, Single, Unknown } from "./values.js";

export const NO_CALLS: CallCount = { most: 0 };

export const ASSUMED: CallCount = { most: 0, assumes: true };

export function uncounted(cause: Uncounted["cause"], site: ts.Node): CallCount {
  return { most: Infinity, uncounted: { cause, span: spanOf(site) } };
}

export function allOf(counts: readonly CallCount[]): CallCount {
  return {
    most: counts.reduce((sum, { most }) => sum + most, 0),
    uncounted: counts.find((part) => part.uncounted)?.uncounted,
    assumes: counts.some(({ assumes }) => assumes),
    unmetered: unmeteredOf(counts),
  };
}

export function dearestOf(counts: readonly CallCount[]): CallCount {
  const dearest = counts.reduce((best, count) => (count.most > best.most ? count : best), NO_CALLS);
  return { ...dearest, assumes: counts.some(({ assumes }) => assumes), unmetered: unmeteredOf(counts) };
}

/** `why` is for a number of times that has no bound. */
export function timesOf(count: CallCount, times: number, why: CallCount): CallCount {
  if (count.most === 0 || times === 0) return { ...count, most: 0 };
  return times === Infinity && !count.uncounted
    ? { ...why, unmetered: count.unmetered }
    : { ...count, most: count.most * times };
}

/** What a package has made of a model may call it from any of its methods. */
export function madeOfModel(value: Single): CallCount | undefined {
  for (let at: Unknown | undefined = value.kind === "unknown" ? value : undefined; at; at = at.owner)
    if (at.perUse?.uncounted?.cause === "handed") return at.perUse;
  return undefined;
}

/** Nothing if none of them says, and an empty list if all that do are metered. */
export function unmeteredOf(parts: readonly { unmetered?: Unmetered[] | undefined }[]): Unmetered[] | undefined {
  const lists = parts.flatMap(({ unmetered }) => (unmetered ? [unmetered] : []));
  return lists.length > 0 ? uniqueBy(lists.flat(), ({ cause, span }) => JSON.stringify([cause, span])) : undefined;
}
