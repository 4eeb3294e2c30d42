import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnose } from "../diagnostics/messages.js";
import type { Flow } from "./model/flow.js";

/** An `each` node that gets a list of any length needs a limit. A fixed number of sends is bounded as it is. */
export function checkFanOuts(flow: Flow): Diagnostic[] {
  const fannedOut = new Set(
    flow
      .liveMoves()
      .flatMap(({ to }) =>
        to.filter(({ send, count }) => send && count === "many").map((arrival) => flow.nodeAt(arrival.place)!),
      ),
  );
  return [...fannedOut]
    .filter(({ kind, limit }) => kind === "each" && !limit)
    .map(({ name, span }) => diagnose("unbounded-fanout", span, { node: name }));
}
