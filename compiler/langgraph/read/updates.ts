// Brings what a LangGraph node returns into the form that the spec reader takes apart.
import { END } from "../../graph/graph.js";
import { ts } from "../../typescript/index.js";
import { NEVER } from "../../read/evaluate/guards.js";
import { exactItems } from "../../read/evaluate/lists.js";
import { spreadInto } from "../../read/evaluate/members.js";
import { ABSENT, constant, UNDEFINED, type Property, type Single, type Value } from "../../read/evaluate/values.js";
import type { Reading } from "./follow.js";
import { writtenIn, type Written } from "./written.js";

/** What could not be told from a node's code. */
export interface Unknowns {
  /** It may write any channel. */
  writes: boolean;
  /** It may return any `Command`. */
  route: boolean;
}

/** What is found out about a node while its result is taken apart. */
export interface Notes {
  unknowns: Unknowns;
  written: Written[];
  /** What the node is given, if that is not the state. */
  payload: Value | undefined;
}

export function asOutcome(reading: Reading, returned: Value, site: ts.Node, notes: Notes): Value {
  const { unknowns } = notes;
  const { ev } = reading.reader;
  if (reading.state.keyless) return UNDEFINED;
  const update = (value: Value): Value => ev.each(value, (single) => asUpdate(reading, single, site, notes));
  return ev.each(returned, (single) => {
    const items = single.kind === "list" ? exactItems(ev, single, site) : undefined;
    if (items?.length === 1) return asOutcome(reading, items[0]!, site, notes);
    unknowns.route ||= single.kind === "unknown" || single.kind === "list";
    if (single.kind !== "goto") return update(single);
    if (reading.library.toParent.has(single.node)) return { ...single, to: constant(END), update: UNDEFINED };
    return ev.each(
      ev.each(single.to, (to) => withoutClaims(reading, to)),
      (to) =>
        to.kind === "constant" && !to.value ? update(single.update) : { ...single, to, update: update(single.update) },
    );
  });
}

/** A channel's type is only a claim, so a target that it allows and that is no node is no fault. */
function withoutClaims({ reader: { ev }, fields, nodes }: Reading, to: Single): Value {
  const literals = to.kind === "unknown" && to.field !== undefined ? fields.get(to.field)?.literals : undefined;
  const isSound = literals?.every((name) => !name || name === END || nodes.includes(String(name))) ?? true;
  return isSound || to.kind !== "unknown" ? to : ev.ofType(to.node, () => undefined);
}

/** An object of just the keys that the code itself writes. */
function asUpdate(reading: Reading, given: Single, site: ts.Node, { unknowns, written, payload }: Notes): Value {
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
    const isOwn = ev.options(property.value).some(([, value]) => value.kind === "unknown" && value.field === name);
    if (!isOwn && !isWritten(property)) unknowns.writes = true;
    if ((!isOwn && !isWritten(property)) || (!reading.fields.has(name) && reading.state.open))
      object.properties.delete(name);
  }
  written.push(...writtenIn(ev, object, payload));
  for (const [name, property] of object.properties) {
    if (reading.fields.get(name)?.kind === "reducer") {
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
export function isWritten({ node }: Property): boolean {
  const { parent } = node;
  const isKey = (ts.isObjectLiteralElement(parent) || ts.isPropertyAccessExpression(parent)) && parent.name === node;
  return (isKey && !ts.isMethodDeclaration(parent)) || (ts.isBinaryExpression(parent) && parent.left === node);
}
