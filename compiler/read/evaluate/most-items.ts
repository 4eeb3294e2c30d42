// The most items of a list. Only counts of effects rest on this, so it trusts a module's constant that no code changes.
import { ts } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { NEVER } from "./guards.js";
import { hullOf } from "./ranges.js";
import { lengthOf } from "./sizes.js";
import type { Single, Value } from "./values.js";

/** For what is made from a module's constant, the length that it is trusted to keep. */
const inherited = new WeakMap<object, number>();

/** A change gives a list new `items`, and every view of an unknown value has the same `facts`. */
function keyOf(value: Value): object {
  return value.kind === "list" ? value.items : value.kind === "unknown" ? value.facts : value;
}

export function mostItems(ev: Evaluator, list: Value, site: ts.Node): number {
  const mostOf = (single: Single): number => {
    const length = single.kind === "list" ? hullOf(ev, lengthOf(ev, single, site))?.most : undefined;
    return Math.min(inherited.get(keyOf(single)) ?? Infinity, length ?? Infinity);
  };
  return Math.floor(Math.max(0, ...ev.singles(list).map(mostOf)));
}

export function mostKeys(ev: Evaluator, object: Value): number {
  const mostOf = (single: Single): number =>
    single.kind === "object" && !single.unstable && single.open === NEVER ? single.properties.size : Infinity;
  return Math.max(0, ...ev.singles(object).map(mostOf));
}

/** Notes that a list has no more items than the one that it was made from. */
export function noLongerThan(ev: Evaluator, source: Single, made: Value | undefined, site: ts.Node): void {
  const isTrusted = (source.kind === "list" && source.soft && ev.isOld(source)) || inherited.has(keyOf(source));
  if (isTrusted && made?.kind === "list") inherited.set(made.items, mostItems(ev, source, site));
}

/** Notes that a list has one item for each key of an object. A change to an unknown list goes unseen, so it must have no name. */
export function onePerKey(ev: Evaluator, object: Value, made: Value, site: ts.Node): Value {
  const isUsedUp = ts.isPropertyAccessExpression(site.parent) || ts.isForOfStatement(site.parent);
  if (made.kind === "list" || isUsedUp) inherited.set(keyOf(made), mostKeys(ev, object));
  return made;
}
