import { END } from "../dsl/commands.js";
import type { Execution } from "./execution.js";
import { newTask, NONE, type Task } from "./frame.js";
import type { Next, Stepper } from "./machine.js";
import { follow } from "./routes.js";
import { schedule } from "./step.js";

function trigger(execution: Execution, exit: Task, next: Next): void {
  if (execution.stopped) throw execution.stopped;
  if (next !== END) execution.frame.triggers = [newTask(next as string, exit.failure)];
  execution.frame.exits = NONE;
}

/** The step of a graph that runs one node at a time. */
export const sequential: Stepper = {
  route(execution) {
    const exit = execution.frame.exits[0]!;
    const next = follow(execution, exit);
    if (next instanceof Promise) return next.then((awaited) => trigger(execution, exit, awaited));
    return trigger(execution, exit, next);
  },

  admit(execution) {
    const { triggers } = execution.frame;
    schedule(execution, execution.machine.limiter?.passAlone(execution, triggers) ?? triggers, NONE);
  },
};
