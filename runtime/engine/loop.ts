import type { GraphError } from "../dsl/errors.js";
import { Attempt } from "./attempt.js";
import { commit } from "./commit.js";
import type { Call, Execution } from "./execution.js";
import type { Task } from "./frame.js";
import { enforceBounds } from "./visits.js";
import { begin, fail, finish } from "./task.js";

/** Runs a frame from wherever it stands until it ends or pauses. A stop rejects at once, without waiting for nodes. */
export function execute(execution: Execution): Promise<void> {
  return new Promise((resolve, reject) => {
    if (execution.stopped) throw execution.stopped;
    execution.onStop = reject;
    loop(execution).then(resolve, (error: GraphError) => execution.stop(error));
  });
}

/** The one definition of a step: route, admit, run, commit. */
async function loop(execution: Execution): Promise<void> {
  const { machine, frame, call } = execution;
  const { stepper } = machine;
  const { observers } = call;
  const isObserved = observers.length > 0;
  for (let steps = 1; ; steps++) {
    if (frame.exits.length > 0) {
      const routing = stepper.route(execution);
      if (routing) await routing;
    }
    if (execution.stopped) return;
    if (frame.tasks.length === 0) {
      stepper.admit(execution);
      if (isObserved) for (const observer of observers) await observer.scheduled?.(execution);
      if (frame.tasks.length === 0) return;
    }
    if (++call.steps % 1024 === 0) await breathe(call);
    if (execution.stopped || (call.pauseBefore && isHeld(execution))) return;
    enforceBounds(execution, steps);

    const task = frame.tasks[0]!;
    if (stepper.perform) await stepper.perform(execution);
    else if (task.status === "pending") {
      // `perform` in features/parallel.ts, for one task. It is written out here to save a promise on each step.
      const attempt = new Attempt(execution, task);
      let result: unknown;
      let failed = false;
      try {
        result = await begin(execution, task, attempt);
      } catch (error) {
        result = error;
        failed = true;
      }
      if (attempt.end) await attempt.end();
      attempt.close();
      (failed ? fail : finish)(execution, task, result);
      if (isObserved) for (const observer of observers) await observer.finished?.(execution, task);
    }
    if (execution.stopped || frame.tasks.some(isPaused)) return;

    commit(execution);
    if (isObserved) for (const observer of observers) observer.committed?.(execution);
  }
}

function isHeld(execution: Execution): boolean {
  const { frame, call } = execution;
  const isAsked = frame.tasks.some(({ node }) => call.pauseBefore!.includes(execution.qualify(node)));
  return isAsked && (call.thread?.holds(frame) ?? true);
}

function isPaused(task: Task): boolean {
  return task.status === "paused";
}

/** Nodes that never wait for anything real would starve timers, and with them every abort by timeout. */
async function breathe(call: Call): Promise<void> {
  const now = Date.now();
  if (now - (call.yielded ||= now) < 25) return;
  await new Promise((resolve) => setTimeout(resolve));
  call.yielded = Date.now();
}
