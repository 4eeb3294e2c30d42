import { Pause, type Attempt } from "../attempt.js";
import type { Task } from "../frame.js";

/** The task of an attempt, if the attempt may still use `run[method]` on it. */
export function liveTask({ task, aborted, execution, over }: Attempt, method: "interrupt" | "once" | "call"): Task {
  if (!task) throw new Error(`A router cannot use run.${method}; use it in a node`);
  if (aborted || execution.stopped) throw aborted?.error ?? execution.stopped;
  if (over) throw new Error(`run.${method} was used after its node had finished`);
  // Calls that run side by side pause on their own, so one that has paused does not hold back the next.
  if (method === "call" ? task.question : task.status === "paused") throw new Pause();
  return task;
}
