// A join edge of LangGraph fires when all of its sources have run. If a run skips one, it ends without the target.
import { reachable } from "../../graph/digraph.js";
import { END } from "../../graph/graph.js";
import { edgesOf, gotosOf, routesOf } from "../../graph/queries.js";
import type { Configuration, Space } from "../../check/model/space.js";
import type { Flow } from "../../check/model/flow.js";
import { isFork, place, placesOf, RUN } from "../../check/model/places.js";
import type { LangGraphEdge } from "../read/model.js";
import type { LangGraphAnalysis } from "./analyse.js";
import { finding, type LangGraphFinding } from "./messages.js";

interface Join {
  target: number;
  sources: number[];
  /** Whether a source leads nowhere but to the join. */
  onlyWaits: (node: number) => boolean;
}

/** Whether some run fills a join, and the sources that have run in one that ends without ever filling it. */
interface Arrivals {
  stranded: number[] | undefined;
  fills: boolean;
}

export function checkStarvedJoins({ graph, flow, runs: { space } }: LangGraphAnalysis): LangGraphFinding[] {
  const { nodes } = graph;
  // A router that cannot be followed may return a list, and start every source.
  const edges: LangGraphEdge[] = [graph.start, ...nodes.flatMap(edgesOf)];
  const isUnsure = edges.some(({ mayFork }) => mayFork) || routesOf(graph).some(({ open }) => open);
  return nodes.flatMap(({ name, waitsFor = [], plainSources = [] }, target) =>
    waitsFor.flatMap(({ sources, span }) => {
      const indexes = [...new Set(sources)].map((source) => flow.index(source) ?? -1);
      if (indexes.includes(-1)) return [];
      const onlyWaits = (index: number): boolean => {
        const node = nodes[index]!;
        const targets = node.edge?.choices.flatMap(({ route }) => route.targets) ?? [];
        return (
          indexes.includes(index) &&
          waitsFor.length === 1 &&
          !plainSources.includes(node.name) &&
          node.edge?.kind === "fixed" &&
          gotosOf(node).length === 0 &&
          !node.mayGoAnywhere &&
          targets.every((to) => to.node === END || to.node === name)
        );
      };
      const join = { target, sources: indexes, onlyWaits };
      const { stranded, fills } = isUnsure || !space() ? arrivalAlone(flow, join) : arrivals(space()!, join);
      if (!stranded) return [];
      const ran = stranded.map((index) => nodes[index]!.name);
      const skipped = sources.filter((one) => !ran.includes(one));
      return finding("starved-join", span, { node: name, ran, skipped, sure: !fills });
    }),
  );
}

function arrivals({ first }: Space, { target, sources, onlyWaits }: Join): Arrivals {
  const seen = new Map<string, [Configuration, number[]]>(first.map((start) => [`${start.id} `, [start, []]]));
  let stranded: number[] | undefined;
  let fills = false;
  for (const [{ tasks, waiting, endings }, before] of seen.values()) {
    const ran = sources.filter((source) => before.includes(source) || tasks.has(source));
    fills ||= ran.length === sources.length;
    // The model goes on to the join when nothing else is left, where LangGraph stops.
    const stops =
      tasks.size > 0 && [...tasks.keys()].every(onlyWaits) && [...waiting.keys()].every((one) => one === target);
    if (stops && ran.length < sources.length) stranded ??= ran;
    for (const { finishes, next } of ran.length < sources.length ? endings : []) {
      if (finishes && ran.length > 0) stranded ??= ran;
      for (const later of next.keys()) seen.set(`${later.id} ${ran.join()}`, [later, ran]);
    }
  }
  return { stranded, fills };
}

/** Where the runs cannot be listed: a source that a run can come to with no fork, and past no other source. */
function arrivalAlone(flow: Flow, { sources, onlyWaits }: Join): Arrivals {
  const places = sources.map((source) => place(source, RUN));
  const next = (at: number): number[] =>
    places.includes(at) || flow.edgeAt(at)?.guessed
      ? []
      : flow.moves[at]!.filter((move) => !isFork(move)).flatMap(placesOf);
  const reached = reachable([flow.start], next);
  const alone = sources.find((source) => onlyWaits(source) && reached.has(place(source, RUN)));
  return { stranded: alone === undefined || sources.length < 2 ? undefined : [alone], fills: true };
}
