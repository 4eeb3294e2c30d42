// The methods of arrays.
import { ts } from "ts-morph";
import { typeOf } from "./by-type.js";
import { callValue } from "./calls.js";
import { detached } from "./detach.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER } from "./guards.js";
import {
  addItems,
  anyNumberOf,
  elementAt,
  exactItems,
  forgetItems,
  isUnrolled,
  itemsOf,
  itemsOfSingle,
  one,
  someItem,
} from "./lists.js";
import { equal, truthy } from "./logic.js";
import { repeatCallback } from "./repeat.js";
import { constant, OWNS_SOME, UNDEFINED, type Item, type Single, type Value } from "./values.js";

export const LIST_MUTATORS = new Set("push pop shift unshift splice sort reverse fill copyWithin".split(" "));
const SAME_ITEMS = new Set("filter slice toSorted toReversed values".split(" "));
const PICKS = new Set("find findLast at pop shift".split(" "));
const SEARCHES = new Set("some every find includes".split(" "));
const VISITS = new Set("map flatMap forEach filter find findLast findIndex findLastIndex some every".split(" "));

/** Follows a method of an array. Returns nothing for one that has no special meaning. */
export function callListMethod(
  ev: Evaluator,
  list: Single,
  method: string,
  args: Item[],
  site: ts.Node,
): Value | undefined {
  const items = itemsOf(ev, list, site);
  const values = args.map((arg) => arg.value);
  const [first = UNDEFINED] = values;
  if (LIST_MUTATORS.has(method) && list.kind === "list") {
    if (method === "push" || method === "unshift") {
      addItems(ev, list, args);
      if (method === "unshift") forgetItems(ev, list, []);
    } else forgetItems(ev, list, method === "splice" ? values.slice(2) : method === "fill" ? [first] : []);
  }
  if (list.kind === "unknown" && (method === "push" || method === "unshift")) list.facts.set(OWNS_SOME, ALWAYS);
  if (method === "sort" || method === "reverse") return list;
  if (method === "concat") {
    const added = args.flatMap((arg) =>
      flattened(ev, arg.value, site).map((item) => (arg.many ? anyNumberOf(item) : item)),
    );
    return ev.list(site, [...items, ...added]);
  }
  if (method === "flat")
    return ev.list(
      site,
      items.flatMap((item) => nested(ev, item, site)),
    );
  if (method === "at" && first.kind === "constant") return elementAt(ev, list, Number(first.value), site);

  if (method === "reduce" && args.length === 2) return fold(ev, list, first, values[1]!, site);
  const tail = method === "slice" && args.length === 1 ? tailOf(ev, items, first) : undefined;
  if (tail) return ev.list(site, tail);
  const searched = SEARCHES.has(method) ? exactItems(ev, list, site) : undefined;
  if (searched && isUnrolled(ev, searched) && args.length === 1)
    return search(ev, list, searched, method, first, site);

  const results = VISITS.has(method) ? visit(ev, list, method, first, site) : [];
  if (method === "map") return ev.list(site, results);
  if (method === "flatMap")
    return ev.list(
      site,
      results.flatMap((item) => nested(ev, item, site)),
    );
  if (method === "filter" && results.length === items.length && ![...items, ...results].some((item) => item.many)) {
    return ev.list(
      site,
      items.map((item, at) => ({ ...item, when: ev.guards.and(item.when, truthy(ev, results[at]!.value)) })),
    );
  }
  if (SAME_ITEMS.has(method)) {
    return list.kind === "unknown"
      ? ev.unknown(site, { borrows: list.partOf ?? list.borrows, repeats: list.repeats })
      : ev.list(site, items.map(anyNumberOf));
  }
  if (PICKS.has(method))
    return elementAt(ev, list.kind === "list" ? ev.list(site, items.map(anyNumberOf)) : list, undefined, site);
  return VISITS.has(method) || method === "push" || method === "unshift" ? ev.unknown(site) : undefined;
}

/** `reduce`, from an initial value. */
function fold(ev: Evaluator, list: Single, callback: Value, initial: Value, site: ts.Node): Value {
  const step = (sofar: Value, item: Value, index: Value): Value =>
    callValue(ev, callback, [sofar, item, index, list].map(one), callbackSite(site));
  const exact = exactItems(ev, list, site);
  if (exact && isUnrolled(ev, exact))
    return exact.reduce((sofar, item, at) => step(sofar, item, constant(at)), initial);
  const items = itemsOf(ev, list, site);
  const slot = { value: initial, born: ev.birth() };
  repeatCallback(ev, site, () => ev.assign(slot, step(slot.value, someItem(ev, items), someIndex(ev, site))));
  return slot.value;
}

