// Versions of a large list or record that each cost only what has changed. There are two copies: the last version stays whole,
// as the base of a difference, while the one before it is made into the next.
import type { Json } from "../dsl/saved.js";

type Container = Json[] | { [key: string]: Json };
type Key = string | number;

const steps = new WeakMap<object, { from: object; keys: Key[] }>();

/** The keys that may differ, in the order of their setting, if `after` is the version that follows `before`. */
export function keysSet(before: object, after: object): Key[] | undefined {
  const step = steps.get(after);
  return step?.from === before ? step.keys : undefined;
}

/** Lets go of the version before this one. */
export function forgetEarlier(version: object): void {
  steps.delete(version);
}

export class DoubleBuffer<T extends Container> {
  current: T;
  /** It may be a kept head's, so it is never used up. */
  private readonly first: T;
  private spare: T | undefined;
  private missed: ReadonlyMap<Key, Json> = new Map();

  constructor(first: T) {
    this.current = this.first = first;
  }

  /** The next version. Nobody may still hold the one before `current`. A list gains items only at its end. */
  with(changes: ReadonlyMap<Key, Json>): T {
    const { current } = this;
    if (changes.size === 0) return current;
    const next = this.spare ?? (Object.assign(Array.isArray(current) ? [] : {}, current) as T);
    for (const [key, json] of [...this.missed, ...changes]) (next as Record<Key, Json>)[key] = json;
    steps.delete(current);
    steps.set(next, { from: current, keys: [...changes.keys()] });
    [this.current, this.spare, this.missed] = [next, current === this.first ? undefined : current, changes];
    return next;
  }
}
