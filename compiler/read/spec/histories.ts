// What a write does to the length of a `messages()` field. A message with no id is added, one with an id may take the place
// of another, and a `RemoveMessage` takes one out.
import { finding, type Finding } from "../../diagnostics/messages.js";
import type { Transfer, Field } from "../../graph/graph.js";
import { calleeOf, isType, spanOf, symbolOf, ts, type Type } from "../../typescript/index.js";
import { itemsOf, NEVER, one, OWNS_SOME, typeOf } from "../evaluate/index.js";
import type { Evaluator, Item, ModelLibrary, ObjectValue, Single } from "../evaluate/index.js";

/** `own`: it is in the history already. `kept`: it is added, or takes the place of another. */
type Fate = "added" | "own" | "kept" | "unknown";

const NEW_ID = /(^|\.)(randomUUID|uuid(v?[47])?|v[47]|nanoid|ulid)$/i;

/** Notes that the graph holds a library's messages. A module has the reducer of one library only. */
export function noteMessages(ev: Evaluator, library: ModelLibrary, site: ts.Node): Finding[] {
  const other = ev.libraryChoice.noteMessages(library);
  return other ? [finding("mixed-libraries", spanOf(calleeOf(site)), { used: library.entry, other: other.entry })] : [];
}

function fatesOf(ev: Evaluator, field: Field, write: Single, site: ts.Node): { item: Item; fates: Fate[] }[] {
  const type = write.kind === "unknown" ? typeOf(ev, write) : undefined;
  const items =
    write.kind === "list" || (type && ev.checker.isArrayType(type)) ? itemsOf(ev, write, site) : [one(write)];
  return items
    .map((item) => ({
      item,
      fates: ev
        .options(item.value, ev.guards.and(ev.now.guard, item.when))
        .map(([, message]) => fateOf(ev, field, message)),
    }))
    .filter(({ fates }) => fates.length > 0);
}

export function growthOf(ev: Evaluator, field: Field, write: Single, site: ts.Node): Transfer {
  if (write.kind === "unknown" && write.keepsHistory) return { kind: "move", scale: 1, min: 0, max: Infinity };
  const others = fatesOf(ev, field, write, site).filter(({ fates }) => fates.some((fate) => fate !== "own"));
  const isSure = ({ many, when }: Item): boolean => !many && ev.guards.without(ev.now.guard, when) === NEVER;
  const added = others.filter(({ item, fates }) => isSure(item) && fates.every((fate) => fate === "added"));
  if (others.some(({ fates }) => fates.includes("unknown"))) return { kind: "unknown" };
  return {
    kind: "move",
    scale: 1,
    min: added.length,
    max: others.some(({ item }) => item.many) ? Infinity : others.length,
  };
}

/** Whether a write is some of the history's own messages, as if the rest would then be gone. */
export function trims(ev: Evaluator, field: Field, write: Single, site: ts.Node): boolean {
  const call = write.kind === "unknown" && ts.isCallExpression(write.node) ? write.node : undefined;
  const helper = call && symbolOf(ev, call.expression);
  if (helper && ev.libraries.some((library) => library.trimsMessages?.(helper)))
    return ev.now.reads.some(({ field: name, node }) => name === field.name && isGivenTo(call, node));
  const all = fatesOf(ev, field, write, site);
  return (
    all.some(({ item, fates }) => item.isSubset && fates.includes("own")) &&
    all.every(({ fates }) => fates.every((fate) => fate === "own" || fate === "added"))
  );
}

/** As its first argument, or as an option in that. */
function isGivenTo({ arguments: [first] }: ts.CallExpression, node: ts.Node): boolean {
  return node === first || (ts.isPropertyAssignment(node.parent) && node.parent.parent === first);
}

function fateOf(ev: Evaluator, field: Field, message: Single): Fate {
  if (message.kind === "constant" || message.kind === "list") return "added";
  if (message.kind === "object") return fateOfObject(ev, message);
  const type = message.kind === "unknown" ? typeOf(ev, message) : undefined;
  if (message.kind !== "unknown" || !type) return "unknown";
  const members = ev.checker.membersOf(type);
  if (members.every((member) => isType(member, "stringLike"))) return "added";
  const isMessage = (member: Type): boolean => ev.libraries.some((one) => one.isMessage(member));
  if (message.partOf === field.name && members.every(isMessage)) return "own";
  const library = ev.libraries.find((one) => members.every((member) => one.isPlainMessage?.(member)));
  if (!library) return "unknown";
  return library.isNewMessage?.(ev, message) && !message.facts.has(OWNS_SOME) ? "added" : "kept";
}

function fateOfObject(ev: Evaluator, { properties, open, unstable }: ObjectValue): Fate {
  if (open !== NEVER || unstable) return "unknown";
  const valuesOf = (key: string): Single[] =>
    ev.options(properties.get(key)?.value ?? { kind: "absent" }).map(([, value]) => value);
  if (
    valuesOf("id").every(
      (id) => id.kind === "absent" || (id.kind === "unknown" && id.madeIn === ev.now.phase && makesId(id.node)),
    )
  )
    return "added";
  const roles = [...valuesOf("role"), ...valuesOf("type")].filter(({ kind }) => kind !== "absent");
  return roles.length > 0 && roles.every((role) => role.kind === "constant" && role.value !== "remove")
    ? "kept"
    : "unknown";
}

export function makesId(node: ts.Node): boolean {
  return ts.isCallExpression(node) && NEW_ID.test(node.expression.getText());
}
