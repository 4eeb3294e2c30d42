// Warns a waiting caller of a run that gets nowhere. Such a run may yet go on, so it is not failed.
import type { WorkflowExecutionDescription } from "@temporalio/client";
import { messageOf } from "../../dsl/errors.js";
import type { Call } from "./ledger.js";
import type { Workflows } from "./workflows.js";

/** A call is looked at once it has stood still for the first of these, and then ever less often. */
const [FIRST_LOOK_MS, LONGEST_GAP_MS] = [3000, 30_000];
/** Temporal keeps a workflow's task ten seconds for the worker that had the last one, before it offers it to all. */
const STICKY_MS = 12_000;
/** One retry is what any deploy makes. */
const TELLING_ATTEMPT = 3;
/** `SCHEDULED` in Temporal's states of a pending activity and of a pending workflow task. */
const SCHEDULED = 1;
/** The start of a workflow, and the scheduling of its first task. */
const FIRST_EVENTS = 2;

/** What a workflow is waiting for. */
interface Look {
  events: number;
  /** The highest among its pending activities and its own task. */
  attempt: number;
  /** How long it may stay like this. Absent if some worker has its work in hand. */
  patienceMs: number | undefined;
  since: number;
}

function lookOf({ historyLength: events, raw }: WorkflowExecutionDescription): Look {
  const { pendingWorkflowTask: own } = raw;
  const pending = [...(raw.pendingActivities ?? []), ...(own ? [own] : [])];
  const isWaiting = pending.length > 0 && pending.every(({ state }) => Number(state) === SCHEDULED);
  const isBackingOff = raw.pendingActivities?.some(({ nextAttemptScheduleTime }) => nextAttemptScheduleTime);
  const patienceMs = own && events > FIRST_EVENTS ? STICKY_MS : FIRST_LOOK_MS;
  return {
    events,
    attempt: Math.max(0, ...pending.map(({ attempt }) => attempt ?? 0)),
    patienceMs: isWaiting && !isBackingOff ? patienceMs : undefined,
    since: Date.now(),
  };
}

export class Doubts {
  private turn: number | undefined;
  private gapMs = FIRST_LOOK_MS;
  private lookAt = 0;
  private last: Look | undefined;
  private readonly workflows: Workflows;
  private readonly over: AbortSignal;

  constructor(workflows: Workflows, over: AbortSignal) {
    this.workflows = workflows;
    this.over = over;
  }

  /** Takes note of where the call stands. Temporal is asked nothing while it moves. */
  note({ id, turn }: Call): void {
    const now = Date.now();
    if (turn !== this.turn) [this.turn, this.gapMs, this.lookAt] = [turn, FIRST_LOOK_MS, now + FIRST_LOOK_MS];
    if (now < this.lookAt) return;
    this.lookAt = now + this.gapMs;
    this.gapMs = Math.min(this.gapMs * 2, LONGEST_GAP_MS);
    void this.doubt(id)
      .catch((error: unknown) => messageOf(error))
      .then((text) => text !== undefined && !this.over.aborted && this.workflows.warn(text));
  }

  private async doubt(call: string): Promise<string | undefined> {
    const { workflows, last } = this;
    const found = await workflows.describe(call);
    if (!found) return undefined;
    const look = lookOf(found);
    const isSame = last?.events === look.events && last.attempt === look.attempt && last.patienceMs === look.patienceMs;
    if (!isSame) this.last = look;
    const { queue } = workflows;
    if (last && look.attempt > last.attempt && look.attempt >= TELLING_ATTEMPT)
      return `A run on ${queue} keeps failing on its workers, or losing them; it is tried again, and their logs have the reason`;
    if (look.patienceMs === undefined) return undefined;
    if (await workflows.isUnserved()) return `No worker serves ${queue}; runs wait until graphc worker does`;
    // Temporal lists a worker for five minutes after it has stopped, so only the work that lies there tells.
    if (!isSame || look.since - last.since < look.patienceMs) return undefined;
    return `No worker takes work from ${queue}; its workers have stopped or are full, and runs wait for one`;
  }
}
