// All that the names of nodes decide in a spec, as text, to tell whether a rename has changed anything else.
import type { Analysis } from "../../../check/analysis.js";
import type { Graph, Route } from "../../../graph/graph.js";
import { edgesOf, gotosOf } from "../../../graph/queries.js";
import type { NodePath } from "../../../graph/rules.js";
import type { ReadSpec } from "./find.js";
import { idOf } from "./mentions.js";

/** With `id` and `name`, as it would be if that node had that name. */
export function outlineOf({ analysis: root, compiled }: ReadSpec, id?: string, name?: string): string {
  const nameIn = (graph: Graph, old: string | undefined): string | undefined =>
    graph.nodes.some((node) => node.name === old && idOf(graph, node) === id) ? name : old;
  const pathIn = (graph: Graph, [first, ...rest]: NodePath): unknown[] => {
    const child = graph.nodes.find((node) => node.name === first)?.child;
    return [nameIn(graph, first), ...(child && rest.length > 0 ? pathIn(child, rest) : [])];
  };
  const sorted = (items: readonly unknown[]): string[] => [...new Set(items.map((one) => JSON.stringify(one)))].sort();

  const outline = ({ graph, bounds, children }: Analysis): unknown => {
    const renamed = new Map(graph.nodes.map((node) => [node.name, idOf(graph, node) === id ? name : node.name]));
    const named = (old = ""): string => renamed.get(old) ?? old;
    const targets = (routes: readonly Route[]): string[] =>
      sorted(routes.flatMap((route) => route.targets.map(({ node, send }) => [named(node), send])));
    const leads = ({ choices, table }: Graph["start"]): unknown => [
      targets(choices.map(({ route }) => route)),
      sorted(table.map(({ label, route }) => [label, targets([route])])),
    ];
    const nodes = graph.nodes.map((node) => [
      named(node.name),
      edgesOf(node).map(leads),
      targets(gotosOf(node)),
      [named(node.limit?.else?.node), named(node.limit?.per?.node), bounds.visits[node.name]],
      children.get(node.name)?.map(outline),
    ]);
    const rules = graph.rules?.map(({ node, after, notAfter, followedBy }) =>
      [[node], after, notAfter, followedBy].map((paths) => paths.map((path) => pathIn(graph, path))),
    );
    const migration = graph.migration?.nodes?.map(([old, now]) => [old, named(now)]);
    return [leads(graph.start), sorted(nodes), sorted(rules ?? []), migration];
  };
  return JSON.stringify([outline(root), compiled.diagnostics.map(({ code }) => code).sort()]);
}
