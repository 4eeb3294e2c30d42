import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnose } from "../diagnostics/messages.js";
import type { Analysis } from "./index.js";

/** A subgraph is one step of its parent, so its own steps are held to the ceiling apart. */
export function checkSteps({ graph, bounds: { steps }, children }: Analysis, most: number): Diagnostic[] {
  const own =
    steps === null || steps > most ? [diagnose("too-many-steps", graph.span, { graph: graph.name, steps, most })] : [];
  return [...own, ...[...children.values()].flat().flatMap((child) => checkSteps(child, most))];
}
