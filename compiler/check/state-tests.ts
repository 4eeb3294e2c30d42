// The tests that a saved state must pass for a run to get to some place.
import { mayPass } from "../../runtime/engine/ahead.js";
import type { StateTest } from "../graph/changes.js";
import { memo } from "../graph/collections.js";
import type { Condition, Scalar, Test, Transfer } from "../graph/graph.js";
import type { Flow } from "./model/flow.js";
import { isRun, type Move } from "./model/places.js";

/** Tests that all hold, each under its JSON. */
export type Tests = ReadonlyMap<string, StateTest>;

export const NO_TESTS: Tests = new Map();

function keyed(test: StateTest): [string, StateTest] {
  // JSON alone would take `undefined` for `null`.
  return [JSON.stringify([...test, typeof test[2]]), test];
}

/** An `else` is taken only after its node has run, unless one fan-out can pass the limit. */
export function spentAt(flow: Flow, { kind, from }: Move): [string, StateTest][] {
  return kind === "else" && flow.nodeAt(from)!.kind !== "each" ? [keyed([flow.nameAt(from), "visited"])] : [];
}

/** What must hold before a move for some tests to hold after it. Nothing if they cannot. */
export function testsBefore(flow: Flow, move: Move, after: Tests): Tests | undefined {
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
export function impliedTests({ graph }: Flow): (condition: Condition) => Tests {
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
