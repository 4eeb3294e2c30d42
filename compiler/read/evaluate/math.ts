// The functions of `Math`. A clamp keeps what it clamps, so that a counter or its ceiling can go through one.
import type { ts } from "../../typescript/index.js";
import { compareWith } from "./comparisons.js";
import type { Evaluator } from "./evaluator.js";
import { asLinear } from "./logic.js";
import { between, extreme, hullOf, numberOf, rangeOf } from "./ranges.js";
import { constant, type Linear, type Value } from "./values.js";

const ROUNDINGS = ["floor", "ceil", "round", "trunc"];
const PURE = new Set([...ROUNDINGS, "abs", "min", "max", "pow", "sqrt"]);

/** Returns nothing for a call that has no special meaning. */
export function callMath(ev: Evaluator, name: string, values: readonly Value[], site: ts.Node): Value | undefined {
  const apply = Math[name as "max"] as (...all: number[]) => number;
  const constants = values.filter((value) => value.kind === "constant");
  if (PURE.has(name) && constants.length === values.length) {
    const result = constant(apply(...constants.map(({ value }) => Number(value))), site);
    return constants.some(({ soft }) => soft) ? { ...result, soft: true } : result;
  }
  if (ROUNDINGS.includes(name) && values[0]) {
    const range = hullOf(ev, values[0]);
    return ev.unknown(site, { range: range && { ...range, least: apply(range.least), most: apply(range.most) } });
  }
  if (name !== "min" && name !== "max") return undefined;
  const bounds = values.flatMap((value) => numberOf(value) ?? []);
  const [other, ...more] = values.filter((value) => numberOf(value) === undefined);
  if (other && more.length === 0 && bounds.length > 0) return clamp(ev, other, name, apply(...bounds), site);
  return ev.unknown(site, {
    range: extreme(
      name,
      values.map((value) => hullOf(ev, value)),
    ),
    oneOf: asLinears(ev, values),
  });
}

/** A variable that is unset would come out as NaN, and not as itself. */
function asLinears(ev: Evaluator, values: readonly Value[]): Linear[] | undefined {
  const isNumber = ({ path, offset }: Linear): boolean => {
    const field = ev.now.fields.get(path.name);
    return path.kind !== "value" || offset !== 0 || (field?.isNumber === true && field.hasInitial);
  };
  const linears = values.flatMap((value) => (value.kind !== "choice" && asLinear(ev, value)) || []);
  return linears.length === values.length && linears.every(isNumber) ? linears : undefined;
}

export function clamp(ev: Evaluator, value: Value, which: "min" | "max", bound: number, site: ts.Node): Value {
  return ev.each(value, (single) => {
    if (single.kind === "constant") return { ...single, value: Math[which](Number(single.value), bound), node: site };
    const linear = asLinear(ev, single);
    const own = rangeOf(ev, single);
    const range = extreme(which, [own, between(bound, bound)]);
    if (!linear) return ev.unknown(site, { range });
    if (own && (which === "min" ? own.most <= bound : own.least >= bound)) return linear;
    return ev.select(compareWith(ev, linear, which === "min" ? ">" : "<", bound), constant(bound, site), {
      ...linear,
      range,
    });
  });
}
