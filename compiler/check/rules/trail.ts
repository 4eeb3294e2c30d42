// A run as the search finds it.
import type { Configuration, Ending, Example } from "../model/space.js";
import type { Move } from "../model/places.js";
import type { Explored } from "./spaces.js";

/** A run so far, from its last step backwards. */
export interface Trail {
  explored: Explored;
  configuration: Configuration;
  /** Absent on the step that breaks the rule. */
  ending?: Ending;
  /** By node, the runs of the subgraphs in this step that have been searched. */
  inner: ReadonlyMap<number, InnerRun>;
  previous: Trail | undefined;
  /** How many nodes its path has. A subgraph is one, unless the rule names a node in it. */
  length: number;
  /** It starts on what an earlier run on the thread has left. */
  isLater: boolean;
  /** On its first step, that earlier run. */
  earlier?: Trail | undefined;
}

export interface InnerRun {
  trail: Trail;
  /** An attempt before it has failed. */
  isRetried: boolean;
}

/** A thread's first run is the easiest to follow, and then the shortest. */
export function byLength(a: Pick<Trail, "isLater" | "length">, b: Pick<Trail, "isLater" | "length">): number {
  return Number(a.isLater) - Number(b.isLater) || a.length - b.length;
}

/** From the start. */
export function stepsOf(last: Trail): Trail[] {
  const steps: Trail[] = [];
  for (let step: Trail | undefined = last; step; step = step.previous) steps.push(step);
  return steps.reverse();
}

/** How a step leads to the next, or to the end. Nothing for the step that breaks the rule. */
export function exampleOf({ ending }: Trail, next: Trail | undefined): Example | undefined {
  return ending?.examples!.get(next?.configuration ?? "end");
}

/** Those of the tasks, and then those of the routers. */
export function movesOf(example: Example | undefined): Move[] {
  const moves: Move[] = [];
  for (let list = example?.moves; list; list = list.previous) moves.push(list.move);
  return moves.reverse();
}
