import { commandOf } from "../dsl/commands.js";
import { messageOf, show } from "../dsl/errors.js";
import { Attempt } from "./attempt.js";
import type { Execution } from "./execution.js";
import type { Task } from "./frame.js";
import type { Values } from "./machine.js";

/** Runs a task's node, and leaves the result in the task. With `drive`, its subgraph goes only as far as that takes it. */
export async function runTask(execution: Execution, task: Task, drive?: Attempt["drive"]): Promise<void> {
  const attempt = new Attempt(execution, task);
  if (drive) attempt.drive = drive;
  let result: unknown;
  let failed = false;
  try {
    result = await execution.machine.step(task.node, "run", execution.frame.state, attempt, task.sent?.payload);
  } catch (error) {
    result = error;
    failed = true;
  }
  if (attempt.end) await attempt.end();
  attempt.close();
  if (attempt.isWaiting) return;
  settle(execution, task, result, failed);
  for (const observer of execution.call.observers) await observer.finished?.(execution, task);
}

/** Gives a task what its node has returned or thrown. It throws a failure that no `onError` takes. */
export function settle(execution: Execution, task: Task, result: unknown, failed: boolean): void {
  if (execution.stopped) throw execution.stopped;
  if (failed && !isRecoverable(execution, result)) throw result;
  if (task.status === "paused") return;
  if (failed) {
    if (execution.machine.recovers?.includes(task.node)) task.failure = { error: result };
    else if (execution.owns(result)) throw result;
    else throw execution.error("node-failed", task.node, `failed: ${messageOf(result)}`, { cause: result });
  } else {
    const command = commandOf(result);
    const jump = typeof command === "object" ? command : undefined;
    const update = jump ? jump.update : result;
    if (update !== undefined && !isUpdate(update)) {
      const what = commandOf(update) ? "a send, goto or overwrite where an update belongs" : show(update);
      const problem = `returned ${what}; a node returns an update, a goto or nothing`;
      throw execution.error("invalid-update", task.node, problem);
    }
    if (jump) task.goto = { to: jump.to };
    task.update = update;
  }
  task.status = "done";
}

/** Whether `retry` and `onError` may see an error: they answer for the work of a node, and not for the call around it. */
export function isRecoverable(execution: Execution, error: unknown): boolean {
  return !execution.owns(error) || ["node-failed", "limit", "budget"].includes(error.code);
}

/** Only a plain object will do: the entries of a list or a `Map`, or inherited keys, would be dropped. */
export function isUpdate(candidate: unknown): candidate is Values {
  if (typeof candidate !== "object" || !candidate || commandOf(candidate)) return false;
  const prototype: unknown = Object.getPrototypeOf(candidate);
  // Each realm has an `Object.prototype` of its own.
  return prototype === Object.prototype || !prototype || !Object.getPrototypeOf(prototype);
}
