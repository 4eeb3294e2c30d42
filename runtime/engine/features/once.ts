import type { Effect } from "../../dsl/run.js";
import { Pause, type Attempt } from "../attempt.js";
import type { Task } from "../frame.js";
import { idempotencyKey, seedOf } from "./keys.js";
import { liveTask } from "./live.js";

/** The `run.once`s of each task that are under way. */
const underWay = new WeakMap<Task, Map<string, { attempt: Attempt; result: Promise<unknown> }>>();

/** Serves `run.once`. A pause or a stop rejects those that the node has not come to await too, which is no fault. */
export function once(attempt: Attempt, key: string, fn: (effect: Effect) => unknown): Promise<unknown> {
  const result: Promise<unknown> = keptOrRun(attempt, key, fn).catch((error: unknown) => {
    if (error instanceof Pause || attempt.execution.stopped) result.catch(() => {});
    throw error;
  });
  return result;
}

async function keptOrRun(attempt: Attempt, key: string, fn: (effect: Effect) => unknown): Promise<unknown> {
  const task = liveTask(attempt, "once");
  const kept = (task.kept ??= new Map());
  if (kept.has(key)) return kept.get(key);
  if (!underWay.has(task)) underWay.set(task, new Map());
  const running = underWay.get(task)!;
  const earlier = running.get(key);
  if (earlier?.attempt === attempt) return await earlier.result;
  // A retry waits for what a failed attempt has begun. What has timed out may never end.
  if (earlier && !earlier.attempt.aborted) {
    await earlier.result.catch(() => {});
    return await keptOrRun(attempt, key, fn);
  }
  const { thread } = attempt.execution.call;
  const work = (): unknown => fn({ idempotencyKey: idempotencyKey(seedOf(attempt), key) });
  const keep = async (): Promise<unknown> => {
    if (thread) return thread.once(attempt, key, work);
    const result = await work();
    // An attempt that timed out may finish late, and must not replace what its successor has used.
    if (!attempt.over || !kept.has(key)) kept.set(key, result);
    return result;
  };
  const result = keep().finally(() => running.get(key)?.attempt === attempt && running.delete(key));
  running.set(key, { attempt, result });
  return await result;
}
