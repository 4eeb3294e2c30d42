// For a branch at each place: whether it may read a field before that is written, how soon, and on which tests of the state.
import { precedes } from "../../runtime/engine/ahead.js";
import type { AccessAhead, StateTest } from "../graph/changes.js";
import { groupBy, lazy, memo } from "../graph/collections.js";
import { reachable } from "../graph/digraph.js";
import { END, type Condition, type Read } from "../graph/graph.js";
import type { Flow } from "./model/flow.js";
import { isFork, isRun, placesOf, stageOf, LEAVE, type Move } from "./model/places.js";
import { impliedTests, NO_TESTS, spentAt, testsBefore, type Tests } from "./state-tests.js";
import { settleBackwards, surelyWrites, type WriteAhead } from "./writes-ahead.js";

interface ReadAhead {
  steps: number;
  /** The last join before the read. A branch that holds back an earlier one holds back this one too. */
  join: string | undefined;
  when: Tests;
}

type Writes = ReadonlyMap<number, WriteAhead>;
type Reads = Map<number, Pick<AccessAhead, "steps" | "joins" | "when">[]>;

/** What is the same for every field of a graph. */
interface Shared {
  flow: Flow;
  /** The places after a fork, which may have another branch beside them. */
  parallel: ReadonlySet<number>;
  testsOf: (condition: Condition) => Tests;
}

export function isSplit(move: Move): boolean {
  return isFork(move) || move.to.some(({ send }) => send);
}

function readsAt(flow: Flow, at: number): Read[] {
  return (isRun(at) ? flow.nodeAt(at) : flow.edgeAt(at))?.body.reads.filter(({ when }) => when !== false) ?? [];
}

/** The function gives only the places with a read ahead. Without `writes`, it takes no other branch to write the field. */
export function readsAheadIn(flow: Flow): (field: string, writes?: Writes) => Reads {
  const parallel = reachable(flow.liveMoves().filter(isSplit).flatMap(placesOf), flow.next);
  const shared = { flow, parallel, testsOf: impliedTests(flow) };
  const readers = groupBy(
    flow.order.flatMap((at) => readsAt(flow, at).map(({ field }) => ({ field, at }))),
    ({ field }) => field,
  );
  const ends = flow.order.filter((at) => flow.moves[at]!.length === 0 || flow.moves[at]!.some((move) => move.ends));
  return (field, writes) => {
    const isOutput = flow.graph.output?.some(({ name }) => name === field) === true;
    const first = [...(readers.get(field) ?? []).map(({ at }) => at), ...(isOutput ? ends : [])];
    return readsAheadOf(shared, field, first, isOutput, writes);
  };
}

function readsAheadOf(
  { flow, parallel, testsOf }: Shared,
  field: string,
  first: readonly number[],
  isOutput: boolean,
  writes: Writes | undefined,
): Reads {
  const atEnd: ReadAhead[] = isOutput ? [{ steps: 0, join: END, when: NO_TESTS }] : [];
  const soonest = [...(writes ?? [])].flatMap(([at, { steps }]) => (parallel.has(at) && steps < Infinity ? steps : []));
  // A write that waits beside a finished task comes one step later than its own figure says.
  const latest = writes ? soonest.reduce((a, b) => Math.max(a, b), 0) + 1 : 0;
  const others = lazy(() =>
    [...parallel].flatMap((at) => flow.moves[at]!).filter((move) => !surelyWrites(move, field)),
  );
  const isRaced = memo((name: string) => others().some((move) => move.writes.some((write) => write.field === name)));
  const runsBeside = memo((name: string) => others().some(({ from }) => isRun(from) && flow.nameAt(from) === name));
  const isSteady = ([name, test]: StateTest): boolean => !(test === "visited" ? runsBeside(name) : isRaced(name));

  const found = new Map<number, Map<ReadAhead["join"], ReadAhead>>();
  const through = (move: Move): ReadAhead[] => {
    if (move.never || move.when === false || surelyWrites(move, field)) return [];
    const beside = move.to.flatMap(({ place, count }) => (count === "one" && writes?.get(place)) || []);
    const later = [
      ...placesOf(move).flatMap((to) => [...(found.get(to)?.values() ?? [])]),
      ...(move.ends ? atEnd : []),
    ];
    return later.flatMap(({ steps, join, when }): ReadAhead[] => {
      if (beside.some((write) => precedes(write, { steps, joins: join === undefined ? [] : [join] }))) return [];
      const before = testsBefore(flow, move, when);
      if (!before) return [];
      const own = new Map([...before, ...testsOf(move.when), ...spentAt(flow, move)]);
      return [{ steps: join === END ? 0 : Math.min(latest, steps + Number(isRun(move.from))), join, when: own }];
    });
  };
  settleBackwards(flow, first, (at) => {
    const own = readsAt(flow, at).filter((read) => read.field === field);
    const isSkipped = stageOf(at) === LEAVE && flow.moves[at]!.length === 0;
    const reads = [
      ...own.map(({ when }): ReadAhead => ({ steps: 0, join: undefined, when: testsOf(when) })),
      ...flow.moves[at]!.flatMap(through),
      ...(isSkipped ? atEnd : []),
    ];
    const known = found.get(at) ?? new Map<ReadAhead["join"], ReadAhead>();
    if (reads.length > 0) found.set(at, known);
    const changes = reads.map((read) => {
      const join = read.join ?? (writes && flow.isJoin(at) ? flow.nameAt(at) : undefined);
      const old = known.get(join);
      const holds = ([key, test]: [string, StateTest]): boolean =>
        (old?.when.has(key) ?? true) && (!parallel.has(at) || isSteady(test));
      const next = {
        steps: Math.min(read.steps, old?.steps ?? Infinity),
        join,
        when: new Map([...read.when].filter(holds)),
      };
      known.set(join, next);
      return next.steps !== old?.steps || next.when.size !== old.when.size;
    });
    return changes.includes(true);
  });

  /** A thread inside a subgraph is judged by the node's edge, and the subgraph has yet to make its writes. */
  const isKnownAt = (at: number, [name]: StateTest): boolean => {
    const node = stageOf(at) >= LEAVE ? flow.nodeAt(at) : undefined;
    return !node?.child || !node.outcomes.some((outcome) => outcome.writes.some((write) => write.field === name));
  };
  const told = (at: number, { steps, join, when: all }: ReadAhead): Pick<AccessAhead, "steps" | "joins" | "when"> => {
    const when = [...all.keys()].sort().flatMap((key) => (isKnownAt(at, all.get(key)!) ? [all.get(key)!] : []));
    return {
      ...(steps > 0 && { steps }),
      ...(join !== undefined && { joins: [join] }),
      ...(when.length > 0 && { when }),
    };
  };
  return new Map([...found].map(([at, reads]) => [at, [...reads.values()].map((read) => told(at, read))]));
}
