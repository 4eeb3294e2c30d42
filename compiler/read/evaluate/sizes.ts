// How many items a list has, in terms of the lists in the state that it was made from.
import { lazy } from "../../graph/collections.js";
import { ts } from "../../typescript/index.js";
import { arithmetic } from "./arithmetic.js";
import { compare } from "./comparisons.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER, type Guard } from "./guards.js";
import { anyNumberOf, itemsOfSingle } from "./lists.js";
import { asLinear } from "./logic.js";
import { clamp } from "./math.js";
import { pathInto } from "./paths.js";
import { ANY_LENGTH, between, extreme, hullOf, numberOf, rangeOf } from "./ranges.js";
import { constant, identity, type Item, type Range, type Single, type Value } from "./values.js";

/** With more items that only some paths have, the size does not say which paths those are. */
const MOST_CONDITIONAL = 3;

function someNumber(ev: Evaluator, site: ts.Node, range: Range): Value {
  return ev.ofType(site, () => ev.checker.getNumberType(), { range });
}

function plus(ev: Evaluator, a: Value, b: Value, site: ts.Node): Value {
  return a.kind === "constant" && a.value === 0 ? b : arithmetic(ev, a, ts.SyntaxKind.PlusToken, b, site);
}

/** Of a value that is known to be a list. */
export function lengthOf(ev: Evaluator, list: Single, site: ts.Node): Value {
  if (list.kind === "unknown") {
    const path = pathInto(ev, list.path, "length", "length");
    return path ? { kind: "linear", path, scale: 1, offset: 0 } : ev.unknown(site, { range: ANY_LENGTH, owner: list });
  }
  // A module's list is trusted to keep its length, as its numbers are to keep their values.
  const isSetting = list.kind === "list" && list.soft && ev.isOld(list) && !list.unstable;
  const size = sizeOf(ev, isSetting ? list.items : itemsOfSingle(ev, list, site), site);
  return isSetting && size.kind === "constant" ? { ...size, soft: true } : size;
}

export function sizeOf(ev: Evaluator, items: readonly Item[], site: ts.Node): Value {
  const { guards, now } = ev;
  const present = items.filter(({ when, isCounted }) => !isCounted && guards.and(now.guard, when) !== NEVER);
  const isSure = ({ when }: Item): boolean => guards.without(now.guard, when) === NEVER;
  const others = present.filter((item) => item.many || !isSure(item));
  const isSplit = others.filter((item) => !isSure(item)).length <= MOST_CONDITIONAL;
  const total = others.reduce<Value>((sofar, item) => {
    const own = item.many ? (item.size?.() ?? someNumber(ev, site, ANY_LENGTH)) : constant(1);
    if (isSure(item)) return plus(ev, sofar, own, site);
    return plus(ev, sofar, isSplit ? ev.select(item.when, own, constant(0)) : atMost(ev, own, site), site);
  }, constant(0));
  const size = plus(ev, total, constant(present.length - others.length, site), site);
  const asSize = (single: Single): Single => {
    if (single.kind === "constant") return { ...single, node: site };
    if (single.kind !== "unknown") return single;
    const range = extreme("max", [single.range ?? ANY_LENGTH, between(0, 0)]);
    return { ...single, range, views: { type: () => ev.checker.getNumberType(), earlier: undefined } };
  };
  return ev.choose(ev.options(size).map(([guard, single]) => [guard, asSize(single)]));
}

/** Some size from 0 to another. */
export function atMost(ev: Evaluator, size: Value, site: ts.Node): Value {
  const { most, isSized } = hullOf(ev, size) ?? ANY_LENGTH;
  const linear = asLinear(ev, size as Single);
  const grows = linear?.scale === 1 ? { path: linear.path, least: -Infinity, most: linear.offset } : undefined;
  return ev.ofType(site, () => ev.checker.getNumberType(), { range: { least: 0, most, orNaN: false, isSized }, grows });
}

export function lessBy(ev: Evaluator, size: Value, count: number, site: ts.Node): Value {
  return clamp(ev, plus(ev, size, constant(-count), site), "max", 0, site);
}

/** The size of `slice(from, to)`. */
export function slicedSize(
  ev: Evaluator,
  size: Value,
  from: Value | undefined,
  to: Value | undefined,
  site: ts.Node,
): Value {
  const [start, end] = [from ? numberOf(from) : 0, to ? numberOf(to) : Infinity];
  if (start !== undefined && end !== undefined && Number.isInteger(start) && (Number.isInteger(end) || !to)) {
    if (start < 0) return to ? atMost(ev, constant(-start), site) : clamp(ev, size, "min", -start, site);
    if (end < 0) return lessBy(ev, size, start - end, site);
    return lessBy(ev, to ? clamp(ev, size, "min", end, site) : size, start, site);
  }
  // `slice(0, list.length - 1)` is `slice(0, -1)`.
  const isToLast =
    size.kind === "linear" &&
    to?.kind === "linear" &&
    identity({ ...to, offset: to.offset + 1, range: undefined }) === identity(size);
  if (start === 0 && isToLast) return lessBy(ev, size, 1, site);
  const most = from && to && widthOf(ev, from, to);
  return atMost(ev, most === undefined ? size : constant(Math.max(0, Math.ceil(most))), site);
}

/** The most items between two places that are not both constants. A negative end counts from the back, and bounds nothing. */
function widthOf(ev: Evaluator, from: Value, to: Value): number | undefined {
  const [x, y] = [from, to].map((value) => asLinear(ev, value as Single));
  if (x && y && x.path.name === y.path.name && x.scale === y.scale && y.offset >= x.offset) return y.offset - x.offset;
  const ends = ev.singles(to).map((single) => rangeOf(ev, single));
  const isBounded = ends.every((end) => end !== undefined && end.least >= 0 && end.most < Infinity);
  return isBounded ? Math.max(0, ...ends.map((end) => end!.most)) : undefined;
}

/** Some items in no order, with what is known of how many they are. */
export function withSize(items: readonly Item[], size: () => Value): Item[] {
  return items.map((item, place) => ({
    ...anyNumberOf(item),
    size,
    isCounted: place > 0,
    when: place > 0 ? item.when : ALWAYS,
  }));
}

/** The paths on which a list has an item at an index. */
export function hasItemAt(ev: Evaluator, size: () => Value, index: Value): () => Guard {
  return lazy(() => compare(ev, index, "<", size()));
}
