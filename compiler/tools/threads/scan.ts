// Goes through the threads of a database. It holds one page of ids and a few threads at a time.
import { GraphError, messageOf } from "../../../runtime/dsl/errors.js";
import { unescapeName } from "../../../runtime/saving/names.js";
import { stored } from "../../../runtime/saving/storage.js";
import type { Document, Status } from "../../../runtime/threads/document.js";
import type { Loaded, Log } from "../../../runtime/threads/log.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { plural, quote } from "../../diagnostics/words.js";
import { isOutage } from "../../../runtime/storage/postgres/database.js";
import { logOf, type Database } from "./database.js";

const PAGE = 500;

/** How many threads are read at once, to hide the round trips to a server. */
const READ_AHEAD = 8;

const MOST_NAMED = 5;

/** A thread at its newest checkpoint, or why that cannot be read. */
export type Scanned = { log: Log; loaded: Loaded; damage?: undefined } | { log: Log; damage: string };

export interface Filter {
  status?: Status[] | undefined;
  /** In milliseconds. */
  olderThan?: number | undefined;
}

/** A checkpoint that does not say when it was saved is never old. */
export function passes({ document, entry }: Loaded, { status, olderThan }: Filter): boolean {
  const isOld = olderThan === undefined || (entry.time ?? Infinity) < Date.now() - olderThan;
  return isOld && (status?.includes((document as Document).status) ?? true);
}

/** One error for all the threads that the key does not open. `ids` are the first of them. */
export function keyError(ids: readonly string[], count = ids.length): UsageError {
  const names = ids.map(quote).join(", ") + (count > ids.length ? ", …" : "");
  return new UsageError(
    process.env.GRAPHC_KEY === undefined
      ? `GRAPHC_KEY is not set, and is needed for ${plural(count, "encrypted thread")}: ${names}`
      : `GRAPHC_KEY is not the key of ${plural(count, "encrypted thread")}, or the data is damaged: ${names}`,
  );
}

/** Why a thread cannot be read. A server that does not answer is no fault of the thread's, so that is thrown on. */
export function damageOf(error: unknown): string {
  if (isOutage(error)) throw error;
  return messageOf(error).replace(
    /; pass checkpoint: "(\d+)".*$/,
    "; graphc threads show reads it with --checkpoint $1",
  );
}

export class Scan {
  private readonly database: Database;
  private readonly filter: Filter;
  private readonly locked = { ids: [] as string[], count: 0 };
  private undated = 0;

  constructor(database: Database, filter: Filter = {}) {
    this.database = database;
    this.filter = filter;
  }

  /** The threads that pass the filter and those that are damaged, by id. */
  async *threads(): AsyncGenerator<Scanned, void> {
    for await (const names of this.pages()) {
      for (let at = 0; at < names.length; at += READ_AHEAD) {
        const batch = await Promise.all(names.slice(at, at + READ_AHEAD).map((name) => this.read(name)));
        for (const thread of batch) if (thread) yield thread;
      }
    }
  }

  /** What the user should know of the threads that `--older-than` could not judge. */
  notes(): string[] {
    const note = `--older-than leaves out ${plural(this.undated, "thread")} that an earlier release saved with no time`;
    return this.undated > 0 ? [note] : [];
  }

  /** Fails if some threads were left out for want of their key. */
  checkKey(): void {
    if (this.locked.count > 0) throw keyError(this.locked.ids, this.locked.count);
  }

  private async *pages(): AsyncGenerator<string[], void> {
    for (let after = ""; ;) {
      const names = await stored("list the threads", () => this.database.storage.listAfter(after, PAGE));
      yield names;
      if (names.length < PAGE) return;
      const last = names.at(-1)!;
      if (Buffer.compare(Buffer.from(last), Buffer.from(after)) <= 0)
        throw new GraphError("storage", `The ids of the threads after ${quote(after)} are damaged`);
      after = last;
    }
  }

  private async read(name: string): Promise<Scanned | undefined> {
    let log: Log;
    try {
      log = logOf(this.database, unescapeName(name));
    } catch {
      return { log: logOf(this.database, name), damage: "Its id is damaged" };
    }
    try {
      // A load that fails reads the whole thread, so the key is tried first once it is in doubt.
      if (this.locked.count > 0 && (await this.isLocked(log))) return undefined;
      const loaded = await log.load();
      // It has been deleted meanwhile.
      if (!loaded) return undefined;
      if (passes(loaded, this.filter)) return { log, loaded };
      if (loaded.entry.time === undefined && passes(loaded, { status: this.filter.status })) this.undated++;
      return undefined;
    } catch (error) {
      const damage = damageOf(error);
      return (await this.isLocked(log).catch(() => false)) ? undefined : { log, damage };
    }
  }

  private async isLocked(log: Log): Promise<boolean> {
    if ((await log.fitsKey()) !== false) return false;
    if (this.locked.count++ < MOST_NAMED) this.locked.ids.push(log.id);
    return true;
  }
}
