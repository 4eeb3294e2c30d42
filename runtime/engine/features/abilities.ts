// `run.interrupt`, `run.once` and `run.call`. A module names them unless none of its functions can get at them.
import type { Schema } from "../../dsl/schema.js";
import { Pause, randomId, type Attempt } from "../attempt.js";
import { openQuestionsOf } from "../frame.js";
import type { Abilities } from "../machine.js";
import { liveTask } from "./live.js";
import { once } from "./once.js";

function interrupt(attempt: Attempt, value: unknown, schema: Schema | undefined): unknown {
  const task = liveTask(attempt, "interrupt");
  const found = attempt.execution.call.thread?.answer(attempt, value, schema);
  if (found) return found.answer;
  task.question = { id: task.asked?.id ?? randomId(), value };
  task.asked = undefined;
  task.status = "paused";
  throw new Pause();
}

const callsOf = new WeakMap<Attempt, Promise<unknown>[]>();

function call(attempt: Attempt, spec: unknown, input: unknown): Promise<unknown> {
  const start = async (): Promise<unknown> => {
    const { execution, node } = attempt;
    liveTask(attempt, "call");
    const started = execution.machine.call?.(node, attempt, spec, input);
    if (!started) throw execution.error("stale", node, "calls a graph that the build did not see; run graphc build");
    const calls = callsOf.get(attempt) ?? [];
    callsOf.set(attempt, calls);
    calls.push(started);
    attempt.end ??= () => endCalls(attempt, calls);
    return await started;
  };
  const result = start();
  // A stop or a pause rejects every call of a node, those that it has not come to await too.
  result.catch((error: unknown) => attempt.onRejection?.(error));
  return result;
}

/** A paused node's other calls run on to their own end or pause. Calls that a node leaves behind are stopped. */
async function endCalls(attempt: Attempt, calls: readonly Promise<unknown>[]): Promise<void> {
  attempt.ending = true;
  let running = calls.length;
  const settled = Promise.allSettled(calls.map((one) => one.finally(() => running--)));
  await (attempt.task!.status === "paused" ? settled : new Promise<void>((resolve) => queueMicrotask(resolve)));
  if (running > 0) attempt.abort(new Error("The node that called this graph has ended"));
}

export const abilities: Abilities = { interrupt, once, call, openQuestionsOf };
