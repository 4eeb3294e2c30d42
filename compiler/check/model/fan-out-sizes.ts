// The most tasks that one list of sends can hold.
import { memo } from "../../graph/collections.js";
import { isAbsolute, isInterval } from "./abstract.js";
import { reachable } from "../../graph/digraph.js";
import type { Flow } from "./flow.js";
import { placesOf, type Arrival, type Move } from "./places.js";
import { rangeAfter, UNSET } from "./starts.js";
import { transfersOf, rangeThroughout } from "./tracking.js";

export type TasksOf = (move: Move, arrival: Arrival) => number;

export function tasksIn(flow: Flow): TasksOf {
  const longest = memo((name: string) => memo((at: number) => longestAt(flow, name, at)));
  return ({ from }, { count, most = Infinity, place }) => {
    if (count !== "many" || typeof most === "number") return count === "many" ? (most as number) : 1;
    // A limit is the author's own word on it, and leaves a person free to lengthen the list.
    return flow.nodeAt(place)!.limit ? Infinity : longest(most)(from);
  };
}

/** What a list starts as does not count if every way to the place has replaced it. */
function longestAt(flow: Flow, name: string, goal: number): number {
  const variable = flow.variables.get(name);
  if (!variable) return Infinity;
  const transfers = transfersOf(flow, flow.liveMoves())(name);
  const replaces = (move: Move): boolean =>
    flow
      .changesOf(move)
      .some((change) => change.variable === name && change.sure && change.transfers.every(isAbsolute));
  const asStarted = reachable([flow.start], (at) =>
    flow.moves[at]!.filter((move) => !replaces(move)).flatMap(placesOf),
  );
  const range = asStarted.has(goal) ? rangeThroughout(flow, variable, transfers) : rangeAfter(UNSET, transfers);
  return isInterval(range) ? Math.floor(range.high) : Infinity;
}
