// Reads what `S.graph()` was given into a `Graph`.
import { finding } from "../../diagnostics/messages.js";
import { START, type Field, type Graph, type Node, type Shape } from "../../graph/graph.js";
import { isVague, propertyType, spanOf, type Checker, type ts, type Type } from "../../typescript/index.js";
import type { Guard, Single, SpecValue, Value } from "../evaluate/index.js";
import { readBudget } from "./budget.js";
import { readField, type TypedField } from "./fields.js";
import { changedBySchema, checkInputSchema, defaultsOf } from "./input-schema.js";
import { readMigration } from "./migration.js";
import { readNode } from "./nodes.js";
import { checkPayloads, type Payload } from "./payloads.js";
import { Unreadable, valueNode, type Part, type Reader } from "./reader.js";
import { readEdge } from "./routes.js";
import { readRules } from "./rules.js";
import { withSchemaCalls } from "./schema-calls.js";
import { mutationsThroughPayloads } from "./shared-payloads.js";
import { readVariables } from "./variables.js";

/** The most nodes of a spec, with those of its subgraphs. */
const MOST_NODES = 2000;

const KEYS = ["start", "nodes", "edges", "input", "output", "inputSchema", "migrate", "budget", "rules"];

/** What is known of one graph while its nodes and edges are read. */
export interface GraphEnv {
  reader: Reader;
  fields: ReadonlyMap<string, Field>;
  typed: ReadonlyMap<string, TypedField>;
  context?: Type | undefined;
  inputSchema?: Part | undefined;
  payloads: Payload[];
  /** What each node is sent, by the place of the `send`. */
  sent: Map<string, Map<ts.Node, Value>>;
  /** Is told of each send, with the paths on which it goes to that node. */
  onSend?: (node: string, send: Single & { kind: "send" }, guard: Guard) => void;
  /** The function of each `each` node, and its `this`. */
  workers: Map<string, { fn: Part; self: Value }>;
  /** The payload type of each `each` node. */
  taken: Map<string, Type | undefined>;
  /** The nodes whose `run.visit` and `run.step` are variables. Each task of an `each` node has its own. */
  counted?: Set<string>;
}

export interface ReadGraph {
  graph: Graph;
  typed: ReadonlyMap<string, TypedField>;
  context: Type | undefined;
}

export function readGraph(reader: Reader, spec: SpecValue, name: string, type: () => Type | undefined): ReadGraph {
  reader.open.push(spec);
  try {
    return readOpenGraph(reader, spec, name, type);
  } finally {
    reader.open.pop();
  }
}

