// Which fields an exploration follows, and how it keeps the number of their values finite.
import { groupBy } from "../../collections.js";
import type { Effect, Field, Test } from "../../graph.js";
import { isRelative, known, testsOf, thresholdsOf, type Known } from "./abstract.js";
import type { Flow, Move } from "./flow.js";

export interface Tracked {
  field: Field;
  /** Its value when the first run starts, before any input. */
  initial: Known;
  /** What it can be when a run starts, given what it was. */
  onInput: (value: Known) => Known;
  /** Gives up the difference between values that no test can tell apart. */
  widen: (value: Known) => Known;
  /** The values to try one by one when it is not known. */
  cases: Known[] | undefined;
}

/** How many steps past its last threshold a counter that moves both ways is still followed exactly. */
const MARGIN = 8;

/** What some moves can do to each field. */
function effectsOf(moves: readonly Move[]): (field: string) => Effect[] {
  const writes = groupBy(
    moves.flatMap((move) => move.writes),
    ({ field }) => field,
  );
  return (field) => writes.get(field)?.flatMap(({ effects }) => effects) ?? [];
}

function testsIn(moves: readonly Move[]): Test[] {
  return moves.flatMap(({ when }) => testsOf(when));
}

/** The fields that are moved somewhere, and compared with a constant on a loop. */
export function countersOf(flow: Flow): Field[] {
  const moves = flow.liveMoves();
  const compared = new Set(
    testsIn(moves.filter(({ from }) => flow.isOnCycle(from)))
      .filter(({ kind }) => kind === "compare")
      .map(({ field }) => field),
  );
  const effectsOn = effectsOf(moves);
  return flow.graph.fields.filter(({ name }) => compared.has(name) && effectsOn(name).some(isRelative));
}

/**
 * For bounds: the counters, and the flags that tell a router how a counter's test came out or whether it has moved.
 * Following any other field would turn an ordinary input or a person's edit into a `limit` error.
 */
export function trackForBounds(flow: Flow): Tracked[] {
  const moves = flow.liveMoves();
  const counters = countersOf(flow);
  const tested = new Set(testsIn(moves.filter(({ from }) => flow.isOnCycle(from))).map(({ field }) => field));
  const isCounter = ({ field }: { field: string }): boolean => counters.some(({ name }) => name === field);
  const counts = ({ writes }: Move): boolean =>
    writes.some((write) => isCounter(write) && write.effects.some(isRelative));
  const counting = new Set(moves.filter(counts).map(({ from }) => from));
  const decided = moves.filter(
    (move) => testsOf(move.when).some(isCounter) || (counting.has(move.from) && !counts(move)),
  );
  const decidedEffectsOn = effectsOf(decided);
  const track = trackerOf(flow);
  const carriers = flow.graph.fields.filter(
    ({ name }) => tested.has(name) && decidedEffectsOn(name).some(({ kind }) => kind === "set"),
  );
  return [
    ...counters.map((field) => track(field, flow.graph.input?.includes(field.name) ?? field.combine === "concat")),
    ...carriers.filter((field) => !counters.includes(field)).map((field) => track(field, true)),
  ];
}

/** For races and reads, where more knowledge can only take a false alarm away: every field that something tests. */
export function trackForDataFlow(flow: Flow): Tracked[] {
  const moves = flow.liveMoves();
  const counters = countersOf(flow);
  const conditions = [...moves, ...flow.nodes.flatMap(({ body }) => body.reads)].map((one) => testsOf(one.when));
  const tested = new Set(conditions.flat().map(({ field }) => field));
  const track = trackerOf(flow);
  return flow.graph.fields
    .filter(({ name }) => tested.has(name))
    .map((field) => {
      const isGiven =
        flow.graph.input?.includes(field.name) ?? (field.combine === "concat" || !counters.includes(field));
      const cases = field.numeric ? undefined : field.literals?.map(known);
      return { ...track(field, isGiven), cases: cases && cases.length <= 8 ? cases : undefined };
    });
}

/** `isGiven` says that an input may set the field. */
function trackerOf(flow: Flow): (field: Field, isGiven: boolean) => Tracked {
  const moves = flow.liveMoves();
  const [effectsOn, tests] = [effectsOf(moves), testsIn(moves)];
  return (field, isGiven) =>
    tracked(field, flow.startOf(field), effectsOn(field.name), thresholdsOf(tests, field.name), isGiven);
}

function tracked(field: Field, initial: Known, effects: Effect[], thresholds: number[], isGiven: boolean): Tracked {
  const relative = effects.filter(isRelative);
  const rises = relative.some(({ scale, max }) => scale !== 1 || max > 0);
  const falls = relative.some(({ scale, min }) => scale !== 1 || min < 0);
  const starts = [
    initial && "low" in initial ? [initial.low, initial.high] : [],
    effects.flatMap((effect) => (effect.kind === "move" && effect.scale === 0 ? [effect.min, effect.max] : [])),
  ]
    .flat()
    .filter(Number.isFinite);
  const stride = Math.max(1, ...relative.flatMap(({ min, max }) => [min, max].map(Math.abs)).filter(Number.isFinite));
  const margin = rises && falls ? MARGIN * stride : 1;
  const marks = thresholds.length > 0 ? thresholds : [0];
  const top = Math.max(...marks, ...(falls ? starts : [])) + margin;
  const bottom = Math.min(...marks, ...(rises ? starts : [])) - margin;
  const widen = (value: Known): Known => {
    if (!value || "is" in value) return value;
    return {
      low: value.low <= bottom ? -Infinity : Math.min(value.low, top),
      high: value.high >= top ? Infinity : Math.max(value.high, bottom),
    };
  };
  // An input can only lengthen a list, short of an `overwrite`.
  const given = field.combine === "concat" ? widen({ low: 0, high: Infinity }) : undefined;
  return { field, initial: widen(initial), onInput: (value) => (isGiven ? given : value), widen, cases: undefined };
}
