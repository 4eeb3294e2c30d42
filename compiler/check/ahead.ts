// From where pending work may read a field that has no initial value before it is written. The checks prove that of a run
// from its start. A thread that is older than the field starts anywhere, and its branches may stand in any places.
import type { AccessAhead, Ahead, Stage } from "../graph/changes.js";
import { groupBy } from "../graph/collections.js";
import { reachable } from "../graph/digraph.js";
import { END, sharedFields, type Graph } from "../graph/graph.js";
import { ENTER, FAIL, isFork, LEAVE, placesOf, RUN, stageOf, type Flow } from "./model/flow.js";
import { readsAheadOf } from "./reads-ahead.js";
import { writesAheadOf } from "./writes-ahead.js";

const STAGES = { [ENTER]: "trigger", [RUN]: "run", [LEAVE]: "edge", [FAIL]: "onError" } as const;

type Access = Omit<AccessAhead, Stage>;

/** `awaited` are the fields that a graph around this one counts on it to write. */
export function aheadOf(flow: Flow, awaited: readonly string[]): Ahead {
  const moves = flow.liveMoves();
  const forks = moves.filter((move) => isFork(move) || move.to.some(({ send }) => send));
  /** The places that can have another branch beside them. */
  const parallel = reachable(forks.flatMap(placesOf), flow.next);
  const raced = new Set(
    moves.flatMap(({ from, writes }) => (parallel.has(from) ? writes.map(({ field }) => field) : [])),
  );
  const isTold = (at: number): boolean =>
    stageOf(at) !== ENTER || flow.nodeAt(at)!.join || flow.nodeAt(at)!.limit?.else !== undefined;
  const places = flow.order.filter(isTold);
  const isRead = readFields(flow);

  const ahead: Ahead = { reads: [], writes: [] };
  for (const { name: field, hasInitial, allowsUndefined } of flow.graph.fields) {
    const mayBeUnset = !hasInitial && !allowsUndefined && isRead.has(field);
    const isAwaited = awaited.includes(field);
    const isRaced = mayBeUnset && raced.has(field);
    const writes = isRaced || isAwaited ? writesAheadOf(flow, field) : undefined;
    const readsAt = mayBeUnset ? readsAheadOf(flow, field, parallel, isRaced ? writes : undefined) : () => [];
    const reads = rowsOf(flow, places, (at) => readsAt(at).map((read) => ({ field, ...read })));
    ahead.reads.push(...reads);

    const joins = new Set([...reads.flatMap((read) => read.joins ?? []), ...(isAwaited ? [END] : [])]);
    // A later write comes before no read, even one that waits for the step under way.
    const latest = reads.reduce(
      (most, read) => (read.joins?.[0] === END ? most : Math.max(most, (read.steps ?? 0) + 1)),
      0,
    );
    const writesAt = (at: number): Access[] => {
      const write = isAwaited || parallel.has(at) ? writes?.get(at) : undefined;
      const held = write?.joins.filter((join) => joins.has(join)) ?? [];
      const steps = write && parallel.has(at) && write.steps <= latest ? write.steps : Infinity;
      if (steps === Infinity && held.length === 0) return [];
      return [{ field, ...(steps < Infinity && { steps }), ...(held.length > 0 && { joins: held }) }];
    };
    if (writes && (reads.length > 0 || isAwaited)) ahead.writes.push(...rowsOf(flow, places, writesAt));
  }
  return ahead;
}

function readFields({ graph }: Flow): Set<string> {
  const bodies = [graph.start, ...graph.nodes.flatMap((node) => [node, node.edge, node.onError])];
  const reads = bodies.flatMap((one) => one?.body.reads ?? []).map(({ field }) => field);
  return new Set([...reads, ...(graph.output ?? []).map(({ name }) => name)]);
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
