// Proves a rule by following one branch at a time, in polynomial time. Whatever can run beside that branch is taken to do its
// worst, and the only test that counts is that of the edge to the rule's node.
import { groupBy } from "../../graph/collections.js";
import { reachable } from "../../graph/digraph.js";
import type { Condition, Field, Write } from "../../graph/graph.js";
import { names, type Predicate } from "../../graph/rules.js";
import { mayHold, type Known } from "../model/abstract.js";
import { nextSplit } from "../model/cases.js";
import { maskOf } from "../model/masks.js";
import { Flow } from "../model/flow.js";
import { ENTER, indexOf, isRun, place, placesOf, RUN, type Move } from "../model/places.js";
import { writtenOnEveryBranch } from "../model/written.js";
import { admitsFor, testsAt, type Level } from "./level.js";

const MOST_CASES = 1024;

export function holdsOnEveryBranch(level: Level): boolean {
  const { flow, rule } = level;
  if ([rule.node, ...rule.after, ...rule.followedBy].some(({ length }) => length > 1)) return false;
  const own = flow.index(rule.node[0]!)!;
  const arriving = groupBy(
    flow.liveMoves().flatMap((move) => placesOf(move).map((to) => ({ to, move }))),
    ({ to }) => to,
  );
  const movesTo = (at: number): Move[] => arriving.get(at)?.map(({ move }) => move) ?? [];
  // A router sees the state that the next step starts on, but a join may wait for a later one.
  const ensures = (move: Move, predicate: Predicate | undefined): boolean =>
    predicate !== undefined &&
    (predicate.fails === false ||
      (move.kind === "route" && !flow.nodes[own]!.join && !mayBothHold(level, move.when, predicate.fails)));
  const ways = movesTo(place(own, ENTER)).filter((move) => !ensures(move, level.unless));
  if (ways.length === 0) return true;

  /** The places on the way to the node, back to the moves that `stops` picks, and whether one of `nodes` can run meanwhile. */
  const before = (stops: (move: Move) => boolean): { places: Set<number>; passes: (nodes: number[]) => boolean } => {
    const sources = (moves: Move[]): number[] => moves.filter((move) => !stops(move)).map(({ from }) => from);
    const places = reachable(sources(ways), (at) => sources(movesTo(at)));
    const last = [...ways, ...[...places].flatMap(movesTo)].filter(stops).map(({ from }) => from);
    const onWay = new Set([...places, ...last].map(indexOf));
    if (flow.nodes[own]!.join) onWay.add(own);
    return {
      places,
      passes: (nodes) => nodes.some((node) => places.has(place(node, RUN))) || meet(level, nodes, onWay),
    };
  };
  const isApproved = (): boolean => {
    const { places, passes } = before((move) => isApproval(level, move));
    const spoils = (node: number): boolean =>
      (rule.fresh && node === own) ||
      flow.moves[place(node, RUN)]!.some(({ writes }) => writes.some(({ field }) => rule.unchanged.includes(field)));
    const spoilers = flow.liveNodes().filter(spoils);
    return places.has(flow.start) ? spoilers.length === 0 && isAwaited(level, own) : !passes(spoilers);
  };
  const barred = rule.notAfter.map(([head]) => flow.index(head!)!);
  return (
    (!level.when || ways.every((move) => ensures(move, level.when))) &&
    (rule.after.length === 0 || isApproved()) &&
    (barred.length === 0 || (!before(() => false).passes(barred) && !meet(level, barred, new Set([own])))) &&
    (rule.followedBy.length === 0 || isFollowed(level, own))
  );
}

/** Some tasks of a fan-out can finish while others fail. */
function isApproval({ flow, after }: Level, { from, kind }: Move): boolean {
  const node = flow.nodeAt(from);
  return kind === "outcome" && names(after, node!.name) && !(node!.kind === "each" && node!.onError);
}

/** Whether one of `nodes` can run while another branch is at one of `others`. */
function meet({ modelled }: Level, nodes: readonly number[], others: ReadonlySet<number>): boolean {
  const these = new Set(nodes);
  const isMet = ([a, b]: [number, number]): boolean =>
    (these.has(a) && others.has(b)) || (these.has(b) && others.has(a));
  return these.size > 0 && modelled.runs.meetings().some(isMet);
}

/** Whether the joins on the way have waited for an `after` node, which is found as a write to a field would be. */
function isAwaited({ flow, after }: Level, own: number): boolean {
  const { graph } = flow;
  const field = { ...graph.fields[0], name: "\0after" } as Field;
  const nodes = graph.nodes.map((node) => {
    const flags = { sure: true, overwrites: false, echo: false, empty: false };
    const mark: Write = { ...flags, field: field.name, span: node.span, transfers: [] };
    const writes = names(after, node.name) && !node.keepWrites ? [mark] : [];
    return { ...node, outcomes: node.outcomes.map((outcome) => ({ ...outcome, writes })) };
  });
  const marked = new Flow({ ...graph, fields: [field], nodes }, flow.entry);
  return (writtenOnEveryBranch(marked)(place(own, RUN)) & maskOf(marked, [field.name])) !== 0n;
}

function isFollowed({ flow, followedBy }: Level, own: number): boolean {
  const ending = new Set<number>();
  const mayEnd = (move: Move): boolean =>
    flow.skipsInCircle(move) ||
    (move.to.every((one) => one.count !== "one" || ending.has(one.place)) &&
      (move.ends || move.to.length === 0 || move.to.some((one) => ending.has(one.place))));
  const queue = new Set(flow.live);
  for (const at of queue) {
    queue.delete(at);
    if (ending.has(at) || (isRun(at) && names(followedBy, flow.nameAt(at)))) continue;
    const moves = flow.moves[at]!;
    if (moves.length === 0 ? isRun(at) : !moves.some(mayEnd)) continue;
    ending.add(at);
    for (const from of flow.previous(at)) queue.add(from);
  }
  return !flow.moves[place(own, RUN)]!.some(mayEnd);
}

function mayBothHold(level: Level, first: Condition, second: Condition): boolean {
  const { variables } = level.flow;
  const tests = testsAt(level);
  let cases = 0;
  const search = (values: ReadonlyMap<string, Known>): boolean => {
    const valueOf = (name: string): Known => values.get(name);
    if (!mayHold(first, valueOf) || !mayHold(second, valueOf)) return false;
    const [split] = [first, second].flatMap((one) => nextSplit(one, valueOf, (name) => variables.get(name)) ?? []);
    if (!split || ++cases > MOST_CASES) return true;
    const admits = admitsFor(variables.get(split.variable)!, tests);
    return split.cases.filter(admits).some((value) => search(new Map(values).set(split.variable, value)));
  };
  return search(new Map());
}
