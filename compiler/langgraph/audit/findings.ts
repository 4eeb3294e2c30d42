// Decides which findings of the general checks hold under LangGraph's rules.
import type { Analysis } from "../../check/index.js";
import type { Code, Finding } from "../../diagnostics/messages.js";
import { uniqueBy } from "../../graph/collections.js";
import { hasPause } from "../../graph/effects.js";
import type { Graph, Node, Span } from "../../graph/graph.js";
import type { LangGraphFinding } from "../check/messages.js";
import type { FoundGraph } from "../read/index.js";
import { writesIn } from "../read/model.js";
import { isFilledBefore } from "../check/subgraph-echoes.js";

/** These rest on one function, so they hold even where the shape is not known. */
const LOCAL: Code[] = ["unknown-field", "state-echo", "state-mutation", "caught-interrupt"];
const STRUCTURAL: Code[] = [
  "unknown-node",
  "unreachable-node",
  "no-exit",
  "open-route",
  "route-mismatch",
  "unused-route",
  "write-conflict",
  "runs-twice",
  "no-op-write",
];

/** `own` are the findings of LangGraph's own checks, and `all` are the project's graphs. */
export function generalFindings(
  { derived, gaps }: FoundGraph,
  analysis: Analysis,
  own: readonly LangGraphFinding[],
  all: readonly Graph[],
): Finding[] {
  const codes = new Set(gaps.length > 0 ? LOCAL : [...LOCAL, ...STRUCTURAL]);
  // A second branch that nobody meant, or an edge from a misspelt node, is one mistake with all that comes of it.
  if (own.some(({ code }) => code === "goto-and-edge"))
    for (const code of ["runs-twice", "write-conflict", "no-exit"] as const) codes.delete(code);
  if (derived!.findings.some(({ code }) => code === "unknown-node")) codes.delete("unreachable-node");
  const kept = [...analysis.findings, ...derived!.findings].filter(
    (found) => codes.has(found.code) && holds(found, analysis) && !suitsAnother(found, analysis.graph, all),
  );
  return uniqueBy(kept, (found) => (found.code === "unknown-node" ? found.params.name : found));
}

function isAt({ file, line, column }: Span): (thing: { span: Span }) => boolean {
  return ({ span }) => span.file === file && span.line === line && span.column === column;
}

/** A node that serves several graphs may name a key or a target that only some of them have. */
function suitsAnother(found: Finding, own: Graph, all: readonly Graph[]): boolean {
  if (found.code !== "unknown-field" && found.code !== "unknown-node") return false;
  const isHere = isAt(found);
  const suits = ({ nodes }: Graph): boolean =>
    nodes
      .flatMap(({ outcomes }) => outcomes)
      .some(
        ({ writes, goto }) =>
          writes.some(isHere) ||
          goto?.targets.some((target) => isHere(target) && nodes.some(({ name }) => name === target.node)),
      );
  return all.some((graph) => graph !== own && suits(graph));
}

function holds(found: Finding, { graph, flow }: Analysis): boolean {
  const isHere = isAt(found);
  const writes = (node: Node, name: string): boolean => writesIn(node).some(({ field }) => field === name);
  switch (found.code) {
    case "no-exit":
      return !graph.nodes.some(
        ({ name, body, edge }) => found.params.cycle.includes(name) && (body.mayPause || hasPause(edge?.body)),
      );
    case "runs-twice":
      // A list of labels that is made from data, such as one for each tool call, is no sure fork.
      return flow.liveMoves().some(({ to }) => to.filter(({ count, send }) => count === "one" || send).length > 1);
    case "state-mutation": {
      // A reducer runs twice only for a node with a router.
      const reduced = graph.fields.find(({ mutations }) => mutations.some(isHere));
      if (reduced)
        return graph.nodes.some((node) => node.edge && node.edge.kind !== "fixed" && writes(node, reduced.name));
      // To change a channel and then return it works.
      return !graph.nodes.some((node) =>
        node.body.mutations.some((one) => isHere(one) && (one.field === "" || writes(node, one.field))),
      );
    }
    case "no-op-write":
      // An empty update is a common way to say nothing. It is meant to clear only where there is something to clear.
      return graph.nodes.some((node, index) => {
        const field = writesIn(node).find(isHere)?.field;
        return field !== undefined && field !== "messages" && isFilledBefore(flow, index, field);
      });
    default:
      return true;
  }
}
