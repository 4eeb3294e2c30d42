// Model calls that the meter does not see.
import { finding, type Finding } from "../diagnostics/messages.js";
import type { Ceiling } from "../diagnostics/wording/models.js";
import { uniqueBy } from "../graph/collections.js";
import type { Unmetered } from "../graph/effects.js";
import type { Body, Graph } from "../graph/graph.js";
import { childrenOf, edgesOf } from "../graph/queries.js";
import { unmeteredIn } from "../graph/metering.js";

interface Place {
  unmetered: Unmetered;
  /** The innermost of those that it would pass. */
  ceiling: Ceiling | undefined;
}

/** These are worth a warning only where a ceiling rests on them. */
const MINOR: readonly Unmetered["cause"][] = ["unknown", "spend", "wrapper"];

/** It is for the outermost graph, since a ceiling spans the graphs inside it. */
export function checkMetering(graph: Graph): Finding[] {
  const places = placesIn(graph, [])
    .filter(({ unmetered: { cause }, ceiling }) => ceiling || !MINOR.includes(cause))
    .sort((a, b) => weightOf(b) - weightOf(a));
  return uniqueBy(places, ({ unmetered }) => JSON.stringify(unmetered.span)).map(
    ({ unmetered: { cause, span, edits }, ceiling }) => ({
      ...finding("unmetered-model", span, { cause, ceiling, isFixable: edits !== undefined }),
      ...(edits && { fixes: [{ title: "Pass the model through inRun", safe: true, edits }] }),
    }),
  );
}

function weightOf({ unmetered, ceiling }: Place): number {
  return 2 * Number(unmetered.cause !== "unknown") + Number(ceiling !== undefined);
}

function placesIn({ name, budget, start, nodes }: Graph, outer: readonly Ceiling[]): Place[] {
  const around: Ceiling[] = [...outer, ...(budget ? [{ key: "budget", name, calls: budget.calls } as const] : [])];
  const inBody = (body: Body, ceilings: readonly Ceiling[]): Place[] =>
    unmeteredIn(body).map((unmetered) => ({
      unmetered,
      // `run.spend` gets the tokens right, however many calls they took.
      ceiling: ceilings.findLast(({ calls }) => unmetered.cause !== "spend" || calls < Infinity),
    }));
  return [
    ...inBody(start.body, around),
    ...nodes.flatMap((node) => {
      const { calls } = node;
      const inside: Ceiling[] = calls === undefined ? around : [...around, { key: "calls", name: node.name, calls }];
      return [
        ...inBody(node.body, inside),
        ...childrenOf(node).flatMap((child) => placesIn(child, inside)),
        ...edgesOf(node).flatMap(({ body }) => inBody(body, around)),
      ];
    }),
  ];
}
