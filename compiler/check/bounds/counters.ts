// Finds the moves that a counter stops: those that can be made only while it is short of a constant, where the counter
// starts from a known value and, apart from being set back to one, moves one way only.
import { groupBy, memo } from "../../graph/collections.js";
import type { Change, Transfer, Variable } from "../../graph/graph.js";
import { askedBy, isInterval, mayHold, testsOf, thresholdsOf, type Known, type ValueOf } from "../model/abstract.js";
import type { Flow } from "../model/flow.js";
import { isFork, type Move } from "../model/places.js";
import { startOf } from "../model/starts.js";
import { countersOf, transfersOf, isCounterGiven, rangeThroughout } from "../model/tracking.js";

export interface CounterGuard {
  move: Move;
  variable: string;
  /** The moves of the same region that surely advance the counter. The moves behind one test share the list. */
  progress: Move[];
  /** The moves that may set it back. */
  resets: Move[];
  /** How often it can advance from its furthest start and still let `move` be made. */
  advances: number;
}

/** Past this, adding a stride may round to nothing. */
const MOST_STRIDES = 2 ** 50;

export function counterGuards(flow: Flow, which: "plain" | "all"): CounterGuard[] {
  const moves = flow.liveMoves();
  const touching = groupBy(
    moves.flatMap((move) => {
      const names = new Set([
        ...flow.changesOf(move).map(({ variable }) => variable),
        ...testsOf(move.when).flatMap(askedBy),
      ]);
      return [...names].map((name) => ({ name, move }));
    }),
    ({ name }) => name,
  );
  const transfersOn = transfersOf(flow, moves);
  const ceilings = memo((name: string): Known => {
    const variable = which === "all" ? flow.variables.get(name) : undefined;
    return variable && rangeThroughout(flow, variable, transfersOn(name));
  });
  return countersOf(flow, which)
    .filter((counter) => !flow.isLastWins(counter) || !moves.some(isFork))
    .flatMap((counter) => {
      const own = touching.get(counter.name)!.map(({ move }) => move);
      return [1, -1].flatMap((direction) => guardsOf(flow, own, counter, direction, ceilings));
    });
}

