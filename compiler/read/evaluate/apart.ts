// Follows a function on its own, only to count its model calls. Its arguments are known by their types alone.
import { byBranch } from "../../graph/effects.js";
import { ts } from "../../typescript/index.js";
import { allOf, ASSUMED, dearestOf, NO_CALLS, uncounted, unmeteredOf } from "./call-counts.js";
import { callValue } from "./calls.js";
import { isReassigned } from "./changes.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS, TooComplex } from "./guards.js";
import { one } from "./lists.js";
import { capturedBy } from "./model-reach.js";
import { awaited } from "./promises.js";
import { newScope, type CallCount, type Closure, type Scope, type Single, type Value } from "./values.js";

/** How many functions deep those that a function has captured are kept. */
const DEEPEST = 3;

/** `makeArgs` gives arguments through which it can call a model. */
export function countApart(ev: Evaluator, given: Closure, site: ts.Node, makeArgs?: () => Value[]): CallCount {
  const { reach, open } = ev.modelCalls;
  const { node } = given;
  if (!makeArgs && !reach.isInValue(given)) return reach.callsOut(node) ? ASSUMED : NO_CALLS;
  if (open.has(node) || ts.isClassLikeDeclaration(node)) return uncounted("recursion", site);
  const fn = copyOf(ev, given, 0);
  if (!fn) return uncounted("not-followed", site);
  open.add(node);
  try {
    return ev.activate(new Map(), ({ effects }) => {
      const args = (makeArgs?.() ?? node.parameters.map(({ name }) => ev.unknown(name))).map(one);
      const result = awaited(ev, callValue(ev, fn, args, node));
      const branches = byBranch(effects.countsOf(ALWAYS).filter(({ kind }) => kind !== "pause"));
      const totals = branches.map((all) =>
        allOf(all.map(({ kind, most }) => (kind === "model" ? { most } : uncounted("not-followed", site)))),
      );
      const why = effects.seen.find((effect) => effect.kind === "model" && effect.uncounted);
      // What it returns may be called in its turn, as a Runnable that a function of a chain gives.
      const isUsed = !makeArgs && result.kind !== "list" && !ts.isClassElement(node);
      const ofResult = (): CallCount =>
        result.kind === "object" ? ev.modelCalls.ofOverrides(result, site) : ev.modelCalls.perUse(result, site);
      const later = isUsed ? ofResult() : NO_CALLS;
      const { most, uncounted: cause } = allOf([dearestOf(totals), later]);
      const assumes = effects.seen.some(({ kind }) => kind === "foreign");
      const unmetered = unmeteredOf([...effects.modelCallsSince([0, 0]), later]);
      return { most, uncounted: cause ?? (why?.kind === "model" ? why.uncounted : undefined), assumes, unmetered };
    });
  } catch (error) {
    if (!(error instanceof TooComplex) && !(error instanceof RangeError)) throw error;
    return uncounted("not-followed", node);
  } finally {
    open.delete(node);
  }
}

/**
 * A second reading must not disturb the function that is being followed, so it gets only the variables that it cannot change,
 * and knows the rest by their types. Nothing if that would hide a model.
 */
function copyOf(ev: Evaluator, fn: Closure, depth: number): Closure | undefined {
  let parent = fn.scope;
  while (!isOfLoadTime(parent)) parent = parent!.parent;
  if (parent === fn.scope) return fn;
  const scope = newScope(parent, true, undefined);
  const copy = (single: Single): Single | undefined => {
    if (single.kind === "function") return depth < DEEPEST ? copyOf(ev, single, depth + 1) : undefined;
    if (single.kind !== "unknown") return single.kind === "constant" ? single : undefined;
    const { node, views, perUse, owner, key, wraps, stopsAfter } = single;
    const isPlain = !wraps && (single.partOf ?? single.borrows) === undefined;
    return isPlain ? ev.unknown(node, { views, perUse, owner, key, stopsAfter }) : undefined;
  };
  for (const [declaration, { value, born }] of capturedBy(fn)) {
    const singles = ev.singles(value, ALWAYS);
    const copies = isReassigned(ev.sources, declaration, "anywhere") ? [] : singles.flatMap((one) => copy(one) ?? []);
    if (copies.length === singles.length) scope.slots.set(declaration, { value: ev.anyOf(copies), born });
    else if (singles.some((one) => one.kind !== "run" && one.kind !== "unknown" && ev.modelCalls.reach.isInValue(one)))
      return undefined;
  }
  return { ...fn, scope };
}

function isOfLoadTime(scope: Scope | undefined): boolean {
  return !scope || ([...scope.slots.values()].every(({ born }) => born.phase === 0) && isOfLoadTime(scope.parent));
}
