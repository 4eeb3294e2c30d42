// Warns a waiting caller of a run that gets nowhere. Such a run may yet go on, so it is not failed.
import type { WorkflowExecutionDescription } from "@temporalio/client";
import { messageOf } from "../../dsl/errors.js";
import type { TemporalRun } from "./records.js";
import type { Workflows } from "./workflows.js";

/** A call is looked at once it has stood still for the first of these, and then ever less often. */
const [FIRST_LOOK_MS, LONGEST_GAP_MS] = [3000, 30_000];
/** Temporal keeps a workflow's task ten seconds for the worker that had the last one, before it offers it to all. */
const STICKY_MS = 12_000;
/** One retry is what any deploy makes. */
const WARNING_ATTEMPT = 3;
/** `SCHEDULED` in Temporal's states of a pending activity and of a pending workflow task. */
const SCHEDULED = 1;
/** The start of a workflow, and the scheduling of its first task. */
const FIRST_EVENTS = 2;

/** What a workflow is waiting for. */
interface PendingWork {
  events: number;
  /** The highest among its pending activities and its own task. */
  attempt: number;
  /** How long it may stay like this. Absent if some worker has its work in hand. */
  patienceMs: number | undefined;
  since: number;
}

function pendingWorkOf({ historyLength: events, raw }: WorkflowExecutionDescription): PendingWork {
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

/** Gives a function to call with each reading of a call's record. Temporal is asked nothing while that moves. */
export function stallWarner(workflows: Workflows, over: AbortSignal): (call: TemporalRun) => void {
  const { queue } = workflows;
  let next: { turn: number; gapMs: number; at: number } | undefined;
  let latest: PendingWork | undefined;

  const warningFor = async (call: string): Promise<string | undefined> => {
    const last = latest;
    const found = await workflows.describe(call);
    if (!found) return undefined;
    const look = pendingWorkOf(found);
    const isSame = last?.events === look.events && last.attempt === look.attempt && last.patienceMs === look.patienceMs;
    if (!isSame) latest = look;
    if (last && look.attempt > last.attempt && look.attempt >= WARNING_ATTEMPT)
      return `A run on ${queue} keeps failing on its workers, or losing them; it is tried again, and their logs have the reason`;
    if (look.patienceMs === undefined) return undefined;
    if (await workflows.isUnserved()) return `No worker serves ${queue}; runs wait until graphc worker does`;
    // Temporal lists a worker for five minutes after it has stopped, so only the work that lies there tells.
    if (!isSame || look.since - last.since < look.patienceMs) return undefined;
    return `No worker takes work from ${queue}; its workers have stopped or are full, and runs wait for one`;
  };

  return ({ id, turn }) => {
    const now = Date.now();
    if (turn !== next?.turn) next = { turn, gapMs: FIRST_LOOK_MS, at: now + FIRST_LOOK_MS };
    if (now < next.at) return;
    next = { turn, gapMs: Math.min(next.gapMs * 2, LONGEST_GAP_MS), at: now + next.gapMs };
    void warningFor(id)
      .catch((error: unknown) => messageOf(error))
      .then((text) => text !== undefined && !over.aborted && workflows.warn(text));
  };
}
