// What became of the earlier attempts at an activity. Temporal counts them all alike, and hands each the last heartbeat of
// the one before. An attempt that fails says so in its heartbeat, so the rest have lost their worker.
import type { Info } from "@temporalio/activity";

/** Work that takes its worker down would otherwise do so for ever. */
export const MOST_STARTS = 10;

/** The details of every heartbeat. */
interface Heartbeat {
  /** The attempts that ended in an error. */
  failures: number;
  /** How many of the last of those, in a row, were neither an outage nor a handover. */
  faults: number;
}

export function lastHeartbeat({ heartbeatDetails, isLocal, attempt }: Info): Heartbeat {
  // A local activity has no heartbeat, and its count starts again with its worker.
  if (isLocal) return { failures: attempt - 1, faults: attempt - 1 };
  return (heartbeatDetails as Heartbeat | null | undefined) ?? { failures: 0, faults: 0 };
}

/** The attempts that have lost their worker, and this one. */
export function startsOf(info: Info): number {
  return info.attempt - lastHeartbeat(info).failures;
}
