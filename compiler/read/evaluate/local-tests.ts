// What a function's tests of a number that it has worked out say of that number, for when it is written to the state.
import type { Comparator, Tested } from "../../graph/graph.js";
import { beside } from "../../graph/numbers.js";
import type { ts } from "../../typescript/index.js";
import { isClaimed, typeOf } from "./by-type.js";
import type { Evaluator } from "./evaluator.js";
import { mayBeMissing } from "./gaps.js";
import { NEVER, type Guard } from "./guards.js";
import { identity, type Single, type Value } from "./values.js";

/** The paths on which a test is true, and what the number is on those and on the others. */
export interface LocalTest {
  holds: Guard;
  yes: Tested;
  no: Tested;
}

/** Each can double the ways in which a node finishes. To leave one out only loses what it says. */
const MOST_TESTS = 4;
const ANY: Tested = { low: -Infinity, high: Infinity, orNaN: true };
const NUMBER: Tested = { ...ANY, orNaN: false };
const ONLY_NAN: Tested = { low: Infinity, high: -Infinity, orNaN: true };

/** A value as a variable holds it. Elsewhere one unknown value may stand for several: the items of a list, or the laps of a loop. */
export function named(ev: Evaluator, value: Value): Value {
  if (ev.dialect || ev.now.phase === 0 || ev.now.repetitions.length > 0 || !ev.mayHaveRules()) return value;
  const name = (single: Single): Single =>
    single.kind === "unknown" && !single.path && !single.local ? { ...single, local: Symbol() } : single;
  if (value.kind !== "choice") return name(value);
  return { kind: "choice", options: value.options.map(([guard, single]) => [guard, name(single)]) };
}

/** A number that is a variable plus a constant needs none, since its test is one of that variable. */
function keyOf(value: Single): unknown {
  if (value.kind === "linear") return value.scale === 1 ? undefined : identity(value);
  return value.kind === "unknown" ? value.local : undefined;
}

function note({ now, mayHaveRules }: Evaluator, value: Single, test: LocalTest): void {
  const key = mayHaveRules() ? keyOf(value) : undefined;
  const earlier = now.localTests.get(key) ?? [];
  if (key !== undefined && earlier.length < MOST_TESTS) now.localTests.set(key, [...earlier, test]);
}

/** Notes that `holds` are the paths on which a value is `op` a constant. NaN fails every comparison. */
export function noteComparison(ev: Evaluator, value: Single, op: Comparator, bound: number, holds: Guard): void {
  if (!Number.isFinite(bound)) return;
  const isBoundBelow = op === "<=" || op === ">";
  const below = { ...NUMBER, high: isBoundBelow ? bound : beside(bound, -1) };
  const above = { ...NUMBER, low: isBoundBelow ? beside(bound, 1) : bound };
  const [yes, no] = op.startsWith("<") ? [below, above] : [above, below];
  note(ev, value, { holds, yes, no: { ...no, orNaN: true } });
}

/** Follows a function such as `Number.isNaN`. Returns nothing for a value whose tests are not kept. */
export function testForNaN(ev: Evaluator, name: string, value: Value, site: ts.Node): Value | undefined {
  const isNaN = name.endsWith("isNaN");
  // `undefined` is not NaN, and no number either.
  const isKept = (single: Single): boolean => keyOf(single) !== undefined && !(isNaN && mayBeMissing(ev, single));
  if (!ev.mayHaveRules() || !ev.singles(value).some(isKept)) return undefined;
  const [yes, no] = isNaN ? [ONLY_NAN, NUMBER] : [NUMBER, ANY];
  const holds = ev.where(value, (single) => {
    const own = ev.guards.fresh();
    if (isKept(single)) note(ev, single, { holds: own, yes, no });
    return own;
  });
  return ev.unknown(site, { facts: new Map([["truthy", holds]]) });
}

/** A value on the current paths, split by what its tests have found. */
export function byTests(ev: Evaluator, value: Single): [Guard, Tested | undefined][] {
  const { guards, now } = ev;
  const tests = now.localTests.get(keyOf(value));
  if (!tests || !isNumber(ev, value)) return [[now.guard, undefined]];
  let cases: [Guard, Tested][] = [[now.guard, ANY]];
  for (const { holds, yes, no } of tests) {
    cases = cases
      .flatMap(([guard, sofar]): [Guard, Tested][] => [
        [guards.and(guard, holds), both(sofar, yes)],
        [guards.without(guard, holds), both(sofar, no)],
      ])
      .filter(([guard]) => guard !== NEVER);
  }
  return cases;
}

function both(a: Tested, b: Tested): Tested {
  return { low: Math.max(a.low, b.low), high: Math.min(a.high, b.high), orNaN: a.orNaN && b.orNaN };
}

/** `null` and a text pass comparisons too. */
function isNumber(ev: Evaluator, value: Single): boolean {
  if (value.kind !== "unknown") return true;
  const type = typeOf(ev, value, "first");
  return type !== undefined && !isClaimed(value) && ev.checker.isTypeAssignableTo(type, ev.checker.getNumberType());
}
