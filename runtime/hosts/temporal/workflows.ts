// What a client asks of Temporal about the workflow of a call.
import { setTimeout } from "node:timers/promises";
import type { Client, WorkflowExecutionDescription } from "@temporalio/client";
import { show } from "../../dsl/errors.js";
import { reaching } from "./options.js";
import { sdk } from "./packages.js";
import { WORKFLOW, type WorkflowEnd, type Start, type Verdict } from "./protocol.js";
import type { TemporalRun } from "./records.js";

const [SHORTEST_HEARTBEAT, LONGEST_HEARTBEAT] = [1000, 3_600_000];
/** A server that has gone silent would otherwise hold a request for good. */
const DEADLINE_MS = 15_000;
/** A client gives one warning at most this often, however many runs wait. */
const WARNING_GAP_MS = 300_000;

/** The thread's id is left out, since it may say who the user is. */
export function workflowIdOf(call: string): string {
  return `graphc-${call}`;
}

export class Workflows {
  readonly namespace: string;
  /** The task queue, in words. */
  readonly queue: string;
  private readonly client: Client;
  private readonly taskQueue: string;
  private readonly heartbeatMs: number;
  private readonly warned = new Map<string, number>();

  constructor(client: Client, taskQueue: string, leaseMs: number) {
    this.client = client;
    this.taskQueue = taskQueue;
    this.namespace = client.options.namespace;
    this.queue = `the task queue ${show(taskQueue)} in the namespace ${show(this.namespace)}`;
    this.heartbeatMs = Math.min(Math.max(leaseMs, SHORTEST_HEARTBEAT), LONGEST_HEARTBEAT);
  }

  private ask<T>(request: () => Promise<T>, ms = DEADLINE_MS): Promise<T> {
    return this.client.withDeadline(Date.now() + ms, request);
  }

  /** Does nothing if the call has had its workflow. */
  start({ id, data: { graph, concurrency } }: TemporalRun): Promise<void> {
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

  /** Whether the call's workflow belongs in this namespace. */
  isHome({ data }: TemporalRun): boolean {
    return (data.namespace ?? this.namespace) === this.namespace;
  }

  /** Gives nothing if Temporal has no such workflow. */
  describe(call: string): Promise<WorkflowExecutionDescription | undefined> {
    return reaching("ask Temporal about a run", async () => {
      try {
        return await this.ask(() => this.client.workflow.getHandle(workflowIdOf(call)).describe());
      } catch (error) {
        if (error instanceof sdk.WorkflowNotFoundError) return undefined;
        throw error;
      }
    });
  }

  /** False in doubt: a workflow that is not found may be about to start, or be in another namespace. */
  async isOver(call: TemporalRun, mayHaveStarted: boolean): Promise<boolean> {
    try {
      const found = await this.describe(call.id);
      if (!found) return mayHaveStarted && call.data.namespace === this.namespace;
      return ["COMPLETED", "FAILED", "CANCELLED", "TERMINATED", "TIMED_OUT"].includes(found.status.name);
    } catch {
      return false;
    }
  }

  /** Waits for the workflow to close, through any outage of Temporal. Gives nothing once `signal` aborts. */
  async verdict(call: TemporalRun, signal: AbortSignal): Promise<WorkflowEnd | undefined> {
    const handle = this.client.workflow.getHandle(workflowIdOf(call.id));
    let known = this.namespaceId().catch(() => undefined);
    while (!signal.aborted) {
      try {
        return (await this.client.withAbortSignal(signal, () => handle.result())) as Verdict;
      } catch (error) {
        if (error instanceof sdk.WorkflowFailedError) return "killed";
        await setTimeout(1000, undefined, { signal }).catch(() => {});
        if (!(error instanceof sdk.WorkflowNotFoundError) || signal.aborted) continue;
      }
      try {
        if (await this.describe(call.id)) continue;
        const before = await known;
        const now = before && (await this.namespaceId());
        if (now === before) return "gone";
        // A dev server has restarted under this very wait. A new workflow finds in the database where the call stands.
        await this.start(call);
        known = Promise.resolve(now);
      } catch {
        // Temporal is out of reach again, and the next lap waits for it.
      }
    }
    return undefined;
  }

  /** A server that has lost its data gives a namespace of the same name another id. */
  private async namespaceId(): Promise<string | undefined> {
    const { client, namespace } = this;
    const { namespaceInfo } = await this.ask(() => client.workflowService.describeNamespace({ namespace }));
    return namespaceInfo?.id ?? undefined;
  }

  /** Whether no worker has polled the queue of late. A misspelt queue looks just like that. False in doubt. */
  async isUnserved(): Promise<boolean> {
    const { client, namespace, taskQueue: name } = this;
    const request = { namespace, taskQueue: { name } };
    const queue = await this.ask(() => client.workflowService.describeTaskQueue(request)).catch(() => {});
    return queue?.pollers.length === 0;
  }

  warn(text: string): void {
    const now = Date.now();
    for (const [old, at] of this.warned) if (now - at > WARNING_GAP_MS) this.warned.delete(old);
    if (this.warned.has(text)) return;
    this.warned.set(text, now);
    process.emitWarning(text);
  }

  /** The workflow of a call that has ended would find that out by itself, so a failure here is let go. */
  async cancel(call: string): Promise<void> {
    const handle = this.client.workflow.getHandle(workflowIdOf(call));
    await this.ask(() => handle.cancel(), 2000).catch(() => {});
  }
}
