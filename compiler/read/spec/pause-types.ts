// The types of a function's pauses. They are worked out only when asked for, so they are kept beside its `Body`.
import type { PauseTypes } from "../../graph/accepts.js";
import type { ValueType } from "../../graph/changes.js";
import type { Body } from "../../graph/graph.js";
import { descendants, isGeneric, ts, typeOfSchema, valueTypeOf, type Type } from "../../typescript/index.js";
import type { Activation, Evaluator } from "../evaluate/index.js";

/** By a body's list of effects, which its copies share. */
const kept = new WeakMap<Body["effects"], () => PauseTypes[]>();

export function pauseTypesOf({ effects }: Body): PauseTypes[] {
  return kept.get(effects)?.() ?? [];
}

export function keepPauseTypes(ev: Evaluator, now: Activation, body: Body): void {
  const { checker, sources } = ev;
  const pauses = now.effects.seen.filter((effect) => effect.kind === "pause");
  const isFollowed = !body.mayPause && !body.gaps?.some(({ kind }) => kind === "run");
  if (pauses.length === 0 && isFollowed) return;
  const isInOrder = isFollowed && !now.recursed && !now.effort.isRough && pauses.length > 1;
  const places = isInOrder ? now.effects.placesOf(pauses) : [];
  const { skipped } = now;
  const of = (type: Type | undefined): ValueType => (type ? valueTypeOf(sources, type) : "any");

  kept.set(body.effects, () => {
    const functions = new Set(pauses.flatMap(({ asked }) => asked?.within.map(({ fn }) => fn) ?? []));
    const mayOverlap = [...functions].some((fn) => descendants(fn, isRace).length > 0);
    const all = pauses.map(({ node, approval, asked }, at): PauseTypes => {
      if (approval) return { kind: "approval", tool: approval.tool, args: of(approval.args) };
      // A call that was not followed may ask in other words, and for another type.
      const seen = asked?.within.some(({ fn }) => skipped.has(fn)) ? undefined : asked;
      const [given, schema] = typesAt(ev, node);
      const answer = given && (seen?.within ?? []).reduceRight((type, call) => chosenBy(ev, call, type), given);
      const takes = typeOfSchema(checker, schema, "input");
      return {
        kind: "question",
        question: seen?.question() ?? "any",
        answer: of(schema ? takes : answer),
        ...(places[at] && !mayOverlap && { after: places[at] }),
        ...(schema?.getProperty("~standard") && { hasSchema: true }),
      };
    });
    return isFollowed ? all : [...all, { kind: "question", question: "any", answer: "any" }];
  });
}

/** None where `interrupt` is handed to another function, which calls it. */
function typesAt({ checker }: Evaluator, call: ts.Node): [answer?: Type, schema?: Type | undefined] {
  if (!ts.isCallExpression(call)) return [];
  const [question, schema] = checker.getResolvedSignature(call)?.parameters ?? [];
  if (question?.name !== "question" || schema?.name !== "schema" || call.arguments.some(ts.isSpreadElement)) return [];
  return [checker.getTypeAtLocation(call), call.arguments[1] && checker.getTypeAtLocation(call.arguments[1])];
}

/** A helper such as `ask<T>` returns its answer, so the type of that is chosen where the helper is called. */
function chosenBy({ checker }: Evaluator, { fn, site }: { fn: ts.Node; site: ts.Node }, answer: Type): Type {
  if (!isGeneric(checker, answer) || !ts.isCallExpression(site)) return answer;
  if (checker.getResolvedSignature(site)?.declaration !== fn) return answer;
  const declared = checker.getTypeAtLocation(fn).getCallSignatures()[0]?.getReturnType();
  const isReturned = declared && checker.getAwaitedType(declared) === checker.getAwaitedType(answer);
  return (isReturned && checker.getAwaitedType(checker.getTypeAtLocation(site))) || answer;
}

/** Functions that run side by side may ask in any order. */
function isRace(node: ts.Node): boolean {
  return ts.isPropertyAccessExpression(node) && node.expression.getText() === "Promise";
}
