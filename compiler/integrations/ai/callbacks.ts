// The model calls in the functions that the SDK calls any number of times: tools, and the callbacks among its options.
import type { Uncounted } from "../../graph/effects.js";
import { ts } from "../../typescript/index.js";
import { ALWAYS, ASSUMED, awaited, declarationOf, followLater, one, uncounted } from "../../read/evaluate/index.js";
import type { Closure, Evaluator, Single, Value } from "../../read/evaluate/index.js";
import { RUN } from "../agents/index.js";

type Cause = Extract<Uncounted["cause"], "tool" | "callback">;

/** Follows each function in a value. */
export function followFunctionsIn(ev: Evaluator, whole: Single, cause: Cause, site: ts.Node): void {
  const { modelCalls } = ev;
  const { reach } = modelCalls;
  const lose = (part: Single): void =>
    modelCalls.add({ ...uncounted(cause, site), unmetered: modelCalls.unmeteredBehind(part, site) }, site);
  const parts = new Set([whole]);
  const hold = (value: Value): void => ev.singles(value, ALWAYS).forEach((part) => parts.add(part));
  for (const part of parts) {
    if (part.kind === "function") follow(ev, part, cause, site);
    else if (part.kind === "native" && reach.isInValue(part)) lose(part);
    else if (part.kind === "unknown") {
      // A package may call what it was handed, as a schema does its refinements.
      const isHanded = part.perUse?.uncounted?.cause === "handed" || reach.isInSchema(part);
      const mayBeCalled = isHanded || isFunction(ev, part) || (cause === "tool" && part === whole);
      if (!mayBeCalled || part.stopsAfter !== undefined) continue;
      if (reach.isInValue(part) || modelCalls.perUse(part, site).most > 0) lose(part);
      else if (part.node !== site && reach.holdsCaller(part.node))
        modelCalls.add(uncounted("not-followed", part.node), site);
      else if (cause === "tool") modelCalls.add(ASSUMED, part.node);
    } else if (part.kind === "list") part.items.forEach(({ value }) => hold(value));
    else if (part.kind === "object") {
      for (const [key, { value }] of part.properties) if (key !== RUN) hold(value);
      part.others?.forEach(hold);
      if (part.unstable && reach.holdsCaller(declarationOf(part.node)))
        modelCalls.add(uncounted("not-followed", part.node), site);
    }
  }
}

function isFunction(ev: Evaluator, value: Single & { kind: "unknown" }): boolean {
  const type = ev.modelCalls.reach.typeOf(value)?.getNonNullableType();
  return !type || type.getCallSignatures().length > 0 || value.wraps !== undefined;
}

/** `use` gets each result. A function that cannot get at a model is entered only for that. */
export function follow(ev: Evaluator, fn: Closure, cause: Cause, site: ts.Node, use?: (result: Value) => void): void {
  const { modelCalls, now } = ev;
  const { node } = fn;
  if (ts.isClassLikeDeclaration(node)) return;
  if (!use && !modelCalls.reach.isInValue(fn))
    return modelCalls.add(modelCalls.perUse(fn, site), node.name ?? nameOf(node));
  if (now.stack.includes(node)) return modelCalls.add(uncounted(cause, site), site);
  const { mark } = now.effects;
  const args = node.parameters.map(({ name }) => one(ev.unknown(name)));
  followLater(ev, fn, args, site, (result) => use?.(awaited(ev, result)));
  for (const effect of now.effects.modelCallsSince(mark)) effect.uncounted = uncounted(cause, site).uncounted;
}

function nameOf(fn: ts.Node): ts.Node {
  return ts.isPropertyAssignment(fn.parent) || ts.isVariableDeclaration(fn.parent) ? fn.parent.name : fn;
}
