import { END } from "../dsl/commands.js";
import type { Execution } from "./execution.js";
import { newTask, type Task } from "./frame.js";

/** The trigger itself if its node may run `tasks` more times, or else the one that takes its place, if any. */
export function underLimit(execution: Execution, trigger: Task, tasks: number): Task | undefined {
  const { node, spent } = trigger;
  const { count, limit, max } = execution.meter(node);
  if (count.used + tasks <= max) return trigger;
  if (limit?.else === undefined || spent?.includes(node)) {
    throw execution.error("limit", node, `would pass its limit of ${max} visits`);
  }
  return limit.else === END ? undefined : { ...newTask(limit.else, trigger.cause), spent: [...(spent ?? []), node] };
}

/** Makes `tasks` the next step, and counts their visits. */
export function schedule(execution: Execution, tasks: Task[], waiting: Task[]): void {
  const { frame } = execution;
  frame.tasks = tasks;
  frame.triggers = waiting;
  if (tasks.length > 0) frame.step++;
  let resets: string[] | undefined;
  let last: string | undefined;
  for (const task of tasks) {
    const meter = execution.meter(task.node);
    task.visit = ++meter.count.visits;
    meter.count.used++;
    if (meter.resets && task.node !== last) resets = meter.resets.concat(resets ?? []);
    last = task.node;
  }
  if (resets) for (const node of resets) execution.meter(node).count.used = 0;
}

/** Holds the call to the bounds that the compiler proved, whatever a cast or an odd input has done since. */
export function enforceBounds(execution: Execution, steps: number): void {
  const { tasks } = execution.frame;
  const { bounds } = execution.machine;
  for (const { node, status } of tasks) {
    if (status === "pending" && --execution.meter(node).left < 0) {
      throw execution.error("limit", node, `would pass the ${bounds.visits[node]} visits proved for one call`);
    }
  }
  if (steps > (bounds.steps ?? Infinity)) {
    throw execution.error("limit", tasks[0]!.node, `would pass the ${bounds.steps} steps proved for one call`);
  }
}
