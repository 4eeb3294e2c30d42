// Which two nodes can run in one step, found by following two branches at a time. It takes quadratic time and may name a
// pair that no run has, but it misses none.
import { memo } from "../../graph/collections.js";
import { reachable } from "../../graph/digraph.js";
import { ENTER, indexOf, isFork, isRun, place, placesOf, RUN, type Flow } from "./flow.js";

export interface Pairs {
  running: [number, number][];
  /** The same, and the pairs of which one is a join that waits. */
  meeting: [number, number][];
}

export function pairsOf(flow: Flow): Pairs {
  const count = flow.nodes.length;
  const nodesFrom = memo((at: number): number[] =>
    [...reachable([at], (from) => (isRun(from) ? [] : flow.next(from)))].filter(isRun).map(indexOf),
  );
  const after = memo((node: number): number[] => {
    const late = flow.nodes[node]!.join ? nodesFrom(place(node, ENTER)).filter((other) => other !== node) : [];
    return [...new Set([...flow.next(place(node, RUN)).flatMap(nodesFrom), ...late])];
  });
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
    branches.forEach((branch, index) => branches.slice(index + 1).forEach((other) => meet(branch, other)));
  }

  const pairs: Pairs = { running: [], meeting: [] };
  const awaits = (join: number, other: number): boolean => flow.nodes[join]!.join && flow.feedersOf(join).has(other);
  for (const key of queue) {
    const pair: [number, number] = [Math.floor(key / count), key % count];
    const [a, b] = pair;
    pairs.meeting.push(pair);
    const [aJoins, bJoins] = [flow.nodes[a]!.join, flow.nodes[b]!.join];
    if (!awaits(a, b) && !awaits(b, a)) {
      pairs.running.push(pair);
      meet(after(a), after(b));
    }
    // A join may be held back by a third branch, while the other goes on.
    if (aJoins) meet([a], after(b));
    if (bJoins) meet(after(a), [b]);
    // A spent join gives way to its `else` within the step.
    if (aJoins) meet(nodesFrom(place(a, ENTER)), [b]);
    if (bJoins) meet([a], nodesFrom(place(b, ENTER)));
  }
  return pairs;
}
