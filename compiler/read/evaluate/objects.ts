// The functions of the standard library that copy an object, take one apart or put one together.
import { mayBeObject, propertyType, type ts, type Type } from "../../typescript/index.js";
import { expand, typeOf } from "./by-type.js";
import { newCollection } from "./collections.js";
import type { Evaluator } from "./evaluator.js";
import { passGapsOn } from "./gaps.js";
import { ALWAYS, NEVER } from "./guards.js";
import { callListMethod } from "./list-methods.js";
import { anyNumberOf, elementAt, exactItems, itemsOf, one } from "./lists.js";
import { anyMember, define, forgetProperties, getMember, spreadInto } from "./members.js";
import { lengthOf, withSize } from "./sizes.js";
import { ofEachItem } from "./stand-ins.js";
import { constant, isReference, UNDEFINED, type Item, type Single, type Value } from "./values.js";

/** How far into a value its deep copy is known. */
const DEEPEST = 3;

/** A deep copy holds what the state holds, and is no part of it. */
export function cloneOf(ev: Evaluator, value: Single, site: ts.Node, depth = 0): Value {
  const cloned = (held: Value): Value => ev.each(held, (single) => cloneOf(ev, single, site, depth + 1));
  if (value.kind === "constant" || value.kind === "linear" || value.kind === "absent") return value;
  if (value.kind === "unknown") {
    const field = value.field === undefined ? undefined : ev.now.fields.get(value.field);
    const type = value.path && typeOf(ev, value);
    if (field?.numeric || field?.literals || (type && !mayBeObject(ev.checker, type))) return value;
    const copy = ev.unknown(site, {
      owner: value.owner,
      key: value.key,
      repeats: value.repeats,
      views: value.views,
      copies: value.field ?? value.copies,
    });
    if (!type || (depth > 0 && value.field !== undefined) || depth > DEEPEST) return copy;
    if (ev.checker.isArrayType(type))
      return ev.list(
        site,
        withSize(itemsOf(ev, copy, site), () => lengthOf(ev, value, site)),
      );
    const spelt =
      type.getProperties().length > 0 && !type.isUnion() && !isBuiltIn(type) ? expand(ev, value) : undefined;
    return spelt?.kind === "object" ? cloneOf(ev, spelt, site, depth) : copy;
  }
  if (depth > DEEPEST || (value.kind !== "state" && (value.kind !== "object" || ev.isOld(value))))
    return passGapsOn(
      ev,
      [value],
      ev.ofType(site, () => undefined),
    );
  const copy = ev.object(site);
  spreadInto(ev, copy, value, site);
  for (const property of copy.properties.values()) property.value = cloned(property.value);
  return Object.assign(copy, { borrows: undefined, others: undefined });
}

/** Such as a `Date` or a `Map`, whose methods are what matters of it. */
function isBuiltIn(type: Type): boolean {
  return type.symbol?.valueDeclaration?.getSourceFile().isDeclarationFile ?? false;
}

/** `Object.keys`, `values` or `entries`. */
export function listObject(ev: Evaluator, object: Value, part: string, site: ts.Node): Value | undefined {
  const entry = (key: Value, value: Value): Value =>
    part === "keys" ? key : part === "values" ? value : ev.list(site, [one(key), one(value)]);
  // An instance holds its methods too, and is soft.
  if (object.kind === "object" && !object.soft && !object.unstable && object.open === NEVER) {
    // A real object puts the keys that are whole numbers first.
    const items = Object.entries(Object.fromEntries(object.properties)).map(([name, { value, node }]): Item => {
      const key = constant(name, node);
      const when = ev.where(value, (single) => (single.kind === "absent" ? NEVER : ALWAYS));
      return { value: entry(key, part === "keys" ? UNDEFINED : getMember(ev, object, key, site)), when, many: false };
    });
    return ev.list(site, items);
  }
  if (part === "keys") return undefined;

  const item = (): Type | undefined => ev.checker.getTypeAtLocation(site).getNumberIndexType();
  const type = (): Type | undefined => (part === "values" ? item() : propertyType(ev.checker, item(), "1"));
  const held = ev.singles(object).flatMap((single): Single[] => {
    if (single.kind === "unknown") return [ev.ofType(site, type, { partOf: single.partOf ?? single.borrows })];
    const members = ev.options(anyMember(ev, single, site)).map(([, member]) => member);
    const typed = members
      .filter((member) => member !== UNDEFINED)
      .map((member) => {
        if (member.kind === "unknown" && member.node === site) return ev.ofType(site, type, { partOf: member.partOf });
        return isReference(member) ? member : undefined;
      });
    return [
      ...typed.filter((member) => member !== undefined),
      ...(typed.includes(undefined) ? [ev.ofType(site, type)] : []),
    ];
  });
  if (!held.some(isReference)) return undefined;
  const key = (): Value => ev.ofType(site, () => ev.checker.getStringType());
  return ev.list(
    site,
    held.map((value) =>
      anyNumberOf(one(part === "values" ? value : ofEachItem(ev.list(site, [one(key()), one(value)])))),
    ),
  );
}

export function fromEntries(ev: Evaluator, list: Value, site: ts.Node): Value | undefined {
  const pairs = exactItems(ev, list, site)?.map((pair) => exactItems(ev, pair, site));
  const object = ev.object(site);
  if (pairs?.every((pair): pair is Value[] => pair?.[0]?.kind === "constant")) {
    for (const [key = UNDEFINED, value = UNDEFINED] of pairs)
      define(ev, object, key, { value, node: site, type: () => undefined });
    return object;
  }
  const values = itemsOf(ev, list, site).flatMap(({ value }) =>
    ev.singles(value).map((pair) => elementAt(ev, pair, 1, site)),
  );
  const held = values.flatMap((value) => ev.singles(value)).filter(isReference);
  if (held.length === 0 || ev.dialect) return undefined;
  // Its type says which keys it has, and that is all that is known of an update.
  const [first] = held;
  if (held.every((single) => single.kind === "unknown" && single.partOf !== undefined) && first?.kind === "unknown")
    return ev.unknown(site, { borrows: first.partOf });
  forgetProperties(ev, object, site, values);
  return object;
}

export function groupItems(ev: Evaluator, list: Value, callback: Value, isMap: boolean, site: ts.Node): Value {
  const group = ev.list(site, itemsOf(ev, list, site).map(anyNumberOf));
  callListMethod(ev, group, "forEach", [one(callback)], site);
  if (isMap) {
    const pair = ev.list(site, [one(ev.ofType(site, () => undefined)), one(group)]);
    return newCollection(ev, "map", ev.list(site, [anyNumberOf(one(pair))]), site);
  }
  const groups = ev.object(site);
  forgetProperties(ev, groups, site, [group]);
  return groups;
}
