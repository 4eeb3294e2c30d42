// Metering: what a generated module names, and what the integration of a model library calls.
import type { ModelName } from "../dsl/usage.js";
import type { Attempt } from "../engine/attempt.js";
import type { Meter } from "../engine/meter.js";
import { UsageMeter } from "./meter.js";
import { MeteredCall, type ModelCall } from "./model-call.js";
import { checkUsageOptions } from "./options.js";

export type { ModelName, Tokens } from "../dsl/usage.js";
export type { ModelCall, ModelCallResult } from "./model-call.js";
export { unblocking } from "./waiting.js";

export const meter: Meter = {
  check: checkUsageOptions,
  open(root, { budget, prices, onUsage }) {
    root.call.meter = new UsageMeter({ budgets: budget ? [budget] : [], prices, onUsage });
    root.call.meter.started(root);
  },
};

/**
 * Waits for its turn under the budget, records the call durably, and only then lets the request leave. Rejects with
 * `budget`, and gives no promise if there is nothing to wait for. A node's `calls` is counted by `attempt`, so that must be
 * the node's own. In a graph that is not metered it does nothing. `isRepeat` is for the retry of a request that was
 * set aside, which is held to tokens and money and is no further call.
 */
export function startModelCall(attempt: Attempt, model: ModelName, isRepeat = false): ModelCall | Promise<ModelCall> {
  const metering = attempt.execution.call.meter as UsageMeter | undefined;
  if (!metering) return { finish: () => undefined, takeBack: () => undefined, setAside: () => undefined };
  const call = new MeteredCall(metering, attempt, model, isRepeat);
  return call.start()?.then(() => call) ?? call;
}
