// Follows a node or a router as LangGraph calls it, with the spec reader's own means.
import type { ts } from "../../typescript/index.js";
import { callValue } from "../../read/evaluate/calls.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { ALWAYS, NEVER, type Guard } from "../../read/evaluate/guards.js";
import { one } from "../../read/evaluate/lists.js";
import { awaited } from "../../read/evaluate/promises.js";
import { native, type Single, type Value } from "../../read/evaluate/values.js";
import { followFunction, type Followed } from "../../read/spec/body.js";
import type { GraphEnv } from "../../read/spec/graph.js";
import type { Library } from "./library.js";
import type { Argument, Builder, GraphState } from "./model.js";
import type { Sent } from "./sends.js";
import { needsValue } from "./uses.js";

export interface Reading extends GraphEnv {
  library: Library;
  state: GraphState;
  /** The names of the graph's nodes. */
  nodes: string[];
  defaults: Builder["defaults"];
  /** Those that have been met, and not yet taken by whoever reads the function. */
  sends: Sent[];
}

/** A place where a channel is read, whether or not it must be set there. */
export interface Use {
  field: string;
  node: ts.Node;
}

type Finish<T> = (result: Value, seen: { uses: Use[]; payload: Value | undefined; isGivenUp: boolean }) => T;

const MOST_CASES = 16;

/** `use` gets the result as it is: a type in such a project is only a claim, so nothing is spelt out from one. */
export function follow<T>(reading: Reading, fn: Argument, takes: "state" | "payload", use: Finish<T>): Followed<T> {
  const { ev, sendConditions } = reading.library;
  const sent = reading.sends.length;
  sendConditions.clear();
  const whole = followCases(reading, fn, takes, use, [ALWAYS]);
  if (sendConditions.size < 2) return whole;

  // A loop forgets which of its sends exclude each other, so it is followed again for each thing that the state can say.
  const cases = ev.activate(new Map(), () =>
    [...sendConditions].reduce(
      (all, holds) => {
        const split = all.flatMap((one) => [ev.guards.and(one, holds), ev.guards.without(one, holds)]);
        const possible = split.filter((one) => one !== NEVER);
        return possible.length <= MOST_CASES ? possible : all;
      },
      [ALWAYS],
    ),
  );
  reading.sends.length = sent;
  return followCases(reading, fn, takes, use, cases);
}

function followCases<T>(
  reading: Reading,
  fn: Argument,
  takes: "state" | "payload",
  use: Finish<T>,
  cases: readonly Guard[],
): Followed<T> {
  const { ev } = reading.library;
  const { modelCalls } = ev;
  const unknown = (): Value => modelCalls.supply(ev.ofType(fn.syntax, () => undefined));
  let result: Value | undefined;
  let payload: Value | undefined;
  const wrapper = native(([state], site) => {
    // What a package has made, other than a Runnable of known make, is code that cannot be followed.
    const isHidden = (single: Single): boolean =>
      single.kind === "unknown" && modelCalls.trace(single).some(({ kind }) => kind !== "runnable" && kind !== "code");
    if (ev.singles(fn.value).some(isHidden)) modelCalls.addCalls(Infinity, site);
    payload = takes === "state" && !reading.state.keyless ? undefined : unknown();
    const call = (): Value => callValue(ev, fn.value, [one(payload ?? state!), one(unknown())], site);
    result = ev.each(cases.length > 1 ? ev.branch(cases.map((guard) => [guard, call])) : call(), (single) =>
      single.kind === "unknown" && (single.field ?? single.owner?.field) !== undefined ? single : awaited(ev, single),
    );
    return unknown();
  });
  const part = { value: wrapper, node: fn.syntax, key: fn.syntax, type: () => undefined };
  return followFunction(reading.reader, part, { fields: reading.fields, takes: "state", claim: { spans: [] } }, () => {
    const isGivenUp = !result;
    if (isGivenUp) noteGivenUp(reading, fn);
    const returned = result ?? unknown();
    result = undefined;
    const uses = [...ev.now.reads];
    keepUnguardedReads(ev);
    return use(returned, { uses, payload, isGivenUp });
  });
}

function noteGivenUp({ library: { ev } }: Reading, { value, syntax }: Argument): void {
  const { modelCalls } = ev;
  if (modelCalls.trace(value).some((one) => one.kind !== "code" || modelCalls.tracer.mayCallModel(one.node)))
    modelCalls.addCalls(Infinity, syntax);
}

/** Any channel may be unset in LangGraph, and code tests for that. The reads that count are those that would go wrong. */
function keepUnguardedReads({ now, guards }: Evaluator): void {
  const unguarded = now.reads.filter(({ field, node, guard }) => {
    const unset = guards.without(
      guards.test({ variable: field, kind: "equals", value: undefined }),
      guards.test({ variable: field, kind: "truthy" }),
    );
    return needsValue(node) && guards.and(guard, unset) !== NEVER;
  });
  now.reads.splice(0, Infinity, ...unguarded);
}
