// A node leaves a label in a channel, a router returns it, and the path map lacks it.
import { uniqueBy } from "../../graph/collections.js";
import { END, type Outcome, type Scalar, type Write } from "../../graph/graph.js";
import { askedBy, isRelative, known, mayHold, testsOf, type Known } from "../../check/model/abstract.js";
import { isFork } from "../../check/model/places.js";
import { writesIn, type LangGraph, type LangGraphEdge, type LangGraphNode } from "../read/model.js";
import type { Relay } from "../read/relays.js";
import type { Constant } from "../read/written.js";
import type { LangGraphAnalysis } from "./analyse.js";
import { constantsOf, isHandedBack, lastNodesOf, mayWriteUnseen, writtenAt } from "./held.js";
import { finding, type LangGraphFinding } from "./messages.js";

/** A label, with the way of finishing on which a node writes it. */
interface Left extends Constant {
  outcome: Outcome;
  write: Write;
}

/** A node that writes a label, with its graph, which may be a subgraph, and the nodes between it and the router. */
interface Writer {
  home: LangGraph;
  node: LangGraphNode;
  between: LangGraphNode[];
}

/** `all` are the project's graphs. */
export function checkRelayedLabels(analysis: LangGraphAnalysis, all: readonly LangGraph[]): LangGraphFinding[] {
  const { graph } = analysis;
  const found = graph.leaving!.flatMap(({ from, edge }) =>
    (edge.relays ?? []).flatMap((relay) =>
      writersBefore(analysis, from, relay.field).flatMap(({ home, node, between }) => {
        const left = labelsOf(home, node, relay);
        const fitting = left.filter(({ value }) => fits(graph, edge, relay, value));
        // The node and the router may both go by one thing, in ways that are not followed.
        const sure = !edge.uses!.some((field) => field !== relay.field && node.uses!.includes(field));
        return left
          .filter((one) => !fitting.includes(one) && isReturned(one, relay, edge, between, fitting))
          .filter((one) => one.outcome.when === true || !suitsAnother(all, node, one))
          .map(({ value, span }) => ({ from, edge, relay, writer: node.name, label: String(value), span, sure }));
      }),
    ),
  );
  return uniqueBy(found, ({ from, label }) => JSON.stringify([from, label])).map((one) => {
    const { from: node, edge, relay, writer, label, span, sure } = one;
    const field = relay.key === undefined ? relay.field : `${relay.field}.${relay.key}`;
    const shared = { node, writer, field, label, sure };
    return isLookedUp(edge, relay)
      ? finding("route-mismatch", span, { ...shared, labels: edge.table.map((row) => row.label) })
      : finding("unknown-node", span, { ...shared, nodes: graph.nodes.map(({ name }) => name) });
  });
}

function isLookedUp({ kind }: LangGraphEdge, { isSent }: Relay): boolean {
  return kind === "table" && !isSent;
}

function fits({ nodes }: LangGraph, edge: LangGraphEdge, relay: Relay, value: Scalar): boolean {
  if (isLookedUp(edge, relay)) return edge.table.some(({ label }) => label === String(value));
  return value === END || nodes.some(({ name }) => name === value);
}

/** The nodes whose write is sure to get to a router: its own, or one that plain edges lead on from. */
function writersBefore({ graph, flow, children }: LangGraphAnalysis, from: string, field: string): Writer[] {
  const live = new Map(flow.liveNodes().map((index) => [graph.nodes[index]!.name, graph.nodes[index]!]));
  const isParallel = flow.liveMoves().some(isFork);
  const ways = new Map<string, LangGraphNode[]>([[from, []]]);
  const writers: Writer[] = [];
  for (const [name, between] of ways) {
    const node = live.get(name);
    const [child] = children.get(name) ?? [];
    const channel = graph.fields.find((one) => one.name === field)!;
    if (node && child && isHandedBack(channel, node) && !node.mayGoAnywhere) {
      // A router in the subgraph may keep some labels from its end.
      const lasts = lastNodesOf(child).filter(({ edge }) => edge?.kind === "fixed");
      for (const inner of lasts.flatMap((last) => writersBefore(child as LangGraphAnalysis, last.name, field)))
        writers.push({ ...inner, between: [...inner.between, ...between] });
    }
    if (!node?.written || node.body.mutations.some((one) => one.field === field)) continue;
    if (node.written.some((one) => one.field === field && one.is !== "kept"))
      writers.push({ home: graph, node, between });
    else if (!isParallel && !mayWriteUnseen(node, field)) {
      for (const { from: earlier, edge } of graph.leaving!) {
        const leads = edge.kind === "fixed" && edge.choices[0]!.route.targets[0]!.node === name;
        if (leads && !ways.has(earlier)) ways.set(earlier, [node, ...between]);
      }
    }
  }
  return writers;
}

