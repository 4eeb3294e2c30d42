// The methods of arrays.
import { ts, unwrap } from "../../typescript/index.js";
import { typeOf } from "./by-type.js";
import { callValue } from "./calls.js";
import { equal, sameValue } from "./comparisons.js";
import { detached } from "./detach.js";
import type { Evaluator } from "./evaluator.js";
import { evaluate } from "./expressions.js";
import { ALWAYS, NEVER } from "./guards.js";
import { mostItems } from "./most-items.js";
import { changeList, LIST_MUTATORS, takenBy } from "./list-changes.js";
import {
  anyNumberOf,
  elementAt,
  exactItems,
  isUnrolled,
  itemsOf,
  itemsOfSingle,
  one,
  pick,
  someItem,
  watchItems,
} from "./lists.js";
import { truthy } from "./logic.js";
import { objectOf } from "./members.js";
import { ANY_COUNT, numberOf } from "./ranges.js";
import { repeatCallback } from "./repeat.js";
import { atMost, lessBy, sizeOf, slicedSize, withSize } from "./sizes.js";
import { ofEachItem } from "./stand-ins.js";
import { constant, HAS_GAPS, UNDEFINED, type Item, type Single, type Value } from "./values.js";

/** How many levels of lists `flat` is followed through. */
const DEEPEST = 4;
const SEARCHES = new Set("some every find findIndex includes indexOf".split(" "));
const VISITS = new Set("map flatMap forEach filter find findLast findIndex findLastIndex some every".split(" "));

/** Follows a method of an array, or of an iterator over one. Returns nothing for one that has no special meaning. */
export function callListMethod(
  ev: Evaluator,
  list: Single,
  method: string,
  args: Item[],
  site: ts.Node,
): Value | undefined {
  const items = itemsOf(ev, list, site);
  const values = args.map((arg) => arg.value);
  const [first = UNDEFINED, second] = values;
  const size = (): Value => sizeOf(ev, items, site);
  if ((method === "sort" || method === "toSorted") && args.length > 0)
    repeatCallback(ev, site, () =>
      callValue(ev, first, [one(someItem(ev, items)), one(someItem(ev, items))], callbackSite(site)),
    );
  if (LIST_MUTATORS.has(method)) return changeList(ev, list, items, method, args, site);
  const searched = SEARCHES.has(method) ? exactItems(ev, list, site) : undefined;
  if (searched && isUnrolled(ev, searched) && args.length === 1) return search(ev, list, searched, method, first, site);

  const results = VISITS.has(method) ? visit(ev, list, method, first, site, second) : [];
  /** A list of some of the same items. Where they are known by their type alone, the new list's type may say more. */
  const subset = (count: () => Value): Value => {
    const isSubset = args.length > 0 && method !== "toSorted";
    const listOf = (some: Item[]): Value =>
      ev.list(
        site,
        withSize(some, count).map((item) => ({ ...item, isSubset: isSubset || item.isSubset })),
      );
    if (list.kind !== "unknown") return listOf(items);
    const copy = ev.unknown(site, {
      borrows: list.partOf ?? list.borrows,
      repeats: list.repeats,
      origins: list.origins,
    });
    if (list.facts.has(HAS_GAPS)) copy.facts.set(HAS_GAPS, ALWAYS);
    return ev.dialect ? copy : listOf(itemsOfSingle(ev, copy, site));
  };
  switch (method) {
    case "concat": {
      const added = args.flatMap((arg) =>
        flattened(ev, arg.value, site).map((item) => (arg.many ? anyNumberOf(item) : item)),
      );
      return ev.list(site, [...items, ...added]);
    }
    case "flat": {
      const depth = args.length > 0 ? (numberOf(first) ?? Infinity) : 1;
      let flat = items;
      for (let level = 0; level < Math.min(depth, DEEPEST); level++)
        flat = flat.flatMap((item) => nested(ev, item, site));
      return ev.list(site, depth > DEEPEST ? flat.map(anyNumberOf) : flat);
    }
    case "flatMap":
      return ev.list(
        site,
        results.flatMap((item) => nested(ev, item, site)),
      );
    case "map":
      return ev.list(site, results.some((item) => item.many) ? withSize(results, size) : results);
    case "filter":
      if (results.length !== items.length || [...items, ...results].some((item) => item.many))
        return subset(
          dropsHead(ev, list, first)
            ? () => ev.each(lessBy(ev, size(), 1, site), (less) => atMost(ev, less, site))
            : () => atMost(ev, size(), site),
        );
      return ev.list(
        site,
        items.map((item, at) => ({ ...item, when: ev.guards.and(item.when, truthy(ev, results[at]!.value)) })),
      );
    case "slice": {
      const tail = args.length === 1 ? tailOf(ev, items, first) : undefined;
      if (args.some((arg) => arg.many)) return subset(() => atMost(ev, size(), site));
      return tail ? ev.list(site, tail) : subset(() => slicedSize(ev, size(), values[0], second, site));
    }
    case "toSorted":
    case "toReversed":
      return subset(size);
    // An iterator gives only what has not been taken from it yet.
    case "values":
    case "toArray":
    case "take":
    case "drop":
      return subset(() => atMost(ev, size(), site));
    case "with":
      return ev.list(site, withSize([...items, ...args.slice(1)], size));
    case "toSpliced":
      if (takenBy(values) !== undefined) return subset(() => lessBy(ev, size(), takenBy(values)!, site));
      return ev.list(site, [...items, ...args.slice(2)].map(anyNumberOf));
    case "entries":
      return ev.list(
        site,
        withSize(
          items.map((item) => ({
            ...item,
            repeats: undefined,
            value: ofEachItem(ev.list(site, [one(someIndex(ev, site)), one(item.value)])),
          })),
          () => atMost(ev, size(), site),
        ),
      );
    case "keys":
      return list.kind === "list"
        ? ev.list(
            site,
            withSize([one(someIndex(ev, site))], () => atMost(ev, size(), site)),
          )
        : undefined;
    case "next":
      return objectOf(ev, site, { value: pick(ev, items, undefined, site), done: ev.ofType(site, () => undefined) });
    case "reduce":
    case "reduceRight":
      return fold(ev, list, method === "reduce", first, second, site);
    case "at":
    case "find":
    case "findLast": {
      const index = method === "at" && first.kind === "constant" ? Number(first.value) : undefined;
      return elementAt(ev, list, index, site);
    }
    default:
      return VISITS.has(method) ? ev.unknown(site) : undefined;
  }
}

