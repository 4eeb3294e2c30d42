// The graph that runtime/agents/ makes of a model and its tools. A module built from another shape would fail as `stale`.
import { END } from "../../graph/graph.js";
import type { ts } from "../../typescript/index.js";
import {
  ABSENT,
  constant,
  dearestOf,
  getMember,
  isLeftOut,
  native,
  objectOf,
  UNDEFINED,
} from "../../read/evaluate/index.js";
import type { Evaluator, Value } from "../../read/evaluate/index.js";
import type { ToolKind } from "./state-tools.js";
import { resolved, toolNode } from "./tool-node.js";

export function messagesField(ev: Evaluator, node: ts.Node): Value {
  return { kind: "field", of: "messages", initial: ev.list(node, []), reduce: undefined, node };
}

export function toolAgent(ev: Evaluator, kind: ToolKind, S: Value | undefined, options: Value, node: ts.Node): Value {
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
    const call = dearestOf([{ most: 1 }, ev.modelCalls.perUse(chosen, node)]);
    if (maySummarize(ev, option("history"), node)) ev.modelCalls.add(call, options.properties.get("history")!.node);
    ev.modelCalls.add(call, node);
    ev.mayThrow();
    const update = (more: Record<string, Value>): Value =>
      objectOf(ev, node, { messages: ev.ofType(node, () => undefined), ...more });
    if (!hasResponse) return update({});
    const answer = (): Value => ev.ofType(node, () => undefined);
    const answered: Value = { kind: "goto", to: constant(END, node), update: update({ response: answer() }), node };
    return ev.anyOf([answered, update({ response: ev.anyOf([ABSENT, answer()]) })]);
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
  const given = S ? S.fields : objectOf(ev, node, { messages: messagesField(ev, node) });
  const fields = hasResponse ? withResponse(ev, given, options.properties.get("response")!.node) : given;
  const typeError = options.properties.has("limit") ? undefined : ({ kind: "agent-limit" } as const);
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
  const flags = ev
    .singles(history)
    .flatMap((one) => (isLeftOut(one) ? [] : ev.singles(getMember(ev, one, constant("summarize"), site))));
  return flags.some((flag) => flag.kind !== "constant" || Boolean(flag.value) || flag.soft);
}

function withResponse(ev: Evaluator, fields: Value, node: ts.Node): Value {
  if (fields.kind !== "object" || fields.properties.has("response")) return fields;
  const response: Value = { kind: "field", of: "value", initial: undefined, reduce: undefined, node };
  return { ...fields, properties: new Map([...fields.properties, ...objectOf(ev, node, { response }).properties]) };
}
