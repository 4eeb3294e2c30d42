// The model calls in a schema's callbacks, such as an async `refine`. A schema may run them any number of times.
import type { Uncounted } from "../../graph/effects.js";
import type { ts } from "../../typescript/index.js";
import { countApart } from "./apart.js";
import { NO_CALLS, uncounted, unmeteredOf } from "./call-counts.js";
import type { Evaluator } from "./evaluator.js";
import { ALWAYS } from "./guards.js";
import { declarationOf } from "./lists.js";
import type { CallCount, Single, Value } from "./values.js";

/** One use of a schema, or of the options or the definition that hold one. */
export function callsOfSchema(ev: Evaluator, schema: Value, cause: Uncounted["cause"], site: ts.Node): CallCount {
  const asking = partsOfSchema(ev, schema).filter((part) => mayAsk(ev, part, site));
  if (asking.length === 0) return NO_CALLS;
  const unmetered = unmeteredOf(asking.map((part) => ({ unmetered: ev.modelCalls.unmeteredBehind(part, site) })));
  return { ...uncounted(cause, site), unmetered };
}

/** What a function has captured is left out, since only a call of the function can use it. */
function partsOfSchema(ev: Evaluator, schema: Value): Single[] {
  const parts = new Set(ev.singles(schema, ALWAYS));
  for (const part of parts) {
    if (part.kind !== "object" && part.kind !== "list") continue;
    const held = part.kind === "list" ? part.items : [...part.properties.values()];
    const others = part.kind === "object" ? (part.others ?? []) : [];
    for (const inner of [...held.flatMap(({ value }) => ev.singles(value, ALWAYS)), ...others]) parts.add(inner);
  }
  return [...parts];
}

function mayAsk(ev: Evaluator, part: Single, site: ts.Node): boolean {
  const { reach } = ev.modelCalls;
  // A callback may name a model and not call it, as one does that looks a name up in a table of models.
  if (part.kind === "function") return reach.isInValue(part) && countApart(ev, part, site).most > 0;
  if (part.kind === "object" || part.kind === "list")
    return part.unstable !== undefined && reach.holdsCaller(declarationOf(part.node));
  return reach.isInValue(part);
}
