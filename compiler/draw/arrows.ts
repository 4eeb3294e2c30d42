// The arrows that leave one node.
import { groupBy } from "../graph/collections.js";
import { END, type Condition, type Edge, type Field, type Node, type Route, type Target } from "../graph/graph.js";
import { describeCondition } from "./conditions.js";
import { legible } from "../diagnostics/legible.js";
import type { Arrow, Box } from "./picture.js";

type Choice = { when: Condition; route: Route };

export function arrowsFrom(
  from: Box,
  { edge, onError, outcomes, limit }: Pick<Node, "edge" | "onError" | "outcomes" | "limit">,
  fields: readonly Field[],
  boxOf: (name: string) => Box,
): Arrow[] {
  const arrows = new Map<Box, Arrow>();
  const said = new Set<string>();
  /** Several ways to one box share an arrow, which is solid if any of them is sure. */
  const add = (target: Target, conditional: boolean, label: readonly string[], span = target.span): void => {
    const to = boxOf(target.node);
    const fault = to.kind === "missing" ? "error" : undefined;
    const arrow = arrows.get(to) ?? { from, to, conditional, sends: false, notes: [], spans: [], fault };
    arrows.set(to, arrow);
    arrow.conditional &&= conditional;
    arrow.sends ||= target.send;
    arrow.spans.push(span, target.span);
    if (said.size === said.add(JSON.stringify([to.id, label])).size) return;
    arrow.notes.push(...label.map((line, at) => (at === 0 && arrow.notes.length > 0 ? "or " : "") + legible(line)));
  };

  /** `others` are the ways on that are no part of these choices. */
  const choose = (choices: readonly Choice[], others: readonly Condition[], prefix: string[]): void => {
    const all = choices.flatMap((choice) => choice.route.targets.map((target) => ({ choice, target })));
    const labelled = [...groupBy(all, ({ target }) => target.node)].map(([name, ways]) => {
      const own = new Set(ways.map(({ choice }) => choice));
      const rivals = [...choices.filter((choice) => !own.has(choice)).map(({ when }) => when), ...others];
      if (ways.some(({ target }) => target.count !== "one" && !target.send)) rivals.push(true);
      const conditions = [...own].map(({ when }) => when);
      const condition = describeCondition(conditions, rivals, fields) ?? [];
      return { name, ways, words: [...prefix, ...(ways[0]!.target.send ? ["send"] : []), ...condition] };
    });
    // With no condition to show, the label is what the router returns, or "otherwise" if it is the only such target.
    const unknown = labelled.filter(({ words }) => words.length === 0);
    const isRest =
      unknown.length === 1 && labelled.length > 1 && !choices.some(({ route }) => route.plural || route.open);
    for (const { name, words } of unknown) words.push(isRest ? "otherwise" : name === END ? "END" : name);
    for (const { ways, words } of labelled) for (const { target } of ways) add(target, true, words);
  };

  const follow = ({ kind, span, choices, table, missing, body }: Edge, isSure: boolean, prefix: string[]): void => {
    if (kind !== "fixed") from.spans.push(span, ...[missing, body.reads, body.mutations].flat().map((at) => at.span));
    for (const row of table) for (const to of row.route.targets) add(to, true, [...prefix, row.label], row.span);
    const routes = choices.map(({ route }) => route);
    for (const { open } of routes) if (open) from.spans.push(open);
    if (kind === "router") return choose(choices, [], prefix);
    for (const target of routes.flatMap(({ targets }) => targets)) {
      if (kind === "fixed") add(target, !isSure, isSure || prefix.length > 0 ? prefix : ["otherwise"], span);
      else if (target.send) add(target, true, [...prefix, "send"]);
    }
  };

  const gotos = outcomes.flatMap(({ when, goto }) => (goto ? { when, route: goto } : []));
  const stays = outcomes.flatMap(({ when, goto }) => (goto ? [] : [when]));
  if (edge) follow(edge, gotos.length === 0, []);
  choose(gotos, stays, ["goto"]);
  if (onError) follow(onError, false, ["on error"]);
  if (limit?.else) add(limit.else, true, ["limit reached"]);
  return [...arrows.values()];
}
