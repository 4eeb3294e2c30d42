// What a client asks of Temporal about the workflow of a call.
import { setTimeout } from "node:timers/promises";
import type { Client } from "@temporalio/client";
import { show } from "../errors.js";
import type { Call } from "./ledger.js";
import { sdk } from "./packages.js";
import { reaching } from "./place.js";
import { WORKFLOW, type Start, type Verdict } from "./protocol.js";

const [SHORTEST_HEARTBEAT, LONGEST_HEARTBEAT] = [1000, 3_600_000];
/** A server that has gone silent would otherwise hold a request for good. */
const DEADLINE_MS = 15_000;

/** The thread's id is left out, since it may say who the user is. */
export function workflowIdOf(call: string): string {
  return `graphc-${call}`;
}

export class Workflows {
  private readonly client: Client;
  private readonly taskQueue: string;
  private readonly heartbeatMs: number;
  private hasWarned = false;

  constructor(client: Client, taskQueue: string, leaseMs: number) {
    this.client = client;
    this.taskQueue = taskQueue;
    this.heartbeatMs = Math.min(Math.max(leaseMs, SHORTEST_HEARTBEAT), LONGEST_HEARTBEAT);
  }

  private ask<T>(request: () => Promise<T>, ms = DEADLINE_MS): Promise<T> {
    return this.client.withDeadline(Date.now() + ms, request);
  }

  /** Does nothing if the call has had its workflow. */
  start({ id, data: { graph, concurrency } }: Call): Promise<void> {
    const { client, taskQueue, heartbeatMs } = this;
    const start: Start = { call: id, graph, concurrency, heartbeatMs };
    return reaching("start the run on Temporal", async () => {
      try {
        const workflowId = workflowIdOf(id);
        await this.ask(() =>
          client.workflow.start(WORKFLOW, {
            workflowId,
            taskQueue,
            args: [start],
            workflowIdReusePolicy: "REJECT_DUPLICATE",
          }),
        );
      } catch (error) {
        if (!(error instanceof sdk.WorkflowExecutionAlreadyStartedError)) throw error;
      }
    });
  }

  /** False in doubt: a workflow that is not found may be about to start, or be in another namespace. */
  async isClosed(call: string): Promise<boolean> {
    const found = await this.ask(() => this.client.workflow.getHandle(workflowIdOf(call)).describe()).catch(() => {});
    return ["COMPLETED", "FAILED", "CANCELLED", "TERMINATED", "TIMED_OUT"].includes(found?.status.name ?? "");
  }

  /** Waits for the workflow to close, through any outage of Temporal. Gives nothing once `signal` aborts. */
  async verdict(call: Call, signal: AbortSignal): Promise<Verdict | "killed" | undefined> {
    const handle = this.client.workflow.getHandle(workflowIdOf(call.id));
    while (!signal.aborted) {
      try {
        return (await this.client.withAbortSignal(signal, () => handle.result())) as Verdict;
      } catch (error) {
        if (error instanceof sdk.WorkflowFailedError) return "killed";
        await setTimeout(1000, undefined, { signal }).catch(() => {});
        // A dev server forgets its workflows when it restarts. A new one finds in the database where the call stands.
        if (error instanceof sdk.WorkflowNotFoundError && !signal.aborted) await this.start(call).catch(() => {});
      }
    }
    return undefined;
  }

  /** A misspelt queue looks just like workers that are down, so the run waits, and this says why. */
  async warnIfUnserved(): Promise<void> {
    const { client, taskQueue: name } = this;
    const { namespace } = client.options;
    const request = { namespace, taskQueue: { name } };
    const queue = await this.ask(() => client.workflowService.describeTaskQueue(request)).catch(() => {});
    if (queue?.pollers.length !== 0 || this.hasWarned) return;
    this.hasWarned = true;
    process.emitWarning(
      `No worker serves the task queue ${show(name)} in the namespace ${show(namespace)}; runs wait until graphc worker does`,
    );
  }

  /** The workflow of a call that has ended would find that out by itself, so a failure here is let go. */
  async cancel(call: string): Promise<void> {
    const handle = this.client.workflow.getHandle(workflowIdOf(call));
    await this.ask(() => handle.cancel(), 2000).catch(() => {});
  }
}
