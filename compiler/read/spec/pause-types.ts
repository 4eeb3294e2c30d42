// The types of a function's pauses. They are worked out only when asked for, so they are kept beside its `Body`.
import type { PauseTypes } from "../../graph/accepts.js";
import type { ValueType } from "../../graph/changes.js";
import type { Body } from "../../graph/graph.js";
import { descendants, propertyType, ts, valueTypeOf, type Type } from "../../typescript/index.js";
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
  const of = (type: Type | undefined): ValueType => (type ? valueTypeOf(sources, type) : "any");

  kept.set(body.effects, () => {
    const functions = new Set(pauses.flatMap(({ asked }) => asked?.within ?? []));
    const mayOverlap = [...functions].some((fn) => descendants(fn, isRace).length > 0);
    const seen = pauses.map(({ node, approval, asked }, at): PauseTypes => {
      if (approval) return { kind: "approval", tool: approval.tool, args: of(approval.args) };
      const [answer, schema] = typesAt(ev, node);
      const takes = ["~standard", "types", "input"].reduce((type, key) => propertyType(checker, type, key), schema);
      return {
        kind: "question",
        question: asked?.question() ?? "any",
        answer: of(schema ? takes : answer),
        ...(places[at] && !mayOverlap && { after: places[at] }),
        ...(schema?.getProperty("~standard") && { hasSchema: true }),
      };
    });
    return isFollowed ? seen : [...seen, { kind: "question", question: "any", answer: "any" }];
  });
}

/** None where `interrupt` is handed to another function, which calls it. */
function typesAt({ checker }: Evaluator, call: ts.Node): [answer?: Type, schema?: Type | undefined] {
  if (!ts.isCallExpression(call)) return [];
  const [question, schema] = checker.getResolvedSignature(call)?.parameters ?? [];
  if (question?.name !== "question" || schema?.name !== "schema" || call.arguments.some(ts.isSpreadElement)) return [];
  return [checker.getTypeAtLocation(call), call.arguments[1] && checker.getTypeAtLocation(call.arguments[1])];
}

/** Functions that run side by side may ask in any order. */
function isRace(node: ts.Node): boolean {
  return ts.isPropertyAccessExpression(node) && node.expression.getText() === "Promise";
}
