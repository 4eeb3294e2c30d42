// The most model calls of one call. Each way to work it out is sound, so the lowest of their figures is too.
import { memo } from "../../graph/collections.js";
import { START } from "../../graph/graph.js";
import { ceilingOfGraph } from "../../graph/metering.js";
import type { Cost } from "../../graph/proof.js";
import type { Termination } from "../bounds/index.js";
import { times } from "../bounds/polynomial.js";
import type { Flow } from "../model/flow.js";
import { alwaysPauses } from "../model/pauses.js";
import { ANY, attemptOf, callsIn, type InnerCalls } from "./calls.js";
import { pathsOf } from "./paths.js";

/** Past this, the figure of each single node is its visits times its dearest visit. */
const MOST_WORK = 5_000_000;

export interface Costs extends InnerCalls {
  cost: Cost;
}

/** `inner` gives the costs of the graphs directly inside a node. */
export function costsOf(flow: Flow, termination: Termination, inner: (node: string) => Costs[]): Costs {
  const { graph, nodes } = flow;
  const { visits, steps } = termination;
  const attempts = nodes.map((node) => attemptOf(node, inner(node.name)));
  const tries = nodes.map((node, at) => times(visits[at]!, node.attempts ?? Infinity));
  const ofWork = nodes.map((_, at) => times(tries[at]!, attempts[at]!.most(ANY)));
  const products = [
    ...nodes.map(({ kind, edge, onError }, at) => {
      const [leaves, fails] = [edge, onError].map((one) => callsIn(one?.body.counts ?? [], ANY)) as [number, number];
      // The edge of an `each` node is followed once in a step, and also when it gets no task.
      return (
        ofWork[at]! + (kind === "each" ? times(steps + 1, leaves + fails) : times(visits[at]!, Math.max(leaves, fails)))
      );
    }),
    callsIn(graph.start.body.counts, ANY),
  ];
  const callers = [...products.keys()].filter((at) => products[at]! > 0);
  const paths = callers.length > 0 ? pathsOf(flow, termination, attempts) : undefined;
  const ceiling = ceilingOfGraph(graph);
  const each = products.map((product, at) =>
    Math.min(
      product,
      ceiling,
      paths && product > 0 && paths.size * callers.length < MOST_WORK ? paths.dearest((node) => node === at) : Infinity,
    ),
  );
  // The limit of an `each` node holds for all its steps together, which no path knows.
  const isApart = (at: number): boolean => nodes[at]?.kind === "each" && nodes[at].limit !== undefined;
  const sum = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0);
  const calls = Math.min(
    sum(each),
    ceiling,
    paths?.dearest(() => true) ?? Infinity,
    (paths?.dearest((at) => !isApart(at)) ?? Infinity) + sum(each.filter((_, at) => isApart(at))),
  );

  const byNode = new Map(each.at(-1)! > 0 ? [[START, each.at(-1)!]] : []);
  nodes.forEach(({ name, child, callees }, at) => {
    byNode.set(name, each[at]!);
    inner(name).forEach(({ cost }, place) => {
      const entries = times(tries[at]!, child ? 1 : callees[place]!.most);
      for (const [node, count] of Object.entries(cost.byNode)) {
        const key = `${name}/${node}`;
        byNode.set(key, Math.min(each[at]!, (byNode.get(key) ?? 0) + times(entries, count ?? Infinity)));
      }
    });
  });
  const ofStretch = memo((isFromStart: boolean) =>
    memo((finishes: boolean) => Math.min(calls, paths?.dearest(() => true, { isFromStart, finishes }) ?? Infinity)),
  );
  const exact = (count: number): number | null => (Number.isSafeInteger(count) ? count : null);
  return {
    cost: { calls: exact(calls), byNode: Object.fromEntries([...byNode].map(([name, count]) => [name, exact(count)])) },
    alwaysPauses: alwaysPauses(flow),
    callsOf: ({ isFromStart, finishes }) => ofStretch(isFromStart)(finishes),
  };
}
