// Follows one node or router, and collects what it does with the state.
import { ts } from "ts-morph";
import { diagnose } from "../../diagnostics/messages.js";
import type { Body, Field, Pause } from "../../graph.js";
import { expand, typeOf } from "../evaluate/by-type.js";
import { callValue } from "../evaluate/calls.js";
import type { Activation, Evaluator } from "../evaluate/evaluator.js";
import { NEVER, TooComplex, type Guard } from "../evaluate/guards.js";
import { one } from "../evaluate/lists.js";
import { awaited } from "../evaluate/promises.js";
import type { Value } from "../evaluate/values.js";
import { spanOf } from "../sources.js";
import { looseTypeText } from "../type-text.js";
import { valueNode, type Claim, type Part, type Reader } from "./reader.js";
import { mayUseAbilities } from "./run-use.js";

export interface Followed<T> {
  body: Body;
  result: T;
}

/**
 * Calls `fn` on an unknown state (or payload), and gives its result to `use` while the paths are still at hand. A
 * function that is too much to follow is judged by its type instead.
 */
export function followFunction<T>(
  reader: Reader,
  fn: Part,
  given: {
    fields: ReadonlyMap<string, Field>;
    takes: "state" | "payload" | (() => Value);
    claim: Claim;
    self?: Value | undefined;
  },
  use: (result: Value, activation: Activation) => T,
): Followed<T> {
  const { ev } = reader;
  const site = valueNode(fn);
  for (const [, single] of ev.options(fn.value)) {
    if (single.kind === "function") given.claim.spans.push(spanOf(holderOf(single.node)));
  }
  const follow = (callee: Value): Followed<T> =>
    ev.activate(given.fields, (now) => {
      now.root = site;
      const { takes } = given;
      const first: Value =
        takes === "state" ? { kind: "state" } : takes === "payload" ? payload(ev, callee, site) : takes();
      const returned = awaited(ev, callValue(ev, callee, [one(first), one({ kind: "run" })], site, given.self));
      const finished = now.guard;
      const result = use(expand(ev, returned), now);
      for (const { node, ...misuse } of now.misuses) reader.report(diagnose("type-error", spanOf(node), misuse));
      return { body: { ...bodyOf(ev, now, finished), mayUseAbilities: mayUseAbilities(fn.value) }, result };
    });
  const reported = reader.diagnostics.length;
  try {
    return follow(fn.value);
  } catch (error) {
    if (!(error instanceof TooComplex) && !(error instanceof RangeError)) throw error;
    reader.diagnostics.length = reported;
    return follow(ev.ofType(site, fn.type));
  }
}

/** TypeScript reports a function that does not fit at the name of the variable that holds it. */
function holderOf(fn: ts.Node): ts.Node {
  return ts.isVariableDeclaration(fn.parent) ? fn.parent : fn;
}

function payload(ev: Evaluator, fn: Value, site: ts.Node): Value {
  return ev.ofType(site, () => payloadType(ev, fn));
}

/** The type of a function's first parameter. */
export function payloadType(ev: Evaluator, fn: Value, type?: ts.Type): ts.Type | undefined {
  const own =
    fn.kind === "unknown" ? typeOf(ev, fn) : fn.kind === "function" ? ev.checker.getTypeAtLocation(fn.node) : undefined;
  const parameter = (type ?? own)?.getCallSignatures()[0]?.parameters[0];
  const held = parameter && ev.checker.getTypeOfSymbol(parameter);
  const isRest =
    parameter?.valueDeclaration && ts.isRestParameter(parameter.valueDeclaration as ts.ParameterDeclaration);
  return isRest ? undefined : held;
}

function bodyOf(ev: Evaluator, now: Activation, finished: Guard): Body {
  const { guards } = ev;
  const firstOfEach = <T extends { node: ts.Node }>(all: readonly T[]): T[] => [
    ...new Map(all.map((item) => [item.node, item])).values(),
  ];
  const reads = new Map<string, { node: ts.Node; guard: Guard }>();
  for (const { field, node, guard } of now.reads) {
    const earlier = reads.get(field);
    reads.set(field, { node: earlier?.node ?? node, guard: guards.or(earlier?.guard ?? NEVER, guard) });
  }
  const comparisons = new Map(
    now.comparisons.map((one) => [
      `${one.field} ${one.kind} ${one.node.pos} ${one.node.getSourceFile().fileName}`,
      one,
    ]),
  );
  return {
    reads: [...reads].map(([field, { node, guard }]) => ({
      field,
      span: spanOf(node),
      when: guards.condition(guard),
      sure: guards.without(finished, guard) === NEVER,
    })),
    mutations: firstOfEach(now.mutations).map(({ field, node }) => ({ field, span: spanOf(node) })),
    comparisons: [...comparisons.values()].map(({ field, kind, node }) => ({
      field,
      kind,
      span: spanOf(node),
      text: node.getText().replace(/\s+/g, " "),
    })),
    pauses: firstOfEach(now.pauses).map(({ node, caught }) => ({
      span: spanOf(node),
      caught,
      ...typesOfPause(ev, node),
    })),
    mayPause: now.mayPause,
  };
}

function typesOfPause({ checker, sources }: Evaluator, call: ts.Node): Pick<Pause, "question" | "answer"> {
  const question = ts.isCallExpression(call) ? call.arguments[0] : undefined;
  const asked =
    question && checker.getWidenedType(checker.getBaseTypeOfLiteralType(checker.getTypeAtLocation(question)));
  return { question: looseTypeText(sources, asked), answer: looseTypeText(sources, checker.getTypeAtLocation(call)) };
}
