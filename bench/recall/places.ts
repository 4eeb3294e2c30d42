// What a plant is, and the rules by which a place is fit for one.
import { createHash } from "node:crypto";
import path from "node:path";
import { Node, type CallExpression, type ObjectLiteralExpression } from "ts-morph";
import { replace, setEntry, type Edit } from "./edits.js";
import type { Sketch, SketchEdge, SketchNode } from "./sketch.js";
import type { NewField } from "./state.js";
import { END, entriesOf, nameOf, origin, results, START, valueAt, type Entry, type Fn } from "./syntax.js";

export interface Plant {
  edits: Edit[];
  /** The node, field or label that a finding must name. */
  about: string;
  /** The other nodes of a loop that the fault is in, any of which a finding may name instead. */
  loop?: string[];
  /** Whether the plant had to bring a field, a node or a router for the fault to be in. */
  adds?: boolean;
}

/** Every plant of one kind that a graph has a place for. */
export type Planter = (graph: Sketch) => Plant[];

/** A number that looks random, and is the same for the same words. */
export function chance(...seed: string[]): number {
  return createHash("sha256").update(seed.join()).digest().readUInt32BE();
}

/** One plant, the same on every run: by chance, among those that add nothing if there are any. */
export function choose(graph: Sketch, kind: string, plants: readonly Plant[]): Plant | undefined {
  const own = plants.filter(({ adds }) => !adds);
  const among = own.length > 0 ? own : plants;
  const seed = [kind, path.basename(graph.site.getSourceFile().getFilePath()), ...graph.nodes.map(({ name }) => name)];
  return among[chance(...seed) % among.length];
}

export const misspelt = (name: string): string => `${name}${name.at(-1)}`;
export const nodeNamed = (graph: Sketch, name: string | undefined): SketchNode | undefined =>
  graph.nodes.find((node) => node.name === name);
export const writesOf = ({ updates }: SketchNode): Entry[] => updates.flatMap(entriesOf);

export function gotosOf(node: SketchNode | undefined): string[] {
  const given = valueAt(node?.call.getArguments()[2], "ends");
  const ends = given && origin(given);
  return [...(node?.gotos ?? []), ...(Node.isArrayLiteralExpression(ends) ? ends.getElements() : [])].map(
    (one) => nameOf(one) ?? END,
  );
}

export function next(graph: Sketch, name: string): string[] {
  return [
    ...[...graph.edges, ...graph.joins].filter(({ from }) => from === name).map(({ to }) => to),
    ...graph.routers.filter(({ from }) => from === name).flatMap(({ targets }) => targets),
    ...gotosOf(nodeNamed(graph, name)),
  ];
}

/** What can come after a node, on ways that do not go through `avoided`. */
export function after(graph: Sketch, name: string, avoided?: string): Set<string> {
  const seen = new Set(next(graph, name));
  for (const one of seen) for (const later of one === avoided ? [] : next(graph, one)) seen.add(later);
  return seen;
}

/** The nodes that a node leads to and that lead back to it. */
export function loopAt(graph: Sketch, name: string): string[] {
  return [...after(graph, name)].filter((other) => after(graph, other).has(name));
}

/** A fault in code that never runs is none, so a place must be reached from the start. */
export function live<T extends { name: string } | { from: string }>(graph: Sketch, places: readonly T[]): T[] {
  const reached = after(graph, START).add(START);
  return places.filter((place) => reached.has("name" in place ? place.name : place.from));
}

/** The live nodes that return an update as an object literal. */
export function editable(graph: Sketch): (SketchNode & { fn: Fn })[] {
  return live(graph, graph.nodes).flatMap((node) =>
    node.fn && node.updates.length > 0 ? { ...node, fn: node.fn } : [],
  );
}

/** Whether all that a node returns is an object literal. */
export const isAllLiteral = ({ fn, updates }: SketchNode): boolean =>
  !!fn && results(fn).length === updates.length && updates.length > 0;

/** The live `addEdge` calls that are the only way on from their node. */
export function soleEdges(graph: Sketch): SketchEdge[] {
  return live(graph, graph.edges).filter(
    ({ from, call }) =>
      call.getArguments().length === 2 &&
      next(graph, from).length === 1 &&
      !graph.routers.some((router) => router.from === from),
  );
}

/** Whether a node runs once for each step in which something leads to it, and is given the state. */
export function isOrdinary(graph: Sketch, name: string): boolean {
  const node = nodeNamed(graph, name);
  const sends = graph.routers.flatMap((router) => router.sends);
  return (
    node !== undefined &&
    !["defer", "input"].some((key) => valueAt(node.call.getArguments()[2], key)) &&
    !graph.joins.some(({ to }) => to === name) &&
    !sends.some((send) => nameOf(send.getArguments()[0]) === name)
  );
}

/** Puts other calls of the builder in the place of one. */
export function recall(call: CallExpression, text: string): Edit {
  return replace(call, text, call.getExpression().getLastChild()!.getStart());
}

/** Makes a node write a value wherever it returns a literal. */
export function writeAll(updates: readonly ObjectLiteralExpression[], field: string, value: string): Edit[] {
  return updates.map((update) => setEntry(update, field, value));
}

export const APPENDS: NewField = { type: "string[]", reducer: "(a, b) => a.concat(b)", initial: "[]" };

/** The appending lists that hold something when a node runs: the state's own that an earlier node writes, or a new one. */
export function filledLists(graph: Sketch, node: SketchNode, added = APPENDS): (Plant & { adds: boolean })[] {
  const earlier = editable(graph).filter(({ name, fn }) => fn !== node.fn && after(graph, name).has(node.name));
  const fills = (name: string): boolean =>
    earlier.flatMap(writesOf).some(({ key, value }) => key === name && value.getText() !== "[]");
  const own = graph.state.fields.filter(({ name, kind }) => kind === "append" && fills(name));
  const field = graph.state.add?.("remarks", added);
  return [
    ...own.map(({ name }) => ({ about: name, edits: [], adds: false })),
    ...(field ? earlier.slice(0, 1) : []).map(({ updates }) => ({
      about: "remarks",
      edits: [...field!, ...writeAll(updates, "remarks", '["seen"]')],
      adds: true,
    })),
  ];
}
