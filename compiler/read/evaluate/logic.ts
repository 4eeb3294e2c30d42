// Turns tests of one value into guards. A test of a variable is kept, for the proofs.
import type { Field, Scalar } from "../../graph/graph.js";
import { isType, literalsOf } from "../../typescript/index.js";
import { isClaimed, typeOf } from "./by-type.js";
import { compareWith } from "./comparisons.js";
import type { Evaluator } from "./evaluator.js";
import { everyItemOf } from "./gaps.js";
import { ALWAYS, NEVER, type Guard } from "./guards.js";
import { test } from "./paths.js";
import type { Linear, Path, Single, Unknown, Value } from "./values.js";

const MOST_LITERALS = 256;
/** With more, a property of the state is tested as any other value is. */
const MOST_LITERALS_OF_A_PATH = 16;

export function holds(fact: boolean): Guard {
  return fact ? ALWAYS : NEVER;
}

/** A choice about an unknown value, which is the same each time that it is asked. */
function fact(ev: Evaluator, value: Unknown, question: string): Guard {
  if (!value.facts.has(question)) value.facts.set(question, ev.guards.fresh());
  return value.facts.get(question)!;
}

/** The paths on which an unknown value is `literal`. If its type has few values, it is exactly one of them. */
export function isLiteral(ev: Evaluator, value: Unknown, literal: Scalar): Guard {
  const { path } = value;
  if (path?.keys.length === 0) return isConstant(ev, path, literal);
  if (path) {
    const literals = literalsOf(ev.checker, typeOf(ev, value, "first")) ?? [];
    if (literals.length <= MOST_LITERALS_OF_A_PATH) return isOneOf(ev, path, literals, literal);
  }
  const key = (one: Scalar): string => `is ${typeof one} ${one}`;
  if (!value.facts.has("split")) {
    value.facts.set("split", ALWAYS);
    const literals = literalsOf(ev.checker, typeOf(ev, value, "first")) ?? [];
    const isFew = literals.length > 1 && literals.length <= MOST_LITERALS;
    // A fallback for a value that is none of them must stay reachable where nothing has checked the type.
    const guards = isFew ? ev.guards.split(literals.length + Number(isClaimed(value))) : [];
    guards.slice(0, literals.length).forEach((guard, index) => value.facts.set(key(literals[index]), guard));
  }
  return fact(ev, value, key(literal));
}

function isConstant(ev: Evaluator, path: Path, value: Scalar): Guard {
  if (typeof value !== "number") return test(ev, path, { kind: "equals", value });
  return test(ev, path, { kind: "compare", scale: 1, offset: 0, op: "==", value });
}

/** Tests do not exclude each other as guards, so each literal rules out the earlier ones, and the last is what is left. */
function isOneOf(ev: Evaluator, path: Path, literals: readonly Scalar[], literal: Scalar): Guard {
  const place = literals.indexOf(literal);
  if (place < 0) return isConstant(ev, path, literal);
  const own = place === literals.length - 1 ? ALWAYS : isConstant(ev, path, literal);
  return literals
    .slice(0, place)
    .reduce<Guard>((rest, other) => ev.guards.without(rest, isConstant(ev, path, other)), own);
}

export function truthy(ev: Evaluator, value: Value): Guard {
  return ev.where(value, (single) => {
    switch (single.kind) {
      case "constant":
        return single.soft ? ev.guards.fresh() : holds(Boolean(single.value));
      case "linear":
        if (single.offset === 0) return test(ev, single.path, { kind: "truthy" });
        return ev.guards.or(compareWith(ev, single, ">", 0), compareWith(ev, single, "<", 0));
      case "unknown":
        if (single.path) return single.path.kind === "length" ? ALWAYS : test(ev, single.path, { kind: "truthy" });
        if (single.place && everyItemOf(ev, single.place.list) === "truthy") {
          // `isFoundTruthy` goes by the fact.
          single.facts.set("truthy", single.place.isInside());
          return single.place.isInside();
        }
        return ev.guards.and(single.exists?.() ?? ALWAYS, fact(ev, single, "truthy"));
      default:
        return holds(single.kind !== "absent");
    }
  });
}

export function isExactly(ev: Evaluator, value: Value, nothing: null | undefined): Guard {
  return ev.where(value, (single) => {
    if (single.kind === "constant") {
      return single.soft && single.value == null ? ev.guards.fresh() : holds(single.value === nothing);
    }
    if (single.kind !== "unknown") return NEVER;
    const field = single.field === undefined ? undefined : ev.now.fields.get(single.field);
    if (field && isAlwaysSet(ev, field, single)) return NEVER;
    if (single.place && everyItemOf(ev, single.place.list))
      return nothing === undefined ? ev.guards.not(single.place.isInside()) : NEVER;
    return ev.guards.select(single.exists?.() ?? ALWAYS, isLiteral(ev, single, nothing), holds(nothing === undefined));
  });
}

function isAlwaysSet(ev: Evaluator, field: Field, value: Unknown): boolean {
  if (field.kind !== "value" && field.kind !== "reducer") return true;
  const type = field.numeric && field.hasInitial && !field.allowsUndefined ? typeOf(ev, value, "first") : undefined;
  return type !== undefined && type === type.getNonNullableType();
}

export function isUndefined(ev: Evaluator, value: Value): Guard {
  return isExactly(ev, value, undefined);
}

export function nullish(ev: Evaluator, value: Value): Guard {
  return ev.guards.or(isExactly(ev, value, undefined), isExactly(ev, value, null));
}

/** A value as a function of one variable, if it is one. */
export function asLinear(ev: Evaluator, value: Single): Linear | undefined {
  if (value.kind === "linear") return value;
  if (value.kind !== "unknown" || !value.path) return undefined;
  const { path, range } = value;
  const type = path.keys.length > 0 ? typeOf(ev, value)?.getNonNullableType() : undefined;
  const isNumber = type
    ? !isType(type, "never") && ev.checker.isTypeAssignableTo(type, ev.checker.getNumberType())
    : path.keys.length === 0 && ev.now.fields.get(path.owner)?.numeric;
  return isNumber ? { kind: "linear", path, scale: 1, offset: 0, range } : undefined;
}
