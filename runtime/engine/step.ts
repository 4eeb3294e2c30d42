// The one definition of a step: route, admit, run, commit. A host runs the tasks between `startStep` and `finishStep`.
import { commit } from "./commit.js";
import type { Execution } from "./execution.js";
import type { Task } from "./frame.js";

/**
 * Routes and admits, from wherever the frame stands. Gives whether `frame.tasks` are to run, which they are not at the
 * end, at a breakpoint or after a stop. It makes a promise only when there is something to wait for.
 */
export function startStep(execution: Execution): boolean | Promise<boolean> {
  const { machine, frame, call } = execution;
  const routing = frame.exits.length > 0 && machine.stepper.route(execution);
  // A closure here would cost an allocation on every step.
  if (routing) return routing.then(startStep.bind(undefined, execution));
  if (execution.stopped) return false;
  const isNew = frame.tasks.length === 0;
  if (isNew) machine.stepper.admit(execution);
  const isDue = ++call.steps % 1024 === 0;
  return isDue || call.observers.length > 0 ? waitFirst(execution, isNew, isDue) : mayRun(execution);
}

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
  execution.call.meter?.stepped(execution);
}

async function waitFirst(execution: Execution, isNew: boolean, isDue: boolean): Promise<boolean> {
  const { call } = execution;
  if (isNew) for (const observer of execution.call.observers) await observer.scheduled?.(execution);
  // Nodes that never wait for anything real would starve timers, and with them every abort by timeout.
  if (isDue && Date.now() - (call.yielded ??= Date.now()) >= 25) {
    await new Promise((resolve) => setTimeout(resolve));
    call.yielded = Date.now();
  }
  return mayRun(execution);
}

/** Stops at a breakpoint, and holds the call to the proved bounds, whatever a cast or an odd input has done since. */
function mayRun(execution: Execution): boolean | Promise<boolean> {
  const { machine, frame, call } = execution;
  if (execution.stopped || frame.tasks.length === 0 || (call.pauseBefore && isHeld(execution))) return false;
  for (const { node, status } of frame.tasks) {
    if (status === "pending" && --execution.visitsOf(node).left < 0)
      throw execution.error("limit", node, `would pass the ${machine.bounds.visits[node]} visits proved for one call`);
  }
  if (++execution.steps > (machine.bounds.steps ?? Infinity))
    throw execution.error(
      "limit",
      frame.tasks[0]!.node,
      `would pass the ${machine.bounds.steps} steps proved for one call`,
    );
  return machine.stepper.start?.(execution) ?? true;
}

function isHeld(execution: Execution): boolean {
  const { frame, call } = execution;
  const isAsked = frame.tasks.some(({ node }) => call.pauseBefore!.includes(execution.qualify(node)));
  return isAsked && (call.thread?.holds(frame) ?? true);
}

/** Commits a step whose tasks have their results. Gives whether the graph goes on, which it does not at a pause. */
export function finishStep(execution: Execution): boolean {
  if (execution.stopped || execution.frame.tasks.some(isPaused)) return false;
  commit(execution);
  execution.call.meter?.stepped(execution);
  for (const observer of execution.call.observers) observer.committed?.(execution);
  return true;
}

function isPaused(task: Task): boolean {
  return task.status === "paused";
}
