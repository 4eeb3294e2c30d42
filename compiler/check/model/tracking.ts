// Which variables an exploration follows, and how it keeps the number of their values finite.
import { groupBy, memo } from "../../graph/collections.js";
import type { Transfer, Test, Variable } from "../../graph/graph.js";
import { askedBy, isInterval, isRelative, keyOf, known, testsOf, thresholdsOf, type Known } from "./abstract.js";
import type { Flow } from "./flow.js";
import type { Move } from "./places.js";
import { asKind, inputTo, rangeAfter, startOf } from "./starts.js";

export interface Tracked {
  variable: Variable;
  /** Its value when the first run starts, before any input. */
  initial: Known;
  /** What it can be when a run starts, given what the last one left. */
  onStart: (value: Known) => Known[];
  /** Gives up the difference between values that no test can tell apart. */
  widen: (value: Known) => Known;
  /** The values to try one by one when it is not known. */
  cases: Known[] | undefined;
  /** Which of the cases that a test tells apart it is taken to be able to hold. By default, all. */
  admits?: (value: Known) => boolean;
  /** The nodes from which a run can still come to ask about it. Past them it is forgotten. By default, all. */
  liveAt?: ReadonlySet<number>;
}

/** How many steps past its last threshold a counter that moves both ways is still followed exactly. */
const MARGIN = 8;

/** What some moves can do to each variable. */
export function transfersOf(flow: Flow, moves: readonly Move[]): (variable: string) => Transfer[] {
  const changes = groupBy(moves.flatMap(flow.changesOf), ({ variable }) => variable);
  return memo((variable) => changes.get(variable)?.flatMap(({ transfers }) => transfers) ?? []);
}

export function testsIn(moves: readonly Move[]): Test[] {
  return moves.flatMap(({ when }) => testsOf(when));
}

function isField({ name, owner }: Variable): boolean {
  return name === owner;
}

function isPlainTest(test: Test): boolean {
  return test.kind === "compare" && test.op !== "==" && test.against === undefined;
}

/** The variables that are moved somewhere and compared on a loop. The `plain` ones are fields, compared with a constant. */
export function countersOf(flow: Flow, which: "plain" | "all"): Variable[] {
  const moves = flow.liveMoves();
  const tests = testsIn(moves.filter(({ from }) => flow.isOnCycle(from)));
  const compared = new Set((which === "plain" ? tests.filter(isPlainTest) : tests).flatMap(askedBy));
  const transfersOn = transfersOf(flow, moves);
  return [...flow.variables.values()].filter(
    (variable) =>
      compared.has(variable.name) &&
      transfersOn(variable.name).some(isRelative) &&
      (which === "all" || isField(variable)),
  );
}

/** Whether a run can start with a counter anywhere. */
export function isCounterGiven(flow: Flow, variable: Variable): boolean {
  const given = inputTo(flow.graph, flow.entry, variable);
  return given === "listed" || (given === "unlisted" && variable.kind === "length");
}

/** A range that a variable never leaves, whatever a caller gives. */
export function rangeThroughout(flow: Flow, variable: Variable, transfers: readonly Transfer[]): Known {
  const start = inputTo(flow.graph, flow.entry, variable) === "no" ? startOf(flow.entry, variable) : undefined;
  return asKind(variable, rangeAfter(start, transfers));
}

/**
 * For bounds: the plain counters, and the flags that tell a router how a counter's test came out or whether it has moved.
 * Following any other variable can turn a person's edit into a `limit` error, so that is done only where a loop needs it.
 */
export function trackForBounds(flow: Flow): Tracked[] {
  const { counters, carriers } = plainVariables(flow);
  const track = trackerOf(flow);
  return [...counters.map((one) => track(one, isCounterGiven(flow, one))), ...carriers.map((one) => track(one, true))];
}

