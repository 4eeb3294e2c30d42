import type { Proof } from "../graph/proof.js";
import { aheadOf, awaitedFrom } from "./ahead.js";
import type { Analysis } from "./index.js";
import { reasonsOf } from "./reasons.js";

export function proofOf(analysis: Analysis): Proof {
  return proofWithin(analysis, []);
}

/** `awaited` are the fields that a graph around this one counts on it to write. */
function proofWithin(analysis: Analysis, awaited: readonly string[]): Proof {
  const { graph, flow, bounds, cost, dataFlow } = analysis;
  const nameOf = (index: number): string => graph.nodes[index]!.name;
  const ahead = aheadOf(flow, awaited);
  const inside = (node: string, child: Analysis): Proof => proofWithin(child, awaitedFrom(graph, node, ahead));
  return {
    graph,
    nodes: flow.nodes,
    bounds,
    cost,
    loops: reasonsOf(analysis),
    joins: flow.joins.map((join) => ({
      node: nameOf(join),
      feeders: [...flow.feedersOf(join)].sort((a, b) => a - b).map(nameOf),
    })),
    alwaysWritten: graph.fields.map(({ name }) => name).filter(dataFlow.alwaysWrites),
    ahead,
    children: new Map([...analysis.children].map(([node, all]) => [node, all.map((child) => inside(node, child))])),
  };
}
