import { commandOf } from "../dsl/commands.js";
import { messageOf, show } from "../dsl/errors.js";
import type { Attempt } from "./attempt.js";
import type { Execution } from "./execution.js";
import type { Task } from "./frame.js";
import type { Values } from "./machine.js";

/** Calls a task's node. The caller awaits the result, and hands it to `finish` or `fail`. */
export function begin(execution: Execution, task: Task, attempt: Attempt): unknown {
  return execution.machine.run(task.node, execution.frame.state, attempt, task.sent?.payload);
}

export function finish(execution: Execution, task: Task, result: unknown): void {
  if (execution.stopped) throw execution.stopped;
  if (task.status === "paused") return;
  const command = commandOf(result);
  const jump = typeof command === "object" ? command : undefined;
  const update = jump ? jump.update : result;
  if (update !== undefined && !isUpdate(update)) {
    const what = commandOf(update) ? "a send, goto or overwrite where an update belongs" : show(update);
    throw execution.error("invalid-update", task.node, `returned ${what}; a node returns an update, a goto or nothing`);
  }
  if (jump) task.goto = { to: jump.to };
  task.update = update;
  task.status = "done";
}

export function fail(execution: Execution, task: Task, error: unknown): void {
  if (execution.stopped) throw execution.stopped;
  if (!isRecoverable(execution, error)) throw error;
  if (task.status === "paused") return;
  if (execution.machine.recovers?.includes(task.node)) {
    task.failure = { error };
    task.status = "done";
  } else if (execution.owns(error)) throw error;
  else throw execution.error("node-failed", task.node, `failed: ${messageOf(error)}`, { cause: error });
}

/** Whether `retry` and `onError` may see an error: they answer for the work of a node, and not for the call around it. */
export function isRecoverable(execution: Execution, error: unknown): boolean {
  return !execution.owns(error) || error.code === "node-failed" || error.code === "limit";
}

/** Only a plain object will do: the entries of a list or a `Map`, or inherited keys, would be dropped. */
export function isUpdate(candidate: unknown): candidate is Values {
  if (typeof candidate !== "object" || candidate === null || commandOf(candidate)) return false;
  const prototype: unknown = Object.getPrototypeOf(candidate);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}
