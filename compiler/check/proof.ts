import type { Proof } from "../graph/proof.js";
import type { Analysis } from "./index.js";
import { reasonsOf } from "./reasons.js";

export function proofOf(analysis: Analysis): Proof {
  const { graph, flow, bounds, cost, dataFlow } = analysis;
  const nameOf = (index: number): string => graph.nodes[index]!.name;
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
    children: new Map([...analysis.children].map(([node, all]) => [node, all.map(proofOf)])),
  };
}