function readOpenGraph(reader: Reader, spec: SpecValue, name: string, type: () => Type | undefined): ReadGraph {
  const call = spec.node as ts.CallExpression;
  const partOf = (value: Value, node: ts.Node): Part => ({ value, node, key: node, type: () => undefined });
  if (spec.options) reader.entries(partOf(spec.options.value, call), spec.options.part, spec.options.keys);
  if (spec.typeError) {
    reader.claim(call);
    reader.invalid(call.expression, spec.typeError);
  }
  const whole = partOf(spec.definition, call.arguments[0] ?? call);
  const parts = reader.entries(whole, "graph", KEYS);
  const required = (key: string): Part =>
    parts.get(key) ?? reader.invalid(call.expression, { kind: "missing-key", key });
  const nodeParts = reader.entries(required("nodes"), { key: "nodes" });
  reader.nodesRead += nodeParts.size;
  if (reader.nodesRead > MOST_NODES) {
    reader.isTooLarge = true;
    reader.refuse(finding("too-large", spanOf(required("nodes").key), { nodes: reader.nodesRead, most: MOST_NODES }));
  }

  const specTypes = [type(), reader.ev.checker.getTypeAtLocation(call)];
  const fieldParts = reader.entries(
    partOf(spec.fields, "node" in spec.fields && spec.fields.node ? spec.fields.node : call.expression),
    "state",
  );
  const typed = new Map(
    all(reader, fieldParts, (key, part) => [key, readField(reader, key, part, specTypes)] as const),
  );
  const fields = new Map([...typed].map(([key, { field }]) => [key, field]));
  const context = contextOf(reader.ev.checker, specTypes[0] ?? specTypes[1]);
  // A model in the context may be called by code that is out of sight, and must be metered there too.
  for (const library of context ? reader.ev.modelCalls.reach.librariesIn(context) : [])
    reader.ev.libraryChoice.noteModel(library);
  const env: GraphEnv = {
    reader,
    fields,
    typed,
    context,
    inputSchema: parts.get("inputSchema"),
    payloads: [],
    sent: new Map(),
    workers: new Map(),
    taken: new Map(),
    counted: new Set(),
  };
  const shapes: [string, Shape][] = [["fields", { entries: [...typed].map(([key, { shape }]) => [key, shape]) }]];

  const fieldList = (key: "input" | "output"): Graph["output"] => {
    const part = parts.get(key);
    if (!part) return undefined;
    reader.claim(part.node);
    const list = reader
      .items(part, { key })
      .map((item) => ({ name: reader.constant(item, "string", "field-name"), span: spanOf(valueNode(item)) }));
    for (const { name: field, span } of list) {
      if (!fields.has(field))
        reader.report(finding("unknown-field", span, { field, fields: [...fields.keys()], by: { kind: key } }));
    }
    shapes.push([key, { items: list.map((item) => item.name) }]);
    return list.filter((item) => fields.has(item.name));
  };
  const input = reader.attempt(() => fieldList("input"))?.map((item) => item.name);
  const output = reader.attempt(() => fieldList("output"));
  if (parts.has("inputSchema")) checkInputSchema(env, required("inputSchema"), input);
  for (const key of ["inputSchema", "migrate"]) if (parts.has(key)) shapes.push([key, { is: "anything" }]);
  const { budget, shape: ofBudget } =
    (parts.has("budget") && reader.attempt(() => readBudget(reader, required("budget")))) || {};
  if (ofBudget) shapes.push(["budget", ofBudget]);

  const start = reader.attempt(() => readEdge(env, START, required("start")));
  const nodes = reader.attempt(() => all(reader, nodeParts, (key, part) => readNode(env, key, part)));
  const edgeParts = parts.has("edges") ? reader.entries(required("edges"), { key: "edges" }) : new Map<string, Part>();
  const edges = all(reader, edgeParts, (key, part) => ({ key, part, ...readEdge(env, key, part) }));
  if (!start || !nodes) throw new Unreadable();

  const byName = new Map<string, Node>(nodes.map(({ node }) => [node.name, node]));
  for (const { key, part, edge } of edges) {
    const node = byName.get(key);
    if (node) node.edge = edge;
    else {
      reader.report(finding("unknown-node", spanOf(part.key), { name: key, nodes: [...byName.keys()] }));
      reader.isBroken = true;
    }
  }
  checkPayloads(reader, env.payloads, env.taken);
  for (const { node } of nodes) node.body.mutations.push(...mutationsThroughPayloads(env, node.name));
  shapes.push(["start", start.shape], ["nodes", { entries: nodes.map(({ node, shape }) => [node.name, shape]) }]);
  if (parts.has("edges")) shapes.push(["edges", { entries: edges.map(({ key, shape }) => [key, shape]) }]);
  const ruled = parts.has("rules") ? readRules(env, required("rules"), [...byName.values()]) : undefined;
  if (ruled) shapes.push(["rules", ruled.shape]);
  const graph: Graph = {
    name,
    span: spanOf(call.expression),
    fields: [...fields.values()],
    variables: readVariables(env, fieldParts),
    start: env.inputSchema ? withSchemaCalls(reader.ev, start.edge, env.inputSchema) : start.edge,
    nodes: [...byName.values()],
    input,
    output,
    hasInputSchema: parts.has("inputSchema"),
    defaulted: defaultsOf(reader.ev.checker, parts.get("inputSchema")),
    changedBySchema: env.inputSchema && {
      fields: changedBySchema(env, env.inputSchema),
      span: spanOf(env.inputSchema.key),
    },
    takesContext: context !== undefined && !isVague(context),
    rules: ruled?.rules,
    hasMigration: parts.has("migrate"),
    integration: reader.ev.modelLibrary?.integration,
    budget,
    isMetered: reader.ev.isMetered || reader.ev.modelLibrary !== undefined,
    readsUsage: reader.ev.sources.files.some(({ text }) => /\busage\b/.test(text)),
    shape: { entries: shapes },
  };
  graph.migration = reader.attempt(() => readMigration(env, graph, parts.get("migrate")));
  return { graph, typed, context };
}

function contextOf(checker: Checker, spec: Type | undefined): Type | undefined {
  const takes = propertyType(checker, propertyType(checker, spec, "~types"), "context");
  const parameter = takes?.getCallSignatures()[0]?.parameters[0];
  return parameter && checker.getTypeOfSymbol(parameter);
}

/** Reads every entry, and gives up only after each has had its say. */
function all<T>(reader: Reader, parts: ReadonlyMap<string, Part>, read: (key: string, part: Part) => T): T[] {
  const results: (T | undefined)[] = [];
  for (const [key, part] of parts)
    if (!reader.isCircular && !reader.isTooLarge) results.push(reader.attempt(() => read(key, part)));
  if (results.length < parts.size || results.includes(undefined)) throw new Unreadable();
  return results as T[];
}
