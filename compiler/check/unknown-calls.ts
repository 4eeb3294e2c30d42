// Why the model calls of a graph have no number. Every `null` gets at least one reason.
import type { UnknownCalls } from "../diagnostics/wording/cost.js";
import { uniqueBy } from "../graph/collections.js";
import { effectsOf } from "../graph/effects.js";
import { START, type Body, type Node, type Span } from "../graph/graph.js";
import { edgesOf } from "../graph/queries.js";
import { ceilingOfNode } from "../graph/metering.js";
import type { Analysis } from "./analysis.js";

type Owner = UnknownCalls["owner"];

/** `around` names the nodes that the graph lies inside. */
export function whyCallsAreUnknown(analysis: Analysis, around: readonly string[] = []): UnknownCalls[] {
  const { graph, cost } = analysis;
  if (cost.calls !== null) return [];
  const start: Owner = { kind: "router", node: around.length > 0 ? [...around, "start"].join("/") : START };
  const reasons = [
    ...(cost.byNode[START] === null ? orOverflow(inBody(graph.start.body, start), start, graph.start.span) : []),
    ...graph.nodes
      .filter(({ name }) => cost.byNode[name] === null)
      .flatMap((node) => ofNode(analysis, node, [...around, node.name])),
  ];
  // One mistake can look like two, as a callback that holds a model is also a model that is handed on.
  const placeOf = ({ owner, span, cause }: UnknownCalls): string =>
    JSON.stringify([owner, span, cause === "handed" ? "callback" : cause]);
  if (reasons.length > 0) return uniqueBy(reasons, placeOf);
  const dearest = graph.nodes.reduce((a, b) => (cost.byNode[b.name]! > cost.byNode[a.name]! ? b : a));
  return orOverflow([], { kind: "node", node: [...around, dearest.name].join("/") }, dearest.span);
}

function ofNode({ bounds, children }: Analysis, node: Node, path: readonly string[]): UnknownCalls[] {
  const { name, span, kind, body, callees, attempts, calls } = node;
  const owner: Owner = { kind: "node", node: path.join("/") };
  const router: Owner = { ...owner, kind: "router" };
  const inner = children.get(name)!;
  const ceiling = ceilingOfNode(node);
  const inAttempt = [
    ...inBody(body, owner),
    ...inner.flatMap((child) => whyCallsAreUnknown(child, path)),
    ...callees
      .filter(({ most }, at) => most === Infinity && inner[at]!.cost.calls !== 0)
      .map((callee): UnknownCalls => ({ cause: "callee", owner, span: callee.span })),
  ];
  const reasons = [
    ...(ceiling === Infinity ? inAttempt : []),
    ...edgesOf(node).flatMap((edge) => inBody(edge.body, router)),
  ];
  const mayCall =
    ceiling !== 0 && (calls !== undefined || hasCalls(body) || inner.some(({ cost }) => cost.calls !== 0));
  const calling = edgesOf(node).find((edge) => hasCalls(edge.body));
  if (mayCall && attempts === null) reasons.push({ cause: "attempts", owner, span });
  // The router of an `each` node runs once in a step, however many tasks that has.
  if (bounds.visits[name] === null && (mayCall || kind !== "each"))
    reasons.push({ cause: kind === "each" ? "tasks" : "visits", owner: mayCall ? owner : router, span });
  if (calling && kind === "each" && bounds.steps === null)
    reasons.push({ cause: "steps", owner: router, span: calling.span });
  return orOverflow(reasons, owner, span);
}

function hasCalls(body: Body): boolean {
  return effectsOf(body, "model").length > 0;
}

function inBody(body: Body, owner: Owner): UnknownCalls[] {
  if (!body.counts.some(({ kind, most }) => kind === "model" && most === Infinity)) return [];
  const calls = effectsOf(body, "model");
  const known = calls.flatMap(({ uncounted }) => (uncounted ? { ...uncounted, owner } : []));
  return known.length > 0 ? known : calls.map(({ span }) => ({ cause: "not-followed", owner, span }));
}

/** Where every factor has a bound, it is their product that is too large. */
function orOverflow(reasons: UnknownCalls[], owner: Owner, span: Span): UnknownCalls[] {
  return reasons.length > 0 ? reasons : [{ cause: "overflow", owner, span }];
}
