// Finds which cycles among the configurations a call can go round for ever. A cycle ends if it has a measure: a list that
// gets shorter, or a number that closes in on a list's length. Such a loop ends for every list, though no figure bounds it.
import { groupBy, memo } from "../../graph/collections.js";
import type { Condition, Transfer, Variable } from "../../graph/graph.js";
import { answer, askedBy, isInterval, mayHold, type Known } from "../model/abstract.js";
import { components, isCyclic } from "../../graph/digraph.js";
import type { Space } from "../model/space.js";
import type { Flow } from "../model/flow.js";
import { isFork, type Move } from "../model/places.js";
import { asKind, inputTo, startOf } from "../model/starts.js";
import { transfersOf, testsIn } from "../model/tracking.js";

/** A `counter` that goes one way: down to a constant, or up to a `size` that does not rise. */
export interface Measure {
  counter: Variable;
  /** What the number of laps hangs on. It is the counter itself where that falls. */
  size: Variable;
  /** The counter may also be set to the size. It then runs out on getting there, since it may never get further. */
  isCapped: boolean;
}

/** What a move does to a measure: it moves the counter on, sets it back, or cannot be made once the measure has run out. */
const [ADVANCES, UNDOES, IS_GUARDED] = [1, 2, 4];
/** Three bits for each, in one number. */
const MOST_MEASURES = 10;
const FAR = 2 ** 60;

export function measuresOf(flow: Flow, variables: readonly Variable[]): Measure[] {
  const moves = flow.liveMoves();
  const transfersOn = transfersOf(flow, moves);
  const staysSized = (transfer: Transfer): boolean =>
    transfer.kind === "move" &&
    (transfer.scale === 0
      ? transfer.isSized === true || transfer.max < Infinity
      : transfer.scale === 1 && transfer.max < Infinity);
  const isSized = (variable: Variable): boolean => {
    const start = asKind(variable, startOf(flow.entry, variable));
    const isOwn =
      inputTo(flow.graph, flow.entry, variable) !== "listed" && (!isInterval(start) || start.high < Infinity);
    const transfers = transfersOn(variable.name);
    return (
      variable.kind === "length" ||
      (isOwn &&
        transfers.every(staysSized) &&
        transfers.some((transfer) => transfer.kind === "move" && transfer.max === Infinity))
    );
  };
  const sure = variables.filter((variable) => !flow.isLastWins(variable) || !moves.some(isFork));
  const pairs = testsIn(moves).map(askedBy);
  return sure
    .filter(isSized)
    .flatMap((size) => {
      const isHeld = ({ name }: Variable): boolean =>
        name !== size.name && pairs.some((pair) => pair.includes(name) && pair.includes(size.name));
      return [size, ...sure.filter(isHeld)].flatMap((counter): Measure[] => {
        const isSetToSize = counter !== size && transfersOn(counter.name).some((one) => catchesUp(one, size));
        return (isSetToSize ? [false, true] : [false]).map((isCapped) => ({ counter, size, isCapped }));
      });
    })
    .filter((measure) => moves.some((move) => markOf(flow, measure, move) & ADVANCES))
    .slice(0, MOST_MEASURES);
}

export function marksOf(flow: Flow, measures: readonly Measure[]): (move: Move) => number {
  return memo((move) => measures.reduce((marks, measure, at) => marks | (markOf(flow, measure, move) << (3 * at)), 0));
}

/** Whether a transfer leaves a counter at a size or past it. */
function catchesUp({ from }: Transfer, size: Variable): boolean {
  return from?.variable === size.name && from.min >= 0;
}

/** Whether a condition can hold with a counter at its size or past it. Only a test of the one against the other can tell. */
function mayHoldAtSize(when: Condition, { counter, size }: Measure): boolean {
  const distance = (name: string): Known => ({ low: 0, high: name === counter.name ? Infinity : 0 });
  const parts = new Set([when]);
  for (const part of parts) {
    if (typeof part === "boolean") continue;
    const { test } = part;
    const isOfBoth = test.kind === "compare" && [counter, size].every(({ name }) => askedBy(test).includes(name));
    const given = isOfBoth && test.scale === 1 ? answer(test, distance) : undefined;
    if (given !== false) parts.add(part.yes);
    if (given !== true) parts.add(part.no);
  }
  return parts.has(true);
}

