import { GraphError, show } from "../dsl/errors.js";
import type { Machine } from "../engine/machine.js";

/** The way out for pending work that no `migrate` can carry over. */
export const FINISH_OR_DISCARD = "finish the step on the earlier build, or give new input with `discard`";

export function mismatch(machine: Machine, problem: string, details?: { cause: unknown }): GraphError {
  return new GraphError(
    "thread-mismatch",
    `The thread does not fit ${show(machine.name)} as it is now: ${problem}`,
    details,
  );
}
