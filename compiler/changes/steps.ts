// The steps that an old thread can be in, and whether the graph can still take those with several tasks.
import { checkConflicts } from "../check/conflicts.js";
import { analyse } from "../check/index.js";
import type { Known } from "../check/model/abstract.js";
import { uniqueBy } from "../graph/collections.js";
import { emptyBody, type Edge, type Node } from "../graph/graph.js";
import { isParallel } from "../graph/parallel.js";
import type { Break, Change, Side } from "./change.js";
import { writtenBy } from "./writes.js";

/** Nodes are given by their index. */
export interface Step {
  tasks: number[];
  /** The joins that wait meanwhile. */
  waiting: number[];
  valueOf: (variable: string) => Known;
}

/** In a graph with too many to list, each node alone and each pair stand for them. */
export function stepsOf({ flow, runs }: Side): Step[] {
  const space = runs.space();
  const alone = (tasks: number[]): Step => ({ tasks, waiting: [], valueOf: () => undefined });
  if (!space) return [...flow.liveNodes().map((node) => [node]), ...runs.pairs()].map(alone);
  return space.configurations
    .filter(({ isStart }) => !isStart)
    .map(({ tasks, waiting, values }) => ({
      tasks: [...tasks.keys()],
      waiting: [...waiting.keys()],
      valueOf: space.valueIn(values),
    }));
}

/** Past this many, the steps that are new to the graph are judged together. */
const MOST_JUDGED = 16;

export function compareParallelism(change: Change): Break[] {
  const { old, now, successorOf } = change;
  const fork = old.flow.liveMoves().find(({ to }) => to.length > 1 || to.some(({ count }) => count === "many"));
  if (!fork) return [];
  if (!isParallel(now.graph)) {
    const nodes = [...new Set(fork.to.map(({ place }) => old.flow.nameAt(place)))];
    return [{ kind: "sequential", nodes, span: now.graph.span }];
  }

  const keyOf = (nodes: readonly Node[]): string => JSON.stringify(nodes.map(({ name }) => name).sort());
  const nodesOf = ({ flow }: Side, { tasks, waiting }: Step): Node[] =>
    [...tasks, ...waiting].map((at) => flow.nodes[at]!);
  const known = new Set(stepsOf(now).map((step) => keyOf(nodesOf(now, step))));
  const steps = stepsOf(old).map((step) => nodesOf(old, step).flatMap(({ name }) => successorOf(name) ?? []));
  const unknown = uniqueBy(steps, keyOf).filter((nodes) => nodes.length > 1 && !known.has(keyOf(nodes)));
  if (unknown.length === 0 || canStartFrom(now, unknown)) return [];
  const nodes = unknown.slice(0, MOST_JUDGED).find((one) => !canStartFrom(now, [one])) ?? unknown[0]!;
  return [{ kind: "side-by-side", nodes: nodes.map(({ name }) => name), span: nodes[0]!.span }];
}

/** Whether a run from any of some steps keeps to the bounds that the machine enforces, and has no new write conflict. */
function canStartFrom({ graph, flow, bounds, findings }: Side, steps: readonly Node[][]): boolean {
  if (steps.some((nodes) => nodes.some((node, at) => node.kind !== "each" && nodes.indexOf(node) < at))) return false;
  const choices = steps.map((nodes): Edge["choices"][number] => {
    const targets = nodes.map(({ name, kind, span }) => ({
      node: name,
      span,
      send: kind === "each",
      count: "one" as const,
    }));
    return { when: true, route: { targets, plural: true, open: undefined } };
  });
  const start: Edge = { span: graph.span, kind: "router", body: emptyBody(), choices, table: [], missing: [] };
  const resumed = analyse({ ...graph, start }, { checks: [checkConflicts] }, flow.entry);
  const isWithin = (count: number | null | undefined, most: number | null | undefined): boolean =>
    (count ?? Infinity) <= (most ?? Infinity);
  return (
    isWithin(resumed.bounds.steps, bounds.steps) &&
    graph.nodes.every(({ name }) => isWithin(resumed.bounds.visits[name], bounds.visits[name])) &&
    resumed.findings.length <= findings.filter(({ code }) => code === "write-conflict").length
  );
}

/** A task that has finished keeps its old write, which another of its step may now make too. */
export function compareWriters({ old, now, successorOf, isKept }: Change): Break[] {
  const found = old.runs.pairs().flatMap((pair) =>
    [pair, pair.toReversed()].flatMap((order) => {
      const [done, other] = order.map((at) => old.flow.nodes[at]!) as [Node, Node];
      const heir = successorOf(other.name);
      const fields = [...(heir ? writtenBy(heir) : [])].filter(
        (field) =>
          isKept(field) &&
          now.field(field)!.combine === "replace" &&
          writtenBy(done).has(field) &&
          !writtenBy(other).has(field),
      );
      return fields.map(
        (field) => ({ kind: "second-writer", field, nodes: [done.name, heir!.name], span: heir!.span }) as const,
      );
    }),
  );
  return uniqueBy(found, ({ field }) => field);
}
