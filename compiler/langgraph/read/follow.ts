// Follows a node or a router as LangGraph calls it, with the spec reader's own means.
import { isWrapper, ts } from "../../typescript/index.js";
import { callValue } from "../../read/evaluate/calls.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { NEVER } from "../../read/evaluate/guards.js";
import { one } from "../../read/evaluate/lists.js";
import { awaited } from "../../read/evaluate/promises.js";
import { native, type Single, type Value } from "../../read/evaluate/values.js";
import { followFunction, type Followed } from "../../read/spec/body.js";
import type { GraphEnv } from "../../read/spec/graph.js";
import type { Library } from "./library.js";
import type { Argument, Builder, GraphState } from "./model.js";

export interface Reading extends GraphEnv {
  library: Library;
  state: GraphState;
  defaults: Builder["defaults"];
}

/** `use` gets the result as it is: a type in such a project is only a claim, so nothing is spelt out from one. */
export function follow<T>(
  reading: Reading,
  fn: Argument,
  takes: "state" | "payload",
  use: (result: Value) => T,
): Followed<T> {
  const { ev } = reading.library;
  const { modelCalls } = ev;
  const unknown = (): Value => modelCalls.supply(ev.ofType(fn.syntax, () => undefined));
  let result: Value | undefined;
  const wrapper = native(([state], site) => {
    // What a package has made, other than a Runnable of known make, is code that cannot be followed.
    const isHidden = (single: Single): boolean =>
      single.kind === "unknown" && modelCalls.trace(single).some(({ kind }) => kind !== "runnable" && kind !== "code");
    if (ev.singles(fn.value).some(isHidden)) modelCalls.addCalls(Infinity, site);
    const first = takes === "state" && !reading.state.keyless ? state! : unknown();
    result = ev.each(callValue(ev, fn.value, [one(first), one(unknown())], site), (single) =>
      single.kind === "unknown" && single.field !== undefined ? single : awaited(ev, single),
    );
    return unknown();
  });
  const part = { value: wrapper, node: fn.syntax, key: fn.syntax, type: () => undefined };
  return followFunction(reading.reader, part, { fields: reading.fields, takes: "state", claim: { spans: [] } }, () => {
    if (!result) noteGivenUp(reading, fn);
    const returned = result ?? unknown();
    result = undefined;
    keepUnguardedReads(ev);
    return use(returned);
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

function needsValue(node: ts.Node): boolean {
  const { parent } = node;
  if (isWrapper(parent)) return needsValue(parent);
  if (ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent))
    return parent.expression === node && !parent.questionDotToken;
  if (ts.isBinaryExpression(parent)) return /^[-+*/]$/.test(parent.operatorToken.getText());
  return ts.isSpreadElement(parent) || ts.isForOfStatement(parent) || ts.isTemplateSpan(parent);
}
