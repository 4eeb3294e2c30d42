// Who may go back to an earlier checkpoint.
import { show } from "../../dsl/errors.js";
import { isPastPause } from "../runner/answered.js";
import { seqOf } from "../../threads/log.js";
import { badRequest, HttpError } from "./errors.js";
import type { Permits } from "./permits.js";
import type { ServedGraph, Service } from "./service.js";

export interface Target {
  id: string;
  graph: ServedGraph;
  permits: Permits;
  isPaused: boolean;
}

export function notYoursToAnswer(): HttpError {
  return new HttpError(409, "thread-paused", "The thread waits for an answer that is not yours to give");
}

/** The checkpoint that a call is to branch from, or nothing if that is the newest. `replays` says that the call keeps what is pending there. */
export async function branchOf(
  service: Service,
  thread: Target,
  checkpoint: string | undefined,
  replays: boolean,
): Promise<string | undefined> {
  if (checkpoint === undefined) return undefined;
  const { id, permits, isPaused } = thread;
  const log = service.runs.parts.logOf(id);
  const seq = checkpoint === "0" && !replays ? 0 : (seqOf(checkpoint) ?? -1);
  if (seq === (await log.newest())) return undefined;
  await permits.require("edit");
  if (seq !== (await log.newest(seq)))
    throw badRequest("checkpoint", `${show(checkpoint)} is not one of this thread's`);
  if (replays) await requireAnswerAt(service, thread, seq);
  // A branch leaves the question behind.
  if (isPaused && !(await permits.may("answer"))) throw notYoursToAnswer();
  return checkpoint;
}

/** To replay or edit a run that has asked a question is to decide what its answer is used for. By default at the newest checkpoint. */
export async function requireAnswerAt({ runs }: Service, { id, graph, permits }: Target, seq?: number): Promise<void> {
  if (await permits.may("answer")) return;
  const log = runs.parts.logOf(id);
  const at = seq ?? (await log.newest());
  // A client's own breakpoints guard nothing.
  if (at > 0 && (await isPastPause(log, at, !!graph.preset.pauseBefore?.length))) await permits.require("answer");
}
