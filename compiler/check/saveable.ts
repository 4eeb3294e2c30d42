import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnose } from "../diagnostics/messages.js";
import type { Graph } from "../graph/graph.js";

export function checkSaveable({ fields }: Graph): Diagnostic[] {
  return fields.flatMap(({ name, span, unsaveable }) =>
    unsaveable ? diagnose("unsaveable-state", span, { field: name, ...unsaveable }) : [],
  );
}