function someIndex(ev: Evaluator, site: ts.Node): Value {
  return ev.ofType(site, () => ev.checker.getNumberType(), { least: 0 });
}

/** What `slice(from)` leaves, where that is just what was added to a copy of a field. */
function tailOf(ev: Evaluator, items: Item[], from: Value): Item[] | undefined {
  const isSure = (item: Item): boolean => ev.guards.without(ev.now.guard, item.when) === NEVER;
  if (from.kind === "linear") {
    const isPastField = from.scale === 1 && from.offset === 0 && items[0]?.allOf === from.field && isSure(items[0]);
    return isPastField ? items.slice(1) : undefined;
  }
  const count = from.kind === "constant" ? -Number(from.value) : 0;
  const tail = count > 0 ? items.slice(-count) : [];
  return count > 0 && tail.every((item) => !item.many && isSure(item)) ? tail : undefined;
}

/** Follows a method that stops at the first item that decides it. */
function search(ev: Evaluator, list: Single, items: Value[], method: string, argument: Value, site: ts.Node): Value {
  const at = callbackSite(site);
  const from = (index: number): Value => {
    const item = items[index];
    if (!item) return method === "find" ? UNDEFINED : constant(method === "every");
    const holds =
      method === "includes"
        ? equal(ev, argument, item, site)
        : truthy(ev, callValue(ev, argument, [one(item), one(constant(index)), one(list)], at));
    return ev.fork(
      method === "every" ? ev.guards.not(holds) : holds,
      () => (method === "find" ? item : constant(method !== "every")),
      () => from(index + 1),
    );
  };
  return from(0);
}

/** A callback is called from its own place, so that it is not mistaken for the method. */
function callbackSite(site: ts.Node): ts.Node {
  return (ts.isCallExpression(site) && site.arguments.at(-1)) || site;
}

/** The items that a value adds when one level of nesting is taken out. */
function flattened(ev: Evaluator, value: Value, site: ts.Node): Item[] {
  const options = ev.options(value, ALWAYS);
  return options.flatMap(([guard, single]) => {
    const type = single.kind === "unknown" ? typeOf(ev, single) : undefined;
    const mayBeList =
      single.kind === "unknown" &&
      (!type || (type.isUnion() && type.types.some((part) => ev.checker.isArrayLikeType(part))));
    const isList = single.kind === "list" || (type !== undefined && ev.checker.isArrayLikeType(type));
    const items = isList ? itemsOfSingle(ev, single, site) : [{ ...one(single), many: mayBeList }];
    return items.map((item) => ({ ...item, when: ev.guards.and(guard, item.when) }));
  });
}

function nested(ev: Evaluator, outer: Item, site: ts.Node): Item[] {
  return flattened(ev, outer.value, site).flatMap((item): Item[] =>
    outer.many
      ? ev.options(item.value, item.when).map(([, value]) => ({ value, when: outer.when, many: true }))
      : [{ ...item, when: ev.guards.and(outer.when, item.when) }],
  );
}

/** Calls a callback on each item, and returns its results. */
function visit(ev: Evaluator, list: Single, method: string, callback: Value, site: ts.Node): Item[] {
  const visitsAll = ["map", "flatMap", "forEach", "filter"].includes(method);
  const items = itemsOf(ev, list, site);
  const at = callbackSite(site);
  const call = (item: Value, index: Value): Value => callValue(ev, callback, [one(item), one(index), one(list)], at);
  if (visitsAll && isUnrolled(ev, items) && !items.some((item) => item.many)) {
    const isExact = exactItems(ev, list, site) !== undefined;
    return items.map((item, place) => ({
      value: ev.fork(
        item.when,
        () => call(item.value, isExact ? constant(place) : someIndex(ev, site)),
        () => UNDEFINED,
      ),
      when: item.when,
      many: false,
    }));
  }
  const results: Item[] = [];
  repeatCallback(ev, site, () => {
    const result = call(someItem(ev, items), someIndex(ev, site));
    results.push(...detached(ev, result).map(one).map(anyNumberOf));
  });
  return results;
}
