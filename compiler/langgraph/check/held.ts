// What a channel can hold when a router looks at it, where nodes write nothing but constants to it.
import { START, type Outcome, type Scalar, type Write } from "../../graph/graph.js";
import type { Analysis } from "../../check/analysis.js";
import { memo } from "../../graph/collections.js";
import { reachable } from "../../graph/digraph.js";
import { indexOf, isFork, isRun, LEAVE, place } from "../../check/model/places.js";
import { writesIn, type LangGraphField, type LangGraphNode } from "../read/model.js";
import type { Constant, Written } from "../read/written.js";
import type { LangGraphAnalysis } from "./analyse.js";

/** The constants that a written value puts in its channel, or under a key of it. Nothing if it may put anything else. */
export function constantsOf(field: LangGraphField, write: Written, key: string | undefined): Constant[] | undefined {
  const { form, constants, parts, overwrites, span } = write;
  const isPlain = field.kind === "value" || overwrites;
  if (key !== undefined) {
    const isPut = form === "object" && (isPlain || field.combine === "merge" || field.habits?.keepsLast(form));
    return isPut && parts ? (parts.has(key) ? parts.get(key) : [{ value: undefined, span }]) : undefined;
  }
  return form && (isPlain || field.habits?.keepsLast(form)) ? constants : undefined;
}

/** Whether a write leaves nothing of what was there. A reducer may take a falsy value, or a missing key, for no write. */
export function isFresh(field: LangGraphField, write: Written, key: string | undefined): boolean {
  if (write.is === "kept") return false;
  if (field.kind === "value" || write.overwrites) return true;
  const isTaken = ({ value }: Constant): boolean => (field.combine === "replace" ? value != null : Boolean(value));
  return constantsOf(field, write, key)?.every(isTaken) ?? false;
}

export function writtenAt({ written = [] }: LangGraphNode, { field, span }: Write): Written[] {
  return written.filter((one) => one.field === field && JSON.stringify(one.span) === JSON.stringify(span));
}

/** All that a channel, or a key of it, can hold after a node. Nothing if that is not known. */
export function heldAfter(
  { graph, flow, children }: LangGraphAnalysis,
  from: string,
  name: string,
  key: string | undefined,
  isInner = false,
): Scalar[] | undefined {
  const field = graph.fields.find((one) => one.name === name);
  if (!field || (from !== START && flow.index(from) === undefined)) return undefined;
  const valuesOf = (node: LangGraphNode): Written[] => (node.written ?? []).filter((one) => one.field === name);
  // Where a long function's paths have been blurred, an outcome may seem to lack an entry of its own literal.
  const isSure = (node: LangGraphNode, { writes, span }: Outcome): boolean =>
    writes.some((write) => write.field === name && write.sure) ||
    valuesOf(node).some(({ speltIn }) => JSON.stringify(speltIn) === JSON.stringify(span));
  /** What a subgraph hands back, if none of it is what it was given. */
  const handedBack = memo((node: LangGraphNode): Scalar[] | undefined => {
    const [child] = children.get(node.name) ?? [];
    const lasts = child && isHandedBack(field, node) ? lastNodesOf(child) : [];
    const all = lasts.map((last) => heldAfter(child as LangGraphAnalysis, last.name, name, key, true));
    return all.length > 0 && all.every((one) => one !== undefined) ? all.flat() : undefined;
  });
  const sets = (node: LangGraphNode): boolean =>
    !node.onError &&
    (node.child
      ? handedBack(node)?.every((value) => field.kind === "value" || value != null) === true
      : node.outcomes.every((outcome) => isSure(node, outcome)) &&
        valuesOf(node).every((write) => isFresh(field, write, key)));
  const nodeAt = (at: number): LangGraphNode => graph.nodes[indexOf(at)]!;
  const goal = from === START ? flow.start : place(flow.index(from)!, LEAVE);
  const before = reachable([goal], (at) => (isRun(at) && sets(nodeAt(at)) ? [] : flow.previous(at)));
  const met = [...before].filter(isRun).map(nodeAt);

  const isOwn = met.length === 1 && met[0]!.name === from && sets(met[0]!);
  const isUnwritten = before.has(flow.start);
  // Another branch, or an earlier run on the thread, may have written last.
  const writers = !isOwn && (isUnwritten || flow.liveMoves().some(isFork)) ? graph.nodes : met;
  if (isUnwritten && (isInner || (graph.input?.includes(name) ?? true))) return undefined;
  if (isUnwritten && field.hasInitial && (!field.initial || key !== undefined || field.combine === "concat"))
    return undefined;
  const isSeen = (node: LangGraphNode): boolean =>
    node.child !== undefined &&
    !node.onError &&
    !node.mayGoAnywhere &&
    (!writesIn(node).some((write) => write.field === name) || handedBack(node) !== undefined);
  if (writers.some((node) => !isSeen(node) && mayWriteUnseen(node, name))) return undefined;
  const all = writers
    .flatMap(valuesOf)
    .filter(({ is }) => is !== "kept")
    .map((write) => (key === undefined || write.form !== "scalar" ? constantsOf(field, write, key) : []));
  if (!all.every((constants) => constants !== undefined)) return undefined;
  const values = [...all.flat().map(({ value }) => value), ...writers.flatMap((node) => handedBack(node) ?? [])];
  return [...new Set([...values, ...(isUnwritten ? [field.initial?.value] : [])])];
}

/** Whether what a subgraph's node leaves in a channel takes the place of what its parent has there. */
export function isHandedBack(field: LangGraphField, node: LangGraphNode): boolean {
  return field.combine === "replace" && writesIn(node).some((write) => write.field === field.name);
}

/** The nodes after which a graph may end. None if it may end before any, or by a `Command` for its parent. */
export function lastNodesOf({ flow }: Analysis): LangGraphNode[] {
  const ending = flow.liveMoves().filter(({ ends }) => ends);
  const nodes = ending.map(({ from }): LangGraphNode | undefined =>
    from === flow.start ? undefined : flow.nodeAt(from),
  );
  const isSound =
    nodes.every((node) => node !== undefined) &&
    !flow.nodes.some((node: LangGraphNode) => node.mentions!(/\bPARENT\b|__parent__/));
  return isSound ? [...new Set(nodes)] : [];
}

/** A subgraph, an error handler and a change in place write what `written` does not show. */
export function mayWriteUnseen(node: LangGraphNode, name: string): boolean {
  return (
    !node.written ||
    node.onError !== undefined ||
    node.mayGoAnywhere === true ||
    writesIn(node).some(({ field, guessed }) => field === name && guessed) ||
    [node.body, node.edge?.body].some((body) => body?.mutations.some(({ field }) => field === name || field === ""))
  );
}
