// `run.once`. A key that has a result gives that result again, whatever function comes with it.
import { groupBy } from "../../graph/collections.js";
import type { Once } from "../../graph/graph.js";
import { descendants, isDropped, spanOf, symbolOf, ts } from "../../typescript/index.js";
import { callValue } from "./calls.js";
import type { Evaluator } from "./evaluator.js";
import { NEVER, type Guard } from "./guards.js";
import { one } from "./lists.js";
import { objectOf } from "./members.js";
import { promised } from "./promises.js";
import { perhaps } from "./repeat.js";
import type { Promised, Value } from "./values.js";

export interface OnceCall {
  once: Once;
  node: ts.Node;
  result: Promised;
  /** The paths that get to it, and those of them on which its function has finished. */
  entry: Guard;
  kept: Guard;
}

export function callOnce(ev: Evaluator, name: Value | undefined, fn: Value, node: ts.Node): Value {
  const { now, guards } = ev;
  const key = name?.kind === "constant" && !name.soft ? String(name.value) : undefined;
  const entry = now.guard;
  const alike = key === undefined ? [] : now.onces.filter(({ once }) => once.key === key);
  const before = alike.filter(({ kept }) => guards.and(kept, entry) !== NEVER);
  // The laps of a loop are followed on paths that are apart, though one comes after another.
  const earlier = now.repetitions.some(({ once }) => !once) ? alike : before;
  const effect = objectOf(ev, node, { idempotencyKey: ev.ofType(node, () => ev.checker.getStringType()) });
  // On a replay the function is skipped, so what it assigns may or may not have been.
  const follow = (): Promised => perhaps(ev, () => promised(ev, () => callValue(ev, fn, [one(effect)], node)));
  // One that pauses has not finished, so it runs again.
  const asks = /\binterrupt\b/.test(node.getText());
  const result = (asks ? undefined : now.replays?.kept(node, follow)) ?? follow();

  // Two tests may rule each other out in a way that is not followed, so only a call that is sure to come first counts.
  const clash = before.find(
    (other) => guards.without(entry, other.entry) === NEVER && isOtherWork(ev, other.node, node),
  );
  const once: Once = {
    key,
    span: spanOf(node),
    ...(clash && { takenAt: clash.once.span }),
    ...(isDropped(node) && { isDropped: true }),
  };
  now.onces.push({ once, node, result, entry, kept: guards.without(entry, result.rejected) });
  return earlier.length === 0 ? result : ev.anyOf([...earlier.map((other) => other.result), result]);
}

/** After a loop, with the calls in it. `goesOn` has the paths that go round again. */
export function noteLaps(ev: Evaluator, calls: readonly OnceCall[], goesOn: readonly Guard[]): void {
  const { guards } = ev;
  for (const [node, laps] of groupBy(calls, (call) => call.node)) {
    const { once } = laps[0]!;
    if (once.key === undefined || laps.some((lap) => lap.once.key !== once.key)) continue;
    const isOnEach = goesOn.every(
      (paths) => laps.reduce((rest, { entry }) => guards.without(rest, entry), paths) === NEVER,
    );
    const isRepeated = laps.some(({ kept }) => goesOn.some((paths) => guards.and(kept, paths) !== NEVER));
    if (isOnEach && isRepeated && isOtherWork(ev, node, node)) once.takenAt ??= once.span;
  }
}

/** To ask twice for the same thing, and get the first answer, may be just what is meant. */
function isOtherWork(ev: Evaluator, first: ts.Node, second: ts.Node): boolean {
  const [before, work] = [first, second].map((call) => (ts.isCallExpression(call) ? call.arguments[1] : undefined));
  if (!before || !work) return false;
  if (first !== second) return before.getText() !== work.getText();
  const loop = ts.findAncestor(second, (at) => isLoop(at) || ts.isFunctionLike(at));
  const isOfLap = (name: ts.Node): boolean => {
    const declaration = symbolOf(ev, name)?.valueDeclaration;
    return ts.findAncestor(declaration, (at) => at === loop || at === work) === loop;
  };
  return loop !== undefined && isLoop(loop) && descendants(work, ts.isIdentifier).some(isOfLap);
}

/** A statement that repeats, or the function that a list's method calls for each item. */
function isLoop(node: ts.Node): boolean {
  const { parent } = node;
  const isCallback = ts.isFunctionLike(node) && ts.isCallExpression(parent);
  return isCallback
    ? /\.(map|flatMap|forEach)$/.test(parent.expression.getText())
    : ts.isIterationStatement(node, false);
}
