// Counts how often one branch, with all that it forks into, can get to a goal without making a blocked move.
import { components, isCyclic } from "../../graph/digraph.js";
import type { Flow } from "../model/flow.js";
import { isRun, placesOf, type Move } from "../model/places.js";
import { multiplies, without } from "./cuts.js";

export interface Group {
  places: number[];
  /** A branch can go round in it, running nodes. */
  loops: boolean;
  /** One branch in it can become several that leave it. */
  multiplies: boolean;
  /** It is one place, where branches wait for each other. */
  isJoin: boolean;
  /** For each move that leaves it, the groups that it leads to. */
  exits: number[][];
  moves: Move[];
}

/** How often a branch at a place gets to a goal. It is never, in the groups before `first`. */
export type Arrivals = ((at: number) => number) & { first: number };

export class Paths {
  /** Each before all that it leads to. */
  readonly groups: Group[];
  /** The index of the first group with a join on a cycle, which can let branches go any number of times. */
  readonly firstCyclicJoin: number;
  private readonly groupOf = new Map<number, number>();
  /** For each group, the first one that leads to it, or else itself. */
  private readonly firstBefore: Int32Array;

  constructor(flow: Flow, places: readonly number[], blocked: ReadonlySet<Move>) {
    const inside = new Set(places);
    const unblocked = without(flow, blocked);
    const next = (at: number): number[] => unblocked(at).filter((to) => inside.has(to));
    const found = components(places, next);
    found.forEach((group, index) => group.forEach((at) => this.groupOf.set(at, index)));
    this.groups = found.map((group, index) => {
      const own = group.flatMap((at) => flow.moves[at]!.filter((move) => !blocked.has(move)));
      const ways = own
        .map((move) => ({
          move,
          to: placesOf(move)
            .flatMap((to) => this.groupOf.get(to) ?? [])
            .filter((to) => to !== index),
        }))
        .filter(({ to }) => to.length > 0);
      return {
        places: group,
        loops: isCyclic(group, next) && group.some(isRun),
        multiplies: multiplies(own, (at) => this.groupOf.get(at) === index),
        isJoin: group.length === 1 && flow.isJoin(group[0]!),
        exits: ways.map(({ to }) => to),
        moves: ways.map(({ move }) => move),
      };
    });
    this.firstBefore = Int32Array.from(found.keys());
    this.groups.forEach(({ exits }, index) => {
      for (const exit of exits) for (const to of exit) this.firstBefore[to] = Math.min(this.firstBefore[to]!, index);
    });
    const tangled = found.findIndex((group) => group.length > 1 && group.some((at) => flow.isJoin(at)));
    this.firstCyclicJoin = tangled < 0 ? Infinity : tangled;
  }

  indexAt(at: number): number | undefined {
    return this.groupOf.get(at);
  }

  /**
   * For each place, the most times that a branch there gets to the group of `goal`. Where a group `stops` it, a branch
   * counts for nothing, since the caller counts those that leave such a group.
   */
  arrivals(goal: number, stops?: (group: Group) => boolean): Arrivals {
    const last = this.groupOf.get(goal)!;
    // From the goal backwards, and only as far as some group leads to it.
    const counts = [1];
    let first = this.firstBefore[last]!;
    for (let index = last - 1; index >= first; index--) {
      const group = this.groups[index]!;
      let count = 0;
      if (!stops?.(group)) {
        for (const exit of group.exits) {
          let sum = 0;
          for (const to of exit) if (to <= last) sum += counts[last - to]!;
          count = group.multiplies ? count + sum : Math.max(count, sum);
        }
      }
      counts.push(group.multiplies && group.loops && count > 0 ? Infinity : count);
      if (count > 0) first = Math.min(first, this.firstBefore[index]!);
    }
    const from = (at: number): number => {
      const index = this.groupOf.get(at);
      return index !== undefined && index >= first && index <= last ? counts[last - index]! : 0;
    };
    return Object.assign(from, { first });
  }

  /** For each place, the most nodes that one branch from there can run. */
  longest(): (at: number) => number {
    const lengths = new Float64Array(this.groups.length);
    for (let index = this.groups.length - 1; index >= 0; index--) {
      const { places, loops, exits } = this.groups[index]!;
      const rest = exits.flat().reduce((most, to) => Math.max(most, lengths[to]!), 0);
      lengths[index] = loops ? Infinity : Number(places.some(isRun)) + rest;
    }
    return (at) => lengths[this.groupOf.get(at) ?? -1] ?? 0;
  }
}
