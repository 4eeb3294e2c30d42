// The functions of the standard library whose meaning matters to a proof.
import type { ts } from "ts-morph";
import { propertyType } from "../types.js";
import { leastOf } from "./arithmetic.js";
import { typeOf } from "./by-type.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER } from "./guards.js";
import { callListMethod } from "./list-methods.js";
import { exactItems, itemsOf, MOST_UNROLLED, one, someItem } from "./lists.js";
import { asLinear, compare, truthy } from "./logic.js";
import { define, getMember, spreadInto } from "./members.js";
import { awaitAll, newPromise, promised } from "./promises.js";
import { constant, UNDEFINED, type Item, type Single, type Unknown, type Value } from "./values.js";

const PURE_MATH = new Set(["floor", "ceil", "round", "trunc", "abs", "min", "max", "pow", "sqrt"]);

/** Returns nothing for a call that has no special meaning. */
export function callStatic(ev: Evaluator, name: string, args: Item[], site: ts.Node): Value | undefined {
  const [first = UNDEFINED, second] = args.map((arg) => arg.value);
  switch (name) {
    case "Promise.resolve":
      return promised(ev, () => first);
    case "Promise.all":
      return awaitAll(ev, first, site);
    case "Object.freeze":
      return first;
    case "Promise.reject":
      return promised(ev, () => ev.fail());
    case "Promise.race":
    case "Promise.any":
      return promised(ev, () => someItem(ev, itemsOf(ev, first, site)));
    case "Promise":
      return newPromise(ev, first, site);
    case "Boolean":
      return ev.boolean(truthy(ev, first));
    case "Number":
      return ev.options(first).every(([, single]) => asLinear(ev, single)) ? first : undefined;
    case "Set":
      return ev.unknown(site, { repeats: itemsOf(ev, first, site).find((item) => item.repeats)?.repeats });
    case "structuredClone":
      return ev.each(first, (single) => cloneOf(ev, single, site));
    case "Array.isArray":
      return ev.each(first, (single) =>
        single.kind === "unknown" ? isArray(ev, single, site) : constant(single.kind === "list"),
      );
    case "Array.from": {
      const list = ev.list(site, lengthOnly(first) ?? itemsOf(ev, first, site));
      return second ? callListMethod(ev, list, "map", [one(second)], site) : list;
    }
    case "Object.keys":
    case "Object.values":
    case "Object.entries":
      return listObject(ev, first, name.slice(7), site);
    case "Object.fromEntries":
      return fromEntries(ev, first, site);
    case "Object.assign":
      if (first.kind !== "object" || args.some((arg) => arg.many)) return undefined;
      for (const { value } of args.slice(1)) spreadInto(ev, first, value, site);
      return first;
    default:
      return name.startsWith("Math.") && args.every((arg) => !arg.many)
        ? math(ev, name.slice(5), args, site)
        : undefined;
  }
}

function math(ev: Evaluator, name: string, args: Item[], site: ts.Node): Value | undefined {
  const values = args.map((arg) => arg.value);
  const numbers = values.flatMap((value) => (value.kind === "constant" && !value.soft ? [Number(value.value)] : []));
  if (PURE_MATH.has(name) && numbers.length === values.length) {
    return constant((Math[name as "max"] as (...all: number[]) => number)(...numbers), site);
  }
  const [a, b] = values;
  if ((name !== "min" && name !== "max") || !a || !b || values.length > 2 || numbers.length !== 1) return undefined;
  const [bound, other] = a.kind === "constant" ? [a, b] : [b, a];
  return ev.each(other, (single) => {
    if (single.kind === "constant" || asLinear(ev, single)) {
      const { comparisons } = ev.now;
      const seen = comparisons.length;
      const passes = compare(ev, single, name === "min" ? ">" : "<", bound, site);
      // Clamping a number ends no loop, so it is not listed among the tests.
      comparisons.length = seen;
      return ev.select(passes, bound, single);
    }
    // One operand may be NaN, unless something is known of it.
    const least = leastOf(ev, single);
    return ev.unknown(site, { least: least === undefined ? undefined : Math[name](least, numbers[0]!) });
  });
}

function isArray(ev: Evaluator, value: Unknown, site: ts.Node): Value {
  const type = typeOf(ev, value, "first");
  if (type && ev.checker.isArrayType(type) && value.field !== undefined) return constant(true);
  const isText = type !== undefined && ev.checker.isTypeAssignableTo(type, ev.checker.getStringType());
  return isText ? constant(false) : ev.unknown(site);
}

/** The items of `{ length: 3 }`. */
function lengthOnly(value: Value): Item[] | undefined {
  if (value.kind !== "object" || value.properties.size !== 1 || !value.properties.has("length")) return undefined;
  const length = value.properties.get("length")!.value;
  const isKnown = length.kind === "constant" && !length.soft && !value.soft && Number(length.value) <= MOST_UNROLLED;
  return isKnown
    ? Array.from({ length: Number(length.value) }, () => one(UNDEFINED))
    : [{ ...one(UNDEFINED), many: true }];
}

/** A deep copy holds what the state holds, and is no part of it. */
function cloneOf(ev: Evaluator, value: Single, site: ts.Node): Value {
  if (value.kind === "unknown") {
    const field = value.field === undefined ? undefined : ev.now.fields.get(value.field);
    return field?.numeric || field?.literals ? value : ev.unknown(site, { repeats: value.repeats, views: value.views });
  }
  if (value.kind !== "state") return ev.unknown(site);
  const copy = ev.object(site);
  spreadInto(ev, copy, value, site);
  for (const property of copy.properties.values())
    property.value = ev.each(property.value, (held) => (held.kind === "absent" ? held : cloneOf(ev, held, site)));
  return copy;
}

function listObject(ev: Evaluator, object: Value, part: string, site: ts.Node): Value | undefined {
  const entry = (key: Value, value: Value): Value =>
    part === "keys" ? key : part === "values" ? value : ev.list(site, [one(key), one(value)]);
  const partOf = object.kind === "unknown" ? (object.partOf ?? object.borrows) : undefined;
  if (partOf !== undefined && part !== "keys") {
    const item = (): ts.Type | undefined => ev.checker.getTypeAtLocation(site).getNumberIndexType();
    const type = (): ts.Type | undefined => (part === "values" ? item() : propertyType(ev.checker, item(), "1"));
    const value = entry(
      ev.ofType(site, () => ev.checker.getStringType()),
      ev.ofType(site, type, { partOf }),
    );
    return ev.list(site, [{ value, when: ALWAYS, many: true }]);
  }
  // An instance holds its methods too, and is soft.
  if (object.kind !== "object" || object.soft || object.unstable || object.open !== NEVER) return undefined;
  const items = [...object.properties].map(([name, { value, node }]): Item => {
    const key = constant(name, node);
    const when = ev.where(value, (single) => (single.kind === "absent" ? NEVER : ALWAYS));
    return { value: entry(key, part === "keys" ? UNDEFINED : getMember(ev, object, key, site)), when, many: false };
  });
  return ev.list(site, items);
}

function fromEntries(ev: Evaluator, list: Value, site: ts.Node): Value | undefined {
  const pairs = exactItems(ev, list, site)?.map((pair) => exactItems(ev, pair, site));
  if (!pairs?.every((pair): pair is Value[] => pair?.[0]?.kind === "constant")) return undefined;
  const object = ev.object(site);
  for (const [key = UNDEFINED, value = UNDEFINED] of pairs)
    define(ev, object, key, { value, node: site, type: () => undefined });
  return object;
}
