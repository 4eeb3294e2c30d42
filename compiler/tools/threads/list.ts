import { withDatabase, type DatabaseFlags } from "./database.js";
import { cellsOf, jsonLine, Listing, print, printNotes, word } from "./output.js";
import { damageOf, Scan, type Filter, type Scanned } from "./scan.js";
import { snapshotOf, type SavedSnapshot } from "./snapshot.js";

export function listCommand(flags: DatabaseFlags & Filter & { json?: boolean }): Promise<number> {
  return withDatabase(flags, "read", async (database) => {
    const scan = new Scan(database, flags);
    const listing = new Listing(flags.json ? undefined : ["Thread", "Graph", "Status", "Next", "Questions", "Saved"]);
    let status = 0;
    for await (const thread of scan.threads()) {
      const snapshot = await snapshotOrDamage(thread);
      if (typeof snapshot === "string") {
        status = 1;
        await print([`${word(thread.log.id)}: ${snapshot}`], process.stderr);
      } else if (!(await listing.add(...(flags.json ? [lineOf(snapshot)] : rowOf(snapshot))))) return status;
    }
    await listing.flush();
    await printNotes(scan.notes());
    scan.checkKey();
    const isFiltered = (flags.status ?? flags.olderThan) !== undefined;
    if (listing.count === 0 && status === 0 && !flags.json)
      await print([`There is no ${isFiltered ? "such " : ""}thread in ${database.name}.`], process.stderr);
    return status;
  });
}

async function snapshotOrDamage(thread: Scanned): Promise<SavedSnapshot | string> {
  if (thread.damage !== undefined) return thread.damage;
  return snapshotOf(thread.log, thread.loaded, { isNewest: true, withValues: false }).catch(damageOf);
}

function rowOf(snapshot: SavedSnapshot): string[] {
  const { graph, status, next, questions, saved } = cellsOf(snapshot);
  return [word(snapshot.id), graph, status, next, questions, saved];
}

function lineOf({ id, graph, status, isRunning, next, interrupts, updatedAt }: SavedSnapshot): string {
  return jsonLine({ id, graph, status, isRunning, next, questions: interrupts.length, updatedAt });
}
