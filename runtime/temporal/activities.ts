import type * as ActivitySdk from "@temporalio/activity";
import { GraphError, messageOf } from "../errors.js";
import { isOutage } from "../postgres/database.js";
import { advance } from "./advance.js";
import type { Host } from "./host.js";
import { perform } from "./perform.js";
import type { Activities, Order, Plan, Report } from "./protocol.js";
import { stop } from "./stop.js";

export function activitiesOf(host: Host, { ApplicationFailure, Context }: typeof ActivitySdk): Activities {
  /** The calls for which a failed task on this worker is planning. One is enough when many fail together. */
  const failing = new Set<string>();

  async function report(order: Order, signal: AbortSignal): Promise<Report> {
    const { call, isAlone } = order;
    const issued = Math.floor(Context.current().info.currentAttemptScheduledTimestampMs);
    const ending = await perform(host, order, issued, signal);
    if (ending === "unknown") return { halted: true, plan: { verdict: "unknown" } };
    // A failure must stop the other tasks now, and an activity of its own would wait in the queue behind them.
    if (ending === "failed" && !failing.has(call)) {
      failing.add(call);
      return { halted: true, plan: await advance(host, call, signal).finally(() => failing.delete(call)) };
    }
    return { halted: ending !== "finished", ...(isAlone && { plan: await advance(host, call, signal) }) };
  }

  /** Sends heartbeats, and keeps every error out of the history, since a message can hold anything. */
  async function activity<T>(work: (signal: AbortSignal) => Promise<T>, verdict: (plan: Plan) => T): Promise<T> {
    const context = Context.current();
    const { heartbeatTimeoutMs } = context.info;
    const timer = heartbeatTimeoutMs ? setInterval(() => context.heartbeat(), heartbeatTimeoutMs / 5) : undefined;
    try {
      return await work(context.cancellationSignal);
    } catch (error) {
      context.log.warn(`graphc: ${messageOf(error)}`);
      if (!isOutage(error) && (error as GraphError).code === "storage") return verdict({ verdict: "unreadable" });
      const failure = ApplicationFailure.retryable("The worker could not finish; its log has the reason", "graphc");
      throw Object.assign(failure, { stack: "" });
    } finally {
      clearInterval(timer);
    }
  }

  return {
    graphcAdvance: (call) =>
      activity(
        (signal) => advance(host, call, signal),
        (plan) => plan,
      ),
    graphcTask: (order) =>
      activity<Report>(
        (signal) => report(order, signal),
        (plan) => ({ halted: true, plan }),
      ),
    graphcCancel: (call) =>
      activity<Plan>(
        async () => {
          await stop(host.ledger, call, new GraphError("aborted", "The run was cancelled on Temporal"));
          return { verdict: "ended" };
        },
        (plan) => plan,
      ),
  };
}
