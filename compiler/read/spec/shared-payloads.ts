// A payload is not copied, so an `each` node that changes a part of the state that it was sent changes the state.
import type { Mutation } from "../../graph/graph.js";
import type { ts } from "../../typescript/index.js";
import type { Evaluator, Single, Value } from "../evaluate/index.js";
import { followFunction } from "./body.js";
import type { GraphEnv } from "./graph.js";

const DEEPEST = 3;

/** Follows an `each` node again, on a stand-in for each payload that holds a part of the state. */
export function mutationsThroughPayloads({ reader, fields, sent, workers }: GraphEnv, node: string): Mutation[] {
  const { ev } = reader;
  const worker = workers.get(node);
  if (!worker) return [];
  const reported = reader.findings.length;
  const found = [...(sent.get(node) ?? [])].flatMap(([site, value]) => {
    if (!holdsState(value, DEEPEST)) return [];
    const payload = (): Value => standIn(ev, value, site, DEEPEST);
    const given = { fields, takes: payload, claim: { spans: [] }, self: worker.self };
    return followFunction(reader, worker.fn, given, () => undefined).body.mutations;
  });
  // The first reading has said all else that there is to say.
  reader.findings.length = reported;
  return found;
}

function singlesOf(value: Value): Single[] {
  return value.kind === "choice" ? value.options.map(([, single]) => single) : [value];
}

function holdsState(value: Value, depth: number): boolean {
  return singlesOf(value).some((single) => {
    if (single.kind === "unknown") return (single.partOf ?? single.borrows) !== undefined;
    if (single.kind !== "object" || depth === 0) return single.kind === "state";
    return [...single.properties.values()].some((property) => holdsState(property.value, depth - 1));
  });
}

/** Keeps of a value only which of its parts are the state's. */
function standIn(ev: Evaluator, value: Value, site: ts.Node, depth: number): Value {
  const copy = (single: Single): Value => {
    if (single.kind === "state" || single.kind === "absent") return single;
    if (single.kind === "unknown")
      return ev.ofType(site, single.views.type, { partOf: single.partOf, borrows: single.borrows });
    if (single.kind !== "object" || depth === 0) return ev.ofType(site, () => undefined);
    const object = { ...ev.object(site), open: single.open, borrows: single.borrows };
    for (const [key, { value: held, node, type }] of single.properties)
      object.properties.set(key, { value: standIn(ev, held, site, depth - 1), born: object.born, node, type });
    return object;
  };
  return ev.anyOf(singlesOf(value).map(copy));
}