function markOf(flow: Flow, measure: Measure, move: Move): number {
  const { counter, size, isCapped } = measure;
  const falls = counter === size;
  const changeOf = ({ name }: Variable): { sure: boolean; transfers: Transfer[] } =>
    flow.changesOf(move).find(({ variable }) => variable === name) ?? { sure: false, transfers: [] };
  /** The least by which a transfer moves a variable one way. A list that is emptied is no longer than it was. */
  const stride = (transfer: Transfer, variable: Variable, direction: 1 | -1): number => {
    if (transfer.kind !== "move") return -Infinity;
    if (transfer.scale === 1) return direction > 0 ? transfer.min : -transfer.max;
    return transfer.scale === 0 && direction < 0 && variable.kind === "length" && transfer.max === 0 ? 0 : -Infinity;
  };
  const strides = changeOf(counter).transfers.map((transfer) =>
    isCapped && catchesUp(transfer, size) ? Infinity : stride(transfer, counter, falls ? -1 : 1),
  );
  const undoes = [...strides, ...changeOf(size).transfers.map((transfer) => stride(transfer, size, -1))].some(
    (by) => by < 0,
  );
  const advances = changeOf(counter).sure && strides.every((by) => by >= 1);
  const runOut = (name: string): Known => {
    if (name === counter.name) return falls ? { low: -Infinity, high: -FAR } : { low: FAR, high: Infinity };
    return name === size.name ? { low: -FAR / 4, high: FAR / 4 } : undefined;
  };
  const outlasts = isCapped ? mayHoldAtSize(move.when, measure) : mayHold(move.when, runOut);
  return (advances ? ADVANCES : 0) | (undoes ? UNDOES : 0) | (outlasts ? 0 : IS_GUARDED);
}

interface Link {
  from: number;
  to: number;
  marks: number;
}

export interface Ranking {
  /** The nodes that run on a cycle that nothing ends. */
  endless: Set<number>;
  /** The measures that end the others, with the nodes of those cycles. */
  measured: Map<Measure, Set<number>>;
}

/** `space` has been explored with the marks of `measures`. A pause ends a call, and `limit: Infinity` lets a cycle be. */
export function rank(flow: Flow, { configurations, valueIn }: Space, measures: readonly Measure[]): Ranking {
  const isFree = (node: number): boolean =>
    flow.nodes[node]!.kind !== "each" && flow.nodes[node]!.limit?.max === Infinity;
  const links = configurations
    .filter(({ tasks }) => ![...tasks.keys()].some(isFree))
    .flatMap(({ id, endings }) =>
      endings.flatMap(({ pauses, next }) =>
        pauses ? [] : [...next].flatMap(([to, all]) => all.map((marks) => ({ from: id, to: to.id, marks }))),
      ),
    );
  const ranking: Ranking = { endless: new Set(), measured: new Map() };
  const open = cyclesOf(links);
  for (const cycle of open) {
    const nodes = cycle.flatMap(({ from }) => [...configurations[from]!.tasks.keys()]);
    const isRanked = measures.some((measure, at) => {
      const has = (mark: number) => (link: Link) => ((link.marks >> (3 * at)) & mark) !== 0;
      const isNumber = ({ from }: Link): boolean =>
        [measure.counter, measure.size].every(({ name }) => isInterval(valueIn(configurations[from]!.values)(name)));
      if (cycle.some(has(UNDOES)) || !cycle.every(isNumber)) return false;
      // If the counter advanced for ever the measure would run out, so the run would be left with the unguarded links.
      const lasting = new Set(cyclesOf(cycle.filter((link) => !has(IS_GUARDED)(link))).flat());
      const rest = cycle.filter((link) => !has(ADVANCES)(link) || lasting.has(link));
      if (rest.length === cycle.length) return false;
      ranking.measured.set(measure, new Set([...(ranking.measured.get(measure) ?? []), ...nodes]));
      open.push(...cyclesOf(rest));
      return true;
    });
    if (!isRanked) for (const node of nodes) ranking.endless.add(node);
  }
  return ranking;
}

/** The links within each strongly connected part. */
function cyclesOf(links: readonly Link[]): Link[][] {
  const leaving = groupBy(links, ({ from }) => from);
  const next = memo((from: number): number[] => leaving.get(from)?.map(({ to }) => to) ?? []);
  return components(leaving.keys(), next)
    .filter((group) => isCyclic(group, next))
    .map((group) => {
      const inside = new Set(group);
      return group.flatMap((from) => leaving.get(from)!.filter(({ to }) => inside.has(to)));
    });
}
