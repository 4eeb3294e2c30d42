// The most model calls of one `invoke`, under LangGraph's rules. The graph is restated so that the rules of a spec give them.
import { ANY, callsIn } from "../../check/cost/calls.js";
import { inTurn, type EffectCount } from "../../graph/effects.js";
import { END, START, type Edge, type Graph } from "../../graph/graph.js";
import { routesOf } from "../../graph/queries.js";
import type { Cost } from "../../graph/proof.js";
import { analyseLangGraph, type LangGraphAnalysis } from "../check/analyse.js";
import type { LangGraph, LangGraphNode } from "../read/model.js";
import { joinsAgree, withoutJoins } from "./bounds.js";

/** The dearest of the graphs that one builder's callers make. Nothing if a run may go where the source does not show. */
export function costOfReadings(
  analysis: LangGraphAnalysis,
  others: readonly (LangGraph | undefined)[],
): Cost | undefined {
  if (![analysis.graph, ...others].every((graph) => graph && isClosed(graph))) return undefined;
  const costs = [costOf(analysis.graph, analysis), ...others.map((graph) => costOf(graph!))];
  const most = (counts: (number | null | undefined)[]): number | null =>
    counts.includes(null) ? null : Math.max(...counts.map((count) => count ?? 0));
  const names = costs.flatMap(({ byNode }) => Object.keys(byNode));
  return {
    calls: most(costs.map(({ calls }) => calls)),
    byNode: Object.fromEntries(names.map((name) => [name, most(costs.map(({ byNode }) => byNode[name]))])),
  };
}

function isClosed(graph: LangGraph): boolean {
  return (
    !routesOf(graph).some(({ open }) => open) &&
    graph.nodes.every(({ mayGoAnywhere, child }) => !mayGoAnywhere && (!child || isClosed(child)))
  );
}

function costOf(written: LangGraph, known?: LangGraphAnalysis): Cost {
  const graph = restated(written);
  const analysis = known && graph === written ? known : analyseLangGraph(graph, []);
  if (analysis.cost.calls === 0 || joinsAgree(analysis)) return analysis.cost;
  // With no waiting at all, no node runs less often.
  const { byNode } = analyseLangGraph(withoutJoins(graph), []).cost;
  const counts = [START, ...graph.nodes.map(({ name }) => name)].map((name) => byNode[name]);
  return { calls: counts.includes(null) ? null : counts.reduce<number>((sum, count) => sum + (count ?? 0), 0), byNode };
}

/** The graph itself, where the two sets of rules agree on it. */
function restated(graph: LangGraph): LangGraph {
  const nodes = graph.nodes.map((node) => withRouterInside(routedByTask(withEdgeKept(withChild(node)))));
  return nodes.every((node, at) => node === graph.nodes[at]) ? graph : { ...graph, nodes };
}

function withChild(node: LangGraphNode): LangGraphNode {
  const child: Graph | undefined = node.child && restated(node.child);
  return child === node.child ? node : { ...node, child };
}

/** A `goto` that is known only from `ends` is followed beside the edge too, and may come after any of the node's calls. */
function withEdgeKept(node: LangGraphNode): LangGraphNode {
  if (!node.outcomes.some(({ isFromEnds }) => isFromEnds)) return node;
  const outcomes = node.outcomes.map((outcome) =>
    outcome.isFromEnds ? { ...outcome, keepsEdge: node.edge !== undefined, effects: node.body.counts } : outcome,
  );
  return { ...node, outcomes };
}

/** Each task that is sent to a node is routed on its own, so together they may take every route. */
function routedByTask(node: LangGraphNode): LangGraphNode {
  const { edge } = node;
  if (node.kind !== "each" || !edge || edge.kind === "fixed") return node;
  const targets = edge.choices
    .flatMap(({ route }) => route.targets)
    .filter((target) => target.node !== END)
    .map((target) => ({ ...target, count: target.send ? ("many" as const) : ("maybe" as const), most: undefined }));
  return { ...node, edge: { ...edge, choices: [{ when: true, route: { targets, plural: true, open: undefined } }] } };
}

/** A router runs inside its node's task: on each attempt, for each `Send`, and though the step then pauses. */
function withRouterInside(node: LangGraphNode): LangGraphNode {
  const isRepeated = node.kind === "each" || node.retriesHandler === true;
  const moved = [node.edge, isRepeated ? node.onError : undefined];
  const most = moved.reduce((sum, edge) => sum + callsIn(edge?.body.counts ?? [], ANY), 0);
  if (most === 0) return node;
  // The calls of a node with a subgraph are those of the subgraph alone, so there the router keeps its own.
  const factor = node.child && (node.kind === "each" ? Infinity : (node.attempts ?? Infinity));
  const calls = (count: number): EffectCount[] => [{ kind: "model", most: count, when: true, branch: 0 }];
  const changed = (edge: Edge | undefined): Edge | undefined =>
    edge && moved.includes(edge)
      ? { ...edge, body: { ...edge.body, counts: factor ? calls(most * factor) : [] } }
      : edge;
  return {
    ...node,
    body: { ...node.body, counts: inTurn(node.body.counts, calls(most)) },
    outcomes: node.outcomes.map((outcome) => ({ ...outcome, effects: inTurn(outcome.effects, calls(most)) })),
    edge: changed(node.edge),
    onError: changed(node.onError),
  };
}
