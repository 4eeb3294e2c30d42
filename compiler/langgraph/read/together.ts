// Joins all that leaves a node into one edge: in LangGraph every one of them fires.
import { inTurn } from "../../graph/effects.js";
import { END, type Condition, type Route } from "../../graph/graph.js";
import type { LangGraphEdge } from "./model.js";

export function together(a: Route, b: Route): Route {
  const added = b.targets.filter(
    (one) => one.send || !a.targets.some(({ node, send, count }) => node === one.node && !send && count === "one"),
  );
  const all = [...a.targets, ...added];
  // END stops no other branch.
  const targets = all.some(({ node, count }) => node !== END && count === "one")
    ? all.filter(({ node }) => node !== END)
    : all;
  return { targets, plural: a.plural || b.plural || targets.length > 1, open: a.open ?? b.open };
}

export function both(a: Condition, b: Condition): Condition {
  if (b === true) return a;
  return typeof a === "boolean" ? a && b : { test: a.test, yes: both(a.yes, b), no: both(a.no, b) };
}

export function merged(edges: readonly LangGraphEdge[]): LangGraphEdge {
  return edges.reduce((a, b) => ({
    span: a.kind === "fixed" && b.kind !== "fixed" ? b.span : a.span,
    kind: a.kind === "fixed" || b.kind === "table" ? b.kind : a.kind,
    body: {
      reads: [...a.body.reads, ...b.body.reads],
      mutations: [...a.body.mutations, ...b.body.mutations],
      comparisons: [...a.body.comparisons, ...b.body.comparisons],
      effects: [...a.body.effects, ...b.body.effects],
      counts: inTurn(a.body.counts, b.body.counts),
      mayPause: a.body.mayPause || b.body.mayPause,
    },
    choices: a.choices.flatMap((x) =>
      b.choices.map((y) => ({ when: both(x.when, y.when), route: together(x.route, y.route) })),
    ),
    table: [...a.table, ...b.table],
    missing: [...a.missing, ...b.missing],
    guessed: a.guessed === true || b.guessed === true,
    mayFork: a.mayFork === true || b.mayFork === true,
  }));
}
