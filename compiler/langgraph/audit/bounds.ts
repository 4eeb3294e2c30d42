// The worst case under LangGraph's rules. The analysis takes a join to wait for all that can arrive, as in a spec.
import type { Analysis, Bounds } from "../../check/index.js";
import { ENTER, place } from "../../check/model/places.js";
import type { Graph } from "../../graph/graph.js";
import { analyseLangGraph } from "../check/analyse.js";
import type { LangGraphNode } from "../read/model.js";

export function boundsOf(analysis: Analysis): Bounds {
  if (joinsAgree(analysis)) return analysis.bounds;
  // With no waiting at all, no node runs less often; and each step runs some node.
  const { visits } = analyseLangGraph(withoutJoins(analysis.graph)).bounds;
  const steps = analysis.graph.nodes.reduce((sum, { name }) => sum + (visits[name] ?? Infinity), 0);
  return { steps: Number.isSafeInteger(steps) ? steps : null, visits };
}

/** The two agree on one join edge whose sources run once, where nothing else leads to its target. */
export function joinsAgree({ graph, flow, bounds, children }: Analysis): boolean {
  const agrees = ({ join, waitsFor: [edge, other] = [] }: LangGraphNode, index: number): boolean =>
    !join ||
    (edge !== undefined &&
      !other &&
      edge.sources.every((source) => (bounds.visits[source] ?? Infinity) <= 1) &&
      flow.previous(place(index, ENTER)).every((at) => edge.sources.includes(flow.nameAt(at))));
  return graph.nodes.every(agrees) && [...children.values()].flat().every(joinsAgree);
}

export function withoutJoins(graph: Graph): Graph {
  return {
    ...graph,
    nodes: graph.nodes.map((node) => ({ ...node, join: false, child: node.child && withoutJoins(node.child) })),
  };
}
