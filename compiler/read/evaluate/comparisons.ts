// Turns comparisons of two values into guards. One of a variable, with a constant or with another variable, is kept.
import type { Comparator, Comparison } from "../../graph/graph.js";
import type { ts } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, NEVER, type Guard } from "./guards.js";
import { noteComparison } from "./local-tests.js";
import { asLinear, holds, isExactly, isLiteral, nullish } from "./logic.js";
import { test } from "./paths.js";
import { numberOf, rangeOf } from "./ranges.js";
import type { Linear, Range, Single, Value } from "./values.js";

const FLIPPED = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" } as const;

function decide(x: number, op: Comparator, y: number): Guard {
  return holds({ "<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y }[op]);
}

export function compareWith(
  ev: Evaluator,
  { path, scale, offset }: Linear,
  op: Comparator | "==",
  value: number,
): Guard {
  return test(ev, path, { kind: "compare", scale, offset, op, value });
}

/** A test of two variables. Its offsets are regrouped, which only whole numbers allow. */
function relate(ev: Evaluator, x: Linear, op: Comparator | "==", y: Linear): Guard | undefined {
  const isWhole = [x.offset, y.offset].every(Number.isSafeInteger);
  if (y.scale !== 1 || !isWhole || x.path.name === y.path.name) return undefined;
  const against = ev.paths.follow(y.path);
  return test(ev, x.path, { kind: "compare", scale: x.scale, offset: x.offset, op, value: y.offset, against });
}

/** Keeps a test for the messages about a loop. With no site, it is the evaluator's own. */
function note(
  ev: Evaluator,
  site: ts.Node | undefined,
  { path }: Linear,
  kind: Comparison["kind"],
  other?: Linear,
): void {
  if (site) ev.now.comparisons.push({ variable: path.name, kind, against: other?.path.name, node: site });
}

export function equal(ev: Evaluator, left: Value, right: Value, site: ts.Node, loosely = false): Guard {
  return ev.where(left, (a) =>
    ev.where(right, (b) => {
      const [subject, other] = b.kind === "constant" ? [a, b] : [b, a];
      if (other.kind === "constant" && !other.soft && other.value == null) {
        return loosely ? nullish(ev, subject) : isExactly(ev, subject, other.value);
      }
      const [x, y, number] = [asLinear(ev, subject), asLinear(ev, other), numberOf(other)];
      if (x ?? y) {
        note(ev, site, (x ?? y)!, "equality", x && y);
        if (number === undefined) return (x && y && relate(ev, x, "==", y)) ?? ev.guards.fresh();
        return subject.kind === "unknown" ? isLiteral(ev, subject, number) : compareWith(ev, x!, "==", number);
      }
      // A text from a module's settings names a value of a variable as a number does.
      const isSetting = other.kind === "constant" && subject.kind === "unknown" && subject.path !== undefined;
      if (other.kind !== "constant" || (other.soft && (!isSetting || other.value == null))) return ev.guards.fresh();
      if (subject.kind === "unknown") return loosely ? ev.guards.fresh() : isLiteral(ev, subject, other.value);
      if (subject.kind !== "constant") return loosely ? ev.guards.fresh() : NEVER;
      if (subject.soft || (loosely && typeof subject.value !== typeof other.value)) return ev.guards.fresh();
      return holds(subject.value === other.value);
    }),
  );
}

/** As `includes` and `has` compare, for which NaN is itself. */
export function sameValue(ev: Evaluator, sought: Value, item: Value, site: ts.Node): Guard {
  const isNaN = (single: Single): boolean => single.kind === "constant" && Number.isNaN(single.value);
  return ev.singles(item).some(isNaN) ? ev.guards.fresh() : equal(ev, sought, item, site);
}

export function compare(ev: Evaluator, left: Value, op: Comparator, right: Value, site?: ts.Node): Guard {
  return ev.where(left, (a) =>
    ev.where(right, (b) => {
      if (a.kind !== "constant" || b.kind !== "constant") {
        const isLeft = asLinear(ev, a) ?? (b.kind === "constant" && !asLinear(ev, b));
        return isLeft ? compareSingles(ev, a, op, b, site) : compareSingles(ev, b, FLIPPED[op], a, site);
      }
      // A count that starts from a default, as in `(s.tries ?? 0) < config.max`, is still held to its setting.
      const isDecided = !(a.soft ?? b.soft) || left.kind === "choice" || right.kind === "choice";
      return isDecided ? decide(a.value as number, op, b.value as number) : ev.guards.fresh();
    }),
  );
}

/** `a` is the variable if either is, and no constant. */
function compareSingles(ev: Evaluator, a: Single, op: Comparator, b: Single, site: ts.Node | undefined): Guard {
  const [x, y] = [asLinear(ev, a), asLinear(ev, b)];
  const bound = b.kind === "constant" && typeof b.value === "number" && !Number.isNaN(b.value) ? b.value : undefined;
  if (a.kind === "unknown" && a.difference && Number.isSafeInteger(bound)) {
    const [first, second] = a.difference;
    const passes = compareSingles(ev, first, op, { ...second, offset: second.offset + bound!, range: undefined }, site);
    noteComparison(ev, a, op, bound!, passes);
    return passes;
  }
  if (!x) {
    const field = [a, b].map((one) => (one.kind === "unknown" ? one.grows?.path.name : undefined)).find(Boolean);
    if (site && field !== undefined && !ev.dialect)
      ev.now.comparisons.push({ variable: field, kind: "computed", node: site });
    const range =
      a.kind === "unknown" && a.range && bound !== undefined && !(b as Single & { soft?: boolean }).soft
        ? rangeOf(ev, a)
        : undefined;
    const passes = narrowed(ev, ev.guards.fresh(), FLIPPED[op], range, (end) => decide(bound!, FLIPPED[op], end));
    if (bound !== undefined) noteComparison(ev, a, op, bound, passes);
    return passes;
  }
  if (bound !== undefined) {
    note(ev, site, x, "bound");
    const passes = compareWith(ev, x, op, bound);
    noteComparison(ev, x, op, bound, passes);
    return passes;
  }

  const ceilingOf = (single: Single): Range | undefined => {
    const range = rangeOf(ev, single);
    return range && range.most < Infinity ? range : undefined;
  };
  const [ceiling, own] = [ceilingOf(b), y && ceilingOf(a)];
  if (!own) note(ev, site, x, ceiling ? (ceiling.orNaN ? "clamped" : "bound") : "run-time", y);
  if (y && !ceiling) note(ev, site, y, own ? (own.orNaN ? "clamped" : "bound") : "run-time", x);
  const related = (y && (relate(ev, x, op, y) ?? relate(ev, y, FLIPPED[op], x))) ?? ev.guards.fresh();
  const guard = narrowed(ev, related, op, ceiling, (end) => compareWith(ev, x, op, end));
  return narrowed(ev, guard, FLIPPED[op], own, (end) => compareWith(ev, y!, FLIPPED[op], end));
}

/** Adds to a test of something `op` a number what the ends of that number's range decide. NaN passes no test. */
function narrowed(
  ev: Evaluator,
  guard: Guard,
  op: Comparator,
  range: Range | undefined,
  at: (end: number) => Guard,
): Guard {
  if (!range) return guard;
  const [easiest, hardest] = op.startsWith("<") ? [range.most, range.least] : [range.least, range.most];
  const may = Number.isFinite(easiest) ? at(easiest) : ALWAYS;
  const must = Number.isFinite(hardest) && !range.orNaN ? at(hardest) : NEVER;
  return ev.guards.or(must, ev.guards.and(may, guard));
}
