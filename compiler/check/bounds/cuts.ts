// Gives every cycle its own reason to end. A cut is a move that can be made only so often: into a node with a limit,
// past the test of a counter, or through a pause. A limit or counter that is set back counts only once what sets it back
// is itself known to run finitely often, so cuts come in rounds. A cycle that no cut lies on has no proof.
import { lazy } from "../../graph/collections.js";
import { components, isCyclic, reachable, type Successors } from "../../graph/digraph.js";
import { ENTER, isFork, isRun, place, placesOf, RUN, type Flow, type Move } from "../model/flow.js";
import { counterGuards, type CounterGuard } from "./counters.js";

export type Cut = { move: Move; round: number } & (
  { kind: "limit"; max: number; resets: Move[] } | ({ kind: "counter" } & CounterGuard) | { kind: "pause" }
);

export interface CutProof {
  cuts: Cut[];
  /** The cuts that would hold if something did not set them back without end. */
  undone: Cut[];
  /** The groups of places whose cycles are left with no cut. */
  open: number[][];
  rounds: number;
}

export function without(flow: Flow, blocked: ReadonlySet<Move>): Successors {
  return (at) =>
    flow.moves[at]!.some((move) => blocked.has(move))
      ? flow.moves[at]!.filter((move) => !blocked.has(move)).flatMap(placesOf)
      : flow.next(at);
}

/** A join on no cycle runs once at most, since it waits for all that can reach it. */
export function isBarrier(flow: Flow, at: number): boolean {
  return flow.isJoin(at) && !flow.isOnCycle(at);
}

/** Whether a branch can stay in a group of places and leave it, or double within it, in one move. */
export function multiplies(moves: readonly Move[], inside: (at: number) => boolean): boolean {
  return moves.some((move) => isFork(move) && placesOf(move).some(inside));
}

export function prove(flow: Flow, counters: "plain" | "all" = "plain"): CutProof {
  const afterFork = lazy(() => reachable(flow.liveMoves().filter(isFork).flatMap(placesOf), flow.next));
  /** Whether something can happen between two passes of a place. */
  const interleaves = (move: Move, at: number): boolean =>
    flow.regionOf.get(move.from) === flow.regionOf.get(at) ||
    (flow.live.has(move.from) && afterFork().has(move.from) && afterFork().has(at));

  let candidates: Cut[] = [
    ...limitCuts(flow),
    ...counterGuards(flow, counters).map((guard): Cut => ({ ...guard, kind: "counter", round: 0 })),
  ].map((cut) =>
    cut.kind === "pause" ? cut : { ...cut, resets: cut.resets.filter((reset) => interleaves(reset, cut.move.from)) },
  );
  const cuts: Cut[] = [];
  for (let round = 1; ; round++) {
    const blocked = new Set(cuts.map(({ move }) => move));
    const next = without(flow, blocked);
    const open = components(flow.live, next).filter((group) => isCyclic(group, next) && group.some(isRun));
    const endless = endlessPlaces(flow, open, blocked);
    const holds = (cut: Cut): boolean =>
      cut.kind !== "pause" &&
      !cut.resets.some(({ from }) => endless.has(from)) &&
      (cut.kind === "limit" || isAlwaysMoved(flow, cut, blocked, open));
    let found = open.length > 0 ? candidates.filter(holds) : [];
    if (found.length === 0) {
      const pauses = open.flat().flatMap((at) => flow.moves[at]!.filter((move) => move.pauses && !blocked.has(move)));
      found = pauses.map((move) => ({ kind: "pause", move, round }));
    }
    if (found.length === 0) return { cuts, undone: candidates, open, rounds: round - 1 };
    candidates = candidates.filter((cut) => !found.includes(cut));
    cuts.push(...found.map((cut) => ({ ...cut, round })));
  }
}

function limitCuts(flow: Flow): Cut[] {
  return flow.liveNodes().flatMap((index): Cut[] => {
    const { limit, kind } = flow.nodes[index]!;
    if (!limit || kind === "each" || !flow.isOnCycle(place(index, RUN))) return [];
    const admit = (node: number): Move => flow.moves[place(node, ENTER)]![0]!;
    const per = limit.per && limit.max < Infinity ? flow.index(limit.per.node) : undefined;
    // The reset is counted where its node runs, which is past that node's own limit.
    const resets = per === undefined ? [] : [{ ...admit(per), from: place(per, RUN) }];
    return [{ kind: "limit", move: admit(index), max: limit.max, resets, round: 0 }];
  });
}

/** The places that may be passed without end: those on an open cycle, and those that one keeps sending branches to. */
function endlessPlaces(flow: Flow, open: readonly number[][], blocked: ReadonlySet<Move>): Set<number> {
  const next = without(flow, blocked);
  const spawning = open.filter((group) => {
    const inside = new Set(group);
    return multiplies(
      group.flatMap((at) => flow.moves[at]!.filter((move) => !blocked.has(move))),
      (at) => inside.has(at),
    );
  });
  const fed = reachable(spawning.flat(), (at) => next(at).filter((to) => !isBarrier(flow, to)));
  return new Set([...open.flat(), ...fed]);
}

/** Whether no branch can come back to a counter's test, or be sent to it without end, unless the counter has moved. */
function isAlwaysMoved(
  flow: Flow,
  { move, progress }: CounterGuard,
  cut: ReadonlySet<Move>,
  open: readonly number[][],
): boolean {
  if (progress.includes(move)) return true;
  const blocked = new Set([...cut, ...progress]);
  const next = without(flow, blocked);
  const region = flow.regionOf.get(move.from)!;
  const within = (at: number): number[] => next(at).filter((to) => flow.regionOf.get(to) === region);
  if (
    reachable(
      placesOf(move).filter((to) => flow.regionOf.get(to) === region),
      within,
    ).has(move.from)
  )
    return false;
  const others = open.filter((group) => flow.regionOf.get(group[0]!) !== region);
  const own = components(region, within).filter((group) => isCyclic(group, within) && group.some(isRun));
  const spawned = (group: number[]): boolean => !group.includes(move.from);
  return (
    !endlessPlaces(flow, [...others, ...own].filter(spawned), blocked).has(move.from) &&
    !own.some(
      (group) =>
        !spawned(group) &&
        multiplies(
          group.flatMap((at) => flow.moves[at]!),
          (at) => group.includes(at),
        ),
    )
  );
}
