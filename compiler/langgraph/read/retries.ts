// How often LangGraph may try a node.
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { entriesOf, isLeftOut } from "./arguments.js";
import type { Argument } from "./model.js";

/** A policy with no `maxAttempts` makes this many. */
const ATTEMPTS = 3;

/** For the options of `addNode`, `setNodeDefaults` or `task`. `null` if only a run can tell, and nothing if they have no policy. */
export function attemptsIn(
  ev: Evaluator,
  options: Argument | undefined,
  key = "retryPolicy",
): number | null | undefined {
  const { entries, open } = entriesOf(ev, options);
  const given = entries.get(key);
  if (open) return null;
  if (isLeftOut(ev, given)) return undefined;
  const policy = entriesOf(ev, given);
  const most = policy.entries.get("maxAttempts");
  const counts = (most ? ev.singles(most.value) : []).map((one) =>
    one.kind === "constant" ? Number(one.value ?? ATTEMPTS) : one.kind === "absent" ? ATTEMPTS : NaN,
  );
  const attempts = most ? Math.ceil(Math.max(1, ...counts)) : ATTEMPTS;
  return !policy.open && Number.isSafeInteger(attempts) ? attempts : null;
}
