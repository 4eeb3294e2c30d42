// The graph that runtime/agents/ makes of a model and its tools. A module built from another shape would fail as `stale`.
import { END } from "../../graph/graph.js";
import { includesUndefined, isGeneric, propertyType, typeOfSchema, type ts } from "../../typescript/index.js";
import {
  ABSENT,
  callsOfSchema,
  constant,
  getMember,
  isLeftOut,
  native,
  objectOf,
  typeOf,
  UNDEFINED,
} from "../../read/evaluate/index.js";
import type { Evaluator, Property, Single, SpecValue, Value } from "../../read/evaluate/index.js";
import { Options } from "./options.js";
import type { AgentKind } from "./state-tools.js";
import { resolved, toolNode } from "./tool-node.js";

export function messagesField(ev: Evaluator, { library }: AgentKind, node: ts.Node): Value {
  return { kind: "field", of: "messages", initial: ev.list(node, []), reduce: undefined, node, library };
}

export function toolAgent(ev: Evaluator, kind: AgentKind, S: Value | undefined, options: Value, node: ts.Node): Value {
  if (options.kind !== "object" || options.unstable || (S && S.kind !== "definition")) return ev.unknown(node);
  const own = ["tools", "model", "prompt", "approve", "history", "response"];
  const ofModelNode = ["limit", "retry", "timeout"];
  const option = (key: string): Value => options.properties.get(key)?.value ?? UNDEFINED;
  const hasResponse = !isLeftOut(option("response"));
  const ask = native(([s = UNDEFINED, run = UNDEFINED]) => {
    const chosen = resolved(ev, option("model"), [run], node);
    resolved(ev, option("tools"), [run], node);
    resolved(ev, option("prompt"), [s, run], node);
    getMember(ev, s, constant("messages"), node);
    const call = kind.costOfRequest(ev, chosen, node);
    if (maySummarize(ev, option("history"), node)) ev.modelCalls.add(call, options.properties.get("history")!.node);
    ev.modelCalls.add(call, node);
    ev.mayThrow();
    const update = (more: Record<string, Value>): Value =>
      objectOf(ev, node, { messages: ev.ofType(node, () => undefined), ...more });
    if (!hasResponse) return update({});
    const schema = options.properties.get("response")!;
    // The schema checks each answer that the model gives, and may itself ask a model.
    ev.modelCalls.add(callsOfSchema(ev, schema.value, "callback", schema.node), schema.node);
    const answer = ev.ofType(schema.node, () => typeOfSchema(ev.checker, schema.type(), "output"));
    const answered: Value = { kind: "goto", to: constant(END, node), update: update({ response: answer }), node };
    return ev.anyOf([
      answered,
      update({ response: ev.anyOf([ABSENT, { kind: "overwrite", value: ev.ofType(node, () => undefined) }]) }),
    ]);
  });
  const route = native(([s = UNDEFINED]) => {
    getMember(ev, s, constant("messages"), node);
    return ev.anyOf([constant("tools", node), constant(END, node)]);
  });
  const modelNode = objectOf(ev, node, { run: ask });
  const toolsNode = toolNode(
    ev,
    kind,
    {
      tools: option("tools"),
      field: constant("messages"),
      approve: option("approve"),
      direct: hasResponse ? undefined : constant(END, node),
    },
    node,
  );
  const definition = objectOf(ev, node, {
    start: constant("model", node),
    nodes: objectOf(ev, node, { model: modelNode, tools: toolsNode }),
    edges: objectOf(ev, node, { model: hasResponse ? constant("tools", node) : route, tools: constant("model", node) }),
  });
  definition.open = options.open;
  for (const [key, property] of options.properties) {
    if (ofModelNode.includes(key)) modelNode.properties.set(key, property);
    else if (!own.includes(key)) definition.properties.set(key, property);
  }
  const keys = [...own, ...ofModelNode, "input", "output", "inputSchema", "migrate", "budget", "rules"];
  const given = S ? S.fields : objectOf(ev, node, { messages: messagesField(ev, kind, node) });
  const fields = hasResponse ? withResponse(ev, given, options.properties.get("response")!.node) : given;
  const typeError = !options.properties.has("limit")
    ? ({ kind: "agent-limit" } as const)
    : hasResponse
      ? faultOfResponse(ev, options.properties.get("response")!, given)
      : undefined;
  return {
    kind: "spec",
    fields,
    definition,
    node,
    typeError,
    options: { value: options, part: "agent-options", keys },
  };
}

function maySummarize(ev: Evaluator, history: Value, site: ts.Node): boolean {
  return new Options(ev, [history], site).given("summarize").some((flag) => flag.kind !== "constant" || flag.value);
}

/** A `response` decides the agent's edges, and is unset again by each reply that gives none. */
function faultOfResponse(ev: Evaluator, schema: Property, fields: Value): SpecValue["typeError"] {
  const mayBeLeftOut = (one: Single): boolean => {
    const type = one.kind === "unknown" ? typeOf(ev, one) : undefined;
    return isLeftOut(one) || (!!type && includesUndefined(ev.checker, type));
  };
  if (ev.singles(schema.value).some(mayBeLeftOut)) return { kind: "agent-response", fault: "unsure" };
  const own = fields.kind === "object" ? fields.properties.get("response")?.value : undefined;
  if (own?.kind !== "field") return undefined;
  if (own.of !== "value" || !isLeftOut(own.initial ?? UNDEFINED)) return { kind: "agent-response", fault: "field" };
  const { checker } = ev;
  const holds = propertyType(checker, propertyType(checker, checker.getTypeAtLocation(own.node), "~types"), "holds");
  const gives = typeOfSchema(ev.checker, schema.type(), "output");
  const isKnown = holds && gives && !isGeneric(checker, holds) && !isGeneric(checker, gives);
  return isKnown && !checker.isTypeAssignableTo(gives, holds) ? { kind: "agent-response", fault: "type" } : undefined;
}

function withResponse(ev: Evaluator, fields: Value, node: ts.Node): Value {
  if (fields.kind !== "object" || fields.properties.has("response")) return fields;
  const response: Value = { kind: "field", of: "value", initial: undefined, reduce: undefined, node };
  return { ...fields, properties: new Map([...fields.properties, ...objectOf(ev, node, { response }).properties]) };
}
