// Reports each loop that has no bound, and says why what looks like a bound is no proof.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnose } from "../diagnostics/messages.js";
import { listOf, quote } from "../diagnostics/words.js";
import type { Body, Comparison } from "../graph.js";
import type { Termination } from "./bounds/index.js";
import { closedRegions } from "./exits.js";
import { loopIn, type Loop } from "./loops.js";
import { isRelative, testsOf } from "./model/abstract.js";
import { ENTER, isRun, LEAVE, stageOf, type Flow, type Move } from "./model/flow.js";

export function checkTermination(flow: Flow, { unbounded, proof }: Termination): Diagnostic[] {
  const closed = closedRegions(flow);
  const cut = proof.cuts.map(({ move }) => move);
  return unbounded
    .filter((group) => !closed.includes(flow.regionOf.get(group[0]!)!))
    .map((group) => {
      // The cycle to blame is one that no limit or counter even tries to end, if there is such a one.
      const tried = proof.undone.flatMap((one) => (one.kind === "counter" ? one.progress : one.move));
      const loop = loopIn(flow, group, new Set([...cut, ...tried])) ?? loopIn(flow, group, new Set(cut))!;
      const plain = loop.places
        .filter(isRun)
        .map((at) => flow.nodeAt(at)!)
        .find(({ kind, limit }) => kind !== "each" && !limit);
      const misses = [...aboutNodes(flow, loop), ...aboutCounters(flow, loop)];
      const notes = [...new Set(misses.length > 0 ? misses : aboutLookalikes(flow, loop))];
      return diagnose("unbounded-loop", loop.span, { cycle: loop.nodes, notes, limit: plain?.name });
    });
}

/** Limits and pauses that do not end a loop. */
function aboutNodes(flow: Flow, { places, moves }: Loop): string[] {
  return places.flatMap((at, index) => {
    const { name, limit, kind, body } = flow.nodeAt(at)!;
    const move = moves[index]!;
    if (move.kind === "else") return `once ${quote(name)} is spent, its \`else\` keeps the loop going`;
    if (kind === "each" && (limit ?? body.pauses.length > 0) && (isRun(at) || stageOf(at) === LEAVE)) {
      return `${quote(name)} is an \`each\` node, and a fan-out can be empty, so nothing on it ends a loop`;
    }
    if (!isRun(at)) return [];
    if (limit?.per) return `the count of ${quote(name)} is set back each time that ${quote(limit.per.node)} runs`;
    if (body.pauses.length === 0) return [];
    return move.kind === "failure"
      ? `${quote(name)} can fail before it pauses, and its \`onError\` leads back`
      : `${quote(name)} does not call interrupt on every path`;
  });
}

export function comparisonsAt(flow: Flow, at: number): Comparison[] {
  return bodyAt(flow, at)?.comparisons.filter(({ kind }) => kind !== "no-counter") ?? [];
}

function bodyAt(flow: Flow, at: number): Body | undefined {
  return stageOf(at) === ENTER ? undefined : isRun(at) ? flow.nodeAt(at)!.body : flow.edgeAt(at)?.body;
}

/** What looks like the end of a loop, and is not even of a kind that could be. */
function aboutLookalikes(flow: Flow, { places }: Loop): string[] {
  return places.flatMap((at) => {
    const { comparisons = [], pauses = [] } = bodyAt(flow, at) ?? {};
    if (!isRun(at) && pauses.length > 0)
      return `the router of ${quote(flow.nameAt(at))} calls interrupt, and only a node can pause`;
    return comparisons
      .slice(0, 1)
      .map(({ text, field }) =>
        field === ""
          ? `\`${text}\` tests a count of \`run\`, which ends no loop; a limit counts visits and does`
          : `\`${text}\` looks inside ${quote(field)}, and a counter must be a number field or the length of an append field`,
      );
  });
}

function aboutCounters(flow: Flow, loop: Loop): string[] {
  const onLoop = loop.places.flatMap((at) => comparisonsAt(flow, at));
  if (onLoop.length > 0) return onLoop.slice(0, 3).map((comparison) => whyNoProof(flow, loop, comparison));
  return flow.regionOf
    .get(loop.places[0]!)!
    .flatMap((at) =>
      comparisonsAt(flow, at).map(
        ({ text }) =>
          `\`${text}\` is tested ${isRun(at) ? "in" : "after"} ${quote(flow.nameAt(at))}, and this loop never passes through it`,
      ),
    )
    .slice(0, 3);
}

function whyNoProof(flow: Flow, loop: Loop, { field, kind, text }: Comparison): string {
  const name = quote(field);
  if (kind === "equality")
    return `\`${text}\` tests with equality, which is no proof: a later run on the thread can start past it; use >= or <=`;
  if (kind === "run-time")
    return `\`${text}\` tests ${name} against a run-time value, so it needs a limit as its ceiling`;
  const writers = (moves: readonly Move[], test: (write: Move["writes"][number]) => boolean): string[] => [
    ...new Set(
      moves
        .filter(({ writes }) => writes.some((write) => write.field === field && test(write)))
        .map(({ from }) => flow.nameAt(from)),
    ),
  ];
  const all = flow.liveMoves();
  const moves = (write: Move["writes"][number]): boolean => write.effects.some(isRelative);
  const sets = (write: Move["writes"][number]): boolean =>
    write.effects.some((effect) => effect.kind === "set" || (effect.kind === "move" && effect.scale === 0));
  const [movers, unknown] = [
    writers(all, moves),
    writers(all, ({ effects }) => effects.some((effect) => effect.kind === "unknown")),
  ];
  const nearby = loop.places.flatMap((at) => flow.moves[at]!);

  if (writers(all, () => true).length === 0) return `\`${text}\` tests ${name}, which no node writes`;
  if (unknown.length > 0) return `${listOf(unknown)} can write ${name} a value that the compiler cannot follow`;
  if (movers.length === 0) return `${name} is only ever set to a constant, and never counted up or down`;
  if (flow.graph.input?.includes(field))
    return `${name} is listed in \`input\`, so it can start anywhere and needs a limit as its ceiling`;
  const start = flow.startOf(flow.graph.fields.find((one) => one.name === field)!);
  if (flow.handedIn.has(field) && (!start || ("low" in start && start.low === -Infinity && start.high === Infinity)))
    return `${name} is handed in by the parent graph, which can start it anywhere, so it needs a limit as its ceiling`;
  if (!start) return `the initial value of ${name} is not a constant`;
  if (writers(nearby, sets).length > 0) return `${name} is reset on the way, by ${listOf(writers(nearby, sets))}`;
  if (writers(nearby, moves).length === 0)
    return `${name} is moved by ${listOf(movers)}, and this loop never passes through there`;
  const isSure = (write: Move["writes"][number]): boolean =>
    write.sure && write.effects.every((effect) => isRelative(effect) && (effect.min > 0 || effect.max < 0));
  if (writers(loop.moves, isSure).length === 0)
    return `${name} is moved on only some of the paths through ${listOf(writers(nearby, moves))}`;
  if (!loop.moves.some(({ when }) => testsOf(when).some((test) => test.field === field)))
    return `the loop can go on whatever \`${text}\` says`;
  if (writers(all, sets).length > 0) return `${name} is reset on the way, by ${listOf(writers(all, sets))}`;
  return `${name} does not move toward the end of the loop that \`${text}\` sets`;
}
