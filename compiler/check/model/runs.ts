// What the checks of races and reads know about a graph's runs. Each part is worked out only if a check needs it.
import { lazy } from "../../collections.js";
import { explore, type Situation, type Space } from "./explore.js";
import { reachable } from "./digraph.js";
import type { Flow } from "./flow.js";
import { pairsOf } from "./pairs.js";
import { trackForDataFlow } from "./tracking.js";

export interface Runs {
  flow: Flow;
  /** Every pair of nodes that can share a step, and perhaps more. */
  pairs: () => [number, number][];
  /** Nothing if there are too many situations. */
  space: () => Space | undefined;
}

export function runsOf(flow: Flow): Runs {
  const space = lazy(() => {
    const tracked = trackForDataFlow(flow);
    const limited = flow.liveNodes().filter((node) => (flow.nodes[node]!.limit?.max ?? 0) > 2);
    return (
      explore(flow, { tracked, loose: new Map() }) ??
      // A rougher look: no field is followed, and a limit is only known not to be spent before its node has run.
      (tracked.length + limited.length > 0
        ? explore(flow, { tracked: [], loose: new Map(limited.map((node) => [node, { after: 1 }])) })
        : undefined)
    );
  });
  return { flow, pairs: lazy(() => pairsOf(flow)), space };
}

/** Whether no first run can finish without getting into one of some situations, and one does get there. */
export function isInevitable({ situations, first }: Space, isFaulty: (situation: Situation) => boolean): boolean {
  const next = (id: number): number[] =>
    isFaulty(situations[id]!) ? [] : situations[id]!.endings.flatMap((ending) => [...ending.next].map((one) => one.id));
  const seen = [
    ...reachable(
      first.map(({ id }) => id),
      next,
    ),
  ].map((id) => situations[id]!);
  return (
    seen.some(isFaulty) &&
    !seen.some((situation) => !isFaulty(situation) && situation.endings.some(({ finishes }) => finishes))
  );
}
