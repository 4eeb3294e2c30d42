// Notes where `run` or the whole state goes to code that cannot be followed.
import type { ts } from "../../typescript/index.js";
import type { Evaluator } from "./evaluator.js";
import { reachedFrom } from "./escaped.js";
import type { Value } from "./values.js";

/** `beside` is all else that the same code is given. */
export function noteHandOvers(
  ev: Evaluator,
  values: readonly Value[],
  node: ts.Node,
  beside: readonly Value[] = [],
): void {
  if (ev.now.phase === 0) return;
  const reached = reachedFrom(ev, values);
  if (reached.some(({ kind }) => kind === "state")) ev.now.handOvers.push({ kind: "state", node, specs: [] });
  if (!reached.some((one) => one.kind === "run" || (one.kind === "native" && one.callsGraphs))) return;
  const specs = [...reached, ...reachedFrom(ev, beside)].filter((one) => one.kind === "spec");
  ev.now.handOvers.push({ kind: "run", node, specs });
}
