import type { Scalar } from "../../graph/graph.js";
import { ts } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS } from "./guards.js";
import { asLinear } from "./logic.js";
import { between, numberOf, rangeOf, scaledRange, sum } from "./ranges.js";
import { constant, type Linear, type Range, type Single, type Unknown, type Value } from "./values.js";

/** Past this many combinations, such as of the optional parts of a prompt, the result is simply unknown. */
const MOST_COMBINATIONS = 16;

const { PlusToken, MinusToken, AsteriskToken, SlashToken, PercentToken, AsteriskAsteriskToken } = ts.SyntaxKind;

const FOLDS = new Map<ts.SyntaxKind, (a: number, b: number) => Scalar>([
  [PlusToken, (a, b) => a + b],
  [MinusToken, (a, b) => a - b],
  [AsteriskToken, (a, b) => a * b],
  [SlashToken, (a, b) => a / b],
  [PercentToken, (a, b) => a % b],
  [AsteriskAsteriskToken, (a, b) => a ** b],
]);

export function arithmetic(ev: Evaluator, left: Value, op: ts.SyntaxKind, right: Value, site: ts.Node): Value {
  const combinations = ev.options(left).length * ev.options(right).length;
  const isWidening = ev.now.repetitions.some((repetition) => repetition.widening);
  if (combinations > (isWidening ? 1 : MOST_COMBINATIONS)) return ev.unknown(site);
  return ev.each(left, (a) => ev.each(right, (b) => combine(ev, a, op, b, site)));
}

function combine(ev: Evaluator, a: Single, op: ts.SyntaxKind, b: Single, site: ts.Node): Value {
  const fold = FOLDS.get(op);
  if (fold && a.kind === "constant" && b.kind === "constant") {
    const result = constant(fold(a.value as number, b.value as number), site);
    return a.soft || b.soft ? { ...result, soft: true } : result;
  }
  const [x, y] = [asLinear(ev, a), asLinear(ev, b)];
  const [m, n] = [numberOf(a), numberOf(b)];
  let linear: Linear | undefined;
  if (x && n !== undefined) {
    if (op === PlusToken || op === MinusToken) linear = shifted(x, op === PlusToken ? n : -n);
    if (op === AsteriskToken) linear = scaled(x, n);
    // Only a power of two divides without rounding.
    if (op === SlashToken && Number.isInteger(Math.log2(n))) linear = scaled(x, 1 / n);
  } else if (y && m !== undefined) {
    if (op === PlusToken) linear = shifted(y, m);
    if (op === MinusToken)
      linear = shifted({ ...y, scale: -y.scale, offset: -y.offset, range: scaledRange(y.range, -1) }, m);
    if (op === AsteriskToken) linear = scaled(y, m);
  }
  if (linear) return linear;
  const [first, second] = [rangeOf(ev, a), rangeOf(ev, b)];
  if (op === AsteriskToken)
    return ev.unknown(site, { range: scaledRange(n === undefined ? second : first, n ?? m ?? 0) });
  if (op === SlashToken && n !== undefined && first && n > 0)
    return ev.unknown(site, { range: { ...first, least: first.least / n, most: first.most / n } });
  if (op !== PlusToken && op !== MinusToken) return ev.unknown(site);
  const [kept, other] = [repeatedBy(ev, a), repeatedBy(ev, b)];
  const added = op === PlusToken ? second : scaledRange(second, -1);
  // The truthy operand of a `+` may be a text, which has no range.
  const isNumber = (one: Single): boolean => one.kind !== "unknown" || one.range !== undefined;
  const result = ev.unknown(site, {
    repeats: op === PlusToken ? (kept ?? other) : kept === other ? undefined : kept,
    difference: op === MinusToken && x && y ? [x, y] : undefined,
    range: isNumber(a) && isNumber(b) ? sum(first, added) : undefined,
    grows:
      (isNumber(b) ? grown(ev, a, added) : undefined) ??
      (op === PlusToken && isNumber(a) ? grown(ev, b, first) : undefined),
  });
  if (op === PlusToken && [a, b].some(isFilledText)) result.facts.set("truthy", ALWAYS).set(FILLED_TEXT, ALWAYS);
  return result;
}

const FILLED_TEXT = "a text that is not empty";

export function isFilledText(value: Single): boolean {
  if (value.kind === "unknown") return value.facts.has(FILLED_TEXT);
  return value.kind === "constant" && typeof value.value === "string" && value.value !== "";
}

function grown(ev: Evaluator, value: Single, by: Range | undefined): Unknown["grows"] {
  const linear = asLinear(ev, value);
  const own = linear?.scale === 1 ? { path: linear.path, least: linear.offset, most: linear.offset } : undefined;
  const base = own ?? (value.kind === "unknown" ? value.grows : undefined);
  if (!base || !by || by.orNaN) return undefined;
  return { ...base, least: leastOfSteps(base.least, by.least), most: 0 - leastOfSteps(-base.most, -by.most) };
}

/** The least that two additions in turn come to. Each is rounded, so with a fraction it is not their sum: 0.1 + 0.2 - 0.2 > 0.1. */
function leastOfSteps(first: number, second: number): number {
  if ([first, second].every(Number.isSafeInteger)) return first + second;
  // A step that does not go down can be left out.
  return Math.max(second >= 0 ? first : -Infinity, first >= 0 ? second : -Infinity);
}

/** Fractions round differently when they are regrouped, so only whole numbers are. */
function shifted(linear: Linear, by: number): Linear | undefined {
  const isExact = linear.offset === 0 || (Number.isSafeInteger(linear.offset) && Number.isSafeInteger(by));
  return isExact ? { ...linear, offset: linear.offset + by, range: sum(linear.range, between(by, by)) } : undefined;
}

function scaled(linear: Linear, by: number): Linear | undefined {
  const isExact =
    (linear.offset === 0 && linear.scale === 1) || [linear.scale, linear.offset, by].every(Number.isSafeInteger);
  return isExact && by !== 0
    ? { ...linear, scale: linear.scale * by, offset: linear.offset * by, range: scaledRange(linear.range, by) }
    : undefined;
}

/** The field that a number is the sum of, with whatever else. */
export function repeatedBy(ev: Evaluator, value: Single): string | undefined {
  const linear = asLinear(ev, value);
  if (!linear) return value.kind === "unknown" ? value.repeats : undefined;
  const { kind, keys, owner } = linear.path;
  return linear.scale === 1 && kind === "value" && keys.length === 0 ? owner : undefined;
}
