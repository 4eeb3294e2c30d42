// For a branch at each place: whether it may read a field before that is written, how soon, and on which tests of the state.
import { mayPass, precedes } from "../../runtime/engine/ahead.js";
import type { AccessAhead, StateTest } from "../graph/changes.js";
import { memo } from "../graph/collections.js";
import { END, type Condition, type Scalar, type Test, type Transfer } from "../graph/graph.js";
import { isRun, placesOf, stageOf, LEAVE, type Flow, type Move } from "./model/flow.js";
import { settleBackwards, surelyWrites, type WriteAhead } from "./writes-ahead.js";

/** Tests that all hold, each under its JSON. */
type Tests = ReadonlyMap<string, StateTest>;

interface ReadAhead {
  steps: number;
  /** The last join before the read. A branch that holds back an earlier one holds back this one too. */
  join: string | undefined;
  when: Tests;
}

const NO_TESTS: Tests = new Map();

/** `writes` is absent if no other branch can write the field, and then the time of a read does not matter. */
export function readsAheadOf(
  flow: Flow,
  field: string,
  parallel: ReadonlySet<number>,
  writes: ReadonlyMap<number, WriteAhead> | undefined,
): (at: number) => Pick<AccessAhead, "steps" | "joins" | "when">[] {
  const isOutput = flow.graph.output?.some(({ name }) => name === field) === true;
  const atEnd: ReadAhead[] = isOutput ? [{ steps: 0, join: END, when: NO_TESTS }] : [];
  const soonest = [...(writes ?? [])].flatMap(([at, { steps }]) => (parallel.has(at) && steps < Infinity ? steps : []));
  // A write that waits beside a finished task comes one step later than its own figure says.
  const latest = writes ? soonest.reduce((a, b) => Math.max(a, b), 0) + 1 : 0;
  const testsOf = impliedTests(flow);
  const others = [...parallel].flatMap((at) => flow.moves[at]!).filter((move) => !surelyWrites(move, field));
  const isRaced = memo((name: string) => others.some((move) => move.writes.some((write) => write.field === name)));
  const runsBeside = memo((name: string) => others.some(({ from }) => isRun(from) && flow.nameAt(from) === name));
  const isSteady = ([name, test]: StateTest): boolean => !(test === "visited" ? runsBeside(name) : isRaced(name));

  const found = new Map<number, Map<ReadAhead["join"], ReadAhead>>(flow.order.map((at) => [at, new Map()]));
  const through = (move: Move): ReadAhead[] => {
    if (move.never || move.when === false || surelyWrites(move, field)) return [];
    const beside = move.to.flatMap(({ place, count }) => (count === "one" && writes?.get(place)) || []);
    const later = [...placesOf(move).flatMap((to) => [...found.get(to)!.values()]), ...(move.ends ? atEnd : [])];
    return later.flatMap(({ steps, join, when }): ReadAhead[] => {
      if (beside.some((write) => precedes(write, { steps, joins: join === undefined ? [] : [join] }))) return [];
      const before = testsBefore(flow, move, when);
      if (!before) return [];
      const own = new Map([...before, ...testsOf(move.when), ...spentAt(flow, move)]);
      return [{ steps: join === END ? 0 : Math.min(latest, steps + Number(isRun(move.from))), join, when: own }];
    });
  };
  settleBackwards(flow, (at) => {
    const body = isRun(at) ? flow.nodeAt(at)!.body : flow.edgeAt(at)?.body;
    const own = (body?.reads ?? []).filter((read) => read.field === field && read.when !== false);
    const isSkipped = stageOf(at) === LEAVE && flow.moves[at]!.length === 0;
    const reads = [
      ...own.map(({ when }): ReadAhead => ({ steps: 0, join: undefined, when: testsOf(when) })),
      ...flow.moves[at]!.flatMap(through),
      ...(isSkipped ? atEnd : []),
    ];
    const known = found.get(at)!;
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

  return (at) =>
    [...found.get(at)!.values()].map(({ steps, join, when }) => ({
      ...(steps > 0 && { steps }),
      ...(join !== undefined && { joins: [join] }),
      ...(when.size > 0 && { when: [...when.keys()].sort().map((key) => when.get(key)!) }),
    }));
}

function keyed(test: StateTest): [string, StateTest] {
  // JSON alone would take `undefined` for `null`.
  return [JSON.stringify([...test, typeof test[2]]), test];
}

/** An `else` is taken only after its node has run, unless one fan-out can pass the limit. */
function spentAt(flow: Flow, { kind, from }: Move): [string, StateTest][] {
  return kind === "else" && flow.nodeAt(from)!.kind !== "each" ? [keyed([flow.nameAt(from), "visited"])] : [];
}

/** What must hold before a move for some tests to hold after it. Nothing if they cannot. */
function testsBefore(flow: Flow, move: Move, after: Tests): Tests | undefined {
  const before = new Map(after);
  for (const [key, test] of after) {
    const [name, kind] = test;
    const write = kind === "visited" ? undefined : move.writes.find(({ field }) => field === name);
    const fails = (transfer: Transfer): boolean => constantOf(transfer).some((value) => !mayPass(test, value));
    if (write && write.transfers.length > 0 && write.transfers.every(fails)) {
      if (write.sure) return undefined;
    } else if (write || (kind === "visited" && isRun(move.from) && flow.nameAt(move.from) === name)) before.delete(key);
  }
  return before;
}

function constantOf(transfer: Transfer): Scalar[] {
  if (transfer.kind === "set") return [transfer.value];
  return transfer.kind === "move" && transfer.scale === 0 && transfer.min === transfer.max ? [transfer.min] : [];
}

const OPPOSITES = { "<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!==" } as const;

/** The tests of a whole field against a constant that hold wherever a condition does. */
function impliedTests({ graph }: Flow): (condition: Condition) => Tests {
  const whole = new Set(graph.fields.filter(({ combine }) => combine !== "concat").map(({ name }) => name));
  const stated = (test: Test, holds: boolean): StateTest[] => {
    const { variable } = test;
    if (!whole.has(variable)) return [];
    if (test.kind === "truthy") return [[variable, holds ? "truthy" : "falsy"]];
    if (typeof test.value === "number" && !Number.isFinite(test.value)) return [];
    if (test.kind === "equals") return [[variable, holds ? "===" : "!==", test.value]];
    if (test.against !== undefined || test.scale !== 1 || test.offset !== 0) return [];
    return [[variable, holds ? (test.op === "==" ? "===" : test.op) : OPPOSITES[test.op], test.value]];
  };
  const implied: (condition: Condition) => Tests = memo((condition: Condition): Tests => {
    if (typeof condition === "boolean") return NO_TESTS;
    const { test, yes, no } = condition;
    if (no === false || yes === false)
      return new Map([...stated(test, no === false).map(keyed), ...implied(no === false ? yes : no)]);
    return new Map([...implied(yes)].filter(([key]) => implied(no).has(key)));
  });
  return implied;
}
