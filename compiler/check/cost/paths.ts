// The dearest path of one call through the configurations that a graph can be in. As for steps, a call may start at any of
// them, and gets past a pause only in its first step. It may also stop at any, with every attempt of every task failed.
import { memo } from "../../graph/collections.js";
import { components } from "../../graph/digraph.js";
import { spaceOf } from "../bounds/exact.js";
import type { Termination } from "../bounds/index.js";
import { times } from "../bounds/polynomial.js";
import type { Configuration, Space } from "../model/space.js";
import type { Flow } from "../model/flow.js";
import { indexOf, isRun, type Move } from "../model/places.js";
import { ANY, callsIn, type AttemptCalls, type Circumstances, type Stretch } from "./calls.js";

/** Calls by node, with a router's under its node. */
type Charges = (readonly [node: number, calls: number])[];

/** One way through a step. With no `next`, the call ends there. */
interface Leg {
  fresh: Charges | undefined;
  resumed: Charges;
  next: number[];
  /** The run can be over after it. */
  finishes: boolean;
}

export interface Paths {
  /** The most calls that some of the nodes make together. */
  dearest(isCounted: (node: number) => boolean, stretch?: Stretch): number;
  /** What one question costs. */
  size: number;
}

/** Nothing if there are too many configurations. */
export function pathsOf(
  flow: Flow,
  { settings, visits }: Termination,
  attempts: readonly AttemptCalls[],
): Paths | undefined {
  const callsAt = (at: number, circumstances: Circumstances, move?: Move): number =>
    isRun(at)
      ? attempts[indexOf(at)]!.most(circumstances, move?.effects)
      : callsIn(move?.effects ?? flow.edgeAt(at)?.body.counts ?? [], circumstances);
  const needsResume = ({ from, effects = [] }: Move): boolean =>
    isRun(from) && attempts[indexOf(from)]!.needsResume(effects);
  const labels = new Map<string, number>();
  const labelOf = memo((move: Move): number | undefined => {
    if (callsAt(move.from, ANY) === 0 && !needsResume(move)) return undefined;
    const key = JSON.stringify([move.from, move.effects], (_, value: unknown) =>
      typeof value === "number" ? String(value) : value,
    );
    return labels.get(key) ?? labels.set(key, labels.size).get(key);
  });
  const space = settings && spaceOf(flow, { ...settings, labelOf });
  if (!space) return undefined;

  const legsFrom = ({ tasks, values, endings }: Configuration, { valueIn }: Space): Leg[] => {
    const sizeOf = (node: number): number => Math.min(tasks.get(node)!, visits[node]!);
    /** The tasks' attempts, with `moves` for their last ones. */
    const ofTasks = (isResumed: boolean, moves?: readonly Move[]): Charges =>
      [...tasks.keys()].map((node) => {
        const { child, attempts: tries } = flow.nodes[node]!;
        const move = moves?.find(({ from }) => isRun(from) && indexOf(from) === node);
        const [first, later] = [isResumed, isResumed && !child].map((resumes) => {
          const circumstances = { valueOf: valueIn(values), isResumed: resumes };
          const worst = attempts[node]!.most(circumstances);
          return { worst, last: move ? callsAt(move.from, circumstances, move) : worst };
        });
        // Another attempt at a subgraph starts it afresh.
        const retries = (tries ?? Infinity) - 1;
        const retried = retries > 0 ? first!.worst + times(retries - 1, later!.worst) + later!.last : 0;
        return [node, times(sizeOf(node), Math.max(first!.last, retried))];
      });
    const legs: Leg[] = [{ fresh: ofTasks(false), resumed: ofTasks(true), next: [], finishes: false }];
    for (const ending of endings) {
      const after = { valueOf: valueIn(ending.values), isResumed: true };
      const [fresh, resumed] = [ofTasks(false, ending.moves), ofTasks(true, ending.moves)];
      const add = (routers: Charges, next: readonly Configuration[], finishes: boolean): void =>
        void legs.push({
          fresh: ending.pauses || ending.moves.some(needsResume) ? undefined : [...fresh, ...routers],
          resumed: [...resumed, ...routers],
          next: next.map(({ id }) => id),
          finishes,
        });
      add(
        [...ending.routed].map((at) => [indexOf(at), callsAt(at, after)]),
        [],
        false,
      );
      for (const { moves, next } of ending.ways)
        add(
          moves.filter(({ from }) => !isRun(from)).map((move) => [indexOf(move.from), callsAt(move.from, after, move)]),
          next,
          ending.finishes,
        );
    }
    return legs;
  };
  const legs = space.configurations.map((configuration) => legsFrom(configuration, space));
  const starts = space.configurations.flatMap(({ id, isStart }) => (isStart ? id : []));
  return { dearest: dearestOver(legs, starts), size: legs.flat().length };
}

function dearestOver(legs: readonly Leg[][], starts: readonly number[]): Paths["dearest"] {
  const groups = components(legs.keys(), (id) => [
    ...new Set(legs[id]!.flatMap(({ fresh, next }) => (fresh ? next : []))),
  ]);
  const groupOf = new Int32Array(legs.length);
  groups.forEach((members, group) => members.forEach((id) => (groupOf[id] = group)));
  // The question is asked for each node, so all that can be is worked out before.
  const all = legs.flat();
  const onward = groups.map((members, group) =>
    members
      .flatMap((id) => legs[id]!)
      .flatMap((leg) =>
        leg.fresh ? { leg, charges: leg.fresh, goesRound: leg.next.some((id) => groupOf[id] === group) } : [],
      ),
  );
  const ahead = new Float64Array(groups.length);
  const total = (charges: Charges, isCounted: (node: number) => boolean): number => {
    let sum = 0;
    for (const charge of charges) if (isCounted(charge[0])) sum += charge[1];
    return sum;
  };
  // `-Infinity` stands for no way to an end of the kind that is asked for.
  const beyond = (next: readonly number[], mayStop: boolean): number => {
    let most = mayStop ? 0 : -Infinity;
    for (const id of next) most = Math.max(most, ahead[groupOf[id]!]!);
    return most;
  };
  const along = (calls: number, { next, finishes }: Leg, mustFinish: boolean): number => {
    const rest = beyond(next, finishes || !mustFinish);
    return rest === -Infinity ? rest : calls + rest;
  };
  return (isCounted, { isFromStart, finishes: mustFinish } = { isFromStart: false, finishes: false }) => {
    ahead.fill(-Infinity);
    for (let group = groups.length - 1; group >= 0; group--) {
      let most = mustFinish ? -Infinity : 0;
      for (const { leg, charges, goesRound } of onward[group]!) {
        const calls = total(charges, isCounted);
        most = Math.max(most, goesRound && calls > 0 ? Infinity : along(calls, leg, mustFinish));
      }
      ahead[group] = most;
    }
    if (isFromStart) return beyond(starts, true);
    let most = 0;
    for (const leg of all) most = Math.max(most, along(total(leg.resumed, isCounted), leg, mustFinish));
    return most;
  };
}
