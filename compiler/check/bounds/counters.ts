// Finds the moves that a counter stops: those that can be made only while it is short of a constant, where the counter
// starts from a known value and, apart from being set back to one, moves one way only.
import { groupBy } from "../../collections.js";
import type { Effect, Field } from "../../graph.js";
import { mayHold, testsOf, thresholdsOf, type Known } from "../model/abstract.js";
import type { Flow, Move } from "../model/flow.js";
import { countersOf } from "../model/tracking.js";

export interface CounterGuard {
  move: Move;
  field: string;
  /** The moves of the same region that surely advance the counter. */
  progress: Move[];
  /** The moves that may set it back. */
  resets: Move[];
  /** How often it can advance from its furthest start and still let `move` be made. */
  advances: number;
}

/** Past this, adding a stride may round to nothing. */
const MOST_STRIDES = 2 ** 50;

export function counterGuards(flow: Flow): CounterGuard[] {
  const moves = flow.liveMoves();
  const touching = groupBy(
    moves.flatMap((move) => {
      const fields = new Set([...move.writes, ...testsOf(move.when)].map(({ field }) => field));
      return [...fields].map((field) => ({ field, move }));
    }),
    ({ field }) => field,
  );
  return countersOf(flow).flatMap((field) => {
    const own = touching.get(field.name)!.map(({ move }) => move);
    return [1, -1].flatMap((direction) => guardsOf(flow, own, field, direction));
  });
}

/** Works as if the counter rose. For one that falls, `direction` turns every number round. */
function guardsOf(flow: Flow, moves: readonly Move[], field: Field, direction: number): CounterGuard[] {
  const start = flow.startOf(field);
  const isList = field.combine === "concat";
  // An input can only lengthen a list, and may do so without being listed.
  const isGiven = (flow.graph.input?.includes(field.name) ?? isList) && !(isList && direction > 0);
  const isUnset = start !== undefined && "is" in start && start.is === undefined;
  if (!start || ("is" in start && !isUnset) || isGiven) return [];
  const writeOf = (move: Move): Move["writes"][number] | undefined =>
    move.writes.find((write) => write.field === field.name);
  const least = (effect: Effect): number =>
    effect.kind === "move" ? Math.min(direction * effect.min, direction * effect.max) : -Infinity;
  const isReset = (effect: Effect): boolean => effect.kind === "move" && effect.scale === 0;
  const isAdvance = (effect: Effect): boolean => effect.kind === "move" && effect.scale === 1 && least(effect) >= 0;
  const effectsOf = (move: Move): Effect[] => writeOf(move)?.effects ?? [];
  const mayHoldAt = (move: Move, value: Known): boolean =>
    mayHold(move.when, (name) => (name === field.name ? value : undefined));
  const effects = moves.flatMap(effectsOf);
  if (!effects.every((effect) => isReset(effect) || isAdvance(effect))) return [];
  // Adding to a counter that is still unset gives NaN.
  if (isUnset && moves.some((move) => effectsOf(move).some(isAdvance) && mayHoldAt(move, start))) return [];
  const floor = Math.min(
    "is" in start ? Infinity : direction > 0 ? start.low : -start.high,
    ...effects.filter(isReset).map(least),
  );
  const strideOf = (move: Move): number => {
    const write = writeOf(move);
    return write?.sure && write.effects.every(isAdvance) ? Math.min(...write.effects.map(least)) : 0;
  };
  const setting = moves.filter((move) => effectsOf(move).some(isReset));
  const advancing = moves.filter((move) => strideOf(move) > 0);

  return moves.flatMap((move) => {
    const ceiling = flow.isOnCycle(move.from) ? ceilingOf(move, field.name, direction) : undefined;
    const isNear = ({ from }: Move): boolean => flow.regionOf.get(from) === flow.regionOf.get(move.from);
    if (ceiling === undefined || !advancing.some(isNear)) return [];
    // The first write of `(s.n ?? 0) + 1` sets nothing back, and nor does a clamp at the ceiling. Both are progress.
    const isPast = (effect: Effect): boolean =>
      isReset(effect) && (ceiling.inclusive ? least(effect) > ceiling.at : least(effect) >= ceiling.at);
    const isForward = (other: Move): boolean =>
      !mayHoldAt(other, { low: -Infinity, high: Infinity }) || effectsOf(other).every(isPast);
    const resets = setting.filter((other) => !isForward(other));
    const progress = [...advancing, ...setting.filter((other) => isForward(other) && writeOf(other)!.sure)].filter(
      isNear,
    );
    const stride = Math.min(...advancing.filter(isNear).map(strideOf));
    if (!(Math.max(Math.abs(ceiling.at), Math.abs(floor)) / stride < MOST_STRIDES)) return [];
    const strides = (ceiling.at - floor) / stride;
    const isWhole = [ceiling.at, floor, stride].every(Number.isInteger);
    // Sums of fractions round, so they are allowed a little more.
    const advances = isWhole
      ? ceiling.inclusive
        ? Math.floor(strides)
        : Math.ceil(strides) - 1
      : Math.ceil(strides * 1.25) + 1;
    return [{ move, field: field.name, progress, resets, advances: Math.max(0, advances) + Number(isUnset) }];
  });
}

/** The value past which a move cannot be made. */
function ceilingOf({ when }: Move, field: string, direction: number): { at: number; inclusive: boolean } | undefined {
  const isShut = (from: number): boolean =>
    !mayHold(when, (name) =>
      name !== field ? undefined : direction > 0 ? { low: from, high: Infinity } : { low: -Infinity, high: -from },
    );
  for (const at of thresholdsOf(testsOf(when), field)
    .map((value) => value * direction)
    .sort((a, b) => a - b)) {
    if (isShut(at)) return { at, inclusive: false };
    if (isShut(at + Math.max(Math.abs(at), 1) * Number.EPSILON * 4)) return { at, inclusive: true };
  }
  return undefined;
}
