import { isOverwrite } from "../dsl/commands.js";
import { messageOf, Refusal, show, type GraphError } from "../dsl/errors.js";
import type { Execution } from "./execution.js";
import { NONE, type Task } from "./frame.js";
import { isField, type Copies, type Machine, type Values } from "./machine.js";

/** Applies an update to `next`. Throws a `Refusal` that follows the writer's name. */
export function apply(machine: Machine, next: Values, update: Values, copies?: Copies): void {
  for (const field in update) {
    const write = update[field];
    if (!isField(machine, field)) throw new Refusal(`wrote ${show(field)}, which is no field of the state`);
    try {
      next[field] = isOverwrite(write) ? write.value : machine.reduce(next, field, write, copies);
    } catch (error) {
      const problem = error instanceof Refusal ? error.message : `its reducer threw: ${messageOf(error)}`;
      throw new Refusal(`wrote ${show(write)} to ${show(field)}, but ${problem}`, { cause: error });
    }
  }
}

/** Applies the writes of a whole step, in the order of its tasks. If one is refused, the state stays as it was. */
export function commit(execution: Execution): void {
  const { machine, frame } = execution;
  const { tasks } = frame;
  const next = { ...frame.state };
  const copies = tasks.length > 1 || tasks[0]!.updates ? new Set() : undefined;
  for (const task of tasks) {
    try {
      if (task.update) apply(machine, next, task.update, copies);
      if (task.updates) for (const update of task.updates) apply(machine, next, update, copies);
    } catch (error) {
      throw refuse(execution, task, error as Refusal);
    }
  }
  execution.onCommit?.(tasks);
  frame.state = next;
  frame.exits = tasks;
  frame.tasks = NONE;
}

export function updatesOf(task: Task): Values[] {
  return task.updates ?? (task.update ? [task.update] : []);
}

/** Forgets a result that cannot be applied, so that a thread runs the mended node again. Its calls are kept. */
export function refuse(execution: Execution, task: Task, { message, cause }: Refusal): GraphError {
  task.status = "pending";
  task.update = task.updates = task.goto = undefined;
  task.children = task.children?.filter(({ call }) => call);
  return execution.error("invalid-update", task.node, message, cause instanceof Refusal ? undefined : { cause });
}
