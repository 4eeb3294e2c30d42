// Turns tests of values into guards. A test of the state against a constant is kept, for the proofs.
import type { ts } from "ts-morph";
import type { Comparator, Field, Scalar } from "../../graph.js";
import { literalsOf } from "../types.js";
import { isClaimed, typeOf } from "./by-type.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER, type Guard } from "./guards.js";
import type { Linear, Single, Unknown, Value } from "./values.js";

const FLIPPED = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" } as const;
const MOST_LITERALS = 256;

function holds(fact: boolean): Guard {
  return fact ? ALWAYS : NEVER;
}

/** A choice about an unknown value, which is the same each time that it is asked. */
function fact(ev: Evaluator, value: Unknown, question: string): Guard {
  if (!value.facts.has(question)) value.facts.set(question, ev.guards.fresh());
  return value.facts.get(question)!;
}

/** The paths on which an unknown value is `literal`. If its type has few values, it is exactly one of them. */
export function isLiteral(ev: Evaluator, value: Unknown, literal: Scalar): Guard {
  if (value.field !== undefined && typeof literal !== "number") {
    return ev.guards.test({ field: value.field, kind: "equals", value: literal });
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

export function truthy(ev: Evaluator, value: Value): Guard {
  return ev.where(value, (single) => {
    switch (single.kind) {
      case "constant":
        return single.soft ? ev.guards.fresh() : holds(Boolean(single.value));
      case "linear":
        return ev.guards.fresh();
      case "unknown": {
        const field = single.field === undefined ? undefined : ev.now.fields.get(single.field);
        if (field) return field.combine === "concat" ? ALWAYS : ev.guards.test({ field: field.name, kind: "truthy" });
        return fact(ev, single, "truthy");
      }
      default:
        return holds(single.kind !== "absent");
    }
  });
}

function isExactly(ev: Evaluator, value: Value, nothing: null | undefined): Guard {
  return ev.where(value, (single) => {
    if (single.kind === "constant") {
      return single.soft && single.value == null ? ev.guards.fresh() : holds(single.value === nothing);
    }
    if (single.kind !== "unknown") return NEVER;
    const field = single.field === undefined ? undefined : ev.now.fields.get(single.field);
    return field && isAlwaysSet(ev, field, single) ? NEVER : isLiteral(ev, single, nothing);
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

/** A value as a function of one number in the state, if it is one. */
export function asLinear(ev: Evaluator, value: Single): Linear | undefined {
  if (value.kind === "linear") return value;
  if (value.kind !== "unknown" || value.field === undefined) return undefined;
  return ev.now.fields.get(value.field)?.numeric
    ? { kind: "linear", field: value.field, scale: 1, offset: 0 }
    : undefined;
}

export function equal(ev: Evaluator, left: Value, right: Value, site: ts.Node, loosely = false): Guard {
  return ev.where(left, (a) =>
    ev.where(right, (b) => {
      const [subject, other] = b.kind === "constant" ? [a, b] : [b, a];
      if (other.kind === "constant" && !other.soft && other.value == null) {
        return loosely ? nullish(ev, subject) : isExactly(ev, subject, other.value);
      }
      const counter = asLinear(ev, a) ?? asLinear(ev, b);
      if (counter) ev.now.comparisons.push({ field: counter.field, kind: "equality", node: site });
      if (counter || other.kind !== "constant" || other.soft) return ev.guards.fresh();
      if (subject.kind === "unknown") return loosely ? ev.guards.fresh() : isLiteral(ev, subject, other.value);
      if (subject.kind !== "constant") return loosely ? ev.guards.fresh() : NEVER;
      if (subject.soft || (loosely && typeof subject.value !== typeof other.value)) return ev.guards.fresh();
      return holds(subject.value === other.value);
    }),
  );
}

/** The field that a value is a property of, at any depth; or "" for a count that `run` keeps. */
function fieldAround(value: Single): string | undefined {
  if (value.kind === "unknown" && value.countsRun) return "";
  return value.kind === "unknown" && value.owner ? (value.owner.field ?? fieldAround(value.owner)) : undefined;
}

export function compare(ev: Evaluator, left: Value, op: Comparator, right: Value, site: ts.Node): Guard {
  return ev.where(left, (a) =>
    ev.where(right, (b) => {
      if (a.kind === "constant" && b.kind === "constant") {
        // A count that starts from a default, as in `(s.tries ?? 0) < config.max`, is still held to its setting.
        const isDecided = !(a.soft ?? b.soft) || left.kind === "choice" || right.kind === "choice";
        const [x, y] = [a.value as number, b.value as number];
        return isDecided ? holds({ "<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y }[op]) : ev.guards.fresh();
      }
      const isLeft = asLinear(ev, a) !== undefined;
      const [counter, bound] = isLeft ? [asLinear(ev, a), b] : [asLinear(ev, b), a];
      if (!counter) {
        const field = fieldAround(a) ?? fieldAround(b);
        if (field !== undefined && !ev.dialect) ev.now.comparisons.push({ field, kind: "no-counter", node: site });
        return ev.guards.fresh();
      }
      const { field, scale, offset } = counter;
      if (bound.kind === "constant" && typeof bound.value === "number" && !Number.isNaN(bound.value)) {
        ev.now.comparisons.push({ field, kind: "bound", node: site });
        return ev.guards.test({
          field,
          kind: "compare",
          scale,
          offset,
          op: isLeft ? op : FLIPPED[op],
          value: bound.value,
        });
      }
      for (const side of [counter, asLinear(ev, bound)]) {
        if (side) ev.now.comparisons.push({ field: side.field, kind: "run-time", node: site });
      }
      return ev.guards.fresh();
    }),
  );
}
