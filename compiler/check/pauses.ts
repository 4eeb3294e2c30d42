// A pause that is caught, that is in a router, or whose question a replay may change.
import { finding, type Finding } from "../diagnostics/messages.js";
import { bodiesOf, canPause } from "../graph/graph.js";
import { oncePerPlace, type Analysis } from "./analysis.js";

export function checkCaughtPauses({ graph }: Analysis): Finding[] {
  const all = graph.nodes.flatMap(({ name, body }) =>
    body.pauses.filter(({ caught }) => caught).map(({ span }) => finding("caught-interrupt", span, { node: name })),
  );
  return oncePerPlace(all);
}

export function checkQuestions({ graph }: Analysis): Finding[] {
  const all = graph.nodes.flatMap(({ name, body, callees }) => {
    const asks = callees.some((callee) => canPause(callee.graph));
    const calls = (body.unstableCalls ?? []).filter(({ isRemade }) => isRemade || asks);
    return [...body.pauses, ...calls].flatMap(({ span, unstable, ...site }) =>
      unstable ? finding("unstable-question", span, { node: name, isCall: "isRemade" in site, ...unstable }) : [],
    );
  });
  return oncePerPlace(all);
}

export function checkRouterPauses({ graph, termination }: Analysis): Finding[] {
  // A loop that relies on such a pause is reported with it.
  if (termination.unbounded.length > 0) return [];
  const pauses = bodiesOf(graph).flatMap(({ owner, body }) => (owner.kind === "router" ? body.pauses : []));
  return oncePerPlace(pauses.map(({ span }) => finding("router-interrupt", span, undefined)));
}