/** Whether a filter of a list in the state is `(x) => x !== head`, or the same of one key, with the list's own first item. */
function dropsHead(ev: Evaluator, list: Single, filter: Value): boolean {
  if (list.kind !== "unknown" || filter.kind !== "function" || !ts.isArrowFunction(filter.node)) return false;
  const { body, parameters } = filter.node;
  if (!ts.isBinaryExpression(body) || body.operatorToken.kind !== ts.SyntaxKind.ExclamationEqualsEqualsToken)
    return false;
  const [own, other] = [unwrap(body.left), unwrap(body.right)];
  const hasKey =
    ts.isPropertyAccessExpression(own) && ts.isPropertyAccessExpression(other) && own.name.text === other.name.text;
  const [item, head] = hasKey ? [own.expression, unwrap(other.expression)] : [own, other];
  if (
    item.getText() !== parameters[0]?.name.getText() ||
    !(ts.isIdentifier(head) || ts.isElementAccessExpression(head))
  )
    return false;
  const value = evaluate(ev, head, filter.scope);
  return (
    value.kind === "unknown" &&
    value.isHead === true &&
    list.path !== undefined &&
    value.owner?.path?.name === list.path.name
  );
}

/** With no initial value, it starts from an item. */
function fold(
  ev: Evaluator,
  list: Single,
  isForward: boolean,
  callback: Value,
  initial: Value | undefined,
  site: ts.Node,
): Value {
  const step = (sofar: Value, item: Value, index: Value): Value =>
    callValue(ev, callback, [sofar, item, index, list].map(one), callbackSite(site));
  const exact = isForward && initial ? exactItems(ev, list, site) : undefined;
  if (exact && isUnrolled(ev, exact))
    return exact.reduce((sofar, item, at) => step(sofar, item, constant(at)), initial!);
  const items = itemsOf(ev, list, site);
  // An empty list has none to start from.
  if (!initial) ev.mayThrow();
  const slot = { value: initial ?? someItem(ev, items), born: ev.birth() };
  repeatCallback(
    ev,
    site,
    () => ev.assign(slot, step(slot.value, someItem(ev, items), someIndex(ev, site))),
    () => ({ most: mostItems(ev, list, site) }),
  );
  return slot.value;
}

