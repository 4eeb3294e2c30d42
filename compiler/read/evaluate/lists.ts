// What a list holds.
import { ts, type Type } from "../../typescript/index.js";
import { typeOf } from "./by-type.js";
import { changeCopies } from "./copies.js";
import { noteLateChange } from "./deferred.js";
import { detached } from "./detach.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER } from "./guards.js";
import { destabilise, isFilledAtLoad } from "./modules.js";
import { pathInto } from "./paths.js";
import { numberOf } from "./ranges.js";
import { noteGrowth } from "./repeat.js";
import { hasItemAt, lengthOf, sizeOf } from "./sizes.js";
import { oneOfMany } from "./stand-ins.js";
import { constant, fieldOfParts, HAS_GAPS, isReference, UNDEFINED } from "./values.js";
import type { Item, ListValue, Option, Single, Unknown, Value } from "./values.js";

/** A longer list is followed as a loop, and not item by item. */
export const MOST_UNROLLED = 64;

export function isUnrolled(ev: Evaluator, items: readonly unknown[]): boolean {
  return items.length <= (ev.now.effort.unrolls ? MOST_UNROLLED : 1);
}

export function one(value: Value): Item {
  return { value, when: ALWAYS, many: false };
}

export function anyNumberOf(item: Item): Item {
  return { ...item, many: true, allOf: undefined, size: undefined, isCounted: undefined };
}

export function itemsOf(ev: Evaluator, list: Value, site: ts.Node): Item[] {
  const options = ev.options(list);
  return options.flatMap(([guard, single]) => {
    const items = itemsOfSingle(ev, single, site);
    return options.length > 1 ? items.map((item) => ({ ...item, when: ev.guards.and(guard, item.when) })) : items;
  });
}

export function itemsOfSingle(ev: Evaluator, list: Single, site: ts.Node): Item[] {
  if (list.kind === "object") ev.modelCalls.noteLost(list, "not-followed", site);
  if (list.kind !== "list") return itemsByType(ev, list, site);
  if (!list.unstable && !(list.soft && ev.isOld(list))) return list.items;
  const known = list.items.flatMap(({ value }) => ev.singles(value, ALWAYS));
  const kept = ev.dialect ? [] : known.filter(isReference).map((value) => anyNumberOf(one(value)));
  const isWhole = kept.length > 0 && kept.length === known.length && isFilledAtLoad(ev, list);
  return isWhole ? kept : [...kept, ...itemsByType(ev, list, site)];
}

