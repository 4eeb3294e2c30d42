// Whether every target names a node that can be reached in that way.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnose } from "../diagnostics/messages.js";
import { edgesOf, END, gotosOf, routesOf, START, type Graph, type Target } from "../graph/graph.js";

export function targetsOf(graph: Graph): Target[] {
  const edges = [graph.start, ...graph.nodes.flatMap(edgesOf)];
  return [
    ...[...routesOf(graph), ...edges.flatMap(({ table }) => table.map(({ route }) => route))].flatMap(
      ({ targets }) => targets,
    ),
    ...graph.nodes.flatMap(({ limit }) => limit?.else ?? []),
  ];
}

export function checkNames(graph: Graph): Diagnostic[] {
  const nodes = new Map(graph.nodes.map((node) => [node.name, node]));
  const unknown = (name: string, span: Target["span"]): Diagnostic =>
    diagnose("unknown-node", span, { name, nodes: [...nodes.keys()] });
  const targets = targetsOf(graph).flatMap(({ node, span, send }) => {
    const kind = nodes.get(node)?.kind;
    if (!kind && node !== END) return unknown(node, span);
    if (send === (kind === "each")) return [];
    return send
      ? diagnose("send-payload", span, {
          node,
          problem: "is sent a payload, but is no `each` node",
          help:
            kind === "graph"
              ? "to run a graph for each payload, write each: (payload, run) => run.call(spec, payload)"
              : "name it without send(), or give it `each` in place of `run`",
        })
      : diagnose("send-payload", span, {
          node,
          problem: "is an `each` node, and is reached here with no payload",
          help: "return send(name, payload) from a router",
        });
  });
  const resets = graph.nodes.flatMap(({ limit }) =>
    limit?.per && !nodes.has(limit.per.node) ? unknown(limit.per.node, limit.per.span) : [],
  );

  const owners = [
    { node: START, edges: [graph.start], gotos: [] },
    ...graph.nodes.map((node) => ({ node: node.name, edges: edgesOf(node), gotos: gotosOf(node) })),
  ];
  const routers = owners.flatMap(({ node, edges, gotos }) => [
    ...gotos.flatMap(({ open }) => (open ? diagnose("open-route", open, { node, isGoto: true }) : [])).slice(0, 1),
    ...edges.flatMap(({ choices, missing, table, span }) => [
      ...choices
        .flatMap(({ route }) =>
          route.open
            ? diagnose("open-route", route.open.file === span.file ? route.open : span, { node, isGoto: false })
            : [],
        )
        .slice(0, 1),
      ...missing.map(({ label, span: at }) =>
        diagnose("route-mismatch", at, { node, label, labels: table.map((row) => row.label) }),
      ),
    ]),
  ]);
  return [...targets, ...resets, ...routers];
}