function labelsOf({ fields }: LangGraph, node: LangGraphNode, { field: name, key }: Relay): Left[] {
  const field = fields.find((one) => one.name === name)!;
  return node.outcomes.flatMap((outcome) =>
    outcome.writes
      .filter((write) => write.field === name && (!outcome.goto || outcome.keepsEdge))
      .flatMap((write) => {
        // One key can have several values, and the outcome knows which of them are its own.
        const own = write.transfers.flatMap((transfer) => (transfer.kind === "set" ? [transfer.value] : []));
        return writtenAt(node, write)
          .flatMap((written) => {
            const constants = constantsOf(field, written, key) ?? [];
            const isTold = field.combine === "replace" && written.form === "scalar";
            return constants.filter(
              ({ value }) => value && typeof value === "string" && (!isTold || own.includes(value)),
            );
          })
          .map((label) => ({ ...label, outcome, write }));
      }),
  );
}

/** Whether the router gets as far as returning a label, given what else is written with it and after it. */
function isReturned(
  { value, outcome }: Left,
  { field, key, when, isScreened }: Relay,
  { uses = [] }: LangGraphEdge,
  between: readonly LangGraphNode[],
  fitting: readonly Left[],
): boolean {
  const later = new Set(
    between.flatMap(({ written = [] }) => written.filter(({ is }) => is !== "kept").map((one) => one.field)),
  );
  const valueOf = (name: string): Known => {
    if (name === field) return key === undefined ? known(value) : { not: [], truthy: true };
    const write = outcome.writes.find((one) => one.field === name);
    return write && !later.has(name) ? constantOf(write) : undefined;
  };
  const tested = testsOf(when).flatMap(askedBy);
  // What is written only beside this label, such as an error, may be what turns the router away from it.
  const isMark = (write: Write): boolean =>
    write.field !== field &&
    uses.includes(write.field) &&
    !write.transfers.every(isRelative) &&
    (!constantOf(write) || when === true) &&
    (tested.includes(write.field) ||
      !fitting.some((other) => other.outcome !== outcome && other.outcome.writes.some((one) => isAlike(one, write))));
  // So may the very test that made the node choose it.
  const isForeseen =
    testsOf(outcome.when).some(({ variable }) => variable !== field && tested.includes(variable)) &&
    !fitting.some((other) => other.outcome.when === outcome.when);
  const isAnswered = between.some(
    (node) => node.uses?.includes(field) && writesIn(node).some((one) => uses.includes(one.field)),
  );
  return !isScreened && !isForeseen && !isAnswered && mayHold(when, valueOf) && !outcome.writes.some(isMark);
}

function constantOf({ sure, transfers: [first, other] }: Write): Known {
  if (!sure || !first || other) return undefined;
  if (first.kind === "move") return first.scale === 0 && first.min === first.max ? known(first.min) : undefined;
  return first.kind === "set" ? known(first.value) : undefined;
}

function isAlike(a: Write, b: Write): boolean {
  return a.field === b.field && JSON.stringify(a.transfers) === JSON.stringify(b.transfers);
}

/** A function that serves several nodes may pick, by the state, a label that only another of them leads on with. */
function suitsAnother(all: readonly LangGraph[], own: LangGraphNode, { write, value }: Left): boolean {
  return all.some(({ nodes }) =>
    nodes.some(
      (node) =>
        node !== own && writtenAt(node, write).length > 0 && node.edge?.table.some(({ label }) => label === value),
    ),
  );
}
