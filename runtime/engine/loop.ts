// Drives the step with every task in this process.
import type { GraphError } from "../dsl/errors.js";
import { Attempt } from "./attempt.js";
import type { Execution } from "./execution.js";
import { finishStep, startStep } from "./step.js";
import { settle } from "./task.js";

/** Runs a frame until it ends or pauses, or does other `work` on it. A stop rejects at once, without waiting for nodes. */
export function execute(execution: Execution, work: (execution: Execution) => Promise<void> = loop): Promise<void> {
  return new Promise((resolve, reject) => {
    if (execution.stopped) throw execution.stopped;
    execution.onStop = reject;
    work(execution).then(resolve, (error: GraphError) => execution.stop(error));
  });
}

async function loop(execution: Execution): Promise<void> {
  const { machine, frame } = execution;
  do {
    const started = startStep(execution);
    if (!(started === true || (await started)) || execution.stopped) return;
    const task = frame.tasks[0]!;
    if (machine.stepper.perform) await machine.stepper.perform(execution);
    else if (task.status === "pending") {
      // `runTask`, written out to save a promise on each step.
      const attempt = new Attempt(execution, task);
      let result: unknown;
      let failed = false;
      try {
        result = await machine.step(task.node, "run", frame.state, attempt, task.sent?.payload);
      } catch (error) {
        result = error;
        failed = true;
      }
      if (attempt.end) await attempt.end();
      attempt.close();
      settle(execution, task, result, failed);
      // oxlint-disable-next-line unicorn/no-useless-length-check -- It saves an iterator on each step.
      if (execution.call.observers.length > 0)
        for (const observer of execution.call.observers) await observer.finished?.(execution, task);
    }
  } while (finishStep(execution));
}