function itemsByType(ev: Evaluator, list: Single, site: ts.Node): Item[] {
  const whole = list.kind === "unknown" ? list : ev.unknown(list.kind === "list" ? declarationOf(list.node) : site);
  const type = (): Type | undefined => {
    const iterable = typeOf(ev, whole)?.getNonNullableType();
    if (/^(Readonly|Weak)?Map$/.test(iterable?.symbol?.name ?? "")) return undefined;
    return iterable && (iterable.getNumberIndexType() ?? ev.checker.typeArgumentsOf(iterable)[0]);
  };
  const value = ev.ofType(site, type, {
    partOf: whole.partOf ?? whole.borrows ?? fieldOfParts(whole),
    origins: whole.origins,
    itemOf: whole,
    mayBeUndefined: whole.facts.has(HAS_GAPS),
  });
  const size = isStateList(ev, whole) ? () => lengthOf(ev, whole, site) : undefined;
  return [{ value, when: ALWAYS, many: true, repeats: whole.repeats, allOf: whole.field, size }];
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

/** Gives a test of whether a list is still as it is now. Code that walks a list may change it on the way. */
export function watchItems(list: Value): () => boolean {
  const singles = list.kind === "choice" ? list.options.map(([, single]) => single) : [list];
  const before = singles.flatMap((single) => (single.kind === "list" ? { single, items: single.items } : []));
  return () => before.every(({ single, items }) => single.items === items);
}

/** Some item of a list. The paths on which it has none end here. */
export function someItem(ev: Evaluator, items: readonly Item[]): Value {
  const apart = ev.guards.split(items.length);
  return ev.branch(
    items.map((item, index) => [
      ev.guards.and(apart[index]!, item.when),
      () => (item.many ? oneOfMany(ev, item.value) : item.value),
    ]),
  );
}

export function elementAt(ev: Evaluator, list: Value, index: number | undefined, site: ts.Node): Value {
  return ev.each(list, (single) => {
    if (single.kind === "unknown")
      return itemOfUnknown(ev, single, index === undefined ? undefined : constant(index), site);
    const exact = index === undefined ? undefined : exactItems(ev, single, site);
    if (exact) return exact.at(index!) ?? UNDEFINED;
    return pick(ev, itemsOf(ev, single, site), index !== undefined && index >= 0 ? index : undefined, site);
  });
}

export function itemOfUnknown(ev: Evaluator, list: Unknown, index: Value | undefined, site: ts.Node): Unknown {
  const isFromStart = index !== undefined && !(index.kind === "constant" && Number(index.value) < 0);
  const exists =
    isFromStart && isStateList(ev, list) ? hasItemAt(ev, () => lengthOf(ev, list, site), index) : undefined;
  return ev.unknown(site, {
    owner: list,
    partOf: fieldOfParts(list),
    mayBeUndefined: true,
    exists,
    place: index && placeIn(ev, list, index, site),
    isHead: index?.kind === "constant" && index.value === 0,
  });
}

/** A whole number of places from either end. Any other index may be a fraction, or below 0. */
function placeIn(ev: Evaluator, list: Unknown, index: Value, site: ts.Node): Unknown["place"] {
  const number = numberOf(index);
  let before = number !== undefined && number < 0 && !ts.isElementAccessExpression(site) ? -number - 1 : number;
  if (
    index.kind === "linear" &&
    index.scale === 1 &&
    index.path.name === pathInto(ev, list.path, "length", "length")?.name
  )
    before = -index.offset - 1;
  if (before === undefined || before < 0 || !Number.isInteger(before) || !isStateList(ev, list)) return undefined;
  return { list, isInside: hasItemAt(ev, () => lengthOf(ev, list, site), constant(before)) };
}

function isStateList(ev: Evaluator, list: Unknown): boolean {
  const type = list.path && typeOf(ev, list)?.getNonNullableType();
  return list.path?.kind === "length" || (type !== undefined && ev.checker.isArrayType(type));
}

/** One of some items, or `undefined`. With an `index`, it is `undefined` just where they are no more than that. */
export function pick(ev: Evaluator, items: readonly Item[], index: number | undefined, site: ts.Node): Value {
  const picked =
    index !== undefined && items.some(({ size }) => size)
      ? ev.fork(
          hasItemAt(ev, () => sizeOf(ev, items, site), constant(index))(),
          () => ev.each(someItem(ev, items), asPlaced),
          () => UNDEFINED,
        )
      : someItem(ev, [...items, one(UNDEFINED)]);
  // Where the list also holds things of its own, a change to the one that is picked proves no fault.
  const isOwn = ([, value]: Option): boolean => value.kind !== "unknown" || value.partOf === undefined;
  if (!items.some(({ value }) => ev.options(value).some(isOwn))) return picked;
  return ev.each(picked, (item) => (item.kind === "unknown" ? { ...item, partOf: undefined } : item));
}

function asPlaced(item: Single): Single {
  if (item.kind !== "unknown" || !item.itemOf) return item;
  return { ...item, place: { list: item.itemOf, isInside: () => ALWAYS } };
}

export function addItems(ev: Evaluator, list: ListValue, items: readonly Item[]): void {
  if (ev.isOld(list))
    return destabilise(
      ev,
      list,
      undefined,
      items.map(({ value }) => value),
    );
  noteLateChange(ev, list);
  if (list.families)
    return changeCopies(
      ev,
      list,
      undefined,
      items.map(({ value }) => value),
    );
  const loops = ev.now.repetitions.filter((repetition) => list.born.time < repetition.since);
  const when = (item: Item): Item => ({ ...item, when: ev.guards.and(ev.now.guard, item.when) });
  if (loops.length === 0) list.items = [...list.items, ...items.map(when)];
  else {
    const values = items.flatMap((item) =>
      detached(ev, item.value, loops[0]!.since).map((value) => ({ ...item, value })),
    );
    noteGrowth(
      ev,
      list,
      values.map(({ value }) => value),
    );
    list.items = [...list.items, ...values.map((item) => anyNumberOf({ ...item, when: loops[0]!.entry }))];
  }
}

/** The list may have lost, moved or gained items. */
export function forgetItems(ev: Evaluator, list: ListValue, gained: readonly Value[]): void {
  if (!ev.isOld(list)) list.items = list.items.map(anyNumberOf);
  addItems(ev, list, gained.map(one).map(anyNumberOf));
}
