// One value stands for all the items of a list that is not known in full. Two of those items may differ, so what a test
// finds of one must not hold for the other.
import { mayBeObject } from "../../typescript/index.js";
import { typeOf } from "./by-type.js";
import { asCopyOf } from "./copies.js";
import { withCaptured } from "./detach.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS } from "./guards.js";
import type { ListValue, ObjectValue, Single, Unknown, Value } from "./values.js";

/** A container may hold itself. */
const DEEPEST = 4;

/** One of the items that a value stands for. */
export function oneOfMany(ev: Evaluator, value: Value, depth = 0): Value {
  if (ev.dialect) return value;
  return ev.anyOf(ev.singles(value).map((single) => another(ev, single, depth)));
}

/** Marks a container that is made here to stand for one of each item, such as a pair of `entries`. */
export function ofEachItem<T extends ObjectValue | ListValue>(container: T): T {
  return { ...container, copiedSince: Infinity };
}

function another(ev: Evaluator, single: Single, depth: number): Single {
  if (single.kind === "unknown") return untested(ev, single);
  if (depth > DEEPEST) return single;
  const part = (value: Value): Value => oneOfMany(ev, value, depth + 1);
  if (single.kind === "promise") return { ...single, value: part(single.value) };
  if (!("copiedSince" in single) || single.copiedSince === undefined) return single;
  if (single.kind === "function") return withCaptured(ev, single, single.copiedSince, part);
  if (ev.isOld(single)) return single;
  // It is new to the loops around, or each of their passes would find one more property to carry on.
  const born = ev.birth();
  if (single.kind === "list") {
    const items = single.items.map((item) =>
      item.many ? item : { ...item, value: part(item.value), when: item.when === ALWAYS ? ALWAYS : ev.guards.fresh() },
    );
    return asCopyOf(ev, { ...single, born, items }, [single]);
  }
  const properties = [...single.properties].map(
    ([key, held]) => [key, { ...held, born, value: part(held.value) }] as const,
  );
  return asCopyOf(ev, { ...single, born, properties: new Map(properties) }, [single]);
}

function untested(ev: Evaluator, value: Unknown): Unknown {
  // What has been stored in an object is known by its facts.
  const type = value.madeIn === ev.now.phase ? typeOf(ev, value) : undefined;
  if (type && mayBeObject(ev.checker, type)) return value;
  return { ...value, facts: new Map([...value.facts].filter(([fact, guard]) => guard === ALWAYS && fact !== "split")) };
}
