// Brings what a LangGraph node returns into the form that the spec reader takes apart.
import { END } from "../../graph/graph.js";
import { ts } from "../../typescript/index.js";
import { NEVER } from "../../read/evaluate/guards.js";
import { exactItems } from "../../read/evaluate/lists.js";
import { spreadInto } from "../../read/evaluate/members.js";
import { ABSENT, constant, UNDEFINED, type Property, type Single, type Value } from "../../read/evaluate/values.js";
import type { Reading } from "./follow.js";

/** What could not be told from a node's code. */
export interface Unknowns {
  /** It may write any channel. */
  writes: boolean;
  /** It may return any `Command`. */
  route: boolean;
}

export function asOutcome(reading: Reading, returned: Value, site: ts.Node, unknowns: Unknowns): Value {
  const { ev } = reading.reader;
  if (reading.state.keyless) return UNDEFINED;
  const update = (value: Value): Value => ev.each(value, (single) => asUpdate(reading, single, site, unknowns));
  return ev.each(returned, (single) => {
    const items = single.kind === "list" ? exactItems(ev, single, site) : undefined;
    if (items?.length === 1) return asOutcome(reading, items[0]!, site, unknowns);
    unknowns.route ||= single.kind === "unknown" || single.kind === "list";
    if (single.kind !== "goto") return update(single);
    if (reading.library.toParent.has(single.node)) return { ...single, to: constant(END), update: UNDEFINED };
    return ev.each(single.to, (to) =>
      to.kind === "constant" && !to.value ? update(single.update) : { ...single, to, update: update(single.update) },
    );
  });
}

/** An object of just the keys that the code itself writes. */
function asUpdate(reading: Reading, given: Single, site: ts.Node, unknowns: Unknowns): Value {
  const { ev } = reading.reader;
  if (given.kind === "constant") return UNDEFINED;
  if (given.kind !== "object" && given.kind !== "state") {
    unknowns.writes = true;
    return UNDEFINED;
  }
  const at = given.kind === "object" ? given.node : site;
  const object = ev.object(at);
  spreadInto(ev, object, given, at);
  unknowns.writes ||= ev.guards.and(ev.now.guard, object.open) !== NEVER;
  object.open = NEVER;
  for (const [name, property] of object.properties) {
    const field = reading.fields.get(name);
    const isOwn = ev.options(property.value).some(([, value]) => value.kind === "unknown" && value.field === name);
    if (!isOwn && !isWritten(property)) unknowns.writes = true;
    if ((!isOwn && !isWritten(property)) || (!field && reading.state.open)) object.properties.delete(name);
    else if (field?.kind === "reducer") {
      // A reducer is called with `undefined` too, and may do anything with it.
      property.value = ev.each(property.value, (value) => {
        if (value.kind === "absent") return ABSENT;
        return value.kind === "constant" && value.value == null ? ev.ofType(at, () => undefined) : value;
      });
    }
  }
  return object;
}

/** Whether a key is in the code, and not only in a type. */
function isWritten({ node }: Property): boolean {
  const { parent } = node;
  const isKey = (ts.isObjectLiteralElement(parent) || ts.isPropertyAccessExpression(parent)) && parent.name === node;
  return (isKey && !ts.isMethodDeclaration(parent)) || (ts.isBinaryExpression(parent) && parent.left === node);
}
