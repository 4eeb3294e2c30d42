// How many requests the SDK's own loop can make.
import { ALWAYS, NEVER, numberOf, UNDEFINED } from "../../read/evaluate/index.js";
import type { Evaluator, Single, Value } from "../../read/evaluate/index.js";
import type { Options } from "../agents/index.js";

/** The SDK compares its steps with the count for equality, so 0 or 2.5 never stops it. */
export function stepsOfCount(ev: Evaluator, count: Value): number {
  const counts = ev.singles(count).map((one) => numberOf(one) ?? 0);
  return Math.max(1, ...counts.map((one) => (Number.isInteger(one) && one >= 1 ? one : Infinity)));
}

/** `byDefault` is for options with no `stopWhen`. */
export function mostSteps(ev: Evaluator, options: Options, byDefault: number): number {
  const ofOne = (condition: Single): number => (condition.kind === "unknown" && condition.stopsAfter) || Infinity;
  const ofAll = (conditions: Single): number => {
    if (conditions === UNDEFINED) return byDefault;
    if (conditions.kind !== "list" || conditions.unstable) return ofOne(conditions);
    const sure = conditions.items.filter(
      ({ many, when }) => !many && ev.guards.without(options.within, when) === NEVER,
    );
    return Math.min(...sure.map(({ value }) => Math.max(...ev.singles(value, ALWAYS).map(ofOne))));
  };
  // Steering can cut a step off and have it made again, as often as it likes.
  if (options.given("experimental_steering").length > 0) return Infinity;
  return Math.max(...options.get("stopWhen").map(ofAll)) * triesOfStep(options);
}

/** A stream that breaks off after some output is asked for anew, and once more if `onError` says so. */
function triesOfStep(options: Options): number {
  const retries = options.given("streamRetries").map((one) => numberOf(one) ?? Infinity);
  return retries.length > 0 ? 1 + Math.max(0, ...retries) + Number(options.given("onError").length > 0) : 1;
}
