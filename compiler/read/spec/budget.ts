import type { Graph, Shape } from "../../graph/graph.js";
import { childrenOf, hasAssumptions } from "../../graph/queries.js";
import { spanOf } from "../../typescript/index.js";
import type { ModelLibrary } from "../evaluate/index.js";
import { valueNode, type Part, type Reader } from "./reader.js";

/** Only a constant `calls` is built into a figure. All else is read when the graph runs, and may come from the environment. */
export function readBudget(reader: Reader, part: Part): { budget: Graph["budget"]; shape: Shape } {
  reader.ev.isMetered = true;
  const budget = { calls: Infinity, span: spanOf(part.node) };
  const { value: whole } = part;
  if (whole.kind !== "object" || whole.unstable || whole.open) return { budget, shape: { is: "anything" } };
  const entries = [...reader.entries(part, { key: "budget" }, ["calls", "tokens", "usd", "per", "tokensPerCall"])];
  const shapes = entries.map(([key, entry]): [string, Shape] => {
    const { value } = entry;
    if (key === "per" || key === "tokensPerCall" || value.kind !== "constant" || typeof value.value !== "number")
      return [key, { is: "anything" }];
    const isValid =
      value.value >= 0 && (key === "usd" || value.value === Infinity || Number.isSafeInteger(value.value));
    if (!isValid) reader.invalid(valueNode(entry), { kind: "range", setting: key as "calls" | "tokens" | "usd" });
    if (key === "calls") budget.calls = value.value;
    return [key, key === "calls" ? value.value : { is: "anything" }];
  });
  return { budget, shape: budget.calls < Infinity ? { entries: shapes } : { is: "anything" } };
}

/** A ceiling must also hold for a model behind a function with no body, so the graph runs under the library that is installed. */
export function withHiddenModels(graph: Graph, installed: () => ModelLibrary | undefined): Graph {
  const isInDoubt = !graph.integration && hasCeiling(graph) && hasAssumptions(graph);
  return isInDoubt ? { ...graph, integration: installed()?.integration } : graph;
}

function hasCeiling({ budget, nodes }: Graph): boolean {
  return budget !== undefined || nodes.some((node) => node.calls !== undefined || childrenOf(node).some(hasCeiling));
}
