import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnose } from "../diagnostics/messages.js";
import { tasksIn } from "./model/fan-out-sizes.js";
import type { Flow } from "./model/flow.js";

/** An `each` node that gets a list of any length needs a limit. A list of known size is bounded as it is. */
export function checkFanOuts(flow: Flow): Diagnostic[] {
  const tasksOf = tasksIn(flow);
  const unbounded = flow
    .liveMoves()
    .flatMap((move) => move.to.filter((arrival) => arrival.send && tasksOf(move, arrival) === Infinity));
  const fannedOut = new Set(unbounded.map((arrival) => flow.nodeAt(arrival.place)!));
  return [...fannedOut]
    .filter(({ kind, limit }) => kind === "each" && !limit)
    .map(({ name, span }) => diagnose("unbounded-fanout", span, { node: name }));
}
