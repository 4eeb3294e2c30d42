// Which fields are sure to have been written by the time that a run gets to each place. Sets are bit masks.
import { groupBy, lazy, memo } from "../../graph/collections.js";
import { mayHold } from "./abstract.js";
import { immediateDominators, reachable } from "../../graph/digraph.js";
import { writesOf } from "./masks.js";
import type { Ending, Configuration, Space } from "./space.js";
import type { Flow } from "./flow.js";
import { indexOf, placesOf, RUN, stageOf, type Move } from "./places.js";
import type { Condition } from "../../graph/graph.js";

/** Stands for the end of the run, where a place is expected. */
export const FINISH = -1;

const ALL = -1n;

/**
 * By following one branch at a time, in polynomial time. It gives no credit for what a parallel branch has written,
 * except at a join and at the end, which wait for every branch.
 */
export function writtenOnEveryBranch(flow: Flow): (at: number) => bigint {
  const sure = memo((move: Move) => writesOf(flow, move).sure);
  const { order } = flow;
  const rank = new Map(order.map((at, index) => [at, index]));
  const settle = (sets: Map<number, bigint>, places: readonly number[], value: (at: number) => bigint): void => {
    for (let changed = true; changed;) {
      changed = false;
      for (const at of places) {
        const next = value(at) & (sets.get(at) ?? ALL);
        if (next !== (sets.get(at) ?? ALL)) changed = Boolean(sets.set(at, next));
      }
    }
  };

  const dominators = lazy(() => immediateDominators(flow.start, flow.next));
  /** The places that every run to a join passes, back to the last join among them, which has waited for the rest. */
  const passedBefore = (goal: number): number[] => {
    const passed = [dominators().get(goal)!];
    while (passed.at(-1) !== flow.start && !flow.isJoin(passed.at(-1)!)) passed.push(dominators().get(passed.at(-1)!)!);
    return passed;
  };
  /** What the branches from a place that every run to `goal` passes are sure to write before `goal` can go on. */
  const awaited = memo((goal: number): bigint => {
    const region = flow.regionOf.get(goal);
    const waits = (at: number): boolean => flow.isJoin(at) && flow.regionOf.get(at) === region;
    const passed = goal === FINISH ? [flow.start] : passedBefore(goal);
    const upstream =
      goal === FINISH ? flow.live : reachable([goal], (at) => (at === passed.at(-1) ? [] : flow.previous(at)));
    const sets = new Map<number, bigint>();
    const from = (at: number): bigint => (upstream.has(at) && !waits(at) ? (sets.get(at) ?? ALL) : 0n);
    const onMove = (move: Move): bigint => {
      if (flow.skipsInCircle(move)) return 0n;
      const taken = move.to.filter(({ count }) => count === "one").map((arrival) => from(arrival.place));
      const some = taken.length > 0 || move.ends ? 0n : placesOf(move).reduce((all, to) => all & from(to), ALL);
      return taken.reduce((all, set) => all | set, sure(move) | some);
    };
    const isSkipped = (at: number): boolean => flow.moves[at]!.length === 0 && stageOf(at) !== RUN;
    const backwards = [...upstream].sort((a, b) => rank.get(b)! - rank.get(a)!);
    settle(sets, backwards, (at) =>
      isSkipped(at) ? 0n : flow.moves[at]!.reduce((all, move) => all & onMove(move), ALL),
    );
    return passed.reduce((all, at) => all | from(at), 0n);
  });

  const sets = new Map<number, bigint>();
  const ways = groupBy(
    flow.liveMoves().flatMap((move) => placesOf(move).map((to) => ({ move, to }))),
    ({ to }) => to,
  );
  const arriving = (at: number): bigint =>
    (ways.get(at) ?? []).reduce((all, { move }) => all & ((sets.get(move.from) ?? ALL) | sure(move)), ALL);
  settle(sets, order, (at) => (at === flow.start ? 0n : arriving(at) | (flow.isJoin(at) ? awaited(at) : 0n)));
  return (at) => (at === FINISH ? awaited(FINISH) : (sets.get(at) ?? ALL));
}

/** One time that a place is passed: what is sure to be written by then, and what may be. */
export interface Occurrence {
  /** The ways for the step to end in which the place is sure to be passed. */
  endings: readonly Ending[];
  sure: bigint;
  may: bigint;
  holds: (condition: Condition) => boolean;
}

/** The same by configuration, which knows what runs beside what, and what flags and counters allow. */
export function occurrencesOf({ start }: Flow, space: Space): (at: number) => Occurrence[] {
  const sets = new Map(space.first.map((configuration) => [configuration, { sure: 0n, may: 0n, isFirst: true }]));
  const queue = new Set(space.first);
  const reach = (configuration: Configuration, sure: bigint, may: bigint, isFirst: boolean): void => {
    const old = sets.get(configuration) ?? { sure: ALL, may: 0n, isFirst: false };
    const next = { sure: old.sure & sure, may: old.may | (isFirst ? may : 0n), isFirst: old.isFirst || isFirst };
    if (!sets.has(configuration) || next.sure !== old.sure || next.may !== old.may || next.isFirst !== old.isFirst)
      queue.add(configuration);
    sets.set(configuration, next);
  };
  for (const configuration of queue) {
    queue.delete(configuration);
    const { sure, may, isFirst } = sets.get(configuration)!;
    for (const ending of configuration.endings) {
      for (const next of ending.next.keys()) reach(next, sure | ending.sureWrites, may | ending.mayWrites, isFirst);
      for (const next of ending.restarts) reach(next, sure | ending.sureWrites, 0n, false);
    }
  }
  return memo((at: number) =>
    [...sets].flatMap(([configuration, { sure, may }]): Occurrence[] => {
      const occurrence = (
        endings: readonly Ending[],
        values: Configuration["values"],
        more: bigint,
        maybe: bigint,
      ): Occurrence => ({
        endings,
        sure: sure | more,
        may: may | maybe,
        holds: (condition) => mayHold(condition, space.valueIn(values)),
      });
      if (at !== FINISH && stageOf(at) === RUN)
        return configuration.tasks.has(indexOf(at))
          ? [occurrence(configuration.endings, configuration.values, 0n, 0n)]
          : [];
      // The edge of a node with no task is followed only if a list is empty.
      const isSkip = at !== start && !configuration.tasks.has(indexOf(at));
      return configuration.endings
        .filter((ending) => (at === FINISH ? ending.finishes : ending.routed.has(at)))
        .map((ending) => occurrence(isSkip ? [] : [ending], ending.values, ending.sureWrites, ending.mayWrites));
    }),
  );
}
