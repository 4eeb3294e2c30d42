// What the source says of one LangGraph graph, in its own terms and order. The `Graph` is derived from this.
import type { Edge, Field, Graph, Node, Outcome, Span, Transfer, Write } from "../../graph/graph.js";
import type { ts, Type } from "../../typescript/index.js";
import type { Guard } from "../../read/evaluate/guards.js";
import type { Value } from "../../read/evaluate/values.js";
import type { Lack } from "./payloads.js";
import type { PlainEcho } from "./plain-echoes.js";
import type { Habits } from "./reducers.js";
import type { Relay } from "./relays.js";
import type { Sent } from "./sends.js";
import type { Setting } from "./settings.js";
import type { Unread } from "./unread.js";
import type { Written } from "./written.js";

/** A `Graph`, with what only LangGraph's own moves and checks need. */
export interface LangGraph extends Graph {
  nodes: LangGraphNode[];
  fields: LangGraphField[];
  /** Each `addEdge` and `addConditionalEdges` on its own. A node's `edge` is all of its own in one. */
  leaving?: { from: string; edge: LangGraphEdge }[];
  sends?: Sent[];
  lacks?: Lack[];
  settings?: Setting[];
}

export interface LangGraphField extends Field {
  /** Of its reducer, if that can be followed. */
  habits?: Habits | undefined;
}

export interface LangGraphEdge extends Edge {
  /** The channels that its router reads. */
  uses?: string[];
  relays?: Relay[];
  /** What it returns is not in the code, and may be a list. */
  mayFork?: boolean;
  /** Its choices apart from those that stand for the relays. */
  stated?: Edge["choices"];
}

export interface LangGraphNode extends Node {
  outcomes: LangGraphOutcome[];
  /** The join edges into it. Each fires only once all of its sources have run. */
  waitsFor?: { sources: string[]; span: Span }[];
  /** The nodes that have an edge of their own to it. */
  plainSources?: string[];
  /** It may return a `goto` that neither its outcomes nor its `ends` show. */
  mayGoAnywhere?: boolean;
  /** Its `onError` may be tried several times too. */
  retriesHandler?: boolean;
  /** Its changes of the state in place that it does not return. */
  lostChanges?: Span[];
  /** Whether the code behind it, or any that this names, has a text. Declarations with the text `outside` are left out. */
  mentions?: (text: RegExp, outside?: RegExp) => boolean;
  isToolNode?: boolean;
  /** The channels that its function reads. */
  uses?: string[];
  /** The values that it is seen to write. */
  written?: Written[];
  /** The lists that it returns whole, in code that could not be followed. */
  plainEchoes?: PlainEcho[];
}

/** `keepsEdge`: the node's edge is followed as well as its `goto`. `isFromEnds`: only `ends` shows that `goto`. */
export type LangGraphOutcome = Outcome & { keepsEdge?: boolean; isFromEnds?: boolean };

/** An argument, or a part of one. A function's own syntax is the `node` of its value. */
export interface Argument {
  value: Value;
  syntax: ts.Node;
}

/** A node's name. One that only a run can tell has its source text in angle brackets. */
export interface Name {
  text: string;
  syntax: ts.Node;
}

/** One `new StateGraph`, as one caller builds it. */
export interface Builder {
  site: ts.Node;
  state: GraphState;
  /** `addSequence` and the other shorthands are spelt out. */
  calls: RecordedCall[];
  /** Why the calls may not be the whole graph. */
  gaps: (Unread & { syntax: ts.Node })[];
  /** The paths on which it is made. */
  guard: Guard;
  /** What `setNodeDefaults` gives the nodes that have none of their own. */
  defaults?: { attempts: NodeCall["attempts"]; hasHandler: boolean };
  /** Its compiled graph is given `withRetry`. */
  isRetried?: boolean;
  /** The readings of the same shape that this one stands for. Their callers may give them other models. */
  alike?: Builder[];
}

export type BuilderCall = NodeCall | EdgeCall | RouterCall | CompileCall;
export type RecordedCall = BuilderCall & { site: ts.Node; guard: Guard };

export interface NodeCall {
  kind: "node";
  name: Name;
  action: Argument;
  /** Such as `retryPolicy` and `errorHandler`. */
  options: ReadonlyMap<string, Argument>;
  ends: Name[];
  /** By its `retryPolicy`, if it has one. `null` if only a run can tell. */
  attempts: number | null | undefined;
  subgraph: Builder | undefined;
  /** The arguments of `new ToolNode`, if it is one. */
  toolNode: Argument[] | undefined;
}

export interface EdgeCall {
  kind: "edge";
  /** Several make a join. */
  from: Name[];
  to: Name;
}

export interface RouterCall {
  kind: "router";
  from: Name;
  router: Argument;
  paths: { label: string; to: Name; syntax: ts.Node }[] | undefined;
}

export interface CompileCall {
  kind: "compile";
  options: ReadonlyMap<string, Argument>;
  /** The nodes of `interruptBefore` and `interruptAfter`. */
  breakpoints: string[];
  /** Those, with any that it has only on some condition. Absent if they are not known. */
  mayStopAt: string[] | undefined;
}

export interface GraphState {
  /** The main schema, or the object of channels. */
  schema: Argument | undefined;
  /** With those of the input and output schemas, and of the nodes' own. */
  channels: Channel[];
  /** It may have channels that could not be read. */
  open: boolean;
  /** The state of a `MessageGraph` is a list of messages, with no keys. */
  keyless: boolean;
  input: string[] | undefined;
  output: string[] | undefined;
  /** The schema of the config or the context. */
  context: Argument | undefined;
}

export interface Channel extends Declaration {
  name: string;
  /** Its key. For a channel that LangGraph supplies, the place that names the schema. */
  syntax: ts.Node;
}

/** What an `Annotation`, a zod schema or the like says of one channel. */
export interface Declaration {
  /** `unread` where it is not known whether there is one. */
  reducer?: Argument | "messages" | "unread" | undefined;
  /** A value, or a function that makes it. */
  initial?: Argument | undefined;
  optional?: boolean;
  /** The zod function that made it, such as `number`. */
  zod?: string;
  type?: (() => Type | undefined) | undefined;
}

export function callsOf<Kind extends RecordedCall["kind"]>(
  { calls }: Builder,
  kind: Kind,
): (RecordedCall & { kind: Kind })[] {
  return calls.filter((call): call is RecordedCall & { kind: Kind } => call.kind === kind);
}

export function isCompiled({ calls }: Builder): boolean {
  return calls.some(({ kind }) => kind === "compile");
}

/** The `new StateGraph`, and each call of its methods. */
export function sitesOf({ site, calls }: Builder): ts.Node[] {
  return [site, ...calls.map((call) => call.site)];
}

export function writesIn({ outcomes }: Node): Write[] {
  return outcomes.flatMap(({ writes }) => writes);
}

/** Whether a write gives a number its own value. */
export function isKept(transfer: Transfer): boolean {
  return transfer.kind === "move" && transfer.scale === 1 && transfer.min === 0 && transfer.max === 0;
}
