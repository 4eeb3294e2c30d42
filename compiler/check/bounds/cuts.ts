// Gives every cycle its own reason to end. A cut is a move that can be made only so often: into a node with a limit,
// past the test of a counter, or through a pause. A limit or counter that is set back counts only once what sets it back
// is itself known to run finitely often, so cuts come in rounds. A cycle that no cut lies on has no proof.
import { lazy, memo } from "../../graph/collections.js";
import { components, isCyclic, reachable, reversed, type Successors } from "../../graph/digraph.js";
import type { Flow } from "../model/flow.js";
import { ENTER, isFork, isRun, place, placesOf, RUN, type Move } from "../model/places.js";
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
    const spawning = spawningIn(flow, open, blocked);
    const endless = new Set([...open.flat(), ...fedBy(flow, spawning, blocked)]);
    const isAlwaysMoved = alwaysMovedIn(flow, blocked, spawning);
    const holds = (cut: Cut): boolean =>
      cut.kind !== "pause" &&
      !cut.resets.some(({ from }) => endless.has(from)) &&
      (cut.kind === "limit" || isAlwaysMoved(cut));
    let found = open.length > 0 ? candidates.filter(holds) : [];
    if (found.length === 0) {
      const pauses = open.flat().flatMap((at) => flow.moves[at]!.filter((move) => move.pauses && !blocked.has(move)));
      found = pauses.map((move) => ({ kind: "pause", move, round }));
    }
    if (found.length === 0) return { cuts, undone: candidates, open, rounds: round - 1 };
    const made = new Set(found);
    candidates = candidates.filter((cut) => !made.has(cut));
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

/** The open cycles that keep sending branches out. */
function spawningIn(flow: Flow, open: readonly number[][], blocked: ReadonlySet<Move>): number[][] {
  return open.filter((group) => {
    const inside = new Set(group);
    return multiplies(
      group.flatMap((at) => flow.moves[at]!.filter((move) => !blocked.has(move))),
      (at) => inside.has(at),
    );
  });
}

/** The places that the branches of such cycles may pass without end. */
function fedBy(flow: Flow, spawning: readonly number[][], blocked: ReadonlySet<Move>): Set<number> {
  const next = without(flow, blocked);
  return reachable(spawning.flat(), (at) => next(at).filter((to) => !isBarrier(flow, to)));
}

/** Whether no branch can come back to a counter's test, or be sent to it without end, unless the counter has moved. */
function alwaysMovedIn(
  flow: Flow,
  cut: ReadonlySet<Move>,
  spawning: readonly number[][],
): (guard: CounterGuard) => boolean {
  // A router may have thousands of moves behind one test.
  const verdicts = memo((progress: Move[]) => {
    const blocked = new Set([...cut, ...progress]);
    const next = without(flow, blocked);
    return memo((test: number) => {
      const region = flow.regionOf.get(test)!;
      const within = (at: number): number[] => next(at).filter((to) => flow.regionOf.get(to) === region);
      const isFed = lazy(() => {
        const others = spawning.filter((group) => flow.regionOf.get(group[0]!) !== region);
        const own = components(region, within).filter((group) => isCyclic(group, within) && group.some(isRun));
        const apart = [...others, ...own.filter((group) => !group.includes(test))];
        const around = own.find((group) => group.includes(test)) ?? [];
        const inside = new Set(around);
        return (
          fedBy(flow, spawningIn(flow, apart, blocked), blocked).has(test) ||
          multiplies(
            around.flatMap((at) => flow.moves[at]!),
            (at) => inside.has(at),
          )
        );
      });
      return { leadingBack: reachable([test], reversed(region, within)), isFed };
    });
  });
  return ({ move, progress }) => {
    if (progress.includes(move)) return true;
    const { leadingBack, isFed } = verdicts(progress)(move.from);
    return !placesOf(move).some((to) => leadingBack.has(to)) && !isFed();
  };
}
