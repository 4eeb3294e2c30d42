import type { HeldLease } from "./lease.js";
import { NEWEST, type Entry, type Log } from "./log.js";
import type { Row } from "./storage.js";

/** The rows of the newest `keep` checkpoints and those between them, newest first. */
export async function rowsToKeep(log: Log, keep: number): Promise<{ seq: number; entry: Entry }[]> {
  const staying = [];
  let listed = 0;
  for await (const row of log.history(NEWEST)) {
    staying.push(row);
    if (row.listed && ++listed === keep) break;
  }
  return staying;
}

/** A row that stays and builds on one that goes is written again as a whole document, in the same transaction. */
export async function prune(log: Log, lease: HeldLease, keep: number): Promise<void> {
  const staying = await rowsToKeep(log, keep);
  const oldest = staying.at(-1)?.seq ?? 0;
  const rows: Row[] = [];
  for (const { seq, entry } of staying.filter(({ entry: { parent } }) => parent !== undefined && parent < oldest)) {
    const follows = entry.kind === "progress" ? entry.follows : await log.before(seq, entry);
    rows.push(await log.seal(seq, { ...entry, parent: undefined, follows, patch: [(await log.load(seq))!.document] }));
  }
  await lease.write(rows, oldest);
}
