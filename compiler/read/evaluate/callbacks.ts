// The functions that code with no body is given, and may call.
import { isAssignment, ts } from "../../typescript/index.js";
import { madeOfModel } from "./call-counts.js";
import { callValue } from "./calls.js";
import { deferred } from "./deferred.js";
import type { Evaluator } from "./evaluator.js";
import { one } from "./lists.js";
import { ONCE, repeatCallback } from "./repeat.js";
import type { Item, Single, Unknown, Value } from "./values.js";

const CALLS_ONCE = /^(setTimeout|setImmediate|queueMicrotask|process\.nextTick)$/;
const TIMERS = /^(setTimeout|setInterval|setImmediate|process\.nextTick)$/;
const CALLS_NO_METHOD = /^((console|JSON|Object|Reflect)\.\w+|String|.*\.(set|add|has|get|delete|push|unshift))$/;

/** Whatever is given a function may call it, at any time and any number of times. */
export function followCallbacks(
  ev: Evaluator,
  values: readonly Value[],
  site: ts.Node,
  given: Pick<Unknown, "partOf" | "origins"> = {},
): void {
  if (ev.now.phase === 0) return;
  const seen = new Set<Single>();
  const follow = (value: Value, isHeld: boolean): void => {
    for (const [, single] of ev.options(value)) {
      if (seen.has(single)) continue;
      seen.add(single);
      if (single.kind === "object" && !ev.isOld(single))
        for (const held of single.properties.values()) follow(held.value, true);
      if (single.kind === "list" && !ev.isOld(single)) for (const item of single.items) follow(item.value, true);
      if (single.kind === "native") single.onHandOver?.(site);
      const wrapper = isCallOf(site, TIMERS) && value === values[0] ? madeOfModel(single) : undefined;
      if (wrapper) ev.modelCalls.add(wrapper, site);
      if (single.kind !== "function" || ts.isClassLikeDeclaration(single.node)) continue;
      // `console.log(this)` does not start the method again that it stands in.
      if (isHeld && ev.now.stack.includes(single.node) && isCallOf(site, CALLS_NO_METHOD)) continue;
      const args = single.node.parameters.map(({ name }, index) =>
        one(ev.unknown(name, { ...given, partOf: index === 0 ? given.partOf : undefined })),
      );
      followLater(ev, single, args, site);
    }
  };
  for (const value of values) follow(value, false);
}

function isCallOf(site: ts.Node, name: RegExp): site is ts.CallExpression {
  return ts.isCallExpression(site) && name.test(site.expression.getText());
}

/** A timer that is kept can be started again. */
function callsOnce({ sources }: Evaluator, site: ts.Node): boolean {
  if (!isCallOf(site, CALLS_ONCE)) return false;
  const isKept =
    ts.isVariableDeclaration(site.parent) || isAssignment(site.parent) || ts.isPropertyAccessExpression(site.parent);
  return !isKept || !sources.files.some(({ text }) => text.includes(".refresh()"));
}

/** A timer calls its function with the arguments that follow. Returns whether this is such a call. */
export function followTimer(ev: Evaluator, args: readonly Item[], site: ts.Node): boolean {
  if (ev.now.phase === 0 || !isCallOf(site, TIMERS) || args.some(({ many }) => many)) return false;
  const [fn, ...rest] = args;
  const given = /^set(Timeout|Interval)$/.test(site.expression.getText()) ? rest.slice(1) : rest;
  if (!fn || given.length === 0 || ev.singles(fn.value).some(({ kind }) => kind !== "function")) return false;
  followLater(ev, fn.value, given, site);
  return true;
}

/** What is known of an argument that a package, or the context, gives to a callback. */
export function handedAt(site: ts.Node): Pick<Unknown, "origins"> {
  return { origins: [{ site, isHanded: true }] };
}

/** Follows a function that other code calls, at any time and any number of times. */
export function followLater(
  ev: Evaluator,
  fn: Value,
  args: Item[],
  site: ts.Node,
  use?: (result: Value) => void,
): void {
  const call = (): void => {
    // What it throws may be caught by its caller, so those paths go round again too.
    const thrown = ev.catching(() => {
      const result = callValue(ev, fn, args, site);
      use?.(result);
    });
    ev.now.guard = ev.guards.or(ev.now.guard, thrown);
  };
  const laps = callsOnce(ev, site) ? ONCE : undefined;
  for (const slot of deferred(ev, () => repeatCallback(ev, site, call, laps))) slot.volatile = true;
}
