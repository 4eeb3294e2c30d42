import { ts } from "ts-morph";
import type { Scalar } from "../../graph.js";
import type { Evaluator } from "./evaluator.js";
import { asLinear } from "./logic.js";
import { constant, type Linear, type Single, type Unknown, type Value } from "./values.js";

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
    if (op === MinusToken) linear = shifted({ ...y, scale: -y.scale, offset: -y.offset }, m);
    if (op === AsteriskToken) linear = scaled(y, m);
  }
  if (linear) return linear;
  if (op !== PlusToken && op !== MinusToken) return ev.unknown(site);
  const [kept, other] = [repeatedBy(ev, a), repeatedBy(ev, b)];
  const [first, second] = [leastOf(ev, a), leastOf(ev, b)];
  return ev.unknown(site, {
    repeats: op === PlusToken ? (kept ?? other) : kept === other ? undefined : kept,
    least: op === PlusToken && first !== undefined && second !== undefined ? first + second : undefined,
    grows: op === PlusToken ? (grown(ev, a, second) ?? grown(ev, b, first)) : undefined,
  });
}

function grown(ev: Evaluator, value: Single, by: number | undefined): Unknown["grows"] {
  const linear = asLinear(ev, value);
  const isField = linear?.scale === 1 && ev.now.fields.get(linear.field)?.numeric;
  const base = isField
    ? { field: linear.field, least: linear.offset }
    : value.kind === "unknown"
      ? value.grows
      : undefined;
  return base && by !== undefined ? { field: base.field, least: base.least + by } : undefined;
}

function numberOf(value: Single): number | undefined {
  return value.kind === "constant" && Number.isFinite(value.value) ? (value.value as number) : undefined;
}

/** Fractions round differently when they are regrouped, so only whole numbers are. */
function shifted(linear: Linear, by: number): Linear | undefined {
  const isExact = linear.offset === 0 || (Number.isSafeInteger(linear.offset) && Number.isSafeInteger(by));
  return isExact ? { ...linear, offset: linear.offset + by } : undefined;
}

function scaled(linear: Linear, by: number): Linear | undefined {
  const isExact =
    (linear.offset === 0 && linear.scale === 1) || [linear.scale, linear.offset, by].every(Number.isSafeInteger);
  return isExact && by !== 0 ? { ...linear, scale: linear.scale * by, offset: linear.offset * by } : undefined;
}

/** The least that a number can be. */
export function leastOf(ev: Evaluator, value: Single): number | undefined {
  if (value.kind === "linear") {
    return ev.now.fields.get(value.field)?.combine === "concat" && value.scale > 0 ? value.offset : undefined;
  }
  return value.kind === "unknown" ? value.least : numberOf(value);
}

/** The field that a number is the sum of, with whatever else. */
export function repeatedBy(ev: Evaluator, value: Single): string | undefined {
  const linear = asLinear(ev, value);
  if (!linear) return value.kind === "unknown" ? value.repeats : undefined;
  return linear.scale === 1 && ev.now.fields.get(linear.field)?.combine !== "concat" ? linear.field : undefined;
}
