import type * as ActivitySdk from "@temporalio/activity";
import { GraphError, messageOf } from "../errors.js";
import { advance } from "./advance.js";
import type { Host } from "./host.js";
import { isPassing } from "./ledger.js";
import { perform } from "./perform.js";
import type { Activities, Plan, Report } from "./protocol.js";
import { stop } from "./stop.js";

export function activitiesOf(host: Host, { ApplicationFailure, Context }: typeof ActivitySdk): Activities {
  /** Sends heartbeats, and keeps every error out of the history, since a message can hold anything. */
  async function activity<T>(work: (signal: AbortSignal) => Promise<T>, verdict: (plan: Plan) => T): Promise<T> {
    const context = Context.current();
    const timer = setInterval(() => context.heartbeat(), context.info.heartbeatTimeoutMs! / 5);
    try {
      return await work(context.cancellationSignal);
    } catch (error) {
      context.log.warn(`graphc: ${messageOf(error)}`);
      if (!isPassing(error) && (error as GraphError).code === "storage") return verdict({ verdict: "unreadable" });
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
        async (signal) => {
          const finished = await perform(host, order, signal);
          if (finished === undefined) return { halted: true, plan: { verdict: "unknown" } };
          return { halted: !finished, ...(order.isAlone && { plan: await advance(host, order.call, signal) }) };
        },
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
