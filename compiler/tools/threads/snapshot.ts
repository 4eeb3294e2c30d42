// A checkpoint as it was saved, read with no module.
import { questionsOf } from "../../../runtime/engine/frame.js";
import { decodeFrame, positionOf, type Document } from "../../../runtime/threads/document.js";
import type { Snapshot } from "../../../runtime/threads/graph.js";
import type { Loaded, Log } from "../../../runtime/threads/log.js";
import { RUN, THREAD, usageIn } from "../../../runtime/usage/ledger.js";
import { StandInCodec } from "./stand-ins.js";

/** What `getState` gives, and whose it is. JSON shows what an earlier release did not record as `null`. */
export type SavedSnapshot = Omit<Snapshot, "updatedAt"> & { id: string; graph: string | null; updatedAt: Date | null };

const codec = new StandInCodec();

/** Without `withValues`, the state is left empty and the parent out, which saves reading them. */
export async function snapshotOf(
  log: Log,
  { seq, entry, document: json, before }: Omit<Loaded, "weight"> & { before?: () => Promise<number> },
  { isNewest, withValues }: { isNewest: boolean; withValues: boolean },
): Promise<SavedSnapshot> {
  const { status, frame: saved, usage, error } = json as Document;
  const frame = decodeFrame(withValues ? saved : { ...saved, state: [] }, codec);
  const { next, step } = positionOf(frame);
  return {
    id: log.id,
    graph: saved.layout.graph ?? null,
    status,
    isRunning: isNewest && status === "pending" && (await log.isHeld()) === true,
    next,
    interrupts: questionsOf(frame),
    ...(status === "failed" && error && { error }),
    checkpoint: String(seq),
    ...(withValues && { parent: String(await (before?.() ?? log.before(seq, entry))) }),
    step,
    updatedAt: entry.time === undefined ? null : new Date(entry.time),
    usage: { run: usageIn(usage, RUN), thread: usageIn(usage, THREAD) },
    values: frame.state,
  };
}
