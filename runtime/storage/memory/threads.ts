import { yielding } from "../../saving/yielding.js";
import { createCheckpointer, type Checkpointer, type CheckpointerOptions } from "../../threads/checkpointer.js";
import { NEWEST } from "../../threads/log.js";
import type { Row, StorageMethods, ThreadStorage } from "../../threads/storage.js";
import { MemoryIndex } from "./thread-index.js";

/** The first index whose row comes after `seq`. */
function after(rows: readonly Row[], seq: number): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rows[middle]!.seq <= seq) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function memoryStorage(): ThreadStorage {
  const threads = new Map<string, Row[]>();
  const leases = new Map<string, { owner: string; lapses: number }>();
  const index = new MemoryIndex();
  const methods = yielding<Omit<StorageMethods, "listAfter">>({
    async claim(thread, owner, ms) {
      if ((leases.get(thread)?.lapses ?? 0) > Date.now()) return false;
      leases.set(thread, { owner, lapses: Date.now() + ms });
      return true;
    },
    async write(thread, owner, ms, added, dropBelow = 0) {
      if (leases.get(thread)?.owner !== owner) return false;
      leases.set(thread, { owner, lapses: Date.now() + ms });
      const rows = threads.get(thread) ?? [];
      rows.splice(0, after(rows, dropBelow - 1));
      for (const { summary, ...row } of added) {
        if (summary) index.save(thread, summary);
        const at = after(rows, row.seq - 1);
        rows.splice(at, rows[at]?.seq === row.seq ? 1 : 0, row);
      }
      if (rows.length > 0) threads.set(thread, rows);
      else threads.delete(thread);
      if (dropBelow === NEWEST) index.entries.delete(thread);
      return true;
    },
    async release(thread, owner) {
      if (leases.get(thread)?.owner === owner) leases.delete(thread);
    },
    isHeld: async (thread) => (leases.get(thread)?.lapses ?? 0) > Date.now(),
    async read(thread, upTo, limit) {
      const rows = threads.get(thread) ?? [];
      const end = after(rows, upTo);
      return rows.slice(Math.max(0, end - limit), end).reverse();
    },
    list: async () => [...threads.keys()],
    async close() {},
  });
  return { ...methods, index };
}

/** Keeps threads for the life of the process. It saves and refuses just what the databases do. */
export function memoryCheckpointer(options?: CheckpointerOptions): Checkpointer {
  return createCheckpointer(memoryStorage(), options);
}
