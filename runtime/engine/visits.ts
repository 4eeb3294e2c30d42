import type { Execution } from "./execution.js";
import type { Task } from "./frame.js";

/** Makes `tasks` the next step, and counts their visits. */
export function schedule(execution: Execution, tasks: Task[], waiting: Task[]): void {
  const { frame } = execution;
  frame.tasks = tasks;
  frame.triggers = waiting;
  if (tasks.length > 0) frame.step++;
  for (const task of tasks) {
    const { count } = execution.visitsOf(task.node);
    task.visit = ++count.visits;
    count.used++;
  }
  execution.machine.limiter?.reset(execution);
}
