import type { Execution } from "./execution.js";
import type { Task } from "./frame.js";

/** Makes `tasks` the next step, and counts their visits. */
export function schedule(execution: Execution, tasks: Task[], waiting: Task[]): void {
  const { frame } = execution;
  frame.tasks = tasks;
  frame.triggers = waiting;
  if (tasks.length > 0) frame.step++;
  for (const task of tasks) {
    const { count } = execution.meter(task.node);
    task.visit = ++count.visits;
    count.used++;
  }
  execution.machine.limiter?.reset(execution);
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
