// For a branch at each place: how soon it is sure to have written a field, and which joins wait until it has.
import { memo } from "../graph/collections.js";
import { reachable } from "../graph/digraph.js";
import { END } from "../graph/graph.js";
import type { Flow } from "./model/flow.js";
import { ENTER, indexOf, isRun, place, placesOf, stageOf, type Move } from "./model/places.js";

export interface WriteAhead {
  /** `Infinity` behind a loop or a join. */
  steps: number;
  /** With `END` if no run can finish first. */
  joins: string[];
}

export function surelyWrites({ writes }: Move, field: string): boolean {
  return writes.some((write) => write.field === field && write.sure);
}

/** Settles a value for each place that depends on those of the places after it. `update` says whether it has changed one. */
export function settleBackwards(flow: Flow, first: Iterable<number>, update: (at: number) => boolean): void {
  const queue = new Set(first);
  for (const at of queue) {
    queue.delete(at);
    if (update(at)) for (const before of flow.previous(at)) queue.add(before);
  }
}

const NEVER = { steps: Infinity, held: 0n };

/** The function gives the places from `starts` on that can lead to a write of the field. */
export function writesAheadIn(flow: Flow): (field: string, starts: ReadonlySet<number>) => Map<number, WriteAhead> {
  const names = [END, ...flow.joins.map((join) => flow.nodes[join]!.name)];
  const all = (1n << BigInt(names.length)) - 1n;
  const joinsIn = memo((held: bigint) => names.filter((_, index) => held & (1n << BigInt(index))));
  /** The joins that a branch holds back, a bit for each. Those of one loop may give up waiting for each other. */
  const heldAt = memo((at: number): bigint => {
    if (stageOf(at) !== ENTER && !isRun(at)) return all;
    const holds = (join: number): boolean =>
      flow.feedersOf(join).has(indexOf(at)) &&
      !(flow.isJoin(at) && flow.regionOf.get(at) === flow.regionOf.get(place(join, ENTER)));
    return flow.joins.reduce((mask, join, index) => (holds(join) ? mask | (2n << BigInt(index)) : mask), 1n);
  });

  return (field, starts) => {
    const later = reachable(starts, flow.next);
    const writers = [...later].filter((at) => flow.moves[at]!.some((move) => surelyWrites(move, field)));
    const places = reachable(writers, (at) => flow.previous(at).filter((before) => later.has(before)));
    const found = new Map([...places].map((at) => [at, { steps: Infinity, held: all }]));
    const from = (at: number): typeof NEVER => found.get(at) ?? NEVER;
    const after = (move: Move): typeof NEVER => {
      if (surelyWrites(move, field) || move.never) return { steps: 0, held: all };
      const taken = move.to.filter(({ count }) => count === "one").map((arrival) => from(arrival.place));
      if (taken.length === 0) return worstOf(move.ends ? [] : placesOf(move).map(from));
      return taken.reduce((a, b) => ({ steps: Math.min(a.steps, b.steps), held: a.held | b.held }));
    };
    settleBackwards(flow, places, (at) => {
      if (!places.has(at)) return false;
      const [old, worst] = [from(at), worstOf(flow.moves[at]!.map(after))];
      const next = {
        steps: flow.isJoin(at) ? Infinity : worst.steps + Number(isRun(at)),
        held: worst.held & heldAt(at),
      };
      found.set(at, next);
      return next.steps !== old.steps || next.held !== old.held;
    });
    return new Map([...found].map(([at, { steps, held }]) => [at, { steps, joins: joinsIn(held) }]));
  };
}

/** With no way on, a branch ends and writes nothing. */
function worstOf(ways: readonly (typeof NEVER)[]): typeof NEVER {
  return ways.length === 0
    ? NEVER
    : ways.reduce((a, b) => ({ steps: Math.max(a.steps, b.steps), held: a.held & b.held }));
}