/** Works as if the counter rose. For one that falls, `direction` turns every number round. */
function guardsOf(
  flow: Flow,
  moves: readonly Move[],
  counter: Variable,
  direction: number,
  ceilings: ValueOf,
): CounterGuard[] {
  const isGiven = isCounterGiven(flow, counter);
  if (isGiven && (counter.kind !== "length" || direction < 0)) return [];
  // An input can only lengthen a field that concatenates, and can make any other list empty.
  const start = isGiven && counter.name !== counter.owner ? { low: 0, high: Infinity } : startOf(flow.entry, counter);
  const isUnset = start !== undefined && "is" in start && start.is === undefined;
  if (!isInterval(start) && !isUnset) return [];
  const writeOf = (move: Move): Change | undefined =>
    flow.changesOf(move).find(({ variable }) => variable === counter.name);
  const least = (transfer: Transfer): number =>
    transfer.kind === "move" ? Math.min(direction * transfer.min, direction * transfer.max) : -Infinity;
  const isReset = (transfer: Transfer): boolean => transfer.kind === "move" && transfer.scale === 0;
  const isAdvance = (transfer: Transfer): boolean =>
    transfer.kind === "move" && transfer.scale === 1 && least(transfer) >= 0;
  const transfersOn = (move: Move): Transfer[] => writeOf(move)?.transfers ?? [];
  const mayHoldAt = (move: Move, value: Known): boolean =>
    mayHold(move.when, (name) => (name === counter.name ? value : undefined));
  const transfers = moves.flatMap(transfersOn);
  if (!transfers.every((transfer) => isReset(transfer) || isAdvance(transfer))) return [];
  // Adding to a counter that is still unset gives NaN.
  if (isUnset && moves.some((move) => transfersOn(move).some(isAdvance) && mayHoldAt(move, start))) return [];
  const floor = Math.min(
    !isInterval(start) ? Infinity : direction > 0 ? start.low : -start.high,
    ...transfers.filter(isReset).map(least),
  );
  const strideOf = (move: Move): number => {
    const write = writeOf(move);
    return write?.sure && write.transfers.every(isAdvance) ? Math.min(...write.transfers.map(least)) : 0;
  };
  const setting = moves.filter((move) => transfersOn(move).some(isReset));
  const advancing = moves.filter((move) => strideOf(move) > 0);

  const termsOf = (region: number[] | undefined, ceiling: Ceiling): Omit<CounterGuard, "move"> | undefined => {
    const isNear = ({ from }: Move): boolean => flow.regionOf.get(from) === region;
    if (!advancing.some(isNear)) return undefined;
    // The first write of `(s.n ?? 0) + 1` sets nothing back, and nor does a clamp at the ceiling. Both are progress.
    const isPast = (transfer: Transfer): boolean =>
      isReset(transfer) && (ceiling.inclusive ? least(transfer) > ceiling.at : least(transfer) >= ceiling.at);
    const isForward = (other: Move): boolean =>
      !mayHoldAt(other, { low: -Infinity, high: Infinity }) || transfersOn(other).every(isPast);
    const resets = setting.filter((other) => !isForward(other));
    const progress = [...advancing, ...setting.filter((other) => isForward(other) && writeOf(other)!.sure)].filter(
      isNear,
    );
    const stride = Math.min(...advancing.filter(isNear).map(strideOf));
    if (!(Math.max(Math.abs(ceiling.at), Math.abs(floor)) / stride < MOST_STRIDES)) return undefined;
    const strides = (ceiling.at - floor) / stride;
    const isWhole = [ceiling.at, floor, stride].every(Number.isInteger);
    // Sums of fractions round, so they are allowed a little more.
    const advances = isWhole
      ? ceiling.inclusive
        ? Math.floor(strides)
        : Math.ceil(strides) - 1
      : Math.ceil(strides * 1.25) + 1;
    return { variable: counter.name, progress, resets, advances: Math.max(0, advances) + Number(isUnset) };
  };
  const termsIn = memo((region: number[] | undefined) =>
    memo((at: number) => memo((inclusive: boolean) => termsOf(region, { at, inclusive }))),
  );

  return moves.flatMap((move) => {
    const ceiling = flow.isOnCycle(move.from) ? ceilingOf(move, counter.name, direction, ceilings) : undefined;
    const terms = ceiling && termsIn(flow.regionOf.get(move.from))(ceiling.at)(ceiling.inclusive);
    return terms ? [{ move, ...terms }] : [];
  });
}

interface Ceiling {
  at: number;
  inclusive: boolean;
}

/** The value past which a move cannot be made. `ceilings` gives the range of a variable that the counter is held against. */
function ceilingOf({ when }: Move, counter: string, direction: number, ceilings: ValueOf): Ceiling | undefined {
  const tests = testsOf(when);
  const others = tests
    .map(askedBy)
    .filter((names) => names.includes(counter))
    .flat();
  const isShut = (from: number): boolean =>
    !mayHold(when, (name) => {
      if (name !== counter) return others.includes(name) ? ceilings(name) : undefined;
      return direction > 0 ? { low: from, high: Infinity } : { low: -Infinity, high: -from };
    });
  const held = tests.flatMap((test) => {
    if (test.kind !== "compare" || test.against === undefined || !askedBy(test).includes(counter)) return [];
    const isLeft = test.variable === counter;
    const range = ceilings(isLeft ? test.against : test.variable);
    const meeting = (end: number): number =>
      isLeft ? (end + test.value - test.offset) / test.scale : test.scale * end + test.offset - test.value;
    return isInterval(range) ? [range.low, range.high].map(meeting).filter(Number.isFinite) : [];
  });
  for (const at of [...thresholdsOf(tests, counter), ...held].map((value) => value * direction).sort((a, b) => a - b)) {
    if (isShut(at)) return { at, inclusive: false };
    if (isShut(at + Math.max(Math.abs(at), 1) * Number.EPSILON * 4)) return { at, inclusive: true };
  }
  return undefined;
}
