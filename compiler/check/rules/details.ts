// What an exploration must follow to be sure of a run: the variables that are tested on its way, and the limits that it meets.
import { askedBy, testsOf } from "../model/abstract.js";
import { ENTER, indexOf, place, placesOf, RUN, stageOf } from "../model/places.js";
import { limitDetail } from "./spaces.js";
import { exampleOf, movesOf, stepsOf, type Trail } from "./trail.js";

/** A run, and the earlier ones that have left the state that it starts on. */
function runsUpTo(last: Trail): Trail[][] {
  const runs = [stepsOf(last)];
  for (const [first] of runs) if (first!.earlier) runs.push(stepsOf(first!.earlier));
  return runs;
}

/** The last first. Each is in grades, from the roughest. */
export function detailsOf(last: Trail): string[][] {
  return runsUpTo(last).flatMap((steps) => steps.flatMap((step, at) => detailsOfStep(step, steps[at + 1])).reverse());
}

function detailsOfStep(step: Trail, next: Trail | undefined): string[][] {
  const { explored, configuration, ending, inner } = step;
  const { level } = explored;
  const { flow } = level;
  const example = exampleOf(step, next);
  // An earlier run may have been cut off after any step.
  const isCutOff = ending !== undefined && !example;
  const moves = isCutOff
    ? [...configuration.tasks.keys()].flatMap((node) => flow.moves[place(node, RUN)]!)
    : movesOf(example);
  const triggered = new Set(moves.flatMap(placesOf).flatMap((to) => (stageOf(to) === ENTER ? indexOf(to) : [])));
  for (const node of triggered) {
    const other = flow.nodes[node]!.limit?.else;
    if (other && flow.index(other.node) !== undefined) triggered.add(flow.index(other.node)!);
  }
  const limited = [...triggered].map((index) => flow.nodes[index]!).filter(({ limit }) => limit);
  return [
    ...[...inner.values()].flatMap(({ trail }) => detailsOf(trail).reverse()),
    ...moves.flatMap(({ when }) => testsOf(when).flatMap(askedBy)).map((name) => [name]),
    ...limited.map((node) => [
      ...(node.kind === "each" ? [] : [limitDetail(level, node, "ran")]),
      limitDetail(level, node, "visits"),
    ]),
  ];
}

/** Whether a subgraph on the way was searched for any values. */
export function hasRoughEntry(last: Trail): boolean {
  return runsUpTo(last)
    .flat()
    .some(({ explored, inner }) => explored.isRough || [...inner.values()].some(({ trail }) => hasRoughEntry(trail)));
}
