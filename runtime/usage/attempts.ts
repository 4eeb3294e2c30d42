// The model calls of one attempt: the ceiling that its node declares, and what it leaves behind.
import type { Attempt } from "../engine/attempt.js";

/** A model call that its attempt has yet to see the end of. */
export interface PendingCall {
  over: Promise<void>;
  cancel(reason: unknown): void;
}

/** The calls that count against the `calls` of one attempt's node. */
export interface Allowance {
  attempt: Attempt;
  most: number;
  calls: Set<PendingCall>;
}

const allowances = new WeakMap<Attempt, Allowance>();
const pending = new WeakMap<Attempt, Set<PendingCall>>();

/** Those of an attempt and of the nodes around it. A router has none of its own, and a tool call has its node's. */
export function allowancesOf(innermost: Attempt): Allowance[] {
  const all: Allowance[] = [];
  for (let attempt: Attempt | undefined = innermost; attempt; attempt = attempt.execution.caller) {
    const { machine, frame } = attempt.execution;
    const most = attempt.task && !frame.inline ? machine.step(attempt.node, "calls") : undefined;
    // The case of a module may answer any phase that it does not know with its edge.
    if (typeof most !== "number") continue;
    if (!allowances.has(attempt)) allowances.set(attempt, { attempt, most, calls: new Set() });
    all.push(allowances.get(attempt)!);
  }
  return all;
}

/** An integration may stand one attempt in for every router of a graph, and never close it. */
export function hasEnded({ over, task, execution: { frame, stopped } }: Attempt): boolean {
  if (over || stopped) return true;
  return !task && frame.exits.length === 0 && !frame.tasks.some(({ status }) => status === "pending");
}

/** What a model call is turned away with once its attempt has ended. */
export function endOf({ aborted, execution }: Attempt): unknown {
  return aborted?.error ?? execution.stopped ?? new Error("A model was called after its node had finished");
}

/** Cancels `call` when the attempt ends, unless it is over by then. */
export function endWith(attempt: Attempt, call: PendingCall): void {
  if (!pending.has(attempt)) {
    const calls = new Set<PendingCall>();
    pending.set(attempt, calls);
    attempt.onClose = () => calls.forEach((one) => one.cancel(endOf(attempt)));
    (attempt.execution.listening ??= new Set()).add(attempt);
  }
  const calls = pending.get(attempt)!.add(call);
  void call.over.then(() => calls.delete(call));
}
