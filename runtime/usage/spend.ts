import type { Tokens } from "../dsl/usage.js";
import type { Attempt } from "../engine/attempt.js";
import { endOf, hasEnded } from "./attempts.js";
import { MeteredCall, type Metering } from "./model-call.js";
import { unblocking } from "./waiting.js";

/** Serves `run.spend`. */
export async function spend(
  metering: Metering,
  attempt: Attempt,
  name: unknown,
  fn: unknown,
  usageOf: unknown,
): Promise<unknown> {
  if (typeof name !== "string" || name === "" || typeof fn !== "function" || typeof usageOf !== "function")
    throw new TypeError("run.spend takes a model's name, a function that calls it, and one that reads its usage");
  if (hasEnded(attempt)) throw endOf(attempt);
  const call = new MeteredCall(metering, attempt, { name });
  const turn = call.start();
  if (turn) await unblocking(turn, () => metering.root.machine.adapter?.readAhead?.());
  let result: unknown;
  try {
    result = await call.around(fn as () => unknown);
  } catch (error) {
    await call.finish({ failed: true, cutOff: isAbort(error) });
    throw error;
  }
  let tokens: Tokens | undefined;
  try {
    tokens = await (usageOf as (result: unknown) => Promise<Tokens | undefined>)(result);
  } finally {
    await call.finish({ tokens });
  }
  return result;
}

/** The clients of OpenAI and Anthropic name every error `Error`, so the class counts too. */
function isAbort(error: unknown): boolean {
  return error instanceof Object && /Abort|Timeout/.test(`${(error as Error).name} ${error.constructor.name}`);
}
