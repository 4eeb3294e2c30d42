// Whether every node can be reached, and every row of a table chosen.
import { finding, type Finding } from "../diagnostics/messages.js";
import { meansEnd, nearest } from "../diagnostics/words.js";
import { END } from "../graph/graph.js";
import { routesOf } from "../graph/queries.js";
import { components, reachable } from "../graph/digraph.js";
import type { Analysis } from "./analysis.js";
import { ENTER, indexOf, isRun, place } from "./model/places.js";
import { targetsOf } from "./names.js";

export function checkReachability({ flow }: Analysis): Finding[] {
  const { graph, nodes } = flow;
  const names = nodes.map(({ name }) => name);
  const entryOf = (name: string | undefined): number[] =>
    name === undefined || flow.index(name) === undefined ? [] : [place(flow.index(name)!, ENTER)];
  const tables = [...flow.live].flatMap((at) =>
    flow.edgeAt(at)?.kind === "table" ? { node: flow.nameAt(at), edge: flow.edgeAt(at)! } : [],
  );

  // A node that another fault has cut off is not reported again.
  const guesses = targetsOf(graph)
    .filter(({ node }) => node !== END && flow.index(node) === undefined)
    .map(({ node }) => (meansEnd(node) ? END : nearest(node, names)));
  if (guesses.includes(undefined) || routesOf(graph).some(({ open }) => open)) return [];
  const mismatched = tables
    .filter(({ edge }) => edge.missing.length > 0)
    .flatMap(({ edge }) => edge.table.flatMap(({ route }) => route.targets));
  const covered = reachable(
    [flow.start, ...guesses.flatMap(entryOf), ...mismatched.flatMap(({ node }) => entryOf(node))],
    flow.next,
  );

  const findings: Finding[] = [];
  const report = (root: number, namedBy: string | undefined): void => {
    const behind = [...reachable([place(root, ENTER)], flow.next)].filter((at) => !covered.has(at));
    for (const at of behind) covered.add(at);
    const { name, span } = nodes[root]!;
    const others = flow.namesOn(behind).filter((other) => other !== name);
    findings.push(finding("unreachable-node", span, { node: name, behind: others, namedBy }));
  };
  for (const { node, edge } of tables.filter((table) => table.edge.missing.length === 0)) {
    for (const { label, span, route } of edge.table.filter(({ chosen }) => !chosen)) {
      const lost = route.targets.flatMap((target) => entryOf(target.node)).filter((at) => !covered.has(at));
      if (lost.length === 0) findings.push(finding("unused-route", span, { node, label }));
      for (const at of lost) if (!covered.has(at)) report(indexOf(at), node);
    }
  }
  const entries = nodes.map((_, index) => place(index, ENTER));
  for (const group of components(entries, flow.next)) {
    const lost = group.filter((at) => isRun(at) && !covered.has(at)).map(indexOf);
    if (lost.length > 0) report(Math.min(...lost), undefined);
  }
  return findings;
}