function someIndex(ev: Evaluator, site: ts.Node): Value {
  return ev.ofType(site, () => ev.checker.getNumberType(), { range: ANY_COUNT });
}

/** What `slice(from)` leaves, where that is just what was added to a copy of a field. */
function tailOf(ev: Evaluator, items: Item[], from: Value): Item[] | undefined {
  const isSure = (item: Item): boolean => ev.guards.without(ev.now.guard, item.when) === NEVER;
  if (from.kind === "linear") {
    const isLength =
      from.scale === 1 && from.offset === 0 && from.path.kind === "length" && from.path.keys.length === 0;
    const isPastField = isLength && items[0]?.allOf === from.path.owner && isSure(items[0]);
    return isPastField ? items.slice(1) : undefined;
  }
  const count = from.kind === "constant" ? -Number(from.value) : 0;
  const tail = count > 0 ? items.slice(-count) : [];
  return count > 0 && tail.every((item) => !item.many && isSure(item)) ? tail : undefined;
}

/** Follows a method that stops at the first item that decides it. */
function search(ev: Evaluator, list: Single, items: Value[], method: string, argument: Value, site: ts.Node): Value {
  const at = callbackSite(site);
  const isUnchanged = watchItems(list);
  const from = (index: number): Value => {
    if (!isUnchanged()) return (visit(ev, list, method, argument, site), ev.unknown(site));
    const item = items[index];
    if (!item && /index/i.test(method)) return constant(-1);
    if (!item) return method === "find" ? UNDEFINED : constant(method === "every");
    const holds =
      method === "includes" || method === "indexOf"
        ? (method === "includes" ? sameValue : equal)(ev, argument, item, site)
        : truthy(ev, callValue(ev, argument, [one(item), one(constant(index)), one(list)], at));
    return ev.fork(
      method === "every" ? ev.guards.not(holds) : holds,
      () => (method === "find" ? item : constant(/index/i.test(method) ? index : method !== "every")),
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
      ? ev.singles(item.value, item.when).map((value) => ({ value, when: outer.when, many: true }))
      : [{ ...item, when: ev.guards.and(outer.when, item.when) }],
  );
}

/** Calls a callback on each item, and returns its results. */
function visit(ev: Evaluator, list: Single, method: string, callback: Value, site: ts.Node, self?: Value): Item[] {
  const visitsAll = ["map", "flatMap", "forEach", "filter"].includes(method);
  const items = itemsOf(ev, list, site);
  const at = callbackSite(site);
  const call = (item: Value, index: Value): Value =>
    callValue(ev, callback, [one(item), one(index), one(list)], at, self);
  const results: Item[] = [];
  if (visitsAll && isUnrolled(ev, items) && !items.some((item) => item.many)) {
    const isExact = exactItems(ev, list, site) !== undefined;
    const isUnchanged = watchItems(list);
    for (const [place, item] of items.entries()) {
      if (!isUnchanged()) break;
      const value = ev.fork(
        item.when,
        () => call(item.value, isExact ? constant(place) : someIndex(ev, site)),
        () => UNDEFINED,
      );
      results.push({ value, when: item.when, many: false });
    }
    if (results.length === items.length) return results;
  }
  repeatCallback(
    ev,
    site,
    () => {
      const result = call(someItem(ev, list.kind === "list" ? itemsOf(ev, list, site) : items), someIndex(ev, site));
      results.push(...detached(ev, result).map(one).map(anyNumberOf));
    },
    () => ({ most: mostItems(ev, list, site) }),
  );
  return results;
}
