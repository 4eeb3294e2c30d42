// Tells followers when there is more to read. What happens in this process is told at once, and the rest is found by one query
// for all of them.

/** A follower that falls further behind than this reads from the database, so a slow one holds no memory. */
const MOST_BATCHES = 8;

export class Subscription {
  /** The database may have more than has been told. */
  isStale = true;
  /** Batches that this process has saved, as their JSON. */
  readonly batches: { seq: number; text: string }[] = [];
  private wake: (() => void) | undefined;

  tell(batch?: { seq: number; text: string }): void {
    if (batch && this.batches.length < MOST_BATCHES) this.batches.push(batch);
    else this.isStale = true;
    this.wake?.();
  }

  /** Resolves when it is next told something. */
  news(): Promise<void> {
    return new Promise((resolve) => (this.wake = resolve));
  }
}

interface Watched {
  subscriptions: Set<Subscription>;
  mark: string | undefined;
}

export class Watcher {
  private readonly watched = new Map<string, Watched>();
  private readonly marksOf: (keys: readonly string[]) => Promise<Map<string, string>>;
  private readonly everyMs: number;
  private readonly isLocal: (key: string) => boolean;
  private isPolling = false;

  constructor(marksOf: Watcher["marksOf"], everyMs: number, isLocal: (key: string) => boolean = () => false) {
    this.marksOf = marksOf;
    this.everyMs = everyMs;
    this.isLocal = isLocal;
  }

  get isFollowed(): boolean {
    return this.watched.size > 0;
  }

  /** It is told when `signal` aborts, too. Call `leave` when done. */
  subscribe(key: string, signal: AbortSignal): { subscription: Subscription; leave: () => void } {
    const subscription = new Subscription();
    const entry = this.watched.get(key) ?? { subscriptions: new Set(), mark: undefined };
    this.watched.set(key, entry);
    entry.subscriptions.add(subscription);
    const leave = (): void => {
      signal.removeEventListener("abort", leave);
      if (entry.subscriptions.delete(subscription) && entry.subscriptions.size === 0) this.watched.delete(key);
      subscription.tell();
    };
    signal.addEventListener("abort", leave);
    if (!this.isPolling) void this.poll();
    return { subscription, leave };
  }

  tell(key: string, batch?: { seq: number; text: string }): void {
    for (const subscription of this.watched.get(key)?.subscriptions ?? []) subscription.tell(batch);
  }

  /** Tells all, and forgets them: one that never reads again would keep the polling, and the process, alive. */
  close(): void {
    for (const key of this.watched.keys()) this.tell(key);
    this.watched.clear();
  }

  private async poll(): Promise<void> {
    this.isPolling = true;
    do {
      await new Promise((resolve) => setTimeout(resolve, this.everyMs));
      const entries = [...this.watched].filter(([key]) => !this.isLocal(key));
      // Followers wait through an outage.
      const marks = entries.length > 0 && (await this.marksOf(entries.map(([key]) => key)).catch(() => undefined));
      for (const [key, entry] of marks ? entries : []) {
        const mark = (marks as Map<string, string>).get(key) ?? "none";
        if (mark !== entry.mark) this.tell(key);
        entry.mark = mark;
      }
    } while (this.watched.size > 0);
    this.isPolling = false;
  }
}
