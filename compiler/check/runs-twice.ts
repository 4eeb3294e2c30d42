// A node that is no join runs again for each branch that arrives later.
import { groupBy, memo } from "../graph/collections.js";
import { finding, type Finding } from "../diagnostics/messages.js";
import { reachable } from "../graph/digraph.js";
import { isWhole, type Analysis } from "./analysis.js";
import { ENTER, indexOf, isFork, isRun, place, placesOf, RUN } from "./model/places.js";

export function checkRunsTwice(analysis: Analysis): Finding[] {
  const { flow, pairs, space } = analysis.runs;
  const forks = flow.liveMoves().filter(isFork);
  if (forks.length === 0 || !isWhole(analysis)) return [];
  const isMeeting = (node: number): boolean => {
    const { join, kind } = flow.nodes[node]!;
    return !join && kind !== "each" && flow.previous(place(node, ENTER)).length > 1;
  };
  /** The nodes that can lead to a node in the same lap: without passing a fork that it lies behind and that loops to it. */
  const upstream = memo((node: number): Set<number> => {
    const region = flow.regionOf.get(place(node, RUN));
    const laps = new Set(forks.filter((move) => flow.regionOf.get(move.from) === region).map(({ from }) => from));
    const isLap = (from: number, to: number): boolean =>
      laps.has(from) && flow.moves[from]!.some((move) => isFork(move) && placesOf(move).includes(to));
    const back = (at: number): number[] =>
      flow.previous(at).filter((from) => !isLap(from, at) && from !== place(node, RUN));
    return new Set([...reachable([place(node, ENTER)], back)].filter(isRun).map(indexOf));
  });
  const meetings = new Set(flow.liveNodes().filter(isMeeting));
  const suspects = (all: Iterable<readonly [number, number]>): { node: number; late: number }[] => {
    const found = [];
    for (const [a, b] of all) {
      if (meetings.has(a) && upstream(a).has(b)) found.push({ node: a, late: b });
      if (meetings.has(b) && upstream(b).has(a)) found.push({ node: b, late: a });
    }
    return found;
  };

  let found = meetings.size > 0 ? suspects(pairs((a, b) => meetings.has(a) || meetings.has(b))) : [];
  const configurations = found.length > 0 ? space()?.configurations : undefined;
  if (configurations) {
    found = configurations.flatMap(({ tasks, waiting }) =>
      [...tasks.keys()]
        .filter((node) => meetings.has(node))
        .flatMap((node) =>
          [...tasks.keys(), ...waiting.keys()]
            .filter((late) => upstream(node).has(late))
            .map((late) => ({ node, late })),
        ),
    );
  }

  // A branch that first meets the node's own, and only then comes round to it, starts a new lap.
  const arrivesApart = memo((node: number) =>
    memo((late: number): boolean => {
      const [own, other] = [place(node, RUN), place(late, RUN)];
      const ahead = reachable([own], (at) => flow.next(at).filter((to) => to !== other));
      return reachable([other], (at) => flow.next(at).filter((to) => to === own || !isRun(to) || !ahead.has(to))).has(
        own,
      );
    }),
  );
  found = found.filter(({ node, late }) => arrivesApart(node)(late));

  // What lies behind the first meeting runs twice because of it, and is the same mistake.
  // Both searches find meetings in the order of time, which in a loop is not the order from the start.
  const byNode = groupBy(found, ({ node }) => node);
  const reported: number[] = [];
  for (const node of byNode.keys()) if (!reported.some((earlier) => upstream(node).has(earlier))) reported.push(node);
  return reported.map((node) => {
    const { name, span } = flow.nodes[node]!;
    return finding("runs-twice", span, { node: name, late: flow.nodes[byNode.get(node)![0]!.late]!.name });
  });
}
