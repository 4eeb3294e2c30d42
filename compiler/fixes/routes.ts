// Adds an edge, and adds or takes out a row of a table.
import type { Fix } from "../diagnostics/diagnostic.js";
import type { Finding } from "../diagnostics/messages.js";
import { allNearest, quote } from "../diagnostics/words.js";
import { emptyBody, END, START, type Edge, type Graph, type Node, type Span } from "../graph/graph.js";
import { edgesOf } from "../graph/queries.js";
import type { Edit } from "../graph/span.js";
import { literalsOf, propertyType, ts, unwrap, type Sources } from "../typescript/index.js";
import { alwaysHas, definitionOf, partOf } from "./definition.js";
import { forUnused, imported } from "./edits/imports.js";
import { appending, keyOf, removing, valueOf, wrappingValue } from "./edits/lists.js";
import { isInside, keyText, nodeAt, replacement, stringLiteral } from "./edits/text.js";
import { choice, safeIf, type Fixer, type Setting } from "./fixer.js";
import { isSameSpan, onNode, type Change } from "./trials.js";

/** The most nodes that are offered as the other end of an edge. */
const MOST_OFFERED = 3;

type Link = [from: Node, to: string];

function routeTo(node: string, span: Span): Edge["choices"][number]["route"] {
  return { targets: [{ node, span, send: false, count: "one" }], plural: false, open: undefined };
}

function linked([from, to]: Link): Change {
  const { span } = from;
  const choices = [{ when: true, route: routeTo(to, span) }];
  const edge: Edge = { span, kind: "fixed", body: emptyBody(), choices, table: [], missing: [] };
  return onNode(from, (node) => ({ ...node, edge }));
}

function addingEdges(sources: Sources, definition: ts.ObjectLiteralExpression, links: Link[]): Edit[] | undefined {
  if (links.length === 0) return [];
  const end = links.some(([, to]) => to === END) ? imported(sources, "END", "graphc", definition) : undefined;
  const entries = links.map(
    ([{ name }, to]) => `${keyText(name, definition)}: ${to === END ? end!.name : stringLiteral(to, definition)}`,
  );
  const part = partOf(sources, definition, "edges");
  const edges = part === "none" ? undefined : valueOf(part);
  let edits: Edit[] | undefined;
  if (part === "none") edits = appending(definition, [`edges: { ${entries.join(", ")} }`]);
  else if (edges && !ts.isObjectLiteralExpression(edges))
    edits = wrappingValue(edges, "{ ...", `, ${entries.join(", ")} }`);
  // An entry that is `undefined` is no edge, and its key cannot be written twice.
  else if (edges && !edges.properties.some((one) => links.some(([{ name }]) => name === keyOf(one))))
    edits = appending(edges, entries);
  return edits && [...(end?.edits ?? []), ...edits];
}

function endsAtOnce({ edge }: Node): boolean {
  return edge?.kind === "fixed" && edge.choices.every(({ route }) => !route.plural && route.targets[0]?.node === END);
}

/** Leads a node that has no edge, or one to `END`, somewhere. A target that has nowhere to go then ends the run. */
function leading(found: Finding, { sources, graph, trials }: Setting, from: Node, to: Node | undefined): Fix[] {
  const definition = definitionOf(sources, graph!);
  if (!definition || ![from, to ?? from].every((node) => alwaysHas(sources, definition, node))) return [];
  const link: Link = [from, to?.name ?? END];
  const goesOn = !to || to.edge || (to.outcomes.length > 0 && to.outcomes.every(({ goto }) => goto));
  const onward: Link[] = goesOn ? [] : [[to, END]];
  const old = from.edge && valueOf(nodeAt(sources, from.edge.span));
  if (from.edge && !(old && isInside(old, definition) && ts.isPropertyAssignment(old.parent))) return [];
  const fixes = choice(
    `Lead ${quote(from.name)} to ${quote(link[1])}`,
    old ? [replacement(old, stringLiteral(link[1], old))] : [],
    old && goesOn ? forUnused(sources, old) : [],
    addingEdges(sources, definition, old ? onward : [link, ...onward]),
  );
  return fixes.length > 0 && trials.mends(found, ...[link, ...onward].map(linked)) ? fixes : [];
}

/** A node that nothing reaches is most likely what the edge was for. */
export const addEdge: Fixer<"dead-end"> = (found, setting) => {
  const { graph, analyses } = setting;
  const named = (name: string): Node[] => graph?.nodes.filter((one) => one.name === name) ?? [];
  const lost = analyses
    .flatMap((one) => (one.graph === graph ? one.findings : []))
    .flatMap((one) => (one.code === "unreachable-node" ? one.params.node : []))
    .slice(0, MOST_OFFERED)
    .flatMap(named);
  return named(found.params.node).flatMap((from) =>
    [...lost, undefined].flatMap((to) => leading(found, setting, from, to)),
  );
};

