// Reads what one node does.
import {
  emptyBody,
  END,
  type Field,
  type Graph,
  type Outcome,
  type Route,
  type Span,
  type Write,
} from "../../graph/graph.js";
import { descendants, spanOf, ts } from "../../typescript/index.js";
import { UNDEFINED } from "../../read/evaluate/values.js";
import { outcomesOf } from "../../read/spec/outcomes.js";
import { lostChanges } from "./changes.js";
import { deadStores } from "./dead-stores.js";
import { follow, type Reading } from "./follow.js";
import { callsOf, writesIn, type Argument, type LangGraphNode, type Name, type NodeCall } from "./model.js";
import { plainEchoes, type PlainEcho } from "./plain-echoes.js";
import type { Sent } from "./sends.js";
import { asOutcome, type Unknowns } from "./updates.js";
import type { Written } from "./written.js";

export interface ReadNode {
  node: LangGraphNode;
  unknowns: Unknowns;
  sends: Sent[];
}

export function routeTo({ text, syntax }: Name): Route {
  return { targets: [{ node: text, span: spanOf(syntax), send: false, count: "one" }], plural: false, open: undefined };
}

export function readNode(reading: Reading, call: NodeCall, isSent: boolean, child: Graph | undefined): ReadNode {
  const { name, options } = call;
  const span = spanOf(name.syntax);
  const { defaults, library } = reading;
  const attempts = call.attempts === undefined ? defaults?.attempts : call.attempts;
  const defer = options.get("defer")?.value;
  const node: LangGraphNode = {
    name: name.text,
    span,
    kind: isSent ? "each" : child ? "graph" : "run",
    bare: options.size === 0,
    body: emptyBody(),
    outcomes: [],
    edge: undefined,
    onError: undefined,
    limit: undefined,
    join: defer !== undefined && !(defer.kind === "constant" && !defer.value),
    attempts: call.subgraph?.isRetried ? null : attempts === undefined ? 1 : attempts,
    retriesHandler: defaults?.attempts !== undefined,
    guarded: options.has("retryPolicy") || options.has("timeout"),
    child,
    callees: [],
    mentions: (text, outside) => mentions(reading, call, text, outside),
    isToolNode: call.toolNode !== undefined,
  };
  const unknowns = { writes: false, route: false };
  const plain = (writes: Write[]): Outcome[] => [{ when: true, writes, goto: undefined, effects: [], span }];
  if (child) node.outcomes = plain(returnedBy(reading, child, span));
  else if (call.toolNode) node.outcomes = plain(reading.fields.has("messages") ? [guess("messages", span)] : []);
  else Object.assign(node, readAction(reading, node.name, call.action, isSent, unknowns));
  if (call.toolNode && library.ev.modelCalls.callsOfTools(call.toolNode[0]?.value ?? UNDEFINED) > 0) {
    node.body.counts = [{ kind: "model", most: Infinity, when: true, branch: 0 }];
    for (const outcome of node.outcomes) outcome.effects = node.body.counts;
  }
  // A tool or a subgraph can return a `Command` too.
  if (call.subgraph ?? call.toolNode) Object.assign(unknowns, { route: true, writes: !child });
  node.body.mayPause ||= unknowns.route;
  const hasOtherHandler = defaults?.hasHandler === true && !options.has("errorHandler");
  node.mayGoAnywhere = hasOtherHandler || (unknowns.route && call.ends.length === 0 && mayHideGoto(reading, call));

  const changed = new Set(node.body.mutations.map(({ field }) => field));
  for (const outcome of node.outcomes) {
    const writes = outcome.writes.map((write) => settle(reading, write, changed));
    const unsaid = [...reading.fields.keys()].filter(
      (field) => (unknowns.writes || changed.has("")) && !writes.some((write) => write.field === field),
    );
    outcome.writes = [...writes, ...unsaid.map((field) => guess(field, span))];
  }
  const handler = options.get("errorHandler");
  if (handler) {
    const { body, outcomes, lostChanges: lost = [] } = readAction(reading, node.name, handler, isSent, unknowns);
    node.lostChanges = [...(node.lostChanges ?? []), ...lost];
    const choices = outcomes.map(({ when, goto }) => ({ when, route: goto ?? routeTo({ ...name, text: END }) }));
    node.onError = { span: spanOf(handler.syntax), kind: "router", body, choices, table: [], missing: [] };
  }
  return { node, unknowns, sends: reading.sends.splice(0) };
}

/** Whether the code behind a node has a `goto`. That of a subgraph matters only if it is addressed to the parent. */
function mayHideGoto(reading: Reading, call: NodeCall): boolean {
  return mentions(reading, call, call.subgraph ? /\bPARENT\b|__parent__/ : /\bgoto\b/);
}

