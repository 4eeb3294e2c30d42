import type { IndexRow, Label, Summary, ThreadIndex } from "../../threads/thread-index.js";

type Entry = Omit<IndexRow, "labels"> & { labels: Label[] };
type Place = Pick<IndexRow, "updated" | "thread">;

function newestFirst(a: Place, b: Place): number {
  return b.updated - a.updated || (a.thread === b.thread ? 0 : a.thread < b.thread ? 1 : -1);
}

/** A search looks at every thread. */
export class MemoryIndex implements ThreadIndex {
  readonly entries = new Map<string, Entry>();

  find: ThreadIndex["find"] = async ({ tags, after, limit, ...wanted }) => {
    const fits = (entry: Entry): boolean =>
      (["graph", "status", "owner"] as const).every((key) => (wanted[key] ?? entry[key]) === entry[key]) &&
      tags.every((tag) => entry.labels.some((label) => label.tag === tag)) &&
      (!after || newestFirst(after, entry) < 0);
    return [...this.entries.values()].filter(fits).sort(newestFirst).slice(0, limit);
  };

  get: ThreadIndex["get"] = async (thread) => this.entries.get(thread);

  create: ThreadIndex["create"] = async (given) => {
    if (this.entries.has(given.thread)) return false;
    const rest = { status: "empty", updated: given.created, questions: undefined, runs: 0, ended: 0 } as const;
    this.entries.set(given.thread, { ...given, ...rest, labels: [...given.labels] });
    return true;
  };

  label: ThreadIndex["label"] = async (thread, labels) => {
    const entry = this.entries.get(thread);
    if (entry) this.entries.set(thread, { ...entry, labels: merged(entry.labels, labels) });
  };

  /** No thread in memory is of an earlier format. */
  unread: ThreadIndex["unread"] = async () => [];

  fill: ThreadIndex["fill"] = async (thread, summary) => this.save(thread, summary);

  save(thread: string, { graph, status, time, questions, labels }: Summary): void {
    const old = this.entries.get(thread);
    const kept = { thread, owner: undefined, created: time, runs: 0, ended: 0, ...old };
    const changed = { graph: graph ?? old?.graph, status, updated: time, questions };
    this.entries.set(thread, { ...kept, ...changed, labels: merged(old?.labels ?? [], labels) });
  }
}

function merged(old: readonly Label[], added: readonly Label[]): Label[] {
  return [...new Map([...old, ...added].map((label) => [label.name, label])).values()];
}
