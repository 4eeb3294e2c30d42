import { finding, type Finding } from "../diagnostics/messages.js";
import type { Analysis } from "./analysis.js";
import { tasksIn } from "./model/fan-out-sizes.js";

/** An `each` node that gets a list of any length needs a limit. A list of known size is bounded as it is. */
export function checkFanOuts({ flow }: Analysis): Finding[] {
  const tasksOf = tasksIn(flow);
  const unbounded = flow
    .liveMoves()
    .flatMap((move) => move.to.filter((arrival) => arrival.send && tasksOf(move, arrival) === Infinity));
  const fannedOut = new Set(unbounded.map((arrival) => flow.nodeAt(arrival.place)!));
  return [...fannedOut]
    .filter(({ kind, limit }) => kind === "each" && !limit)
    .map(({ name, span }) => finding("unbounded-fanout", span, { node: name }));
}
