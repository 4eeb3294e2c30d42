import type * as ActivitySdk from "@temporalio/activity";
import { GraphError, messageOf } from "../../dsl/errors.js";
import { isOutage } from "../../storage/postgres/database.js";
import { advance } from "./advance.js";
import { faultOf, isLasting, isPassing, verdictOn } from "./faults.js";
import { startsOf, lastHeartbeat } from "./heartbeat.js";
import type { Host } from "./host.js";
import { perform } from "./perform.js";
import type { Activities, TaskRequest, Plan, TaskReport } from "./protocol.js";
import { stop } from "./stop.js";

/** With the workflow's delays between attempts, these take about a minute, as long as a task waits out an outage. */
const MOST_FAULTS = 12;

export function activitiesOf(host: Host, { ApplicationFailure, Context }: typeof ActivitySdk): Activities {
  /** The calls for which a failed task on this worker is planning. One is enough when many fail together. */
  const failing = new Set<string>();

  async function report(request: TaskRequest, signal: AbortSignal): Promise<TaskReport> {
    const { call, isAlone } = request;
    const { info } = Context.current();
    const ending = await perform(host, request, Math.floor(info.currentAttemptScheduledTimestampMs), signal);
    if (ending === "unknown") return { halted: true, plan: { verdict: "unknown" } };
    const halted = ending !== "finished" && ending !== "had-finished";
    // The turn after this task may be what took the last worker down. As an activity of its own, its starts are counted.
    if (ending.startsWith("had-") && startsOf(info) > 1) return { halted };
    // A failure must stop the other tasks now, and an activity of its own would wait in the queue behind them.
    if (ending.endsWith("failed") && !failing.has(call)) {
      failing.add(call);
      return { halted, plan: await advance(host, call, 1, signal).finally(() => failing.delete(call)) };
    }
    return { halted, ...(isAlone && { plan: await advance(host, call, 1, signal) }) };
  }

  /** Ends a call that no further attempt would get on with. If this worker may not even do that, its client does. */
  async function giveUp(call: string, error: unknown): Promise<Plan> {
    const verdict = verdictOn(error);
    const detail = messageOf(isOutage(error) ? (error as GraphError).cause : error);
    await stop(host.records, call, faultOf(verdict, detail)).catch(() => {});
    return { verdict };
  }

  /** Sends heartbeats, and keeps every error out of the history, since a message can hold anything. */
  async function activity<T>(
    call: string,
    work: (signal: AbortSignal) => Promise<T>,
    verdict: (plan: Plan) => T,
  ): Promise<T> {
    const context = Context.current();
    const { info, cancellationSignal: signal } = context;
    const heartbeat = lastHeartbeat(info);
    const { heartbeatTimeoutMs } = info;
    const timer = heartbeatTimeoutMs
      ? setInterval(() => context.heartbeat(heartbeat), heartbeatTimeoutMs / 5)
      : undefined;
    try {
      return await work(signal);
    } catch (error) {
      context.log.warn(`graphc: ${messageOf(error)}`);
      if (!isOutage(error) && (error as GraphError).code === "storage") return verdict({ verdict: "unreadable" });
      const mayPass = signal.aborted || (isPassing(error) && !host.records.db.isClosed());
      const faults = mayPass ? 0 : heartbeat.faults + 1;
      if (isLasting(error) || faults >= MOST_FAULTS) return verdict(await giveUp(call, error));
      context.heartbeat({ failures: heartbeat.failures + 1, faults });
      const failure = ApplicationFailure.retryable("The worker could not finish; its log has the reason", "graphc");
      throw Object.assign(failure, { stack: "" });
    } finally {
      clearInterval(timer);
    }
  }

  return {
    graphcAdvance: (call) =>
      activity(
        call,
        (signal) => advance(host, call, startsOf(Context.current().info), signal),
        (plan) => plan,
      ),
    graphcTask: (request) =>
      activity<TaskReport>(
        request.call,
        (signal) => report(request, signal),
        (plan) => ({ halted: true, plan }),
      ),
    graphcCancel: (call) =>
      activity<Plan>(
        call,
        async () => {
          await stop(host.records, call, new GraphError("aborted", "The run was cancelled on Temporal"));
          return { verdict: "ended" };
        },
        (plan) => plan,
      ),
  };
}
