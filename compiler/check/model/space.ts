// What an exploration finds: the configurations of a graph, and the ways between them.
import type { Known } from "./abstract.js";
import type { Pending } from "./admit.js";
import type { Move } from "./places.js";

export interface Configuration extends Pending {
  id: number;
  values: Known[];
  /** The start of a run, which has no tasks. */
  isStart: boolean;
  endings: Ending[];
}

/** One way in which a step can end. Sets of fields are bit masks, in the order of the graph's fields. */
export interface Ending {
  values: Known[];
  pauses: boolean;
  sureWrites: bigint;
  mayWrites: bigint;
  /** The places whose edges are followed. */
  routed: Set<number>;
  /** The steps that can follow, each with the marks of the moves on every way there. */
  next: Map<Configuration, number[]>;
  /** The moves of the tasks that `Settings.labelOf` tells apart, and each way in which the routers can add theirs. */
  moves: readonly Move[];
  ways: { moves: readonly Move[]; next: Configuration[] }[];
  /** The run can be over. */
  finishes: boolean;
  /** Where a later run starts, if this one gets no further. */
  restarts: Configuration[];
  /** With `Settings.keepsExamples`: one way to each of the steps that can follow, and to the end of the run. */
  examples?: Map<Configuration | "end", Example>;
}

/** All the moves of a step's tasks and routers, and the nodes that then give way to their `else`. */
export interface Example {
  moves: MoveList | undefined;
  replaced: number[];
}

/** From the last move backwards. */
export interface MoveList {
  move: Move;
  previous: MoveList | undefined;
}

export interface Space {
  configurations: Configuration[];
  /** Where the first run starts. */
  first: Configuration[];
  /** The nodes whose limit was found spent. */
  spent: Set<number>;
  valueIn: (values: readonly Known[]) => (variable: string) => Known;
}
