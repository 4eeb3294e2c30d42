// Picks one cycle to show.
import type { Body, Comparison, Span } from "../graph/graph.js";
import { without } from "./bounds/cuts.js";
import { shortestCycle } from "../graph/digraph.js";
import type { Flow } from "./model/flow.js";
import { ENTER, isRun, stageOf, type Move } from "./model/places.js";

export interface Loop {
  places: number[];
  moves: Move[];
  nodes: string[];
  /** The edge that closes it. */
  span: Span;
}

/** A short cycle within some places that makes no blocked move, through the node nearest to the start that has one. */
export function loopIn(flow: Flow, group: readonly number[], blocked: ReadonlySet<Move>): Loop | undefined {
  const inside = new Set(group);
  const unblocked = without(flow, blocked);
  const next = (at: number): number[] => unblocked(at).filter((to) => inside.has(to));
  for (const head of flow.live) {
    const places = isRun(head) && inside.has(head) ? shortestCycle(head, next) : undefined;
    if (places) return loopOf(flow, places, blocked);
  }
  return undefined;
}

export function loopOf(flow: Flow, places: number[], blocked: ReadonlySet<Move>): Loop {
  const arrivesAt = (to: number) => (move: Move) =>
    !blocked.has(move) && move.to.some((arrival) => arrival.place === to);
  const moves = places.map((at, index) => flow.moves[at]!.find(arrivesAt(places[(index + 1) % places.length]!))!);
  const last = places.findLastIndex((at) => stageOf(at) === ENTER);
  const closing = moves.at(last - 1)!;
  const isFixed = flow.edgeAt(closing.from)?.kind === "fixed";
  const span = isFixed ? closing.span : closing.to.find((arrival) => arrival.place === places[last])!.span;
  return { places, moves, nodes: flow.namesOn(places), span };
}

export function bodyAt(flow: Flow, at: number): Body | undefined {
  return stageOf(at) === ENTER ? undefined : isRun(at) ? flow.nodeAt(at)!.body : flow.edgeAt(at)?.body;
}

/** The tests of variables in the function at a place. */
export function comparisonsAt(flow: Flow, at: number): Comparison[] {
  return bodyAt(flow, at)?.comparisons.filter(({ kind }) => kind !== "computed") ?? [];
}
