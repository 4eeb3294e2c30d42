// The most model calls of one attempt at a node, and of one turn of a router.
import { byBranch, effectsOf, type EffectCount } from "../../graph/effects.js";
import type { Node } from "../../graph/graph.js";
import { childrenOf, hasAssumptions } from "../../graph/queries.js";
import { ceilingOfNode } from "../../graph/metering.js";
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

/** What the node around a graph must know of it. */
export interface InnerCalls {
  callsOf: CallsOf;
  /** No run of it finishes without a pause. */
  alwaysPauses: boolean;
}

export interface AttemptCalls {
  /** `counts` are those of one outcome. With none, the attempt may end in any way. */
  most(circumstances: Circumstances, counts?: readonly EffectCount[]): number;
  /** Whether only a visit that is resumed can get to an outcome. */
  needsResume(counts: readonly EffectCount[]): boolean;
}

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

/** `inner` has the graphs inside the node. */
export function attemptOf(node: Node, inner: readonly InnerCalls[]): AttemptCalls {
  const { body, callees, child, calls = Infinity } = node;
  const innerOf = (id: number | undefined): InnerCalls | undefined =>
    inner[callees.findIndex(({ ids }) => ids.includes(id!))];
  const pauses = (id: number | undefined): boolean => innerOf(id)?.alwaysPauses === true;
  const ofInner = (graph: InnerCalls | undefined, { isResumed }: Circumstances, finishes = false): number =>
    graph?.callsOf({ isFromStart: !isResumed, finishes }) ?? 0;
  // What is out of sight may be just why the author has given a number.
  const isDeclared =
    (calls < Infinity && (effectsOf(body, "foreign").length > 0 || childrenOf(node).some(hasAssumptions))) ||
    callees.some(({ most }, at) => most === Infinity && ofInner(inner[at], ANY) > 0);
  const counted: AttemptCalls["most"] = (circumstances, counts) => {
    // A subgraph has an outcome only by finishing.
    if (child) return ofInner(inner[0], circumstances, counts !== undefined);
    const isMade = ({ afterCalls, branchCalls }: EffectCount): boolean =>
      circumstances.isResumed || !(counts ? branchCalls : afterCalls)?.some(pauses);
    return callsIn((counts ?? body.counts).filter(isMade), circumstances, (id) => ofInner(innerOf(id), circumstances));
  };
  const ceiling = ceilingOfNode(node);
  return {
    most(circumstances, counts) {
      if (isDeclared && ceiling === calls) return calls;
      // The calls that pass the meter by come on top of those that it allows.
      return Math.min(ceiling, counted(circumstances, counts) + (isDeclared ? calls : 0));
    },
    needsResume: (counts) => counts.some(({ sure, callee }) => sure && pauses(callee)),
  };
}
