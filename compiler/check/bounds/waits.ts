// A join waits for whatever can still reach it, and not only for what does. These find where such a wait can take steps
// that lie on no path to the join, which a longest path would leave out.
import { reachable } from "../../graph/digraph.js";
import type { Flow } from "../model/flow.js";
import { ENTER, isRun, place, placesOf, RUN } from "../model/places.js";
import type { Paths } from "./paths.js";

/** The nodes that a join waits for only because their `else` leads to it. */
export function awaitedForElse(flow: Flow): number[] {
  return flow.liveNodes().filter((node) => {
    const isOnLoop = flow.regionOf.get(place(node, ENTER)) === flow.regionOf.get(place(node, RUN));
    if (!flow.nodes[node]!.limit?.else || isOnLoop || flow.joins.length === 0) return false;
    const ahead = reachable([place(node, RUN)], flow.next);
    return flow.joins.some((join) => !ahead.has(place(join, ENTER)) && flow.feedersOf(join).has(node));
  });
}

/**
 * Whether the one join of a loop can wait for a node that reaches it only on another lap, through a cut. It cannot if
 * the join is the only way to such nodes, and its branch does not fork on the way there.
 */
export function waitsAcrossLaps(flow: Flow, join: number, paths: Paths): boolean {
  const region = flow.regionOf.get(join)!;
  const isInside = (at: number): boolean => flow.regionOf.get(at) === region;
  const arrivals = paths.arrivals(join);
  const late = region.filter((at) => isRun(at) && arrivals(at) === 0);
  const behind = reachable(late, (at) => (at === join || !isInside(at) ? [] : flow.previous(at)));
  const leadsOn = (at: number): boolean => at !== join && behind.has(at);
  return [...behind].some(
    (at) =>
      !isInside(at) ||
      flow.moves[at]!.map((move) => placesOf(move).filter(isInside)).some((to) => to.length > 1 && to.some(leadsOn)),
  );
}
