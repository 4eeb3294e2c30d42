// Whether going on from a checkpoint would use somebody's answer.
import { GraphError } from "../../dsl/errors.js";
import type { Document } from "../../threads/document.js";
import type { Log } from "../../threads/log.js";
import { runOf } from "../../threads/seeds.js";
import { savedQuestionsOf } from "../../threads/summary.js";

/** Whether the run of this checkpoint has yet to end, and has asked a question on its way there, or paused at a breakpoint. */
export function isPastPause(log: Log, seq: number, countsBreakpoints = true): Promise<boolean> {
  // A question may be answered while its run is `failed`, if another task of the step has failed.
  return hasPassed(
    log,
    seq,
    ({ status, frame }) => savedQuestionsOf(frame).length > 0 || (countsBreakpoints && status === "paused"),
  );
}

/** Whether the run of this checkpoint has yet to end, and has a row that fits, up to there. */
async function hasPassed(log: Log, seq: number, fits: (document: Document) => boolean): Promise<boolean> {
  let run: string | undefined;
  let [isBranch, oldest] = [true, seq];
  for await (const row of log.history(seq)) {
    const document = (await row.document()) as Document;
    const { status, frame } = document;
    oldest = row.seq;
    if (row.seq === seq) run = runOf(document);
    if (row.seq === seq && status === "done") return false;
    if (runOf(document) !== run) {
      // Only between a branch and where it comes from can the rows of another run lie.
      if (isBranch) continue;
      return false;
    }
    if (fits(document)) return true;
    isBranch = frame.seed?.includes(" ") === true;
    if (frame.step <= 1 && row.entry.kind === "step" && !isBranch) return false;
  }
  // The start of the run may have been pruned.
  return oldest > 1;
}

/**
 * Whether the thread's run was cancelled after an answer. Going on starts the node that was cut short again, so one who
 * could both cancel and go on could have what was approved done any number of times.
 */
export async function isCutAfterAnswer(log: Log): Promise<boolean> {
  const head = await log.load();
  const document = head?.document as Document | undefined;
  if (document?.status !== "failed" || document.error?.code !== "aborted") return false;
  const open = new Set(savedQuestionsOf(document.frame).map(({ id }) => id));
  return hasPassed(log, head!.seq, ({ frame }) => savedQuestionsOf(frame).some(({ id }) => !open.has(id)));
}

/** A run that was queued before the cancel is checked when its turn comes. */
export async function refuseCutAfterAnswer(log: Log): Promise<void> {
  if (await isCutAfterAnswer(log))
    throw new GraphError("invalid-resume", "The run was cancelled after an answer, and this user may not answer");
}
