import type { Run } from "../../dsl/run.js";
import type { Retry } from "../../dsl/spec.js";
import { Attempt } from "../attempt.js";
import { isRecoverable } from "../task.js";
import { LONGEST_TIMER, sleep } from "../timers.js";
import { adviceOf, isOverBudget } from "./retry-advice.js";

const FIRST_DELAY = 500;
const LONGEST_BACKOFF = 30_000;
/** A server that asks for a longer wait than this is not waited for, since the call holds its thread meanwhile. */
const LONGEST_RETRY_AFTER = 300_000;

type Body = (run: Run, payload: never) => unknown;

/** Runs a node under its `retry` and `timeout`. Each attempt has a `run` and a signal of its own. */
export async function guarded(run: Run, options: object, body: Body): Promise<unknown> {
  const { retry, timeout } = options as { retry?: Retry; timeout?: number };
  const { execution, task } = run as Attempt;
  for (let attempts = 1; ; attempts++) {
    let asked: number;
    try {
      return await runAttempt(new Attempt(execution, task!), timeout, body);
    } catch (error) {
      const mayRetry = retry && attempts < retry.attempts && !execution.stopped && task!.status !== "paused";
      if (!mayRetry || !isRecoverable(execution, error) || isOverBudget(error)) throw error;
      const { isRetryable, wait } = adviceOf(error);
      if (!(retry.when ? retry.when(error) : isRetryable && wait <= LONGEST_RETRY_AFTER)) throw error;
      asked = Math.min(wait, LONGEST_RETRY_AFTER);
    }
    // Tool calls that finished beside one that did not are kept. A subgraph starts afresh. A call inside a finished `run.once`
    // stays too, so that no other gets its idempotency keys.
    task!.children = task!.children?.filter(
      ({ inline, tasks, call }) => call?.retired || (inline && tasks.some(({ status }) => status !== "done")),
    );
    for (const { call } of task!.children ?? []) if (call?.retired) call.retired = true;
    const first = retry.delay ?? FIRST_DELAY;
    const backoff = Math.min(first * 2 ** Math.min(attempts - 1, 31), Math.max(first, LONGEST_BACKOFF));
    await sleep(Math.max(backoff, asked) + (backoff * Math.random()) / 4, run.signal);
    execution.call.thread?.retrying(task!);
  }
}

async function runAttempt(attempt: Attempt, timeout: number | undefined, body: Body): Promise<unknown> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const work = async (): Promise<unknown> => {
    try {
      return await body(attempt, attempt.task!.sent?.payload as never);
    } finally {
      if (attempt.end) await attempt.end();
    }
  };
  try {
    if (timeout === undefined || timeout > LONGEST_TIMER) return await work();
    return await new Promise((resolve, reject) => {
      attempt.signal.addEventListener("abort", () => clearTimeout(timer));
      timer = setTimeout(() => {
        const error = new DOMException(`timed out after ${timeout} ms`, "TimeoutError");
        reject(error);
        attempt.abort(error);
      }, timeout);
      work().then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    attempt.close();
  }
}
