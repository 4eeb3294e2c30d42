// Derives a `Graph` from a builder's calls.
import { finding, type Finding } from "../../diagnostics/messages.js";
import { SURE_PAUSE } from "../../graph/effects.js";
import { END, START, type Edge, type Graph, type Node } from "../../graph/graph.js";
import { gotosOf } from "../../graph/queries.js";
import { spanOf, syntaxPart } from "../../typescript/index.js";
import { Reader } from "../../read/spec/reader.js";
import { applyEnds, fixedEdge, readRouter } from "./edges.js";
import { readChannel } from "./fields.js";
import type { Reading } from "./follow.js";
import type { Library } from "./library.js";
import {
  callsOf,
  isKept,
  writesIn,
  type Builder,
  type LangGraph,
  type LangGraphField,
  type Name,
  type NodeCall,
  type RouterCall,
} from "./model.js";
import { readNode, routeTo, type ReadNode } from "./nodes.js";
import type { LoadedProject } from "./program.js";
import { lacksIn, sentBy } from "./sends.js";
import { unguardedSettings } from "./settings.js";
import { functionAround, nameAt } from "./syntax.js";
import { hasSeveralTasks, withTasksApart } from "./tasks.js";
import { merged } from "./together.js";

export interface Derived {
  graph: LangGraph;
  /** The faults that show while reading. */
  findings: Finding[];
  /** The nodes whose result could not be followed. */
  opaque: string[];
}

export function deriveGraph(
  library: Library,
  builder: Builder,
  usersOf: LoadedProject["usersOf"],
  childOf: (builder: Builder) => Graph | undefined,
): Derived {
  const { ev } = library;
  const { state, site } = builder;
  const span = spanOf(syntaxPart(site, "expression") ?? site);
  const fields = new Map(state.channels.map((channel) => [channel.name, readChannel(ev, channel)]));
  const typed = new Map(
    [...fields].map(([name, field]) => [name, { field, holds: undefined, write: undefined, shape: null }]),
  );
  const reader = new Reader(ev);
  const reading: Reading = {
    reader,
    library,
    state,
    nodes: callsOf(builder, "node").map(({ name }) => name.text),
    defaults: builder.defaults,
    fields,
    typed,
    payloads: [],
    sent: new Map(),
    workers: new Map(),
    taken: new Map(),
    sends: [],
    onSend: (node, send, guard) => reading.sends.push(sentBy(reading, node, send, guard)),
  };
  const added = new Map(callsOf(builder, "node").map((call) => [call.name.text, call]));
  const read = (call: NodeCall, isSent: boolean): ReadNode =>
    readNode(reading, call, isSent, call.subgraph && childOf(call.subgraph));

  // Only the routes tell which nodes are sent a payload, so those nodes are read again.
  const first = [...added.values()].map((call) => read(call, false));
  const nodes = first.map(({ node }) => node);
  const leaving = edgesOf(reading, builder, nodes);
  const routed = reading.sends.splice(0);
  const routes = [...leaving.flatMap(({ edge }) => edge.choices.map(({ route }) => route)), ...nodes.flatMap(gotosOf)];
  const targets = routes.flatMap((route) => route.targets);
  const all = first.map((one) =>
    targets.some(({ node, send }) => send && node === one.node.name) ? read(added.get(one.node.name)!, true) : one,
  );

  const sending = routes.filter((route) => route.targets.some(({ send }) => send));
  const edgeFrom = (name: string): Edge | undefined => {
    const own = leaving.filter(({ from }) => from.text === name).map(({ edge }) => edge);
    const fanned = hasSeveralTasks(name, sending) ? all.find(({ node }) => node.name === name)?.node : undefined;
    return own.length > 0 ? merged(fanned ? own.map((edge) => withTasksApart(edge, fanned)) : own) : undefined;
  };
  const breakpoints = callsOf(builder, "compile").flatMap((call) => call.breakpoints);
  const isNamed = (name: string): boolean => targets.some(({ node }) => node === name);
  const unnamed = mayHideGotos(library, usersOf, builder)
    ? [...added.values()].map(({ name }) => name).filter(({ text }) => !isNamed(text))
    : [];
  for (const { node, unknowns } of all) {
    const { name, ends } = added.get(node.name)!;
    applyEnds(node, ends.length === 0 && unknowns.route ? unnamed : ends, unknowns.route, isNamed);
    node.edge = edgeFrom(node.name);
    for (const outcome of node.edge ? [] : node.outcomes) outcome.keepsEdge = false;
    // A node with no edge ends its branch.
    if (node.outcomes.length === 0 || node.outcomes.some(({ goto }) => !goto))
      node.edge ??= fixedEdge(node.span, routeTo({ ...name, text: END }));
    const joins = callsOf(builder, "edge").filter(({ from, to }) => from.length > 1 && to.text === node.name);
    node.waitsFor = joins.map(({ from }) => ({
      sources: from.map(({ text }) => text),
      span: spanOf(from[0]!.syntax.parent),
    }));
    node.plainSources = callsOf(builder, "edge").flatMap(({ from, to }) =>
      from.length === 1 && to.text === node.name ? from[0]!.text : [],
    );
    node.join ||= joins.length > 0;
    if (breakpoints.includes(node.name)) {
      node.body.effects.push({ kind: "pause", span: node.span });
      for (const outcome of node.outcomes) outcome.effects = [SURE_PAUSE, ...outcome.effects];
    }
  }
  for (const { from } of leaving.filter(({ from: { text } }) => text !== START && !added.has(text)))
    reader.report(finding("unknown-node", spanOf(from.syntax), { name: from.text, nodes: [...added.keys()] }));

  const sends = [...routed, ...all.flatMap((one) => one.sends)];
  const graph: LangGraph = {
    name: nameAt(site),
    span,
    fields: [...fields.values()].map((field) =>
      isLeftToCaller(field, all) ? { ...field, initial: undefined } : field,
    ),
    start: edgeFrom(START) ?? fixedEdge(span, routeTo({ text: END, syntax: site })),
    nodes: all.map(({ node }) => node),
    input: state.input,
    output: state.output?.map((name) => ({ name, span })),
    hasInputSchema: false,
    hasMigration: false,
    shape: null,
    leaving: leaving.map(({ from, edge }) => ({ from: from.text, edge })),
    sends,
    settings: unguardedSettings(library, builder),
  };
  graph.lacks = lacksIn(reading, builder, graph, sends);
  const isOpaque = ({ node, unknowns }: ReadNode): boolean =>
    unknowns.route && !node.child && !added.get(node.name)!.toolNode;
  return { graph, findings: reader.findings, opaque: all.filter(isOpaque).map(({ node }) => node.name) };
}

