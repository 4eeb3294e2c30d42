import { finding } from "../../diagnostics/messages.js";
import type { Setting } from "../../diagnostics/wording/source.js";
import { emptyBody, END, START, type Limit, type Node, type Shape } from "../../graph/graph.js";
import { spanOf, ts } from "../../typescript/index.js";
import { typeOf } from "../evaluate/index.js";
import { followFunction, payloadType } from "./body.js";
import { readCallees } from "./callees.js";
import type { GraphEnv } from "./graph.js";
import { outcomesOf } from "./outcomes.js";
import { valueNode, type Part } from "./reader.js";
import { readEdge, readTarget } from "./routes.js";
import { readSubgraph } from "./subgraphs.js";

const KINDS = ["run", "each", "graph"] as const;
const KEYS = [...KINDS, "limit", "join", "retry", "timeout", "onError", "keepWrites", "calls"];
const FUNCTION: Shape = { is: "function" };

export function readNode(env: GraphEnv, name: string, part: Part): { node: Node; shape: Shape } {
  const { reader } = env;
  if (name === END || name === START) reader.invalid(part.key, { kind: "node-name", name });
  const bare = part.value.kind !== "object" || invokeOf(env, part) !== undefined;
  const options = bare ? new Map([["run", part]]) : reader.entries(part, "node", KEYS);
  const [kind, ...others] = KINDS.filter((key) => options.has(key));
  if (!kind || others.length > 0) return reader.invalid(part.key, { kind: "node-kind", node: name });

  if (kind !== "each") env.counted?.add(name);
  const claim = reader.claim(part.node);
  const invoke = kind === "run" ? invokeOf(env, options.get(kind)!) : undefined;
  const work = invoke ?? options.get(kind)!;
  const node: Node = {
    name,
    span: spanOf(part.key),
    kind,
    bare,
    body: emptyBody(),
    outcomes: [],
    edge: undefined,
    onError: undefined,
    limit: undefined,
    join: false,
    attempts: 1,
    guarded: options.has("retry") || options.has("timeout"),
    child: undefined,
    callees: [],
  };
  const workShape: Shape = kind === "graph" || invoke ? { is: "anything" } : FUNCTION;
  const shapes: [string, Shape][] = [[kind, workShape]];
  for (const [key, option] of options) {
    const shape = key === kind ? undefined : reader.attempt(() => readOption(env, node, key, option));
    if (shape !== undefined) shapes.push([key, shape]);
  }

  if (node.keepWrites && (kind !== "graph" || !options.has("onError")))
    reader.invalid(options.get("keepWrites")!.key, { kind: "keep-writes" });
  if (kind === "graph") node.child = readSubgraph(env, name, work, claim);
  else {
    if (!reader.isFunction(work.value)) reader.notStatic(work, work.value.kind === "spec" ? "spec-as-node" : "node");
    if (kind === "each") {
      env.taken.set(name, payloadType(reader.ev, work.value, work.type()));
      env.workers.set(name, { fn: work, self: part.value });
    }
    const given = {
      fields: env.fields,
      takes: kind === "each" ? "payload" : "state",
      claim,
      context: env.context,
      self: invoke ? options.get(kind)!.value : bare ? undefined : part.value,
      visit: kind === "each" ? undefined : { node: name, isOver: false },
    } as const;
    const { body, result } = followFunction(reader, work, given, (returned, activation) => ({
      outcomes: outcomesOf(env, name, returned, valueNode(work), claim),
      callees: readCallees(env, activation),
    }));
    Object.assign(node, { body, outcomes: result.outcomes, callees: result.callees() });
  }
  return { node, shape: bare ? workShape : { entries: shapes } };
}

/** The function of a library's object, which is known by its type alone. */
function invokeOf({ reader: { ev } }: GraphEnv, part: Part): Part | undefined {
  const { value } = part;
  const isInstance = value.kind === "object" && !ts.isObjectLiteralExpression(value.node);
  const type = value.kind === "unknown" ? typeOf(ev, value) : isInstance ? part.type() : undefined;
  for (const library of ev.libraries) {
    const invoke = type && library.nodeFunctionOf?.(ev, type);
    if (!invoke) continue;
    ev.libraryChoice.noteModel(library);
    return { ...part, value: ev.ofType(valueNode(part), () => invoke), type: () => invoke };
  }
  return undefined;
}

function readOption(env: GraphEnv, node: Node, key: string, option: Part): Shape {
  const { reader } = env;
  switch (key) {
    case "join":
      return (node.join = reader.constant(option, "boolean", { key: "join" }));
    case "keepWrites":
      return (node.keepWrites = reader.constant(option, "boolean", { key: "keepWrites" }));
    case "onError": {
      const { edge, shape } = readEdge(env, node.name, option);
      node.onError = edge;
      return shape;
    }
    case "calls":
      reader.ev.isMetered = true;
      node.calls = reader.constant(option, "number", { key });
      return Number.isSafeInteger(node.calls) && node.calls >= 0
        ? node.calls
        : reader.invalid(valueNode(option), { kind: "range", setting: key });
    case "timeout":
      return setting(env, option, "timeout", (ms) => ms > 0);
    case "retry": {
      node.attempts = null;
      if (option.value.kind !== "object") return { is: "anything" };
      const entries = [...reader.entries(option, { key: "retry" }, ["attempts", "delay", "when"])].map(
        ([name, part]): [string, Shape] => {
          if (name === "when") return [name, { is: "anything" }];
          if (name === "delay") return [name, setting(env, part, "delay", (ms) => ms >= 0)];
          const attempts = setting(env, part, "attempts", isCount);
          if (typeof attempts === "number" && attempts < Infinity) node.attempts = attempts;
          return [name, attempts];
        },
      );
      return { entries };
    }
    default: {
      const { limit, shape } = readLimit(env, option);
      node.limit = limit;
      return shape;
    }
  }
}

function isCount(n: number): boolean {
  return n === Infinity || (Number.isSafeInteger(n) && n >= 1);
}

/** A number that no proof rests on, so that it may come from the environment. */
function setting({ reader }: GraphEnv, part: Part, name: Setting, isValid: (n: number) => boolean): Shape {
  const { value } = part;
  if (value.kind !== "constant" || typeof value.value !== "number") return { is: "anything" };
  return isValid(value.value) ? value.value : reader.invalid(valueNode(part), { kind: "range", setting: name });
}

function readLimit(env: GraphEnv, option: Part): { limit: Limit; shape: Shape } {
  const { reader } = env;
  const isPlain = option.value.kind !== "object";
  const entries = isPlain ? new Map([["max", option]]) : reader.entries(option, "limit", ["max", "else", "per"]);
  const [given, otherwise, per] = ["max", "else", "per"].map((key) => entries.get(key));
  if (!given) return reader.notStatic(option, "limit");
  if (given.value.kind === "unknown" || given.value.kind === "choice")
    reader.refuse(finding("not-static", spanOf(valueNode(given)), { kind: "limit" }));
  const max = reader.constant(given, "number", "max");
  if (!isCount(max)) reader.invalid(valueNode(given), { kind: "range", setting: "limit" });
  const limit: Limit = {
    max,
    span: spanOf(option.node),
    else: otherwise && readTarget(env, otherwise),
    per: per && readTarget(env, per),
  };
  const shapes: [string, Shape][] = [["max", max]];
  if (limit.else) shapes.push(["else", limit.else.node]);
  if (limit.per) shapes.push(["per", limit.per.node]);
  return { limit, shape: isPlain ? max : { entries: shapes } };
}
