// A pause that is caught, that is in a router, or whose question a replay may change.
import { finding, type Finding } from "../diagnostics/messages.js";
import { effectsOf } from "../graph/effects.js";
import { bodiesOf, canPause } from "../graph/queries.js";
import { oncePerPlace, type Analysis } from "./analysis.js";

export function checkCaughtPauses({ graph }: Analysis): Finding[] {
  const all = graph.nodes.flatMap(({ name, body }) =>
    effectsOf(body, "pause")
      .filter(({ caught }) => caught)
      .map(({ span }) => finding("caught-interrupt", span, { node: name })),
  );
  return oncePerPlace(all);
}

export function checkQuestions({ graph }: Analysis): Finding[] {
  const all = graph.nodes.flatMap(({ name, body, callees }) => {
    const asks = callees.some((callee) => canPause(callee.graph));
    const calls = effectsOf(body, "call").filter(({ isRemade }) => isRemade || asks);
    return [...effectsOf(body, "pause"), ...calls].flatMap(({ kind, span, unstable }) =>
      unstable ? finding("unstable-question", span, { node: name, isCall: kind === "call", ...unstable }) : [],
    );
  });
  return oncePerPlace(all);
}

export function checkRouterPauses({ graph, termination }: Analysis): Finding[] {
  // A loop that relies on such a pause is reported with it.
  if (termination.unbounded.length > 0) return [];
  const pauses = bodiesOf(graph).flatMap(({ owner, body }) =>
    owner.kind === "router" ? effectsOf(body, "pause") : [],
  );
  return oncePerPlace(pauses.map(({ span }) => finding("router-interrupt", span, undefined)));
}
