// A node that a router can name, but only for a value of a channel that no node writes.
import { memo } from "../../graph/collections.js";
import { START, type Condition, type Route, type Scalar } from "../../graph/graph.js";
import { gotosOf, routesOf } from "../../graph/queries.js";
import { askedBy, known, mayHold, testsOf } from "../../check/model/abstract.js";
import type { LangGraphEdge } from "../read/model.js";
import type { LangGraphAnalysis } from "./analyse.js";
import { heldAfter } from "./held.js";
import { finding, type LangGraphFinding } from "./messages.js";

/** The nodes that an edge can lead to, and the channel that keeps it from each of the others. */
interface Selection {
  chosen: string[];
  barred: { node: string; field: string; values: Scalar[] }[];
}

/** `isEdited` says that code outside the graph may write a channel before a node's router has its say. */
export function checkNeverSelected(
  analysis: LangGraphAnalysis,
  isEdited: (field: string, from: string) => boolean,
): LangGraphFinding[] {
  const { graph, flow } = analysis;
  if (routesOf(graph).some(({ open }) => open) || graph.nodes.some((node) => node.mayGoAnywhere)) return [];
  const selectionsAt = memo((name: string): Selection[] =>
    graph.leaving!.filter(({ from }) => from === name).map(({ edge }) => selectionOf(analysis, name, edge, isEdited)),
  );
  const live = new Set([START]);
  for (const name of live) {
    const node = graph.nodes[flow.index(name) ?? -1];
    const others = node ? [...gotosOf(node), ...(node.onError?.choices.map(({ route }) => route) ?? [])] : [];
    for (const next of [...selectionsAt(name).flatMap(({ chosen }) => chosen), ...others.flatMap(namesIn)])
      live.add(next);
  }
  return [...live].flatMap((from) =>
    selectionsAt(from)
      .flatMap(({ barred }) => barred)
      .flatMap(({ node, field, values }) => {
        const lost = graph.nodes[flow.index(node) ?? -1];
        if (!lost || live.has(node)) return [];
        live.add(node);
        return finding("unreachable-node", lost.span, { node, from, field, values });
      }),
  );
}

function selectionOf(
  analysis: LangGraphAnalysis,
  from: string,
  { choices, stated = choices, relays = [], table }: LangGraphEdge,
  isEdited: (field: string, from: string) => boolean,
): Selection {
  const held = (field: string, key?: string): Scalar[] | undefined => {
    const values = heldAfter(analysis, from, field, key);
    return values?.length && !isEdited(field, from) ? values : undefined;
  };
  /** A list stands for its items, which says nothing of a test of the list. */
  const heldWhole = memo((field: string): Scalar[] | undefined =>
    analysis.graph.nodes.some(({ written }) => written?.some((one) => one.field === field && one.form === "list"))
      ? undefined
      : held(field),
  );
  const obstacleTo = (when: Condition): string | undefined =>
    testsOf(when)
      .flatMap(askedBy)
      .find((field) =>
        heldWhole(field)?.every((value) => !mayHold(when, (name) => (name === field ? known(value) : undefined))),
      );

  const selection: Selection = { chosen: [], barred: [] };
  for (const { when, route } of stated) {
    const field = obstacleTo(when);
    if (field === undefined) selection.chosen.push(...namesIn(route));
    else selection.barred.push(...namesIn(route).map((node) => ({ node, field, values: heldWhole(field)! })));
  }
  const named = choices.flatMap(({ route }) => namesIn(route));
  for (const { field, key, isSent } of relays) {
    const values = held(field, key);
    const lookUp = (label: string): string[] =>
      isSent || table.length === 0
        ? [label]
        : table.filter((row) => row.label === label).flatMap(({ route }) => namesIn(route));
    selection.chosen.push(...(values?.map(String).flatMap(lookUp) ?? named));
    const shown = key === undefined ? field : `${field}.${key}`;
    if (values) selection.barred.push(...named.map((node) => ({ node, field: shown, values })));
  }
  return selection;
}

function namesIn({ targets }: Route): string[] {
  return targets.map(({ node }) => node);
}
