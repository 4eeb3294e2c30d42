import { reachable } from "../../graph/digraph.js";
import type { Flow } from "./flow.js";
import { placesOf, type Move } from "./places.js";

/** Whether no run of a graph can finish without a pause. */
export function alwaysPauses(flow: Flow): boolean {
  const unpaused = (at: number): Move[] => flow.moves[at]!.filter(({ pauses }) => !pauses);
  const places = [...reachable([flow.start], (at) => unpaused(at).flatMap(placesOf))];
  const mayEnd = (at: number): boolean =>
    flow.moves[at]!.length === 0 || unpaused(at).some((move) => move.ends || move.kind === "skip");
  return flow.liveMoves().some(({ pauses }) => pauses) && !places.some(mayEnd);
}
