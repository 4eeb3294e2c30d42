// `prune` and `delete`. Each thread is changed under its lease, as by the checkpointer's own methods.
import { GraphError } from "../../../runtime/dsl/errors.js";
import { Envelope } from "../../../runtime/saving/envelope.js";
import { stored } from "../../../runtime/saving/storage.js";
import { Lease } from "../../../runtime/threads/lease.js";
import { NEWEST, type Log } from "../../../runtime/threads/log.js";
import { prune, rowsToKeep } from "../../../runtime/threads/prune.js";
import type { IndexRow } from "../../../runtime/threads/thread-index.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { plural } from "../../diagnostics/words.js";
import { existingLog, logOf, withDatabase, type Database, type DatabaseFlags } from "./database.js";
import { print, printNotes, word } from "./output.js";
import { damageOf, keyError, passes, Scan, type Filter } from "./scan.js";

/** How long a thread stays claimed if this process dies. It is a checkpointer's default. */
const LEASE_MS = 30_000;

interface RemoveFlags extends DatabaseFlags, Filter {
  dryRun?: boolean;
  yes?: boolean;
}

interface Removal {
  verb: "prune" | "delete";
  /** It reads the thread, and so needs its key. */
  needsKey: boolean;
  wouldChange(log: Log): Promise<boolean>;
  change(database: Database, log: Log, lease: Lease): Promise<void>;
}

const hasFilter = ({ status, olderThan }: Filter): boolean => (status ?? olderThan) !== undefined;

export async function pruneCommand(
  ids: string[],
  flags: RemoveFlags & { all?: boolean; keep: number },
): Promise<number> {
  if (flags.all && ids.length > 0) throw new UsageError("give ids or --all, and not both");
  if (ids.length === 0 && !flags.all && !hasFilter(flags))
    throw new UsageError("say which threads to prune: ids, --older-than, --status or --all");
  return remove(ids, flags, flags, {
    verb: "prune",
    needsKey: true,
    async wouldChange(log) {
      const oldest = (await rowsToKeep(log, flags.keep)).at(-1);
      return oldest !== undefined && (await log.newest(oldest.seq - 1)) > 0;
    },
    async change(database, log, lease) {
      // A thread in the clear does not show that the key is its owner's, so a row that is written again stays in the clear.
      const envelope = (await log.fitsKey()) === undefined ? new Envelope(undefined) : database.envelope;
      await prune(logOf({ ...database, envelope }, log.id), lease, flags.keep);
    },
  });
}

export async function deleteCommand(ids: string[], flags: RemoveFlags): Promise<number> {
  if (ids.length === 0 && !hasFilter(flags))
    throw new UsageError("say which threads to delete: ids, --older-than or --status");
  // A thread that is old may still wait for its answer.
  return remove(
    ids,
    flags,
    { olderThan: flags.olderThan, status: flags.status ?? ["done"] },
    {
      verb: "delete",
      needsKey: false,
      wouldChange: async () => true,
      change: (_database, _log, lease) => lease.write([], NEWEST),
    },
  );
}

function remove(ids: string[], flags: RemoveFlags, filter: Filter, removal: Removal): Promise<number> {
  const { verb } = removal;
  const { dryRun = false } = flags;
  const isById = ids.length > 0;
  if (isById && hasFilter(flags)) throw new UsageError("give ids, or --older-than and --status, and not both");
  if (!isById && !dryRun && !flags.yes)
    throw new UsageError(`this could ${verb} many threads for good; see which with --dry-run, and go ahead with --yes`);

  return withDatabase(flags, dryRun ? "read" : "write", async (database) => {
    const scan = new Scan(database, filter);
    const done = dryRun ? `would ${verb}` : `${verb}d`;
    let [changed, skipped] = [0, 0];
    const threads = isById ? await named(database, ids, removal) : scan.threads();
    for await (const { log, damage } of threads) {
      const outcome = damage ?? (await removeOne(database, log, removal, isById ? undefined : filter, dryRun));
      if (outcome === false) continue;
      if (outcome === true) changed++;
      else skipped++;
      if (outcome === true) await print([`${done} ${word(log.id)}`]);
      else await print([`skipped ${word(log.id)}: ${outcome}`], process.stderr);
    }
    const which = isById || !filter.status ? "thread" : `${filter.status.join(" or ")} thread`;
    const rest = skipped > 0 ? `, and skipped ${skipped.toLocaleString("en-US")}` : "";
    await print([`${done} ${plural(changed, which)} in ${database.name}${rest}`], process.stderr);
    await printNotes(scan.notes());
    scan.checkKey();
    return skipped > 0 ? 1 : 0;
  });
}

/** All are looked up first, so that a slip in one id changes nothing. */
async function named(
  database: Database,
  ids: string[],
  { verb, needsKey }: Removal,
): Promise<{ log: Log; damage?: undefined }[]> {
  const threads = [];
  for (const id of new Set(ids)) {
    const log = logOf(database, id);
    // A served thread has metadata and queued runs before it has a checkpoint.
    const isIndexed = verb === "delete" && (await indexed(log)) !== undefined;
    if (!isIndexed) await existingLog(database, id);
    if (needsKey && (await log.fitsKey()) === false) throw keyError([id]);
    threads.push({ log });
  }
  return threads;
}

function indexed({ storage, name }: Log): Promise<IndexRow | undefined> {
  return stored("read the index of threads", () => storage.index?.get(name));
}

/** A thread that looks old and done may have input that a server has accepted. */
async function hasQueuedRuns(log: Log): Promise<boolean> {
  const row = await indexed(log);
  return row !== undefined && row.runs > row.ended;
}

/** Whether the thread was changed, or would be, or else why it was skipped. */
async function removeOne(
  database: Database,
  log: Log,
  removal: Removal,
  filter: Filter | undefined,
  dryRun: boolean,
): Promise<boolean | string> {
  const [busy, queued] = ["a call is using it", "a run is queued on it"];
  try {
    if (!(await removal.wouldChange(log))) return false;
    if (dryRun) return (await log.isHeld()) ? busy : filter && (await hasQueuedRuns(log)) ? queued : true;
    return await Lease.hold(database.storage, log, LEASE_MS, async (lease) => {
      // A call may have come and gone since the thread was chosen.
      const loaded = filter && (await log.load());
      if (filter && !(loaded && passes(loaded, filter))) return false;
      if (filter && (await hasQueuedRuns(log))) return queued;
      await removal.change(database, log, lease);
      return true;
    });
  } catch (error) {
    // An error with a cause is the database's own, such as a full disk, and the next thread would meet it too.
    if (!(error instanceof GraphError) || error.cause !== undefined) throw error;
    return error.code === "thread-busy" ? busy : damageOf(error);
  }
}
