// Puts the two analyses together. Each is sound, so the lower of their figures is too.
import { indexOf, isRun, type Flow } from "../model/flow.js";
import { countersOf } from "../model/tracking.js";
import { testsOf } from "../model/abstract.js";
import { prove, type Proof } from "./cuts.js";
import { exactWorstCase, type WorstCase } from "./exact.js";
import { followsItsReset, polynomialWorstCase, times } from "./polynomial.js";

export interface Termination extends WorstCase {
  proof: Proof;
  /** The groups of places with a cycle that nothing ends. */
  unbounded: number[][];
  /** Those that no single cut ends, but whose counters were followed to an end. */
  followed: number[][];
  /** Whether every situation was explored. */
  isExact: boolean;
}

export function terminationOf(flow: Flow, { explore = true } = {}): Termination {
  const proof = prove(flow);
  const rough = polynomialWorstCase(flow, proof);
  const exact = explore ? exactWorstCase(flow) : undefined;
  const counters = new Set(countersOf(flow).map(({ name }) => name));
  const isFollowed = (group: number[]): boolean =>
    exact !== undefined &&
    group.some((at) => flow.moves[at]!.some(({ when }) => testsOf(when).some(({ field }) => counters.has(field)))) &&
    group
      .filter(isRun)
      .every((at) => (flow.nodeAt(at)!.kind === "each" ? exact.rounds : exact.visits)[indexOf(at)]! < Infinity);

  const lower = rough.visits.map((count, node) => Math.min(count, exact?.visits[node] ?? Infinity));
  const hasPauses = flow.liveMoves().some(({ pauses }) => pauses);
  const visits = lower.map((count, node) => {
    const { limit } = flow.nodes[node]!;
    const per = limit?.per && flow.index(limit.per.node);
    if (!limit || count <= limit.max) return count;
    return Math.min(
      count,
      per === undefined
        ? limit.max
        : times(limit.max, lower[per]! + (!hasPauses && followsItsReset(flow, node, per) ? 0 : 1)),
    );
  });
  return {
    steps: Math.min(rough.steps, exact?.steps ?? Infinity),
    visits,
    proof,
    unbounded: proof.open.filter((group) => !isFollowed(group)),
    followed: proof.open.filter(isFollowed),
    isExact: exact !== undefined,
  };
}
