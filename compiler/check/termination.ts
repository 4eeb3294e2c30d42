// Reports each loop that has no bound, or none but the length of a list.
import { finding, type Finding } from "../diagnostics/messages.js";
import type { Analysis } from "./analysis.js";
import { closedRegions } from "./exits.js";
import { notesOn } from "./loop-notes.js";
import { comparisonsAt, loopIn, type Loop } from "./loops.js";
import type { Flow } from "./model/flow.js";
import { indexOf, isRun } from "./model/places.js";

export function checkTermination({ flow, termination }: Analysis): Finding[] {
  const { unbounded, measured, proof, endless, isExact } = termination;
  const closed = closedRegions(flow);
  const cut = proof.cuts.map(({ move }) => move);
  const open = unbounded
    .filter((group) => !closed.includes(flow.regionOf.get(group[0]!)!))
    .map((group) => {
      // The cycle to blame is one that a run can stay on, and that no limit or counter even tries to end.
      const tried = proof.undone.flatMap((one) => (one.kind === "counter" ? one.progress : one.move));
      const stuck = group.filter((at) => !isRun(at) || (endless?.has(indexOf(at)) ?? true));
      const loop =
        loopIn(flow, stuck, new Set([...cut, ...tried])) ??
        loopIn(flow, stuck, new Set(cut)) ??
        loopIn(flow, group, new Set(cut))!;
      const notes = notesOn(flow, loop, stuck, isExact);
      return finding("unbounded-loop", loop.span, { cycle: loop.nodes, notes, limit: toLimit(flow, loop) });
    });
  const dataBound = measured.flatMap(({ measure: { counter, size }, places }) => {
    const loop = loopIn(flow, places, new Set(cut)) ?? loopIn(flow, places, new Set());
    const test = places.flatMap((at) => comparisonsAt(flow, at)).find(({ variable }) => variable === counter.name);
    if (!loop) return [];
    const limit = toLimit(flow, loop);
    return finding("data-bound", test?.span ?? loop.span, { cycle: loop.nodes, size: size.name, limit });
  });
  return [...open, ...dataBound];
}

/** A node of a loop that can be given a limit. */
function toLimit(flow: Flow, { places }: Loop): string | undefined {
  const nodes = places.filter(isRun).map((at) => flow.nodeAt(at)!);
  return nodes.find(({ kind, limit }) => kind !== "each" && !limit)?.name;
}