export const reachNode: Fixer<"unreachable-node"> = (found, setting) => {
  const analysis = setting.analyses.find(({ graph }) => graph === setting.graph);
  if (!analysis || found.params.namedBy !== undefined) return [];
  const { graph, flow, findings } = analysis;
  const to = graph.nodes.find(({ name }) => name === found.params.node);
  const stuck = new Set(findings.flatMap((one) => (one.code === "dead-end" ? one.params.node : [])));
  const live = flow.liveNodes().map((index) => graph.nodes[index]!);
  return [...live.filter(({ name }) => stuck.has(name)), ...live.filter(endsAtOnce)]
    .slice(0, MOST_OFFERED)
    .flatMap((from) => leading(found, setting, from, to));
};

function tablesOf(graph: Graph | undefined, name: string): Edge[] {
  if (!graph) return [];
  return name === START ? [graph.start] : graph.nodes.flatMap((node) => (node.name === name ? edgesOf(node) : []));
}

/** The `to` of a table that is written in its graph, and so serves no other router. */
function rowsOf(sources: Sources, graph: Graph, edge: Edge): ts.ObjectLiteralExpression | undefined {
  const [table, definition] = [valueOf(nodeAt(sources, edge.span)), definitionOf(sources, graph)];
  if (!table || !definition || !isInside(table, definition) || !ts.isObjectLiteralExpression(table)) return undefined;
  const part = partOf(sources, table, "to");
  const rows = part === "none" ? undefined : valueOf(part);
  return rows && ts.isObjectLiteralExpression(rows) ? rows : undefined;
}

function withRow(edge: Edge, label: string): Change {
  const { span } = edge;
  const route = routeTo(END, span);
  const add = (one: Edge): Edge =>
    isSameSpan(one.span, span)
      ? {
          ...one,
          table: [...one.table, { label, span, route, chosen: true }],
          missing: one.missing.filter((other) => other.label !== label),
          choices: one.choices.map((way) => (way.route.targets.length === 0 ? { ...way, route } : way)),
        }
      : one;
  return (graph) => ({
    ...graph,
    start: add(graph.start),
    nodes: graph.nodes.map((node) => ({
      ...node,
      edge: node.edge && add(node.edge),
      onError: node.onError && add(node.onError),
    })),
  });
}

export const addRow: Fixer<"route-mismatch"> = (found, { sources, graph, trials }) => {
  const { node, label, labels } = found.params;
  const edge = tablesOf(graph, node).find(({ missing }) => missing.some((one) => one.label === label));
  const rows = edge && rowsOf(sources, graph!, edge);
  if (!rows) return [];
  const [meant, rival] = allNearest(label, labels);
  const written = nodeAt(sources, found);
  // A label that is near one which is returned too may well be a label of its own.
  const isSlip = rival === undefined && edge.table.some((row) => row.label === meant && !row.chosen);
  const returns = written && ts.isStringLiteralLikeNode(written) && isReturnedIn(written, rows.parent.parent);
  const renamed =
    isSlip && returns
      ? choice(`change it to ${quote(meant!)}`, [replacement(written, stringLiteral(meant!, written))])
      : [];
  const end = imported(sources, "END", "graphc", rows);
  const added = trials.mends(found, withRow(edge, label))
    ? choice(
        `Lead ${JSON.stringify(label)} to END`,
        end.edits,
        appending(rows, [`${keyText(label, rows)}: ${end.name}`]),
      )
    : [];
  return [...safeIf(true, renamed), ...added];
};

/** Whether a router that is written in `table` gives a literal as its result, and has no other use for it. */
function isReturnedIn(literal: ts.Node, table: ts.Node): boolean {
  const user = ts.findAncestor(
    literal.parent,
    (at) => !ts.isConditionalExpression(at) && !ts.isParenthesizedExpression(at) && !ts.isArrayLiteralExpression(at),
  )!;
  const router = ts.findAncestor(literal, ts.isFunctionLike);
  const isOwn = router !== undefined && !router.type && (router.parent === table || router.parent.parent === table);
  return isOwn && (ts.isReturnStatement(user) || user === router);
}

export const removeRow: Fixer<"unused-route"> = (found, { sources, graph }) => {
  const { checker } = sources;
  const { node, label } = found.params;
  const row = nodeAt(sources, found);
  const rows = tablesOf(graph, node).flatMap((edge) => rowsOf(sources, graph!, edge) ?? []);
  const table = rows.find((one) => one === row?.parent);
  // The router that a factory is handed may return the label in another graph.
  if (!row || !table || ts.findAncestor(table, ts.isFunctionLike)) return [];
  const router = propertyType(
    checker,
    checker.getTypeAtLocation(unwrap(table.parent.parent as ts.Expression)),
    "route",
  );
  const result = router?.getCallSignatures()[0]?.getReturnType();
  const labels = literalsOf(checker, result && checker.getAwaitedType(result));
  if (labels?.map(String).includes(label)) return [];
  return choice(`Remove ${JSON.stringify(label)} from the table`, removing(table, row), forUnused(sources, row));
};
