// A listener, a generator or an async function that is not awaited is followed where it is handed over, but may run later.
// If something that it has read is changed afterwards, the spec is read again, and such code then knows that by its type.
import { isAccess, isAssignment, isDropped, methodOf, ts } from "../../typescript/index.js";
import { reachedFrom } from "./escaped.js";
import type { Evaluator } from "./evaluator.js";
import { loosen } from "./modules.js";
import type { ListValue, ObjectValue, Slot, Value } from "./values.js";

type Changeable = Slot | ObjectValue | ListValue;

/** The code that may run later and is being followed, with all that it has read and the declaration or literal of each. */
export interface Deferral {
  since: number;
  reads: Map<Changeable, ts.Node>;
}

export function deferred<T>(ev: Evaluator, work: () => T): T {
  const { now } = ev;
  if (ev.dialect || now.phase === 0) return work();
  const deferral: Deferral = { since: ev.birth().time, reads: new Map() };
  now.deferrals.push(deferral);
  const result = work();
  now.deferrals.pop();
  for (const [read, node] of deferral.reads) now.readLater.set(read, node);
  return result;
}

/** Notes the read of a variable. Returns whether it may have been assigned by the time that this code runs. */
export function readsLate(ev: Evaluator, slot: Slot, declaration: ts.Node, name: ts.Node): boolean {
  const deferral = ev.now.deferrals.at(-1);
  if (!deferral || ev.isOld(slot)) return false;
  if (!isOnlyFilled(name)) noteLateRead(ev, slot.value);
  if (slot.born.time > deferral.since) return false;
  deferral.reads.set(slot, declaration);
  return ev.changedLater.has(declaration);
}

/** As in `results.push(x)` or `results[key] = x`, which do not hang on what the container holds. */
function isOnlyFilled({ parent }: ts.Node): boolean {
  if (!isAccess(parent)) return false;
  const use = parent.parent;
  if (!ts.isCallExpression(use))
    return isAssignment(use) && use.left === parent && use.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  return use.expression === parent && /^(push|add|set)$/.test(methodOf(use)) && isDropped(use);
}

/** Notes the read of the containers that a value leads to. */
export function noteLateRead(ev: Evaluator, value: Value): void {
  const deferral = ev.now.deferrals.at(-1);
  if (!deferral) return;
  for (const one of reachedFrom(ev, [value])) {
    if ((one.kind !== "object" && one.kind !== "list") || ev.isOld(one) || one.born.time > deferral.since) continue;
    deferral.reads.set(one, one.node);
    for (const key of ev.changedLater.get(one.node) ?? []) loosen(one, key);
  }
}

export function noteLateChange(ev: Evaluator, changed: Changeable, key?: string): void {
  const node = ev.now.readLater.get(changed);
  if (!node || ev.changedLater.get(node)?.has(key)) return;
  ev.changedLater.set(node, new Set(ev.changedLater.get(node)).add(key));
  ev.lateChanges++;
}
