// Meters the model calls of one call to a graph, or on Temporal those of one activity.
import type { Usage } from "../dsl/usage.js";
import type { Attempt } from "../engine/attempt.js";
import type { Execution } from "../engine/execution.js";
import { isOverBudget } from "../engine/features/retry-advice.js";
import type { CallMeter } from "../engine/meter.js";
import { runsOf } from "./budgets.js";
import { RUN, usageIn, type Ledger } from "./ledger.js";
import type { Metering, MeterSettings } from "./model-call.js";
import { ModelCallQueue, threadLedger } from "./queue.js";
import { spend } from "./spend.js";

export class UsageMeter implements CallMeter, Metering {
  readonly settings: MeterSettings;
  declare root: Execution;
  declare queue: ModelCallQueue;
  showsMoney = false;
  private snapshot: { ledger: Ledger | undefined; usage: Usage } | undefined;

  /** With no `queue`, the ledger is that of the call's thread. */
  constructor(settings: MeterSettings, queue?: ModelCallQueue) {
    this.settings = settings;
    if (queue) this.queue = queue;
  }

  started(root: Execution): void {
    const { call, machine, frame } = root;
    const { prices, onUsage } = this.settings;
    this.root = root;
    this.queue ??= new ModelCallQueue(threadLedger(call.thread), call.thread?.ledger as Ledger | undefined);
    const isStreamed = call.observers.some((observer) => "emitted" in observer);
    this.showsMoney = isStreamed || !!(prices ?? onUsage ?? call.thread ?? machine.readsUsage);
    frame.usage ??= this.soFar();
  }

  stepped(execution: Execution): void {
    execution.frame.usage = this.soFar();
    // The ids must be saved with the step, before any of its tasks goes to a worker.
    if (execution.machine.budget || execution.parent?.frame.runs) runsOf(execution);
  }

  private soFar(): Usage {
    const { ledger } = this.queue;
    if (!this.snapshot || this.snapshot.ledger !== ledger) this.snapshot = { ledger, usage: usageIn(ledger, RUN) };
    return this.snapshot.usage;
  }

  usage({ execution }: Attempt): Usage {
    let at = execution;
    while (!at.frame.usage && at.parent) at = at.parent;
    return { ...at.frame.usage! };
  }

  codeOf(cause: unknown): "budget" | undefined {
    return isOverBudget(cause) ? "budget" : undefined;
  }

  spend(attempt: Attempt, model: unknown, fn: unknown, usageOf: unknown): Promise<unknown> {
    const result = spend(this, attempt, model, fn, usageOf);
    // A stop or a spent budget rejects every call of a node, those that it has not come to await too.
    result.catch((error: unknown) => attempt.onRejection?.(error));
    return result;
  }
}