function mentions(reading: Reading, { action, subgraph, toolNode }: NodeCall, text: RegExp, outside?: RegExp): boolean {
  if (subgraph) return callsOf(subgraph, "node").some((inner) => mentions(reading, inner, text, outside));
  const code = [action, ...(toolNode ?? [])].flatMap(({ value, syntax }) =>
    value.kind === "function" ? value.node : syntax,
  );
  return code.some((one) => reading.library.ev.modelCalls.tracer.mentions(one, text, outside));
}

function readAction(
  reading: Reading,
  name: string,
  action: Argument,
  isSent: boolean,
  unknowns: Unknowns,
): Pick<LangGraphNode, "body" | "outcomes" | "uses" | "written" | "lostChanges" | "plainEchoes"> {
  const { ev } = reading.reader;
  let [uses, written]: [string[], Written[]] = [[], []];
  let lost: Span[] = [];
  let echoes: PlainEcho[] = [];
  const { body, result } = follow(reading, action, isSent ? "payload" : "state", (returned, seen) => {
    const paths = ev.now.guard;
    lost = lostChanges(reading, returned);
    echoes = plainEchoes(reading, returned, seen.isGivenUp && !isSent ? action.value : undefined);
    [uses, written] = [[...new Set(seen.uses.map(({ field }) => field))], []];
    const outcome = asOutcome(reading, returned, returnOfState(action), { unknowns, written, payload: seen.payload });
    ev.now.guard = paths;
    return outcomesOf(reading, name, outcome, action.syntax, { spans: [] });
  });
  const delegate = action.value.kind === "function" ? reading.library.ev.delegates.get(action.value.node) : undefined;
  for (const { field, at } of deadStores(delegate ?? action.value, (key) => reading.fields.has(key))) {
    const span = spanOf(at);
    const isHere = (other: Span): boolean => JSON.stringify(other) === JSON.stringify(span);
    if (!body.mutations.some((one) => isHere(one.span))) body.mutations.push({ field, span });
    if (!lost.some(isHere)) lost.push(span);
  }
  const { toParent } = reading.library;
  const leaving = [...toParent].map((command) => JSON.stringify(spanOf(command)));
  // A `Command` for the parent leaves the graph at once, so no edge follows it.
  const outcomes = result.map((one) => ({
    ...one,
    keepsEdge: !!one.goto && !leaving.includes(JSON.stringify(one.span)),
  }));
  return { body, outcomes, uses, written, lostChanges: lost, plainEchoes: echoes };
}

/** Where a node returns the state itself, which has no syntax of its own to point at. */
function returnOfState({ value, syntax }: Argument): ts.Node {
  if (value.kind !== "function") return syntax;
  const name = ts.isFunctionLike(value.node) ? value.node.parameters[0]?.name.getText() : undefined;
  const isIt = (node: ts.Node): boolean => ts.isReturnStatement(node) && node.expression?.getText() === name;
  return (name !== undefined && descendants(value.node, isIt)[0]) || syntax;
}

function guess(field: string, span: Span): Write {
  const transfers: Write["transfers"] = [{ kind: "unknown" }];
  return { field, span, sure: false, overwrites: false, transfers, echo: false, empty: false, guessed: true };
}

/** Corrects a write for LangGraph, where messages are merged by their ids and the state can be changed in place. */
function settle({ state }: Reading, write: Write, changed: ReadonlySet<string>): Write {
  const isMessages = state.channels.some(({ name, reducer }) => name === write.field && reducer === "messages");
  const isUnknown = changed.has(write.field) || isMessages;
  return {
    ...write,
    ...(isMessages && { echo: false, empty: false }),
    ...(isUnknown && { transfers: [{ kind: "unknown" }] }),
  };
}

/** A subgraph's update is its whole final state. */
function returnedBy({ fields }: Reading, child: Graph, span: Span): Write[] {
  const written = child.nodes.flatMap(writesIn);
  const isReturned = ({ name }: Field): boolean =>
    fields.has(name) && (child.output?.some((one) => one.name === name) ?? true);
  return child.fields.filter(isReturned).map(({ name }) => {
    const own = written.filter(({ field }) => field === name);
    const isKept = own.length === 0 && fields.get(name)!.combine === "replace";
    return {
      ...guess(name, span),
      ...(isKept && { transfers: [{ kind: "move", scale: 1, min: 0, max: 0 }] }),
      guessed: own.every(({ guessed }) => guessed),
    };
  });
}
