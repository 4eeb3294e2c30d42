// A place is a stage of a node, as one number. A move leads from one place to others.
import type { EffectCount } from "../../graph/effects.js";
import type { Condition, Span, Target, Write } from "../../graph/graph.js";

/** A node is triggered, runs, and then follows its edge or its `onError`. */
export const [ENTER, RUN, LEAVE, FAIL] = [0, 1, 2, 3] as const;
export type Stage = typeof ENTER | typeof RUN | typeof LEAVE | typeof FAIL;

export interface Arrival {
  place: number;
  count: Target["count"];
  most?: Target["most"];
  send: boolean;
  span: Span;
}

/** One thing that can happen at a place. With several arrivals it is a fork; with none, the branch ends. */
export interface Move {
  from: number;
  to: Arrival[];
  kind: "admit" | "else" | "outcome" | "failure" | "route" | "skip";
  when: Condition;
  writes: Write[];
  pauses: boolean;
  /** Absent where it can have all those of its function. */
  effects?: EffectCount[] | undefined;
  /** It can end its branch, or leads somewhere that does not exist. */
  ends: boolean;
  /** For an empty fan-out: a length that must be 0 for it. */
  emptyLength?: string | undefined;
  /** Its node always throws. */
  never?: boolean | undefined;
  span: Span;
}

export type Way = Pick<Move, "to" | "ends" | "emptyLength">;

export function place(index: number, stage: Stage): number {
  return index * 4 + stage;
}

export function indexOf(at: number): number {
  return at >> 2;
}

export function stageOf(at: number): Stage {
  return (at & 3) as Stage;
}

export function isRun(at: number): boolean {
  return stageOf(at) === RUN;
}

/** The places that a move leads to, each once. */
export function placesOf(move: Move): number[] {
  return move.to.length === 1 ? [move.to[0]!.place] : [...new Set(move.to.map((arrival) => arrival.place))];
}

export function isFork(move: Move): boolean {
  return placesOf(move).length > 1;
}
