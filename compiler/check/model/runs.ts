// What the checks of races and reads know about a graph's runs. Each part is worked out only if a check needs it.
import { lazy } from "../../graph/collections.js";
import { explore } from "./explore.js";
import type { Ending, Configuration, Space } from "./space.js";
import { reachable } from "../../graph/digraph.js";
import type { Flow } from "./flow.js";
import { pairsOf, type PairList } from "./pairs.js";
import { trackForDataFlow } from "./tracking.js";

export interface Runs {
  flow: Flow;
  /** Every pair of nodes that can share a step, and perhaps more. */
  pairs: PairList;
  /** The same, with the pairs of which one is a join that waits. */
  meetings: PairList;
  /** Nothing if there are too many configurations. */
  space: () => Space | undefined;
}

export function runsOf(flow: Flow): Runs {
  const space = lazy(() => {
    const [all, tracked] = [trackForDataFlow(flow, "all"), trackForDataFlow(flow, "fields")];
    const limited = flow.liveNodes().filter((node) => (flow.nodes[node]!.limit?.max ?? 0) > 2);
    return (
      explore(flow, { tracked: all, loose: new Map(), splits: true }) ??
      (all.length > 0 ? explore(flow, { tracked, loose: new Map() }) : undefined) ??
      // The roughest look: no variable is followed, and a limit is only known not to be spent before its node has run.
      (tracked.length + limited.length > 0
        ? explore(flow, { tracked: [], loose: new Map(limited.map((node) => [node, { after: 1 }])) })
        : undefined)
    );
  });
  const pairs = lazy(() => pairsOf(flow));
  const [running, meeting] = [lazy(() => pairs().running()), lazy(() => pairs().meeting())];
  return {
    flow,
    pairs: (isWanted) => (isWanted ? pairs().running(isWanted) : running()),
    meetings: (isWanted) => (isWanted ? pairs().meeting(isWanted) : meeting()),
    space,
  };
}

/** Whether no first run can finish without a faulty step, and one does get to such a step. */
export function isInevitable(
  { configurations, first }: Space,
  isFaulty: (configuration: Configuration, ending: Ending) => boolean,
): boolean {
  const sound = (id: number): Ending[] =>
    configurations[id]!.endings.filter((ending) => !isFaulty(configurations[id]!, ending));
  const next = (id: number): number[] => sound(id).flatMap((ending) => [...ending.next.keys()].map((one) => one.id));
  const starts = first.map(({ id }) => id);
  const seen = [...reachable(starts, next)];
  return (
    seen.some((id) => sound(id).length < configurations[id]!.endings.length) &&
    !seen.some((id) => sound(id).some(({ finishes }) => finishes))
  );
}
