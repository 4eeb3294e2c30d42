// The worst case of one call, as the longest path through the situations that a graph can be in. A call starts at any
// of them, since it may go on after a pause or a failure, and it gets past a pause only in its first step.
import { components, isCyclic } from "../model/digraph.js";
import { explore, type Space } from "../model/explore.js";
import type { Flow } from "../model/flow.js";
import { trackForBounds } from "../model/tracking.js";

/** `Infinity` where there is no bound. */
export interface WorstCase {
  steps: number;
  /** By node. */
  visits: number[];
}

export interface ExactWorstCase extends WorstCase {
  /** In how many steps an `each` node can run, however many tasks it has in each. */
  rounds: number[];
}

/** Nothing if the graph has too many situations. */
export function exactWorstCase(flow: Flow): ExactWorstCase | undefined {
  const tracked = trackForBounds(flow);
  let space = explore(flow, { tracked, loose: new Map() });
  // A caller can lower a limit that the graph itself never reaches, and its `else` must then be allowed to run.
  const unspent = flow
    .liveNodes()
    .filter(
      (node) =>
        flow.nodes[node]!.limit?.else &&
        flow.index(flow.nodes[node]!.limit.else.node) !== undefined &&
        !space?.spent.has(node),
    );
  if (space && unspent.length > 0)
    space = explore(flow, { tracked, loose: new Map(unspent.map((node) => [node, { after: 0 }])) });
  return space && longestPaths(flow, space);
}

function longestPaths(flow: Flow, { situations }: Space): ExactWorstCase {
  const successors = (pausing: boolean): number[][] =>
    situations.map(({ endings }) => [
      ...new Set(
        endings.filter(({ pauses }) => pausing || !pauses).flatMap(({ next }) => [...next].map(({ id }) => id)),
      ),
    ]);
  const [unpaused, any] = [successors(false), successors(true)];
  const next = (id: number): number[] => unpaused[id]!;
  const order = components(
    situations.map(({ id }) => id),
    next,
  )
    .reverse()
    .map((members) => ({ members, cyclic: isCyclic(members, next) }));
  const longest = new Float64Array(situations.length);

  const most = (weight: (id: number) => number): number => {
    longest.fill(0);
    for (const { members, cyclic } of order) {
      let [own, rest] = [0, 0];
      for (const id of members) {
        own += weight(id);
        for (const successor of unpaused[id]!) rest = Math.max(rest, longest[successor]!);
      }
      for (const id of members) longest[id] = (cyclic && own > 0 ? Infinity : own) + rest;
    }
    let worst = 0;
    for (let id = 0; id < situations.length; id++) {
      const own = weight(id);
      worst = Math.max(worst, own);
      for (const successor of any[id]!) worst = Math.max(worst, own + longest[successor]!);
    }
    return worst;
  };
  return {
    steps: most((id) => (situations[id]!.isStart ? 0 : 1)),
    visits: flow.nodes.map((_, node) => most((id) => situations[id]!.tasks.get(node) ?? 0)),
    rounds: flow.nodes.map(({ kind }, node) =>
      kind === "each" ? most((id) => Number(situations[id]!.tasks.has(node))) : 0,
    ),
  };
}
