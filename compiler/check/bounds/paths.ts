// Counts how often one branch, with all that it forks into, can get to a goal without making a blocked move.
import { components, isCyclic } from "../../graph/digraph.js";
import { isRun, placesOf, type Flow, type Move } from "../model/flow.js";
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

export class Paths {
  /** Each before all that it leads to. */
  readonly groups: Group[];
  /** The index of the first group with a join on a cycle, which can let branches go any number of times. */
  readonly firstCyclicJoin: number;
  private readonly groupOf = new Map<number, number>();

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
  arrivals(goal: number, stops?: (group: Group) => boolean): (at: number) => number {
    const last = this.groupOf.get(goal)!;
    const counts = new Float64Array(last + 1);
    counts[last] = 1;
    for (let index = last - 1; index >= 0; index--) {
      const group = this.groups[index]!;
      if (stops?.(group)) continue;
      let count = 0;
      for (const exit of group.exits) {
        let sum = 0;
        for (const to of exit) if (to <= last) sum += counts[to]!;
        count = group.multiplies ? count + sum : Math.max(count, sum);
      }
      counts[index] = group.multiplies && group.loops && count > 0 ? Infinity : count;
    }
    return (at) => counts[this.groupOf.get(at) ?? -1] ?? 0;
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
