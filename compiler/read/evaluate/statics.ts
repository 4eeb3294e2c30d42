// The functions of the standard library whose meaning matters to a proof.
import { ts } from "../../typescript/index.js";
import { typeOf } from "./by-type.js";
import { callValue } from "./calls.js";
import { newCollection } from "./collections.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS } from "./guards.js";
import { callListMethod } from "./list-methods.js";
import { anyNumberOf, itemsOf, MOST_UNROLLED, one, someItem } from "./lists.js";
import { testForNaN } from "./local-tests.js";
import { asLinear, truthy } from "./logic.js";
import { callMath } from "./math.js";
import { getMember, objectOf, spreadInto } from "./members.js";
import { cloneOf, fromEntries, groupItems, listObject } from "./objects.js";
import { begun, awaitAll, newPromise, promised } from "./promises.js";
import { hullOf } from "./ranges.js";
import { atMost, withSize } from "./sizes.js";
import { ofEachItem } from "./stand-ins.js";
import { constant, native, UNDEFINED, type Item, type Unknown, type Value } from "./values.js";

/** Returns nothing for a call that has no special meaning. */
export function callStatic(ev: Evaluator, name: string, args: Item[], site: ts.Node): Value | undefined {
  const [first = UNDEFINED, second] = args.map((arg) => arg.value);
  switch (name) {
    case "Promise.resolve":
      return promised(ev, () => first);
    case "Promise.all":
      return awaitAll(ev, first, site);
    case "Promise.allSettled":
      return settleAll(ev, first, site);
    case "Object.freeze":
    case "Object.seal":
    case "Object.preventExtensions":
      return first;
    case "WeakRef":
      return objectOf(ev, site, { deref: native(() => first) });
    case "Proxy":
      // It gives what the object behind it holds, or whatever its own code makes of that.
      return first.kind === "unknown"
        ? ev.unknown(site, { partOf: first.partOf, perUse: ev.modelCalls.madeOf([first, second ?? UNDEFINED], site) })
        : undefined;
    case "Object.create":
      return first.kind === "unknown" ? ev.unknown(site, { borrows: first.partOf }) : undefined;
    case "Reflect.get":
      return second && getMember(ev, first, second, site);
    case "Reflect.apply":
      return args[2] && callValue(ev, first, itemsOf(ev, args[2].value, site), site, second);
    case "Array": {
      // `Array(3).fill(x)` and `[...Array(3)]` are ways to say three times.
      const isCount = args.length === 1 && (hullOf(ev, first)?.most ?? Infinity) < Infinity;
      const isUsedUp = ts.isPropertyAccessExpression(site.parent) || ts.isSpreadElement(site.parent);
      return isCount && isUsedUp
        ? ev.list(
            site,
            withSize([one(UNDEFINED)], () => atMost(ev, first, site)),
          )
        : undefined;
    }
    case "Array.of":
      return ev.list(site, args);
    case "Promise.reject":
      return promised(ev, () => ev.fail());
    case "Promise.race":
    case "Promise.any":
      return promised(ev, () =>
        someItem(
          ev,
          itemsOf(ev, first, site).map((item) => begun(ev, item, site)),
        ),
      );
    case "Promise":
      return newPromise(ev, first, site);
    case "Boolean":
      return ev.boolean(truthy(ev, first));
    case "Number":
      return ev.singles(first).every((single) => asLinear(ev, single)) ? first : undefined;
    case "isNaN":
    case "isFinite":
    case "Number.isNaN":
    case "Number.isFinite":
    case "Number.isInteger":
    case "Number.isSafeInteger":
      return testForNaN(ev, name, first, site);
    case "Set":
    case "WeakSet":
    case "Map":
    case "WeakMap":
      return ts.isNewExpression(site)
        ? newCollection(ev, name.endsWith("Set") ? "set" : "map", first, site)
        : undefined;
    case "JSON.parse":
      return first.kind === "unknown" && first.stringified && !second
        ? cloneOf(ev, { kind: "state" }, site)
        : undefined;
    case "structuredClone":
      return ev.each(first, (single) => cloneOf(ev, single, site));
    case "Array.isArray":
      return ev.each(first, (single) =>
        single.kind === "unknown" ? isArray(ev, single, site) : constant(single.kind === "list" && !single.collection),
      );
    case "Array.fromAsync":
      return second ? undefined : awaitAll(ev, first, site);
    case "Iterator.from":
      return ev.list(site, itemsOf(ev, first, site).map(anyNumberOf));
    case "Array.from": {
      const list = ev.list(site, lengthOnly(ev, first, site) ?? itemsOf(ev, first, site));
      return second ? callListMethod(ev, list, "map", [one(second)], site) : list;
    }
    case "Object.keys":
    case "Object.values":
    case "Object.entries":
      return listObject(ev, first, name.slice(7), site);
    case "Object.fromEntries":
      return fromEntries(ev, first, site);
    case "Object.groupBy":
    case "Map.groupBy":
      return second && groupItems(ev, first, second, name === "Map.groupBy", site);
    case "Object.assign":
      if (first.kind !== "object" || args.some((arg) => arg.many)) return undefined;
      for (const { value } of args.slice(1)) spreadInto(ev, first, value, site);
      return first;
    default:
      return name.startsWith("Math.") && args.every((arg) => !arg.many)
        ? callMath(
            ev,
            name.slice(5),
            args.map(({ value }) => value),
            site,
          )
        : undefined;
  }
}

function isArray(ev: Evaluator, value: Unknown, site: ts.Node): Value {
  const type = typeOf(ev, value, "first");
  if (type && ev.checker.isArrayType(type) && value.field !== undefined) return constant(true);
  const isText = type !== undefined && ev.checker.isTypeAssignableTo(type, ev.checker.getStringType());
  return isText ? constant(false) : ev.unknown(site);
}

/** The items of `{ length: 3 }`. */
function lengthOnly(ev: Evaluator, value: Value, site: ts.Node): Item[] | undefined {
  if (value.kind !== "object" || value.properties.size !== 1 || !value.properties.has("length")) return undefined;
  const length = value.properties.get("length")!.value;
  const isKnown = length.kind === "constant" && !length.soft && !value.soft && Number(length.value) <= MOST_UNROLLED;
  if (isKnown) return Array.from({ length: Number(length.value) }, () => one(UNDEFINED));
  return value.unstable ? [anyNumberOf(one(UNDEFINED))] : withSize([one(UNDEFINED)], () => atMost(ev, length, site));
}

/** `Promise.allSettled`. Only what it hands on matters: a pause in one of the promises is not sure to be waited for. */
function settleAll(ev: Evaluator, list: Value, site: ts.Node): Value | undefined {
  const values = itemsOf(ev, list, site).flatMap(({ value }) => ev.options(value));
  const results = values.map(([, single]) => (single.kind === "promise" ? single.value : single));
  const part = results
    .flatMap((result) => ev.options(result, ALWAYS))
    .map(([, one]) => one)
    .find((one) => one.kind === "unknown" && one.partOf !== undefined);
  if (!part) return undefined;
  const anything = (): Value => ev.ofType(site, () => undefined);
  const outcome = objectOf(ev, site, { status: anything(), reason: anything(), value: part });
  return promised(ev, () => ev.list(site, [anyNumberOf(one(ofEachItem(outcome)))]));
}