function plainVariables(flow: Flow): { counters: Variable[]; carriers: Variable[] } {
  const moves = flow.liveMoves();
  const counters = countersOf(flow, "plain");
  const tested = new Set(testsIn(moves.filter(({ from }) => flow.isOnCycle(from))).map(({ variable }) => variable));
  const isCounter = ({ variable }: { variable: string }): boolean => counters.some(({ name }) => name === variable);
  const counts = (move: Move): boolean =>
    flow.changesOf(move).some((change) => isCounter(change) && change.transfers.some(isRelative));
  const counting = new Set(moves.filter(counts).map(({ from }) => from));
  const decided = moves.filter(
    (move) => testsOf(move.when).some(isCounter) || (counting.has(move.from) && !counts(move)),
  );
  const decidedEffectsOn = transfersOf(flow, decided);
  const carries = ({ name }: Variable): boolean =>
    tested.has(name) && decidedEffectsOn(name).some(({ kind }) => kind === "set");
  return {
    counters,
    carriers: [...flow.variables.values()].filter((one) => isField(one) && carries(one) && !counters.includes(one)),
  };
}

/**
 * For the loops among some places that the plain counters do not end: also all that they test, and all that is copied into
 * that. A flag may start at any value, or else only where the graph leaves it.
 */
export function trackForLoops(flow: Flow, places: readonly number[], flagsStart: "anywhere" | "as left"): Tracked[] {
  const transfersOn = transfersOf(flow, flow.liveMoves());
  const tests = testsIn(places.flatMap((at) => flow.moves[at]!));
  const related = new Set(
    tests
      .map(askedBy)
      .filter(({ length }) => length > 1)
      .flat(),
  );
  const { counters, carriers } = plainVariables(flow);
  const matters = (name: string): boolean =>
    flagsStart === "as left" || transfersOn(name).length > 0 || related.has(name);
  const names = new Set([
    ...[...counters, ...carriers].map(({ name }) => name),
    ...tests.flatMap(askedBy).filter(matters),
  ]);
  for (const name of names) for (const { from } of transfersOn(name)) if (from) names.add(from.variable);

  const track = trackerOf(flow);
  const isGiven = (variable: Variable): boolean => {
    const transfers = transfersOn(variable.name);
    if (transfers.some(isRelative) || variable.kind !== "value") return isCounterGiven(flow, variable);
    const given = inputTo(flow.graph, flow.entry, variable);
    // A ceiling or a setting is just what a caller would give.
    const isSetting = transfers.length === 0 || (variable.numeric && !variable.literals && related.has(variable.name));
    return isSetting ? given !== "no" : given === "listed" || flagsStart === "anywhere";
  };
  return [...names]
    .flatMap((name) => flow.variables.get(name) ?? [])
    .map((variable) => track(variable, isGiven(variable)));
}

/** For races and reads, where more knowledge can only take a false alarm away: all that something tests, or the fields among that. */
export function trackForDataFlow(flow: Flow, which: "fields" | "all"): Tracked[] {
  const moves = flow.liveMoves();
  const counters = countersOf(flow, "plain");
  const tests = [...moves, ...flow.nodes.flatMap(({ body }) => body.reads)].flatMap((one) => testsOf(one.when));
  const tested = new Set(tests.flatMap(askedBy));
  const track = trackerOf(flow, tests);
  return [...flow.variables.values()]
    .filter((variable) => tested.has(variable.name) && (which === "all" || isField(variable)))
    .map((variable) => {
      const isGiven = counters.includes(variable)
        ? isCounterGiven(flow, variable)
        : inputTo(flow.graph, flow.entry, variable) !== "no";
      const cases = which === "all" || variable.numeric ? undefined : variable.literals?.map(known);
      return { ...track(variable, isGiven), cases: cases && cases.length <= 8 ? cases : undefined };
    });
}

