import type { Graph } from "./graph.js";
import { edgesOf, routesOf } from "./queries.js";

/** Whether a graph's machine can run tasks side by side. */
export function isParallel(graph: Graph): boolean {
  const edges = [graph.start, ...graph.nodes.flatMap(edgesOf)];
  return routesOf(graph).some(({ plural }) => plural) || edges.some((edge) => edge.listsLabels);
}
