// Whether every target names a node that can be reached in that way.
import { finding, type Finding } from "../diagnostics/messages.js";
import { END, START, type Graph, type Span, type Target } from "../graph/graph.js";
import { edgesOf, gotosOf, routesOf } from "../graph/queries.js";
import type { Analysis } from "./analysis.js";

export function targetsOf(graph: Graph): Target[] {
  const rows = [graph.start, ...graph.nodes.flatMap(edgesOf)].flatMap(({ table }) => table.map(({ route }) => route));
  const named = [...routesOf(graph), ...rows].flatMap(({ targets }) => targets);
  return [...named, ...graph.nodes.flatMap(({ limit }) => limit?.else ?? [])];
}

export function checkNames({ graph }: Analysis): Finding[] {
  const nodes = new Map(graph.nodes.map((node) => [node.name, node]));
  const unknown = (name: string, span: Span): Finding =>
    finding("unknown-node", span, { name, nodes: [...nodes.keys()] });
  const targets = targetsOf(graph).flatMap(({ node, span, send }) => {
    const kind = nodes.get(node)?.kind;
    if (!kind && node !== END) return unknown(node, span);
    if (send === (kind === "each")) return [];
    if (!send) return finding("send-payload", span, { kind: "missing", node });
    return finding("send-payload", span, { kind: "unwanted", node, isSubgraph: kind === "graph" });
  });
  const resets = graph.nodes.flatMap(({ limit }) =>
    limit?.per && !nodes.has(limit.per.node) ? unknown(limit.per.node, limit.per.span) : [],
  );

  const owners = [
    { node: START, edges: [graph.start], gotos: [] },
    ...graph.nodes.map((node) => ({ node: node.name, edges: edgesOf(node), gotos: gotosOf(node) })),
  ];
  const routers = owners.flatMap(({ node, edges, gotos }) => {
    const openRoute = (span: Span | undefined, isGoto: boolean): Finding[] =>
      span ? [finding("open-route", span, { node, isGoto })] : [];
    const ofEdges = edges.flatMap(({ choices, missing, table, span }) => {
      const open = choices.find(({ route }) => route.open)?.route.open;
      const labels = table.map(({ label }) => label);
      const mismatches = missing.map((one) => finding("route-mismatch", one.span, { node, label: one.label, labels }));
      return [...openRoute(open && (open.file === span.file ? open : span), false), ...mismatches];
    });
    return [...openRoute(gotos.find(({ open }) => open)?.open, true), ...ofEdges];
  });
  return [...targets, ...resets, ...routers];
}
