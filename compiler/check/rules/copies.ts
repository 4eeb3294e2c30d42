// How a subgraph's own copy of a field stands to what its parent holds. Each function is given the subgraph's level.
import type { Field, Variable, Write } from "../../graph/graph.js";
import { isChangedBySchema, requiredInput, sharedFields } from "../../graph/queries.js";
import { nameOf } from "../../graph/rules.js";
import { answer, initialOf, type Known, type ValueOf } from "../model/abstract.js";
import { maskOf } from "../model/masks.js";
import { place, RUN } from "../model/places.js";
import { inputTo } from "../model/starts.js";
import type { Spoiler } from "./history.js";
import type { Level } from "./level.js";
import { valueOfRelation } from "./relations.js";

export function spoilingWrite({ rule, shared }: Level, writes: readonly Write[]): Write | undefined {
  return writes.find(({ field }) => shared.has(field) && rule.unchanged.includes(field));
}

export function writesIn({ modelled }: Level): Write[] {
  return modelled.flow.liveMoves().flatMap(({ writes }) => writes);
}

function fieldOf({ flow }: Level, name: string): Field | undefined {
  return flow.graph.fields.find((field) => field.name === name);
}

export function goesIn({ outer, flow }: Level, field: string): boolean {
  return outer !== undefined && sharedFields(outer.flow.graph, flow.graph).goingIn.some(({ name }) => name === field);
}

/** Whether the parent has written a field in its own run, whenever it enters the subgraph. */
function isWrittenBefore({ outer, path }: Level, field: string): boolean {
  const { flow, dataFlow } = outer!.modelled;
  return (dataFlow.written(place(flow.index(path.at(-1)!)!, RUN)) & maskOf(flow, [field])) !== 0n;
}

function mayBeUnsetOutside(level: Level, field: string): boolean {
  const outer = level.outer!;
  if (fieldOf(outer, field)!.hasInitial || requiredInput(outer.flow.graph).includes(field)) return false;
  return !isWrittenBefore(level, field) && (!goesIn(outer, field) || mayBeUnsetOutside(outer, field));
}

/** A field that is unset in the parent leaves the subgraph with its own initial value. */
function mayBeReplaced(level: Level, field: string): boolean {
  return fieldOf(level, field)!.hasInitial && mayBeUnsetOutside(level, field);
}

/** A subgraph that lacks the field has its variables only to stand for the parent's. */
function startsAlike(level: Level, field: string): boolean {
  if (!fieldOf(level, field)) return true;
  return goesIn(level, field) && !level.flow.graph.hasInputSchema && !mayBeReplaced(level, field);
}

/** Whether a subgraph's writes to a field leave its parent with what they have left in the subgraph's own copy. */
function writesThrough(level: Level, field: string): boolean {
  const { comingOut } = sharedFields(level.outer!.flow.graph, level.flow.graph);
  const own = comingOut.find(({ name }) => name === field);
  if (!own || fieldOf(level.outer!, field)!.combine !== own.combine) return false;
  return own.combine === "replace" || (goesIn(level, field) && (own.combine !== "other" || own.kind === "messages"));
}

/** Whether a subgraph's writes so far would always leave its parent with the subgraph's own value, if no other node writes. */
export function staysAlike(level: Level, variable: Variable): boolean {
  const { owner } = variable;
  if (!isInBoth(level, variable) || !startsAlike(level, owner)) return false;
  return writesThrough(level, owner) || !writesIn(level).some(({ field }) => field === owner);
}

/** The same once it has got to its end. */
export function endsAlike(level: Level, variable: Variable): boolean {
  const { owner } = variable;
  const isReplaced = (): boolean =>
    fieldOf(level, owner)?.kind === "value" &&
    writesThrough(level, owner) &&
    level.modelled.dataFlow.alwaysWrites(owner);
  return staysAlike(level, variable) || (isInBoth(level, variable) && isReplaced());
}

function isInBoth({ outer, relations }: Level, { name, kind }: Variable): boolean {
  const isInField = (kind === "value" || kind === "length") && !relations.all.has(name);
  return isInField && outer!.flow.variables.get(name)?.kind === kind;
}

/** What a variable of a subgraph starts as, while its parent's hold some values. */
export function startWithin(level: Level, variable: Variable, valueOf: ValueOf): Known {
  const { name, kind, owner } = variable;
  if (kind === "visits" || kind === "steps") return initialOf(variable);
  const isCopied = (one: Variable): boolean => {
    const isSet = answer({ variable: one.owner, kind: "equals", value: undefined }, valueOf) === false;
    const isHandedIn = isSet && goesIn(level, one.owner) && !level.flow.graph.hasInputSchema;
    return isInBoth(level, one) && (isHandedIn || startsAlike(level, one.owner));
  };
  const relation = level.relations.all.get(name);
  if (relation) return relation.operands.every(isCopied) ? valueOfRelation(relation, valueOf) : undefined;
  if (isCopied(variable)) return valueOf(name);
  const isGiven = goesIn(level, owner) || inputTo(level.flow.graph, level.flow.entry, variable) !== "no";
  return isGiven ? undefined : initialOf(variable);
}

/** Why an approval from outside a subgraph is none of what the nodes in it see. */
export function spoilerGoingIn(level: Level): Spoiler | undefined {
  const outer = level.outer!;
  // A parent that is not handed the field hands on an initial value of its own.
  const isParentsOwn = (field: string): boolean =>
    outer.outer !== undefined && !goesIn(outer, field) && !isWrittenBefore(level, field);
  const { graph } = level.flow;
  const given = level.rule.unchanged.filter((one) => level.shared.has(one) && goesIn(level, one));
  const changed = given.find(
    (one) => isChangedBySchema(graph, one) || (graph.defaulted?.includes(one) && mayBeUnsetOutside(level, one)),
  );
  if (changed !== undefined)
    return { kind: "schema", node: nameOf(level.path), field: changed, span: graph.changedBySchema!.span };
  const field = given.find((one) => mayBeReplaced(level, one) || isParentsOwn(one));
  if (field === undefined) return undefined;
  const holder = isParentsOwn(field) ? outer : level;
  return { kind: "initial", node: nameOf(holder.path), field, span: fieldOf(holder, field)!.span };
}

/** Why an approval from inside a subgraph is none of what its parent holds. */
export function spoilerComingOut(level: Level): Spoiler | undefined {
  const write = spoilingWrite(
    level,
    writesIn(level).filter(({ field }) => !writesThrough(level, field)),
  );
  if (write) return { kind: "copy", node: nameOf(level.path), field: write.field, span: write.span };
  return spoilerGoingIn(level);
}