/** `isGiven` says that an input may set the variable. */
export function trackerOf(
  flow: Flow,
  tests = testsIn(flow.liveMoves()),
): (variable: Variable, isGiven: boolean) => Tracked {
  const transfersOn = transfersOf(flow, flow.liveMoves());
  const startsOf = (name: string): number[] => {
    const variable = flow.variables.get(name);
    const initial = variable && startOf(flow.entry, variable);
    const sets = transfersOn(name).flatMap((transfer) =>
      transfer.kind === "move" && transfer.scale === 0 ? [transfer.min, transfer.max] : [],
    );
    return [...(isInterval(initial) ? [initial.low, initial.high] : []), ...sets].filter(Number.isFinite);
  };
  const links = linksOf(flow, tests, transfersOn);
  const truthy = new Set(tests.filter(({ kind }) => kind === "truthy").map(({ variable }) => variable));

  return (variable, isGiven) => {
    const { name, kind } = variable;
    const own = (one: string): number[] => [...thresholdsOf(tests, one), ...(truthy.has(one) ? [0] : [])];
    const { names, slack } = links(name);
    // Variables that are held against each other, or copied, must tell apart all the numbers that any of them does.
    const shared = names.length > 1 ? names.flatMap((one) => [...own(one), ...startsOf(one)]) : [];
    const marks = [...own(name), ...shared.flatMap((mark) => [mark - slack, mark + slack])];
    const widening = wideningOf(transfersOn(name), startsOf(name), marks);
    const widen = (value: Known): Known => asKind(variable, widening(asKind(variable, value)));
    const initial = widen(startOf(flow.entry, variable));
    const onStart = (value: Known): Known[] => {
      if (isGiven) return [widen(undefined)];
      const isShared = flow.entry.kind === "subgraph" && flow.entry.values.has(name) && initial !== undefined;
      if (isShared) return keyOf(value) === keyOf(initial) ? [initial] : [value, initial];
      return [flow.entry.kind === "root" && (kind === "value" || kind === "length") ? value : initial];
    };
    return { variable, initial, onStart, widen, cases: undefined };
  };
}

/** For each variable, those that tests and copies tie it to, and by how much at most they differ there. */
function linksOf(
  flow: Flow,
  tests: readonly Test[],
  transfersOn: (name: string) => Transfer[],
): (name: string) => { names: string[]; slack: number } {
  const pairs = [
    ...tests.flatMap((test) =>
      test.kind === "compare" && test.against !== undefined
        ? { ends: askedBy(test), by: [test.value - test.offset] }
        : [],
    ),
    ...[...flow.variables.keys()].flatMap((name) =>
      transfersOn(name).flatMap(({ from }) => (from ? { ends: [name, from.variable], by: [from.min, from.max] } : [])),
    ),
  ];
  return (name) => {
    const names = new Set([name]);
    for (const one of names)
      for (const { ends } of pairs) if (ends.includes(one)) for (const end of ends) names.add(end);
    const differences = pairs.filter(({ ends }) => names.has(ends[0]!)).flatMap(({ by }) => by.map(Math.abs));
    return { names: [...names], slack: Math.max(0, ...differences.filter(Number.isFinite)) };
  };
}

function wideningOf(transfers: Transfer[], starts: number[], thresholds: number[]): (value: Known) => Known {
  const relative = transfers.filter(isRelative);
  const rises = relative.some(({ scale, max }) => scale !== 1 || max > 0);
  const falls = relative.some(({ scale, min }) => scale !== 1 || min < 0);
  const stride = Math.max(1, ...relative.flatMap(({ min, max }) => [min, max].map(Math.abs)).filter(Number.isFinite));
  const margin = rises && falls ? MARGIN * stride : 1;
  const marks = thresholds.length > 0 ? thresholds : [0];
  const top = Math.max(...marks, ...(falls ? starts : [])) + margin;
  const bottom = Math.min(...marks, ...(rises ? starts : [])) - margin;
  return (value) => {
    if (!isInterval(value)) return value;
    return {
      low: value.low <= bottom ? -Infinity : Math.min(value.low, top),
      high: value.high >= top ? Infinity : Math.max(value.high, bottom),
    };
  };
}
