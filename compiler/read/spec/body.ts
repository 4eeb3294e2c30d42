// Follows one node or router, and collects what it does with the state.
import { finding } from "../../diagnostics/messages.js";
import { groupBy } from "../../graph/collections.js";
import type { Effect, Unstable } from "../../graph/effects.js";
import type { Body, Field, Gap, Span } from "../../graph/graph.js";
import { looseTypeText, spanOf, ts, type Type } from "../../typescript/index.js";
import { awaited, callValue, expand, NEVER, one, Replays, TooComplex, typeOf } from "../evaluate/index.js";
import type { Activation, Evaluator, Guard, Value } from "../evaluate/index.js";
import { ALWAYS, uncounted, unmeteredOf } from "../evaluate/index.js";
import { buildMark } from "./build-mark.js";
import { keepPauseTypes } from "./pause-types.js";
import { valueNode, type Claim, type Part, type Reader } from "./reader.js";
import { typesReturned } from "./results.js";
import { mayUseAbilities } from "./run-use.js";

export interface Followed<T> {
  body: Body;
  result: T;
}

/**
 * Calls `fn` on an unknown state (or payload), and gives its result to `use` while the paths are still at hand. Of a function
 * that is too much to follow the worst is assumed: it may read any field, use all of `run`, and return what its type allows.
 */
export function followFunction<T>(
  reader: Reader,
  fn: Part,
  given: {
    fields: ReadonlyMap<string, Field>;
    takes: "state" | "payload" | (() => Value);
    claim: Claim;
    self?: Value | undefined;
    visit?: Activation["visit"];
    context?: Type | undefined;
  },
  use: (result: Value, activation: Activation, unexpanded: Value) => T,
): Followed<T> {
  const { ev } = reader;
  const { takes, fields } = given;
  const site = valueNode(fn);
  const functions = ev.singles(fn.value).flatMap((single) => (single.kind === "function" ? single.node : []));
  const holders = functions.map(holderOf);
  given.claim.spans.push(...holders.map(spanOf));
  let first: Activation | undefined;
  const follow = (callee: Value, failed?: Activation): Followed<T> =>
    ev.activate(fields, (now) => {
      first ??= now;
      now.effort.isDraft = reader.isStale && !ev.dialect;
      Object.assign(now, {
        root: site,
        visit: given.visit,
        context: given.context,
        replays: reader.mayPause ? new Replays(ev) : undefined,
      });
      const argument: Value =
        takes === "state" ? { kind: "state" } : takes === "payload" ? payload(ev, callee, site) : takes();
      let returned = awaited(ev, callValue(ev, callee, [one(argument), one({ kind: "run" })], site, given.self));
      if (failed && !ev.dialect) {
        const hasCalled = failed.effects.seen.some(({ kind }) => kind === "model");
        if (hasCalled || ev.modelCalls.reach.isInValue(fn.value))
          ev.modelCalls.add(uncounted("not-followed", site), site);
        assumeWorst(ev, failed, takes === "state", site);
        const types = functions.flatMap((node) => typesReturned(ev.checker, node));
        returned = ev.anyOf([returned, ...types.map((type) => ev.ofType(site, () => type))]);
      }
      now.replays?.use(returned, site);
      const finished = now.guard;
      const result = use(expand(ev, returned), now, returned);
      for (const { node, error } of now.typeErrors) reader.report(finding("type-error", spanOf(node), error));
      for (const found of now.findings) reader.report(found);
      const span = spanOf(holders[0] ?? site);
      const gaps: Gap[] = failed ? [{ kind: "opaque", span }] : gapsOf(now, span);
      const isHarmless = now.replays?.variesHarmlessly && !now.mayPause && gaps.every(({ kind }) => kind === "state");
      const byOrder = isHarmless ? buildMark(ev.checker, [site, ...functions]) : undefined;
      const body = bodyOf(ev, now, finished, isHarmless ? undefined : now.replays);
      keepPauseTypes(ev, now, { ...body, gaps });
      return { body: { ...body, gaps, mayUseAbilities: mayUseAbilities(fn.value), byOrder }, result };
    });
  const reported = reader.findings.length;
  try {
    return follow(fn.value);
  } catch (error) {
    if (!(error instanceof TooComplex) && !(error instanceof RangeError)) throw error;
    reader.findings.length = reported;
    return follow(ev.ofType(site, fn.type), first);
  }
}

