import type { RunRow, RunStorage } from "../../runs/storage.js";
import type { Row } from "../../threads/storage.js";

interface MemoryRuns extends RunStorage {
  /** Resolves once a run is past this turn. */
  changed(run: Pick<RunRow, "id" | "turn">): Promise<void>;
}

/** Keeps records for the life of the process. It knows nothing of leases, so a run has its thread until it ends. */
export function memoryRuns(): MemoryRuns {
  const runs = new Map<string, { row: RunRow; thread: string; events: Row[]; waiting: (() => void)[] }>();
  return {
    read: async (id) => runs.get(id)?.row,
    readLast: async (thread) => [...runs.values()].findLast((run) => run.thread === thread)?.row,
    async commit({ id, seq, turn, ended, data, thread, events }) {
      const old = runs.get(id);
      if (old && (old.row.ended || old.row.turn !== turn - 1)) return false;
      const row = { id, seq, turn, ended, held: !ended, data };
      runs.set(id, { row, thread, events: old?.events ?? [], waiting: [] });
      if (events) runs.get(id)!.events.push({ seq: turn, data: events });
      for (const wake of old?.waiting ?? []) wake();
      return true;
    },
    async nextEvents(id, read) {
      const run = runs.get(id);
      const last = read.at(-1)?.seq ?? -1;
      return run ? [...(run.events = run.events.filter(({ seq }) => seq > last))] : [];
    },
    changed: ({ id, turn }) =>
      new Promise((resolve) => (runs.get(id)?.row.turn === turn ? runs.get(id)!.waiting.push(resolve) : resolve())),
  };
}
