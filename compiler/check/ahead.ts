// From where pending work may read a field that has no initial value before it is written.
import type { Ahead } from "../graph/changes.js";
import { sharedFields, type Graph } from "../graph/graph.js";
import type { Flow } from "./model/flow.js";

export function aheadOf(_flow: Flow, _awaited: readonly string[]): Ahead {
  return { reads: [], writes: [] };
}

/** The fields that a graph may count on the subgraph of one node to write. */
export function awaitedFrom(graph: Graph, node: string, { reads, writes }: Ahead): string[] {
  const child = graph.nodes.find(({ name }) => name === node)?.child;
  const names = child ? sharedFields(graph, child).comingOut.map(({ name }) => name) : [];
  return names.filter((name) => [...reads, ...writes].some(({ field }) => field === name));
}