/** What was found before the function was given up still holds. */
function assumeWorst({ now, guards }: Evaluator, failed: Activation, hasState: boolean, node: ts.Node): void {
  now.mayPause = true;
  now.mutations.push(...failed.mutations);
  now.handOvers.push({
    kind: "run",
    node,
    specs: failed.effects.seen.flatMap((one) => (one.kind === "call" && one.spec.kind === "spec" ? one.spec : [])),
  });
  for (const field of hasState ? now.fields.keys() : []) now.reads.push({ field, node, guard: guards.fresh() });
}

function gapsOf({ effort, handOvers }: Activation, span: Span): Gap[] {
  const places = new Map(
    handOvers.toSorted((a, b) => b.kind.localeCompare(a.kind)).map(({ node, kind }) => [node, kind]),
  );
  return [
    ...(effort.isRough ? [{ kind: "rough", span } as const] : []),
    ...[...places].map(([node, kind]) => ({ kind, span: spanOf(node) })),
  ];
}

/** TypeScript reports a function that does not fit at the name of the variable that holds it. */
function holderOf(fn: ts.Node): ts.Node {
  return ts.isVariableDeclaration(fn.parent) ? fn.parent : fn;
}

function payload(ev: Evaluator, fn: Value, site: ts.Node): Value {
  return ev.ofType(site, () => payloadType(ev, fn));
}

/** The type of a function's first parameter. */
export function payloadType(ev: Evaluator, fn: Value, type?: Type): Type | undefined {
  const own =
    fn.kind === "unknown" ? typeOf(ev, fn) : fn.kind === "function" ? ev.checker.getTypeAtLocation(fn.node) : undefined;
  const parameter = (type ?? own)?.getCallSignatures()[0]?.parameters[0];
  const held = parameter && ev.checker.getTypeOfSymbol(parameter);
  const isRest =
    parameter?.valueDeclaration && ts.isRestParameter(parameter.valueDeclaration as ts.ParameterDeclaration);
  return isRest ? undefined : held;
}

function bodyOf(ev: Evaluator, now: Activation, finished: Guard, replays: Replays | undefined): Body {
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
      `${one.variable} ${one.kind} ${one.node.pos} ${one.node.getSourceFile().fileName}`,
      one,
    ]),
  );
  const unstableAt = (site: ts.Node): Unstable | undefined => {
    const { made, used } = replays?.unstableAt(site) ?? {};
    if (!made) return undefined;
    const text = textOf((made as ts.CallExpression).expression);
    return { made: spanOf(made), text, used: used && spanOf(used), shown: replays!.shownAt(site).map(spanOf) };
  };
  return {
    reads: [...reads].map(([field, { node, guard }]) => ({
      field,
      span: spanOf(node),
      when: guards.condition(guard),
      sure: guards.without(finished, guard) === NEVER,
    })),
    mutations: firstOfEach(now.mutations).map(({ field, node }) => ({ field, span: spanOf(node) })),
    comparisons: [...comparisons.values()].map(({ node, ...comparison }) => ({
      ...comparison,
      span: spanOf(node),
      text: textOf(node),
    })),
    effects: [...groupBy(now.effects.seen, ({ kind }) => kind).values()].flatMap((same) =>
      [...groupBy(same, ({ node }) => node)].map(([node, all]): Effect => {
        const [effect, span] = [all.at(-1)!, spanOf(node)];
        const text = (): string => textOf(ts.isCallExpression(node) ? node.expression : node);
        if (effect.kind === "foreign") return { kind: "foreign", span, text: text() };
        if (effect.kind === "model") {
          const calls = all.filter((one) => one.kind === "model");
          const why = calls.find((one) => one.uncounted)?.uncounted;
          return { kind: "model", span, text: text(), uncounted: why, unmetered: unmeteredOf(calls) };
        }
        const unstable = unstableAt(node);
        if (effect.kind === "call") return { kind: "call", span, unstable, isRemade: replays?.remade.has(node) };
        return {
          kind: "pause",
          span,
          unstable,
          caught: effect.caught === true,
          ...(effect.types ?? typesOfPause(ev, node)),
        };
      }),
    ),
    onces: now.onces.map(({ once }) => once),
    counts: now.effects.countsOf(ALWAYS),
    mayPause: now.mayPause,
  };
}

function textOf(node: ts.Node): string {
  return node.getText().replace(/\s+/g, " ");
}

function typesOfPause(
  { checker, sources }: Evaluator,
  call: ts.Node,
): Pick<Effect & { kind: "pause" }, "question" | "answer"> {
  const question = ts.isCallExpression(call) ? call.arguments[0] : undefined;
  const asked =
    question && checker.getWidenedType(checker.getBaseTypeOfLiteralType(checker.getTypeAtLocation(question)));
  return { question: looseTypeText(sources, asked), answer: looseTypeText(sources, checker.getTypeAtLocation(call)) };
}
