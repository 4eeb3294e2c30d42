// What a call may repeat where it is not followed, since its function is under way too often already.
import type { ts } from "../../typescript/index.js";
import { uncounted } from "./call-counts.js";
import type { Evaluator } from "./evaluator.js";
import type { Closure, Value } from "./values.js";

/** Records a call that is left out, by what the code that it can get at names. */
export function noteCutShort(ev: Evaluator, fn: Closure, args: readonly Value[], site: ts.Node): void {
  const { now, modelCalls } = ev;
  const { reach } = modelCalls;
  now.recursed = true;
  now.skipped.set(fn.node, site);
  if (now.phase === 0) return;
  if ([fn, ...args].some((value) => reach.isInValue(value))) modelCalls.add(uncounted("recursion", site), site);
  // With no call of it under way, there is nothing to tell what it is seen to do.
  now.repeatsCalls ||= !now.stack.includes(fn.node) || [fn, ...args].some((value) => reach.callsGraphs(value));
}

/**
 * Follows one call of a function. If an inner call of it is left out, that may do again all that this one is seen to do,
 * also through what its code does not name, such as a function that `this` holds.
 */
export function withRepeats(ev: Evaluator, fn: Closure, follow: () => Value): Value {
  const { now } = ev;
  const { effects, guard } = now;
  const [first] = effects.mark;
  const earlier = now.skipped.get(fn.node);
  now.skipped.delete(fn.node);
  const result = follow();
  const site = now.skipped.get(fn.node);
  if (earlier && !site) now.skipped.set(fn.node, earlier);
  if (!site) return result;
  const seen = effects.seen.slice(first);
  now.repeatsCalls ||= seen.some(({ kind }) => kind === "call");
  const calls = seen.filter((effect) => effect.kind === "model");
  if (calls.length > 0 && !calls.some((call) => call.uncounted?.cause === "recursion"))
    effects.add({ kind: "model", uncounted: uncounted("recursion", site).uncounted }, site, Infinity, guard);
  return result;
}
