// From where pending work may read a field that has no initial value before it is written. The checks prove that of a run
// from its start. A thread that is older than the field starts anywhere, and its branches may stand in any places.
import type { AccessAhead, Ahead, Stage } from "../graph/changes.js";
import { groupBy, lazy } from "../graph/collections.js";
import { reachable } from "../graph/digraph.js";
import { END, type Graph } from "../graph/graph.js";
import { sharedFields } from "../graph/queries.js";
import type { Flow } from "./model/flow.js";
import { ENTER, FAIL, LEAVE, placesOf, RUN, stageOf, type Move } from "./model/places.js";
import { isSplit, readsAheadIn } from "./reads-ahead.js";
import { writesAheadIn } from "./writes-ahead.js";

const STAGES = { [ENTER]: "trigger", [RUN]: "run", [LEAVE]: "edge", [FAIL]: "onError" } as const;

type Access = Omit<AccessAhead, Stage>;

/** `awaited` are the fields that a graph around this one counts on it to write. */
export function aheadOf(flow: Flow, awaited: readonly string[]): Ahead {
  const [readsOf, writesOf] = [readsAheadIn(flow), writesAheadIn(flow)];
  const forks = lazy(() =>
    flow
      .liveMoves()
      .filter(isSplit)
      .map((move) => [...branchesOf(flow, move)]),
  );
  const rank = new Map(flow.order.map((at, index) => [at, index]));
  const isTold = (at: number): boolean =>
    stageOf(at) !== ENTER || flow.nodeAt(at)!.join || flow.nodeAt(at)!.limit?.else !== undefined;
  const inOrder = (places: Iterable<number>): number[] =>
    [...places].filter(isTold).sort((a, b) => rank.get(a)! - rank.get(b)!);

  /** The places of each fork that has one of some places in its branches. */
  const branchesAround = (some: readonly number[]): Set<number> => {
    const among = new Set(some);
    return new Set(
      among.size > 0 ? forks().flatMap((places) => (places.some((at) => among.has(at)) ? places : [])) : [],
    );
  };

  const ahead: Ahead = { reads: [], writes: [] };
  for (const { name: field, hasInitial, allowsUndefined } of flow.graph.fields) {
    const alone = hasInitial || allowsUndefined ? new Map<number, never>() : readsOf(field);
    const isAwaited = awaited.includes(field);
    const writes = writesOf(field, isAwaited ? flow.live : branchesAround([...alone.keys()]));
    const found = writes.size > 0 && alone.size > 0 && forks().length > 0 ? readsOf(field, writes) : alone;
    const beside = branchesAround([...found.keys()]);
    const reads = rowsOf(flow, inOrder(found.keys()), (at) => found.get(at)!.map((read) => ({ field, ...read })));
    ahead.reads.push(...reads);

    const joins = new Set([...reads.flatMap((read) => read.joins ?? []), ...(isAwaited ? [END] : [])]);
    // A later write comes before no read, even one that waits for the step under way.
    const latest = reads.reduce(
      (most, read) => (read.joins?.[0] === END ? most : Math.max(most, (read.steps ?? 0) + 1)),
      0,
    );
    const writesAt = (at: number): Access[] => {
      const write = writes.get(at)!;
      const held = isAwaited || beside.has(at) ? write.joins.filter((join) => joins.has(join)) : [];
      const isInTime = beside.has(at) && write.steps <= latest;
      if (!isInTime && held.length === 0) return [];
      return [{ field, ...(isInTime && { steps: write.steps }), ...(held.length > 0 && { joins: held }) }];
    };
    ahead.writes.push(...rowsOf(flow, inOrder(writes.keys()), writesAt));
  }
  return ahead;
}

/** The places of a fork's branches, up to where they have all met. */
function branchesOf(flow: Flow, fork: Move): Set<number> {
  const starts = placesOf(fork);
  if (starts.length === 1)
    return new Set(
      [starts[0]!, ...[RUN, LEAVE, FAIL].map((stage) => starts[0]! + stage)].filter((at) => flow.live.has(at)),
    );
  const counts = new Map<number, number>();
  for (const start of starts)
    for (const at of reachable([start], (from) => (from === fork.from ? [] : flow.next(from))))
      counts.set(at, (counts.get(at) ?? 0) + 1);
  // Branches of different lengths pass a node that is no join at different times, so it still has one beside it.
  const hasMet = (at: number): boolean => counts.get(at) === starts.length && (flow.isJoin(at) || stageOf(at) >= LEAVE);
  return reachable(starts, (at) => (hasMet(at) || at === fork.from ? [] : flow.next(at)));
}

/** The places with the same access share a row. */
function rowsOf(flow: Flow, places: readonly number[], accessesAt: (at: number) => Access[]): AccessAhead[] {
  const all = places.flatMap((at) => accessesAt(at).map((access) => ({ at, access })));
  return [
    ...groupBy(all, ({ access }) => JSON.stringify([access, access.when?.map((test) => typeof test[2])])).values(),
  ].map((group) => {
    const { field, ...rest } = group[0]!.access;
    const byStage = [...groupBy(group, ({ at }) => stageOf(at))].sort(([a], [b]) => a - b);
    const nodes = byStage.map(([stage, same]) => [STAGES[stage], same.map(({ at }) => flow.nameAt(at))] as const);
    return { field, ...Object.fromEntries(nodes), ...rest };
  });
}

/** The fields that a graph may count on the subgraph of one node to write. */
export function awaitedFrom(graph: Graph, node: string, { reads, writes }: Ahead): string[] {
  const child = graph.nodes.find(({ name }) => name === node)?.child;
  const names = child ? sharedFields(graph, child).comingOut.map(({ name }) => name) : [];
  return names.filter((name) => [...reads, ...writes].some(({ field }) => field === name));
}
