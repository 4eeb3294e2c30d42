// The most model calls of one attempt at a node, and of one turn of a router.
import { byBranch, effectsOf, type EffectCount } from "../../graph/effects.js";
import { bodiesOf, childrenOf, type Graph, type Node } from "../../graph/graph.js";
import { times } from "../bounds/polynomial.js";
import { mayHold, type Known } from "../model/abstract.js";

/** What is known of the state, and whether the step is the first of a call, which alone gets past a pause. */
export interface Circumstances {
  valueOf: (variable: string) => Known;
  isResumed: boolean;
}

/** Which calls of a graph are meant: only those that start a run, and so stop at a pause, or only those that finish it. */
export interface Stretch {
  isFromStart: boolean;
  finishes: boolean;
}

/** The most model calls of a graph. */
export type CallsOf = (stretch: Stretch) => number;

export const ANY: Circumstances = { valueOf: () => undefined, isResumed: true };

export function callsIn(
  counts: readonly EffectCount[],
  { valueOf, isResumed }: Circumstances,
  ofCallee: (id: number) => number = () => 0,
): number {
  const callsOf = ({ kind, callee, most, afterPause, when }: EffectCount): number => {
    if (kind === "pause" || (afterPause && !isResumed) || !mayHold(when, valueOf)) return 0;
    return kind === "call" ? times(most, ofCallee(callee!)) : most;
  };
  return Math.max(...byBranch(counts).map((branch) => branch.reduce((sum, count) => sum + callsOf(count), 0)));
}

/** `inner` has the figure of each graph inside the node. `counts` are those of some of its paths. */
export function attemptOf(
  node: Node,
  inner: readonly CallsOf[],
): (circumstances: Circumstances, counts?: readonly EffectCount[]) => number {
  const { body, callees, child, calls = Infinity } = node;
  // What is out of sight may be just why the author has given a number.
  if (calls < Infinity && (effectsOf(body, "foreign").length > 0 || childrenOf(node).some(hasAssumptions)))
    return () => calls;
  const ofInner = (at: number, { isResumed }: Circumstances, finishes = false): number =>
    inner[at]?.({ isFromStart: !isResumed, finishes }) ?? 0;
  // Only an outcome has counts of its own, and a subgraph has one only by finishing.
  if (child) return (circumstances, counts) => Math.min(calls, ofInner(0, circumstances, counts !== undefined));
  if (callees.some(({ most }, at) => most === Infinity && ofInner(at, ANY) > 0)) return () => calls;
  const placeOf = (id: number): number => callees.findIndex(({ ids }) => ids.includes(id));
  return (circumstances, counts = body.counts) =>
    Math.min(
      calls,
      callsIn(counts, circumstances, (id) => ofInner(placeOf(id), circumstances)),
    );
}

function hasAssumptions(graph: Graph): boolean {
  const own = bodiesOf(graph).some(({ body }) => effectsOf(body, "foreign").length > 0);
  return own || graph.nodes.flatMap(childrenOf).some(hasAssumptions);
}
