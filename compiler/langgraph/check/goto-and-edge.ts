// In LangGraph a `goto` adds to a node's edges, where its author mostly means it to take their place.
import { END, type Route } from "../../graph/graph.js";
import type { LangGraphAnalysis } from "./analyse.js";
import { finding, type LangGraphFinding } from "./messages.js";

export function checkGotosBesideEdges({ graph }: LangGraphAnalysis): LangGraphFinding[] {
  return graph.nodes.flatMap(({ name, edge, outcomes }) => {
    /** Where the edge leads besides. Nowhere if a router can agree with the `goto`, since the two may be kept in step. */
    const besides = (goto: Route): string[] => {
      const ways = (edge?.choices ?? []).map(({ route }) =>
        route.targets.filter(
          ({ node, count }) => count === "one" && node !== END && !goto.targets.some((one) => one.node === node),
        ),
      );
      return ways.every((way) => way.length > 0) ? [...new Set(ways.flat().map(({ node }) => node))] : [];
    };
    const ends = ({ targets }: Route): boolean => targets.every(({ node }) => node === END);
    const defeated = outcomes
      .flatMap(({ goto, keepsEdge }) =>
        goto && keepsEdge && !goto.open && goto.targets.length > 0 && besides(goto).length > 0 ? goto : [],
      )
      .sort((a, b) => Number(ends(b)) - Number(ends(a)) || a.targets[0]!.span.line - b.targets[0]!.span.line);
    const [first] = defeated;
    if (!first) return [];
    const { span } = first.targets[0]!;
    const lines = defeated
      .map(({ targets }) => targets[0]!.span)
      .filter(({ file, line }) => file === span.file && line !== span.line);
    return finding("goto-and-edge", span, {
      node: name,
      goto: [...new Set(first.targets.map(({ node }) => node))],
      edge: besides(first),
      others: [...new Set(lines.map(({ line }) => line))],
    });
  });
}
