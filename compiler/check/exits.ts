// Whether every node has somewhere to go, and every loop a way out.
import { hasPause } from "../graph/effects.js";
import { finding, type Finding } from "../diagnostics/messages.js";
import type { Analysis } from "./analysis.js";
import { loopIn } from "./loops.js";
import { fitsTypes } from "./model/abstract.js";
import type { Flow } from "./model/flow.js";
import { isRun, place, RUN } from "./model/places.js";

export function checkDeadEnds({ flow }: Analysis): Finding[] {
  return flow.liveNodes().flatMap((index) => {
    const { name, span, edge, outcomes } = flow.nodes[index]!;
    const stuck = outcomes.find(({ goto, when }) => !goto && fitsTypes(when, flow.variables));
    if (edge || !stuck) return [];
    const sometimes = outcomes.some(({ goto }) => goto);
    const isNear = sometimes && stuck.span.line === stuck.span.endLine;
    const path = flow.pathTo(place(index, RUN));
    return finding("dead-end", isNear ? stuck.span : span, { node: name, sometimes, path });
  });
}

/** The loops that nothing leads out of. */
export function closedRegions(flow: Flow): number[][] {
  return flow.regions.filter((region) => {
    const leaves = (at: number): boolean =>
      flow.moves[at]!.some(({ ends }) => ends) || flow.next(at).some((to) => flow.regionOf.get(to) !== region);
    const pauses = (at: number): boolean => isRun(at) && hasPause(flow.nodeAt(at)!.body);
    return flow.isOnCycle(region[0]!) && region.some(isRun) && !region.some((at) => leaves(at) || pauses(at));
  });
}

export function checkExits({ flow }: Analysis): Finding[] {
  return closedRegions(flow).map((region) => {
    const { nodes, span } = loopIn(flow, region, new Set())!;
    return finding("no-exit", span, { cycle: nodes });
  });
}
