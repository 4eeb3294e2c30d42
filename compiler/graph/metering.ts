// Which ceilings on model calls hold. None holds over a call that the meter does not see.
import { effectsOf, type Unmetered } from "./effects.js";
import type { Body, Graph, Node } from "./graph.js";
import { bodiesOf, childrenOf } from "./queries.js";

export function unmeteredIn(body: Body): Unmetered[] {
  return effectsOf(body, "model").flatMap(({ unmetered = [] }) => unmetered);
}

export function hasUnmetered(graph: Graph): boolean {
  return (
    bodiesOf(graph).some(({ body }) => unmeteredIn(body).length > 0) ||
    graph.nodes.flatMap(childrenOf).some(hasUnmetered)
  );
}

/** The `calls` of a graph's budget, if every call counts toward it. */
export function ceilingOfGraph(graph: Graph): number {
  return graph.budget && !hasUnmetered(graph) ? graph.budget.calls : Infinity;
}

/** The same for the `calls` of a node. */
export function ceilingOfNode(node: Node): number {
  if (node.calls === undefined) return Infinity;
  return unmeteredIn(node.body).length > 0 || childrenOf(node).some(hasUnmetered) ? Infinity : node.calls;
}
