// Tells the activities of a worker when their work is no longer wanted, with two queries for them all.
import { setTimeout } from "node:timers/promises";
import type { RunTables } from "../../storage/postgres/runs.js";

const INTERVAL_MS = 200;

/** A task that its owner runs, or the turn that a call is being taken on from. */
type Subject = { call: string; task: number; owner: string } | { call: string; turn: number };

export class Watch {
  private readonly watched = new Map<Subject, () => void>();
  private isPolling = false;
  private readonly tables: RunTables;

  constructor(tables: RunTables) {
    this.tables = tables;
  }

  /** Calls `lost` at most once. Gives the way to stop watching. */
  add(subject: Subject, lost: () => void): () => void {
    this.watched.set(subject, lost);
    if (!this.isPolling) void this.poll();
    return () => void this.watched.delete(subject);
  }

  private async poll(): Promise<void> {
    this.isPolling = true;
    while (this.watched.size > 0) {
      await setTimeout(INTERVAL_MS, undefined, { ref: false });
      // Every write is fenced, so a look that fails only lets unwanted work go on a little longer.
      await this.look([...this.watched.keys()]).catch(() => {});
    }
    this.isPolling = false;
  }

  private async look(subjects: Subject[]): Promise<void> {
    const tasks = subjects.filter((subject) => "task" in subject);
    const calls = subjects.flatMap((subject) => ("turn" in subject ? subject.call : []));
    const owners = new Set(tasks.length > 0 ? await this.tables.owning(tasks) : []);
    const turns = new Map((calls.length > 0 ? await this.tables.turns(calls) : []).map(({ id, turn }) => [id, turn]));
    for (const subject of subjects) {
      if ("task" in subject ? owners.has(subject.owner) : turns.get(subject.call) === subject.turn) continue;
      const lost = this.watched.get(subject);
      this.watched.delete(subject);
      lost?.();
    }
  }
}
