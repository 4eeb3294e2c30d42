// The parts of a spec's shape in which a string is the name of a node.
import { groupBy } from "../../../graph/collections.js";
import type { Graph, Span } from "../../../graph/graph.js";
import { childrenOf, edgesOf } from "../../../graph/queries.js";
import { spanOf, type Sources, type ts } from "../../../typescript/index.js";
import { keyOf, syntaxAt } from "./places.js";

export interface Slot {
  graph: Graph;
  /**
   * `target`: any string is a name. `rule`: any is a path such as "sub/inner". `code`: only one in a `goto` or a `send`
   * is a name, since a node returns writes and a table's router returns labels. `migrate`: those under `nodes` are.
   */
  kind: "target" | "rule" | "code" | "migrate";
}

export function graphsIn(graph: Graph): Graph[] {
  return [graph, ...graph.nodes.flatMap(childrenOf).flatMap(graphsIn)];
}

/** Gives the slots that some syntax is. It is several where graphs share it. */
export function slotFinder(root: Graph, sources: Sources): (node: ts.Node) => Slot[] {
  const entryAround = (key: Span | undefined): Span | undefined => {
    const found = key && syntaxAt(sources, key);
    // A shorthand entry has the same span as its key.
    return found && spanOf((found.parent as ts.NamedDeclaration).name === found ? found.parent : found);
  };
  const all = graphsIn(root).flatMap((graph) => {
    const slots = (kind: Slot["kind"], ...spans: (Span | undefined)[]): (Slot & { key: string })[] =>
      spans.flatMap((span) => (span ? { graph, kind, key: keyOf(span) } : []));
    const edges = [graph.start, ...graph.nodes.flatMap(edgesOf)];
    return [
      ...edges.flatMap(({ kind, span }) => slots(kind === "table" ? "code" : "target", span)),
      ...edges.flatMap(({ table }) => table.flatMap(({ span }) => slots("target", span))),
      ...graph.nodes.flatMap(({ limit }) => slots("target", limit?.else?.span, limit?.per?.span)),
      ...graph.nodes.flatMap(({ span }) => slots("code", entryAround(span))),
      ...(graph.rules ?? []).flatMap(({ spans }) => slots("rule", spans.after, spans.notAfter, spans.followedBy)),
      ...slots("migrate", entryAround(graph.migration?.span)),
    ];
  });
  const byKey = groupBy(all, ({ key }) => key);
  return (node) => byKey.get(keyOf(spanOf(node))) ?? [];
}
