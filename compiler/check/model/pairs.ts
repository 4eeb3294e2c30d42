// Which two nodes can run in one step, found by following two branches at a time. It takes quadratic time and may name a
// pair that no run has, but it misses none.
import { memo } from "../../graph/collections.js";
import { reachable } from "../../graph/digraph.js";
import type { Flow } from "./flow.js";
import { ENTER, indexOf, isFork, isRun, place, placesOf, RUN } from "./places.js";

/** A wide fork has millions of pairs, so only those that are wanted are listed. */
export type PairList = (isWanted?: (a: number, b: number) => boolean) => [number, number][];

export interface Pairs {
  running: PairList;
  /** The same, and the pairs of which one is a join that waits. */
  meeting: PairList;
}

export function pairsOf(flow: Flow): Pairs {
  const count = flow.nodes.length;
  const nodesFrom = memo((at: number): number[] =>
    [...reachable([at], (from) => (isRun(from) ? [] : flow.next(from)))].filter(isRun).map(indexOf),
  );
  const joins = flow.nodes.map(({ join }) => join);
  const following = flow.nodes.map((): number[] | undefined => undefined);
  const follow = (node: number): number[] => {
    const late = joins[node] ? nodesFrom(place(node, ENTER)).filter((other) => other !== node) : [];
    return [...new Set([...flow.next(place(node, RUN)).flatMap(nodesFrom), ...late])];
  };
  const after = (node: number): number[] => (following[node] ??= follow(node));
  const seen = new Uint8Array(count * count);
  const queue: number[] = [];
  const meet = (firsts: readonly number[], seconds: readonly number[]): void => {
    for (const a of firsts) {
      for (const b of seconds) {
        const key = a < b ? a * count + b : b * count + a;
        if (a !== b && !seen[key]) seen[key] = queue.push(key) && 1;
      }
    }
  };
  for (const move of flow.liveMoves().filter(isFork)) {
    const branches = placesOf(move).map(nodesFrom);
    branches.forEach((branch, index) => {
      for (let other = index + 1; other < branches.length; other++) meet(branch, branches[other]!);
    });
  }

  const awaits = (join: number, other: number): boolean => joins[join]! && flow.feedersOf(join).has(other);
  const bothRun = (a: number, b: number): boolean => !awaits(a, b) && !awaits(b, a);
  for (const key of queue) {
    const a = Math.floor(key / count);
    const b = key % count;
    if (bothRun(a, b)) meet(after(a), after(b));
    // A join may be held back by a third branch, while the other goes on.
    if (joins[a]) meet([a], after(b));
    if (joins[b]) meet(after(a), [b]);
    // A spent join gives way to its `else` within the step.
    if (joins[a]) meet(nodesFrom(place(a, ENTER)), [b]);
    if (joins[b]) meet([a], nodesFrom(place(b, ENTER)));
  }
  const meeting: PairList = (isWanted = () => true) =>
    queue
      .filter((key) => isWanted(Math.floor(key / count), key % count))
      .map((key) => [Math.floor(key / count), key % count]);
  return { meeting, running: (isWanted = () => true) => meeting((a, b) => isWanted(a, b) && bothRun(a, b)) };
}
