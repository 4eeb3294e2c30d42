// The graph that runtime/agents/ makes of a model and its tools. A module built from another shape would fail as `stale`.
import { END } from "../../graph/graph.js";
import type { ts } from "../../typescript/index.js";
import { constant, dearestOf, getMember, native, objectOf, UNDEFINED } from "../../read/evaluate/index.js";
import type { Evaluator, Value } from "../../read/evaluate/index.js";
import type { ToolKind } from "./state-tools.js";
import { resolved, toolNode } from "./tool-node.js";

export function messagesField(ev: Evaluator, node: ts.Node): Value {
  return { kind: "field", of: "messages", initial: ev.list(node, []), reduce: undefined, node };
}

export function toolAgent(ev: Evaluator, kind: ToolKind, S: Value | undefined, options: Value, node: ts.Node): Value {
  if (options.kind !== "object" || options.unstable || (S && S.kind !== "definition")) return ev.unknown(node);
  const own = ["tools", "model", "prompt"];
  const ofModelNode = ["limit", "retry", "timeout"];
  const [tools, model, prompt] = own.map((key) => options.properties.get(key)?.value ?? UNDEFINED) as [
    Value,
    Value,
    Value,
  ];
  const ask = native(([s = UNDEFINED, run = UNDEFINED]) => {
    const chosen = resolved(ev, model, [run], node);
    resolved(ev, tools, [run], node);
    resolved(ev, prompt, [s, run], node);
    getMember(ev, s, constant("messages"), node);
    ev.modelCalls.add(dearestOf([{ most: 1 }, ev.modelCalls.perUse(chosen, node)]), node);
    ev.mayThrow();
    return objectOf(ev, node, { messages: ev.ofType(node, () => undefined) });
  });
  const route = native(([s = UNDEFINED]) => {
    getMember(ev, s, constant("messages"), node);
    return ev.anyOf([constant("tools", node), constant(END, node)]);
  });
  const modelNode = objectOf(ev, node, { run: ask });
  const toolsNode = toolNode(ev, kind, tools, constant("messages"), node, constant(END, node));
  const definition = objectOf(ev, node, {
    start: constant("model", node),
    nodes: objectOf(ev, node, { model: modelNode, tools: toolsNode }),
    edges: objectOf(ev, node, { model: route, tools: constant("model", node) }),
  });
  definition.open = options.open;
  for (const [key, property] of options.properties) {
    if (ofModelNode.includes(key)) modelNode.properties.set(key, property);
    else if (!own.includes(key)) definition.properties.set(key, property);
  }
  const keys = [...own, ...ofModelNode, "input", "output", "inputSchema", "migrate", "budget", "rules"];
  const fields = S ? S.fields : objectOf(ev, node, { messages: messagesField(ev, node) });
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
