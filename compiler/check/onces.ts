// A `run.once` that nothing waits for, or whose work is skipped because its key is taken.
import { finding, type Finding } from "../diagnostics/messages.js";
import { oncePerPlace, type Analysis } from "./analysis.js";

export function checkOnces({ graph }: Analysis): Finding[] {
  const all = graph.nodes.flatMap(({ name: node, body }) => (body.onces ?? []).map((once) => ({ ...once, node })));
  const dropped = all.flatMap(({ node, span, isDropped }) =>
    isDropped ? finding("unawaited-once", span, { node }) : [],
  );
  const skipped = all.flatMap(({ node, span, key, takenAt }) =>
    takenAt ? finding("reused-key", span, { node, key: key!, takenAt }) : [],
  );
  return [...oncePerPlace(dropped), ...oncePerPlace(skipped)];
}
