// A join edge of LangGraph fires when all of its sources have run. If a run skips one, it ends without the target.
import { edgesOf, routesOf } from "../../graph/graph.js";
import type { Configuration, Space } from "../../check/model/explore.js";
import type { LangGraphAnalysis } from "./analyse.js";
import { finding, type LangGraphFinding } from "./messages.js";

export function checkStarvedJoins({ graph, flow, runs: { space } }: LangGraphAnalysis): LangGraphFinding[] {
  const { nodes } = graph;
  // A router that cannot be followed may return a list, and start every source.
  const isUnsure =
    [graph.start, ...nodes.flatMap(edgesOf)].some(({ guessed }) => guessed) || routesOf(graph).some(({ open }) => open);
  return nodes.flatMap(({ name, waitsFor = [] }) =>
    waitsFor.flatMap(({ sources, span }) => {
      const indexes = [...new Set(sources)].map((source) => flow.index(source) ?? -1);
      if (isUnsure || indexes.includes(-1) || !space()) return [];
      const { stranded, fills } = arrivals(space()!, indexes);
      if (!stranded) return [];
      const ran = stranded.map((index) => nodes[index]!.name);
      const skipped = sources.filter((one) => !ran.includes(one));
      return finding("starved-join", span, { node: name, ran, skipped, sure: !fills });
    }),
  );
}

/** Whether some run fills a join, and the sources that have run in one that ends without ever filling it. */
function arrivals({ first }: Space, sources: readonly number[]): { stranded: number[] | undefined; fills: boolean } {
  const seen = new Map<string, [Configuration, number[]]>(first.map((start) => [`${start.id} `, [start, []]]));
  let stranded: number[] | undefined;
  let fills = false;
  for (const [configuration, before] of seen.values()) {
    const ran = sources.filter((source) => before.includes(source) || configuration.tasks.has(source));
    fills ||= ran.length === sources.length;
    for (const { finishes, next } of ran.length < sources.length ? configuration.endings : []) {
      if (finishes && ran.length > 0) stranded ??= ran;
      for (const later of next.keys()) seen.set(`${later.id} ${ran.join()}`, [later, ran]);
    }
  }
  return { stranded, fills };
}
