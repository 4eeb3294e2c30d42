// The most visits and attempts of each node in one call, at any depth.
import type { Analysis } from "../check/analysis.js";
import type { Node } from "../graph/graph.js";

interface NodeCost {
  /** Behind the nodes around it, as in "sub/inner". */
  node: string;
  visits: number;
  attempts: number;
  /** The node itself, and the analysis of the graph that has it. */
  declared: Node;
  analysis: Analysis;
}

/** A node inside a subgraph runs again for each attempt of the node around it. */
export function costsOf(analysis: Analysis, entries: number, tries: number): NodeCost[] {
  const { graph, bounds, children } = analysis;
  const times = (...factors: number[]): number => (factors.includes(0) ? 0 : factors.reduce((a, b) => a * b));
  return graph.nodes.flatMap((declared) => {
    const { name, attempts, child, callees } = declared;
    const own = bounds.visits[name] ?? Infinity;
    const row = { node: name, visits: times(entries, own), attempts: times(tries, own, attempts ?? Infinity) };
    const inner = children.get(name)!.flatMap((inside, at) => {
      const calls = child ? 1 : callees[at]!.most;
      return costsOf(inside, times(row.visits, calls), times(row.attempts, calls));
    });
    return [{ ...row, declared, analysis }, ...inner.map((one) => ({ ...one, node: `${name}/${one.node}` }))];
  });
}
