// What becomes of the tasks that a thread has pending, and of what they hold.
import { nearest } from "../diagnostics/words.js";
import type { SavedType } from "../graph/changes.js";
import { uniqueBy } from "../graph/collections.js";
import { hasPause } from "../graph/effects.js";
import { END, type Node } from "../graph/graph.js";
import { gotosOf } from "../graph/queries.js";
import { misfitOf, surelyFits } from "./assignable.js";
import { placeOfMigration, type Break, type Change, type Comparison } from "./change.js";

/** Compares each old node with its successor, if that is of the same kind or can take its work. */
function ofEachNode(compare: (old: Node, now: Node, change: Change) => Break[]): Comparison {
  return (change) =>
    change.nodes.flatMap(({ old, now }) => (now && takesWork(old, now) ? compare(old, now, change) : []));
}

/** A function that has not begun can give way to a subgraph. */
function takesWork(old: Node, now: Node): boolean {
  const canBegin = hasPause(old.body) || old.body.mayPause || old.body.mayUseAbilities || old.callees.length > 0;
  return old.kind === now.kind || (old.kind === "run" && now.kind === "graph" && !canBegin);
}

export function compareNodes(change: Change): Break[] {
  const taken = new Set(change.nodes.map(({ now }) => now?.name));
  const added = change.now.graph.nodes.filter(({ name }) => !taken.has(name));
  return change.nodes.flatMap(({ old, now }): Break[] => {
    const node = old.name;
    if (now)
      return takesWork(old, now) ? [] : [{ kind: "node-kind", node, old: old.kind, now: now.kind, span: now.span }];
    const alike = added.filter(({ kind }) => kind === old.kind).map(({ name }) => name);
    const heir = alike.length === 1 ? alike[0] : nearest(node, alike);
    return [{ kind: "node-gone", node, heir, span: placeOfMigration(change) }];
  });
}

/** A task that has finished is saved before it is routed, so it needs its way out. */
export const compareExits = ofEachNode((old, now, { successorOf }) => {
  const at = { node: now.name, span: now.span };
  const allowed = gotosOf(now);
  const isAllowed = (node: string, send: boolean, plural: boolean): boolean =>
    (!plural || allowed.some((route) => route.plural)) &&
    allowed.some(({ targets }) => targets.some((target) => target.node === node && target.send === send));
  const lost = gotosOf(old).flatMap(({ targets, plural }) =>
    targets.flatMap(({ node, send }) => {
      const target = node === END ? END : successorOf(node)?.name;
      return target === undefined || isAllowed(target, send, plural) ? [] : target;
    }),
  );
  const usesEdge = old.edge !== undefined && old.outcomes.some(({ goto }) => !goto);
  return [
    ...(old.onError && !now.onError ? [{ kind: "on-error", ...at } as const] : []),
    ...(usesEdge && !now.edge ? [{ kind: "edge", ...at } as const] : []),
    ...[...new Set(lost)].map((target) => ({ kind: "goto", target, ...at }) as const),
  ];
});

export const comparePayloads = ofEachNode((old, now, change) => {
  const takes = change.now.types.payload(now.name);
  const sent = change.old.types.sent(old.name);
  const misfit = misfitOf(change.old.types.payload(old.name) ?? sent[0], takes);
  // The old function may have named less than it was sent.
  const isSentMore = sent.length > 0 && sent.every((type) => surelyFits(type, takes));
  return misfit && !isSentMore ? [{ kind: "payload", node: now.name, misfit, span: now.span }] : [];
});

function fitsSome(old: SavedType, candidates: readonly SavedType[]): boolean {
  return candidates.some((now) => !misfitOf(old, now));
}

/** Which question has become which is not known, so an old answer may fit any. */
export const compareAnswers = ofEachNode((old, now, change) => {
  const [before, after] = [change.old.types.answers(old.name), change.now.types.answers(now.name)];
  const unmatched = after.filter((one) => before.every((other) => misfitOf(other, one)));
  // A question may just be gone, but a higher version holds each saved answer to those that are left.
  const isHeldTo = after.length >= before.length || change.isRaised;
  const found = before.flatMap((answer, at): Break[] => {
    const question = unmatched[0] ?? (isHeldTo ? (after[at] ?? after[0]) : undefined);
    if (!question || fitsSome(answer, after)) return [];
    const { hasSchema, span } = question;
    return [{ kind: "answer", node: now.name, misfit: misfitOf(answer, question)!, hasSchema, span }];
  });
  return uniqueBy(found, ({ span }) => span);
});

export const compareResults = ofEachNode((old, now, change) => {
  const after = change.now.types.results(now.name);
  return change.old.types.results(old.name).flatMap((result): Break[] => {
    const { key } = result;
    const [first, ...others] = after.filter(
      (one) => one.key === key || (change.isRaised && (one.key === undefined || key === undefined)),
    );
    if (!first || fitsSome(result, [first, ...others])) return [];
    return [{ kind: "result", node: now.name, key, misfit: misfitOf(result, first)!, span: first.span }];
  });
});
