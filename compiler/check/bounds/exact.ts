// The worst case of one call, as the longest path through the configurations that a graph can be in. A call starts at any
// of them, since it may go on after a pause or a failure, and it gets past a pause only in its first step.
import { components, isCyclic } from "../../graph/digraph.js";
import { explore, type Settings } from "../model/explore.js";
import type { Configuration, Space } from "../model/space.js";
import { tasksIn } from "../model/fan-out-sizes.js";
import type { Flow } from "../model/flow.js";

/** `Infinity` where there is no bound. */
export interface WorstCase {
  steps: number;
  /** By node. */
  visits: number[];
}

/** Every configuration that some variables tell apart. Nothing if there are too many. */
export function spaceOf(flow: Flow, settings: Omit<Settings, "loose">): Space | undefined {
  const within = (loose: Settings["loose"]): Space | undefined =>
    explore(flow, { ...settings, loose, tasksOf: tasksIn(flow) });
  const space = within(new Map());
  // A caller can lower a limit that the graph itself never reaches, and its `else` must then be allowed to run.
  const unspent = flow.liveNodes().filter((node) => {
    const otherwise = flow.nodes[node]!.limit?.else;
    return otherwise && flow.index(otherwise.node) !== undefined && !space?.spent.has(node);
  });
  return space && unspent.length > 0 ? within(new Map(unspent.map((node) => [node, { after: 0 }]))) : space;
}

export function longestPaths(flow: Flow, { configurations }: Space): WorstCase {
  const heaviest = heaviestCall(configurations);
  const tasksOf = flow.nodes.map((): Weight[] => []);
  for (const { id, tasks } of configurations) for (const [node, count] of tasks) tasksOf[node]!.push([id, count]);
  return {
    steps: heaviest(configurations.filter(({ isStart }) => !isStart).map(({ id }) => [id, 1])),
    visits: tasksOf.map(heaviest),
  };
}

/** A configuration's id, and what it adds to a call that passes it. */
type Weight = readonly [number, number];

/** The most weight that one call can gather. It is asked once for each node, so all that can be is worked out before. */
function heaviestCall(configurations: readonly Configuration[]): (weights: readonly Weight[]) => number {
  const successors = (pausing: boolean): number[][] =>
    configurations.map(({ endings }) => [
      ...new Set(
        endings.filter(({ pauses }) => pauses === pausing).flatMap(({ next }) => [...next.keys()].map(({ id }) => id)),
      ),
    ]);
  const [unpaused, paused] = [successors(false), successors(true)];
  const next = (id: number): number[] => unpaused[id]!;
  const groups = components(configurations.keys(), next);
  const groupOf = new Int32Array(configurations.length);
  groups.forEach((members, group) => members.forEach((id) => (groupOf[id] = group)));
  const cyclic = groups.map((members) => isCyclic(members, next));
  // Each pair is a group and a later one that it leads to, with the last groups first.
  const links = groups
    .flatMap((members, group) =>
      [...new Set(members.flatMap(next).map((id) => groupOf[id]!))].map((to) => ({ group, to })),
    )
    .filter(({ group, to }) => group !== to)
    .reverse();
  const [sources, targets] = [Int32Array.from(links, ({ group }) => group), Int32Array.from(links, ({ to }) => to)];
  const [own, longest] = [new Float64Array(groups.length), new Float64Array(groups.length)];

  /** For each group, the first link from it or from an earlier one. */
  const firstLink = new Int32Array(groups.length);
  for (let group = groups.length - 1, link = 0; group >= 0; group--) {
    while (link < sources.length && sources[link]! > group) link++;
    firstLink[group] = link;
  }

  return (weights) => {
    // Nothing is gathered past the last group with a weight, and nothing is asked of those before the first.
    let [first, last] = [groups.length, -1];
    for (const [id, weight] of weights) {
      own[groupOf[id]!]! += cyclic[groupOf[id]!] ? Infinity : weight;
      last = Math.max(last, groupOf[id]!);
      first = paused[id]!.reduce((least, to) => Math.min(least, groupOf[to]!), Math.min(first, groupOf[id]!));
    }
    if (last < 0) return 0;
    longest.set(own.subarray(first, last + 1), first);
    for (let link = firstLink[last]!; link < sources.length && sources[link]! >= first; link++) {
      const length = own[sources[link]!]! + longest[targets[link]!]!;
      if (length > longest[sources[link]!]!) longest[sources[link]!] = length;
    }
    // A call that gathers anything may as well start where it first does, and it may get past a pause there.
    let worst = 0;
    for (const [id, weight] of weights) {
      worst = Math.max(worst, longest[groupOf[id]!]!);
      for (const to of paused[id]!) worst = Math.max(worst, weight + longest[groupOf[to]!]!);
    }
    own.fill(0, first, last + 1);
    longest.fill(0, first, last + 1);
    return worst;
  };
}