/** A number that has no default, and that nodes only write back, starts wherever its caller puts it. */
function isLeftToCaller({ name, numeric, hasInitial }: LangGraphField, all: readonly ReadNode[]): boolean {
  const writes = all.flatMap(({ node }) => writesIn(node)).filter(({ field }) => field === name);
  return numeric && !hasInitial && writes.length > 0 && writes.every(({ transfers }) => transfers.every(isKept));
}

/** With a router that has no map, LangGraph asks for no `ends`, so a tool or a subgraph may go to any node unannounced. */
function mayHideGotos({ ev }: Library, usersOf: LoadedProject["usersOf"], builder: Builder): boolean {
  const home = builder.site.getSourceFile();
  const usesCommands = ev.sources.program
    .codeFiles()
    .some((file) => /\bnew Command\b/.test(file.text) && usersOf([file.fileName]).has(home.fileName));
  return callsOf(builder, "router").some(({ paths }) => !paths) && usesCommands;
}

function edgesOf(reading: Reading, { calls }: Builder, nodes: readonly Node[]): { from: Name; edge: Edge }[] {
  // One large router often serves every node.
  const unmapped = new Map<unknown, Edge>();
  const read = (call: RouterCall): Edge => {
    const { value, syntax } = call.router;
    const key = !call.paths && value.kind === "function" && !functionAround(value.node) ? value.node : call;
    if (!unmapped.has(key)) unmapped.set(key, readRouter(reading, call, nodes));
    return { ...unmapped.get(key)!, span: spanOf(syntax) };
  };
  return calls.flatMap((call) => {
    if (call.kind === "router") return { from: call.from, edge: read(call) };
    return call.kind === "edge"
      ? call.from.map((from) => ({ from, edge: fixedEdge(spanOf(call.to.syntax), routeTo(call.to)) }))
      : [];
  });
}
