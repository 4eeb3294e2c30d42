// What a client asks of Temporal about the workflow of a call.
import { setTimeout } from "node:timers/promises";
import type { Client } from "@temporalio/client";
import type { Call } from "./ledger.js";
import { sdk } from "./packages.js";
import { reaching } from "./place.js";
import { WORKFLOW, type Start, type Verdict } from "./protocol.js";

const [SHORTEST_HEARTBEAT, LONGEST_HEARTBEAT] = [1000, 3_600_000];

/** The thread's id is left out, since it may say who the user is. */
export function workflowIdOf(call: string): string {
  return `graphc-${call}`;
}

export class Workflows {
  private readonly client: Client;
  private readonly taskQueue: string;
  private readonly heartbeatMs: number;

  constructor(client: Client, taskQueue: string, leaseMs: number) {
    this.client = client;
    this.taskQueue = taskQueue;
    this.heartbeatMs = Math.min(Math.max(leaseMs, SHORTEST_HEARTBEAT), LONGEST_HEARTBEAT);
  }

  /** Does nothing if the call has had its workflow. */
  start({ id, data: { graph, concurrency } }: Call): Promise<void> {
    const { client, taskQueue, heartbeatMs } = this;
    const start: Start = { call: id, graph, concurrency, heartbeatMs };
    return reaching("start the run on Temporal", async () => {
      try {
        const workflowId = workflowIdOf(id);
        await client.workflow.start(WORKFLOW, {
          workflowId,
          taskQueue,
          args: [start],
          workflowIdReusePolicy: "REJECT_DUPLICATE",
        });
      } catch (error) {
        if (!(error instanceof sdk.WorkflowExecutionAlreadyStartedError)) throw error;
      }
    });
  }

  /** False in doubt: a workflow that is not found may be about to start, or be in another namespace. */
  async isClosed(call: string): Promise<boolean> {
    const found = await this.client.workflow
      .getHandle(workflowIdOf(call))
      .describe()
      .catch(() => undefined);
    return ["COMPLETED", "FAILED", "CANCELLED", "TERMINATED", "TIMED_OUT"].includes(found?.status.name ?? "");
  }

  /** Waits for the workflow to close, through any outage of Temporal. Gives nothing once `signal` aborts. */
  async verdict(call: string, signal: AbortSignal): Promise<Verdict | "killed" | undefined> {
    const handle = this.client.workflow.getHandle(workflowIdOf(call));
    while (!signal.aborted) {
      try {
        return (await this.client.withAbortSignal(signal, () => handle.result())) as Verdict;
      } catch (error) {
        if (error instanceof sdk.WorkflowFailedError) return "killed";
        await setTimeout(1000, undefined, { signal }).catch(() => {});
      }
    }
    return undefined;
  }

  /** The call has ended already, and its workflow would find that out by itself, so a failure here does no harm. */
  async cancel(call: string): Promise<void> {
    const handle = this.client.workflow.getHandle(workflowIdOf(call));
    await this.client.withDeadline(Date.now() + 2000, () => handle.cancel()).catch(() => {});
  }
}
