// The methods that change an array in place.
import { isAccess, type ts } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { store } from "./escaped.js";
import { addItems, anyNumberOf, elementAt, forgetItems, pick } from "./lists.js";
import { hullOf, numberOf } from "./ranges.js";
import { lessBy, sizeOf, slicedSize, withSize } from "./sizes.js";
import { constant, type Item, type ListValue, type Single, type Value } from "./values.js";

export const LIST_MUTATORS = new Set("push pop shift unshift splice sort reverse fill copyWithin".split(" "));

/** `items` are those that the list has before. */
export function changeList(
  ev: Evaluator,
  list: Single,
  items: Item[],
  method: string,
  args: Item[],
  site: ts.Node,
): Value {
  const values = args.map(({ value }) => value);
  const size = (): Value => sizeOf(ev, items, site);
  const adds = method === "push" || method === "unshift";
  const takesOne = method === "pop" || method === "shift";
  const taken = takesOne ? 1 : method === "splice" ? takenBy(values) : undefined;

  if (list.kind === "unknown" && (adds || method === "fill")) store(ev, list, values);
  // All of `Array(3).fill(x)` is `x`.
  const isNew = list.kind === "list" && list.node.parent === (site as ts.CallExpression).expression && !ev.isOld(list);
  if (isNew && method === "fill" && args.length === 1) return ev.list(site, withSize([anyNumberOf(args[0]!)], size));
  if (list.kind === "list") {
    if (adds) addItems(ev, list, args);
    const gained = method === "splice" ? values.slice(2) : method === "fill" ? values.slice(0, 1) : [];
    if (method !== "push") reorder(ev, list, gained, method === "splice" ? taken : (taken ?? 0), site);
  }
  if (takesOne) return list.kind === "list" ? pick(ev, items, 0, site) : elementAt(ev, list, undefined, site);
  if (method !== "splice") return adds ? ev.unknown(site) : list;
  const cut =
    taken === undefined
      ? items.map(anyNumberOf)
      : withSize(items, () => slicedSize(ev, size(), undefined, constant(taken), site));
  return ev.list(site, cut);
}

/** What stands for the holes that `list[key] = value` leaves, if it may write past the end or make the list longer. */
export function holesLeft(ev: Evaluator, list: ListValue, key: Value, value: Value, site: ts.Node): Value[] {
  if (ev.dialect || ev.isOld(list) || value.kind === "absent") return [];
  const place = key.kind === "constant" && key.value === "length" ? value : key;
  const least = hullOf(ev, sizeOf(ev, list.items, site))?.least ?? 0;
  if ((hullOf(ev, place)?.most ?? Infinity) <= least) return [];
  const owner = isAccess(site) ? site.expression : list.node;
  return [ev.ofType(site, () => ev.checker.getTypeAtLocation(owner).getNumberIndexType(), { mayBeUndefined: true })];
}

/** How many items `splice` or `toSpliced` takes from either end, as far as there are so many. */
export function takenBy(args: readonly Value[]): number | undefined {
  const [from, count] = args.map(numberOf);
  const isCount = args.length === 2 && count !== undefined && Number.isInteger(count) && count >= 0;
  return isCount && (from === 0 || from === -count) ? count : undefined;
}

/** The items are in some other order, and `lost` of them are gone, if it is known how many. */
function reorder(
  ev: Evaluator,
  list: ListValue,
  gained: readonly Value[],
  lost: number | undefined,
  site: ts.Node,
): void {
  const { guard, repetitions } = ev.now;
  const before = list.items;
  const isOnce =
    !ev.isOld(list) && !list.unstable && !list.families && repetitions.every(({ since }) => since < list.born.time);
  forgetItems(ev, list, gained);
  if (!isOnce || lost === undefined) return;
  const size = (): Value => sizeOf(ev, before, site);
  list.items = withSize(list.items, () => ev.fork(guard, () => lessBy(ev, size(), lost, site), size));
}
