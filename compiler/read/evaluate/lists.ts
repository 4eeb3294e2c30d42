// Lists, and the methods of arrays.
import { ts } from "ts-morph";
import { typeOf } from "./by-type.js";
import { callValue } from "./calls.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER } from "./guards.js";
import { equal, truthy } from "./logic.js";
import { destabilise } from "./members.js";
import { repeatCallback } from "./repeat.js";
import {
  constant,
  fieldOfParts,
  OWNS_SOME,
  UNDEFINED,
  type Item,
  type ListValue,
  type Single,
  type Value,
} from "./values.js";

/** A longer list is followed as a loop, and not item by item. */
export const MOST_UNROLLED = 64;

export function one(value: Value): Item {
  return { value, when: ALWAYS, many: false };
}

export function anyNumberOf(item: Item): Item {
  return { ...item, many: true, allOf: undefined };
}

export function itemsOf(ev: Evaluator, list: Value, site: ts.Node): Item[] {
  const options = ev.options(list);
  return options.flatMap(([guard, single]) => {
    const items = itemsOfSingle(ev, single, site);
    return options.length > 1 ? items.map((item) => ({ ...item, when: ev.guards.and(guard, item.when) })) : items;
  });
}

function itemsOfSingle(ev: Evaluator, list: Single, site: ts.Node): Item[] {
  if (list.kind === "list" && !list.unstable && !(list.soft && ev.isOld(list))) return list.items;
  const whole = list.kind === "unknown" ? list : ev.unknown(list.kind === "list" ? declarationOf(list.node) : site);
  const type = (): ts.Type | undefined => {
    const iterable = typeOf(ev, whole)?.getNonNullableType();
    return iterable && (iterable.getNumberIndexType() ?? ev.checker.getTypeArguments(iterable as ts.TypeReference)[0]);
  };
  const value = ev.ofType(site, type, { partOf: whole.partOf ?? whole.borrows });
  return [{ value, when: ALWAYS, many: true, repeats: whole.repeats, allOf: whole.field }];
}

/** A variable's type says what its list may come to hold; the literal's says only what it starts with. */
export function declarationOf(literal: ts.Node): ts.Node {
  return ts.isVariableDeclaration(literal.parent) ? literal.parent.name : literal;
}

/** The items, if it is known just which there are. */
export function exactItems(ev: Evaluator, list: Value, site: ts.Node): Value[] | undefined {
  const items = itemsOf(ev, list, site).filter((item) => ev.guards.and(ev.now.guard, item.when) !== NEVER);
  const isExact = items.every((item) => !item.many && ev.guards.without(ev.now.guard, item.when) === NEVER);
  return isExact ? items.map((item) => item.value) : undefined;
}

/** Some item of a list. The paths on which it has none end here. */
export function someItem(ev: Evaluator, items: readonly Item[]): Value {
  const apart = ev.guards.split(items.length);
  return ev.branch(items.map((item, index) => [ev.guards.and(apart[index]!, item.when), () => item.value]));
}

export function elementAt(ev: Evaluator, list: Value, index: number | undefined, site: ts.Node): Value {
  return ev.each(list, (single) => {
    if (single.kind === "unknown") return ev.unknown(site, { partOf: fieldOfParts(single), shaky: true });
    const exact = index === undefined ? undefined : exactItems(ev, single, site);
    if (exact) return exact.at(index!) ?? UNDEFINED;
    const items = itemsOf(ev, single, site);
    const picked = someItem(ev, [...items, one(UNDEFINED)]);
    // Where the list also holds things of its own, a change to the one that is picked proves no fault.
    if (!items.some(({ value }) => value.kind !== "unknown" || value.partOf === undefined)) return picked;
    return ev.each(picked, (item) => (item.kind === "unknown" ? { ...item, partOf: undefined } : item));
  });
}

export function lengthOf(ev: Evaluator, list: ListValue, site: ts.Node): Value {
  const exact = exactItems(ev, list, site);
  return exact ? constant(exact.length, site) : ev.unknown(site, { least: 0 });
}

function addItems(ev: Evaluator, list: ListValue, items: readonly Item[]): void {
  if (ev.isOld(list)) return destabilise(ev, list);
  const loops = ev.now.repetitions.filter((repetition) => list.born.time < repetition.since);
  const when = (item: Item): Item => ({ ...item, when: ev.guards.and(ev.now.guard, item.when) });
  if (loops.length === 0) list.items = [...list.items, ...items.map(when)];
  else {
    for (const loop of loops) if (!loop.widening) loop.grew = true;
    const values = items.flatMap((item) => detached(ev, item.value).map((value) => ({ ...item, value })));
    list.items = [...list.items, ...values.map((item) => anyNumberOf({ ...item, when: loops[0]!.entry }))];
  }
}

/** What a value can be here, freed of the guards of this pass of a loop so that it means something after it. */
export function detached(ev: Evaluator, value: Value): Single[] {
  return ev.options(value).map(([guard, single]): Single => {
    const loose = (part: Value): Value => ev.anyOf(ev.options(part, guard).map(([, option]) => option));
    if (single.kind === "send") return { ...single, to: loose(single.to) };
    if (single.kind === "promise")
      return { ...single, value: loose(single.value), rejected: ev.guards.fresh(), paused: NEVER };
    // An object from before the loops is the same on every pass, and a copy would miss later changes to it.
    if (single.kind !== "object" || single.born.time < (ev.now.repetitions[0]?.since ?? 0)) return single;
    if (ev.isOld(single)) return single;
    const properties = [...single.properties].map(
      ([key, held]) => [key, { ...held, value: loose(held.value) }] as const,
    );
    return { ...single, properties: new Map(properties), open: single.open === NEVER ? NEVER : ALWAYS };
  });
}

/** The list may have lost, moved or gained items. */
export function forgetItems(ev: Evaluator, list: ListValue, gained: readonly Value[]): void {
  if (!ev.isOld(list)) list.items = list.items.map(anyNumberOf);
  addItems(ev, list, gained.map(one).map(anyNumberOf));
}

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

  const searched = SEARCHES.has(method) ? exactItems(ev, list, site) : undefined;
  if (searched && searched.length <= MOST_UNROLLED && args.length === 1)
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
  const index = (): Value => ev.ofType(site, () => ev.checker.getNumberType(), { least: 0 });
  if (visitsAll && items.length <= MOST_UNROLLED && !items.some((item) => item.many)) {
    const isExact = exactItems(ev, list, site) !== undefined;
    return items.map((item, place) => ({
      value: ev.fork(
        item.when,
        () => call(item.value, isExact ? constant(place) : index()),
        () => UNDEFINED,
      ),
      when: item.when,
      many: false,
    }));
  }
  const results: Item[] = [];
  repeatCallback(ev, () => {
    const result = call(someItem(ev, items), index());
    results.push(...detached(ev, result).map(one).map(anyNumberOf));
  });
  return results;
}
