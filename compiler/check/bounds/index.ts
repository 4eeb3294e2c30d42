// Puts the two analyses together. Each is sound, so the lower of their figures is too.
import type { Variable } from "../../graph/graph.js";
import { keyOf } from "../model/abstract.js";
import type { Settings } from "../model/explore.js";
import type { Space } from "../model/space.js";
import type { Flow } from "../model/flow.js";
import { ENTER, indexOf, isRun, stageOf } from "../model/places.js";
import { testsIn, trackForBounds, trackForLoops, type Tracked } from "../model/tracking.js";
import { prove, type CutProof } from "./cuts.js";
import { longestPaths, spaceOf, type WorstCase } from "./exact.js";
import { followsItsReset, polynomialWorstCase, times } from "./polynomial.js";
import { marksOf, measuresOf, rank, type Measure, type Ranking } from "./ranking.js";

export interface Termination extends WorstCase {
  proof: CutProof;
  /** The groups of places with a cycle that nothing ends. */
  unbounded: number[][];
  /** Those that no single cut ends, but whose variables were followed to an end. */
  followed: number[][];
  /** The measures that end some of the followed ones, with the places that go round for as long as a list lasts. */
  measured: { measure: Measure; places: number[] }[];
  /** The variables that were followed. */
  variables: Variable[];
  /** How they were followed, if the exploration got to its end. */
  settings: Pick<Settings, "tracked" | "splits"> | undefined;
  /** The nodes that the exploration found on a cycle with no end. */
  endless: ReadonlySet<number> | undefined;
  /** Whether every configuration was explored. */
  isExact: boolean;
}

interface Explored {
  space: Space;
  tracked: readonly Tracked[];
  splits?: boolean;
  measures: Measure[];
}

/** Follows no more of the state than the proof needs, since the machine holds a run to all that the figures rest on. */
export function terminationOf(flow: Flow, { explore = true } = {}): Termination {
  const tracked = trackForBounds(flow);
  const space = explore ? spaceOf(flow, { tracked }) : undefined;
  const plain = space && { space, tracked, measures: [] };
  const first = combine(flow, prove(flow, "plain"), plain);
  const places = [...new Set(first.unbounded.map((group) => flow.regionOf.get(group[0]!)!))].flat();
  if (testsIn(places.flatMap((at) => flow.moves[at]!)).length === 0) return first;

  const proof = prove(flow, "all");
  let best: Termination | undefined;
  const tried = new Set<string>();
  for (const flagsStart of explore ? (["anywhere", "as left"] as const) : []) {
    const more = trackForLoops(flow, places, flagsStart);
    const starts = more.map(({ variable, initial, onStart }) => [variable.name, onStart(initial).map(keyOf)]);
    if (tried.size === tried.add(JSON.stringify(starts)).size) continue;
    const measures = measuresOf(
      flow,
      more.map(({ variable }) => variable),
    );
    const finer = spaceOf(flow, { tracked: more, splits: true, marksOf: marksOf(flow, measures) });
    if (finer) best = combine(flow, proof, { space: finer, tracked: more, splits: true, measures });
    if (best?.unbounded.length === 0) break;
  }
  return best ?? { ...combine(flow, proof, plain), isExact: false };
}

function combine(flow: Flow, proof: CutProof, explored: Explored | undefined): Termination {
  const rough = polynomialWorstCase(flow, proof);
  const exact = explored && longestPaths(flow, explored.space);
  const ranking: Ranking | undefined =
    explored && proof.open.length > 0 ? rank(flow, explored.space, explored.measures) : undefined;
  const runsAny = (nodes: ReadonlySet<number>) => (group: number[]) =>
    group.some((at) => isRun(at) && nodes.has(indexOf(at)));
  const unbounded = ranking ? proof.open.filter(runsAny(ranking.endless)) : proof.open;
  const followed = proof.open.filter((group) => !unbounded.includes(group));
  const measured = [...(ranking?.measured ?? [])].flatMap(([measure, nodes]) => {
    const places = followed
      .filter(runsAny(nodes))
      .flat()

      // A spent node is on the way round too, though it does not run.
      .filter((at) => nodes.has(indexOf(at)) || stageOf(at) === ENTER || flow.nodeAt(at)!.kind === "each");
    return places.length > 0 ? { measure, places } : [];
  });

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
    unbounded,
    followed,
    measured,
    variables: explored?.tracked.map(({ variable }) => variable) ?? [],
    settings: explored && { tracked: explored.tracked, splits: explored.splits === true },
    endless: ranking?.endless,
    isExact: exact !== undefined,
  };
}
