// Leaves out the findings that only follow from another mistake, and go when it is mended.
import type { Finding } from "../../diagnostics/messages.js";
import type { Graph, Node, Span } from "../../graph/graph.js";
import { edgesOf } from "../../graph/queries.js";
import { variablesOf } from "../../graph/variables.js";
import type { Claim } from "./reader.js";
import { contains } from "./type-errors.js";

/** `misspelt` are the reads of properties that are not there, whose values could be anything. */
export function withoutConsequences(
  all: readonly Finding[],
  misspelt: readonly Span[],
  claims: readonly Claim[],
  graph: Graph | undefined,
): Finding[] {
  const isBeside = (faults: readonly Span[], place: Span): boolean =>
    claims.some(({ spans }) => {
      const covers = (inner: Span): boolean => spans.some((span) => contains(span, inner));
      return faults.some(covers) && covers(place);
    });
  const variables = graph && variablesOf(graph);
  const badWrites = [...misspelt, ...all.filter(({ code }) => code === "unknown-field" || code === "update-type")];

  return all.filter((one) => {
    if (one.code !== "open-route" && one.code !== "unbounded-loop") return true;
    if (isBeside(misspelt, one)) return false;
    const nodes =
      graph?.nodes.filter(({ name }) => one.code === "unbounded-loop" && one.params.cycle.includes(name)) ?? [];
    const tested = bodiesOf(nodes).flatMap(({ comparisons }) =>
      comparisons.map(({ variable }) => variables?.get(variable)?.owner),
    );
    const isCountedInPlace = bodiesOf(nodes).some(({ mutations }) =>
      mutations.some(({ field }) => tested.includes(field)),
    );
    return !isCountedInPlace && !(tested.length > 0 && nodes.some(({ span }) => isBeside(badWrites, span)));
  });
}

function bodiesOf(nodes: readonly Node[]): Node["body"][] {
  return nodes.flatMap((node) => [node, ...edgesOf(node)]).map(({ body }) => body);
}
