// Who may go back to an earlier checkpoint.
import { show } from "../../dsl/errors.js";
import type { Document } from "../../threads/document.js";
import type { Log } from "../../threads/log.js";
import { runOf } from "../../threads/seeds.js";
import { badRequest } from "./errors.js";
import type { Permits } from "./permits.js";
import type { Service } from "./service.js";

/**
 * The checkpoint that a call is to branch from, or nothing if that is the newest. `replays` says that the call keeps what is
 * pending there. Past a pause, that would use someone's answer again, so it takes the right to answer.
 */
export async function branchOf(
  { runs }: Service,
  { id, permits }: { id: string; permits: Permits },
  checkpoint: string | undefined,
  replays: boolean,
): Promise<string | undefined> {
  if (checkpoint === undefined) return undefined;
  const log = runs.parts.logOf(id);
  const seq = /^[1-9]\d{0,14}$/.test(checkpoint) || (checkpoint === "0" && !replays) ? Number(checkpoint) : -1;
  if (seq === (await log.newest())) return undefined;
  await permits.require("edit");
  if (seq !== (await log.newest(seq)))
    throw badRequest("checkpoint", `${show(checkpoint)} is not one of this thread's`);
  if (replays && !(await permits.may("answer")) && (await isPastPause(log, seq))) await permits.require("answer");
  return checkpoint;
}

/** Whether the run of this checkpoint has yet to end, and has paused on its way there. */
export async function isPastPause(log: Log, seq: number): Promise<boolean> {
  let run: string | undefined;
  for await (const row of log.history(seq)) {
    const document = (await row.document()) as Document;
    if (row.seq === seq) run = runOf(document);
    if (row.seq === seq && document.status === "done") return false;
    // A branch of another run may lie between two rows of this one.
    if (runOf(document) !== run) continue;
    if (document.status === "paused") return true;
    if (document.frame.step <= 1 && row.entry.kind === "step" && !document.frame.seed?.includes(" ")) return false;
  }
  // The start of the run has been pruned.
  return true;
}
