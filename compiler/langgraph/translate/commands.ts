// Calls of what LangGraph exports: `Command`, `Send`, `interrupt`, `ToolNode` and the like.
import { END } from "../../graph/graph.js";
import { contains, descendants, isType, ts, unwrap } from "../../typescript/index.js";
import { callsOf } from "../read/model.js";
import { functionAround, type Invocation } from "../read/syntax.js";
import { memberOfRun } from "./config.js";
import { runType } from "./context.js";
import type { Copier } from "./copier.js";
import type { Snippet } from "./model.js";
import { commentsOf, isConst, propertiesOf } from "./names.js";
import { freeName, runAt } from "./run.js";
import { stateOf } from "./state.js";
import { updateType } from "./types.js";

/** Nothing if it cannot be translated, which the name itself then reports. */
export function libraryCall(c: Copier, node: Invocation, name: string): Snippet | undefined {
  const [first, second] = node.arguments ?? [];
  switch (name) {
    case "Command":
      return command(c, node, first);
    case "Send":
      if (first && isAnyString(c, first))
        c.refuse(first, "a send must name its `each` node; to choose a node at run time, return its name");
      return first && second && node.arguments!.length === 2
        ? `${c.own("send", node)}(${c.code(first)}, ${c.code(second)})`
        : undefined;
    case "Overwrite":
      return first && `${c.own("overwrite", node)}(${c.code(first)})`;
    case "interrupt": {
      const schema = propertiesOf(second)?.get("responseSchema");
      if (second && !schema) return undefined;
      const answer = node.typeArguments?.[1];
      const isTyped =
        schema ?? (ts.isAsExpression(node.parent) || (ts.isVariableDeclaration(node.parent) && node.parent.type));
      const type = answer ? `<${c.code(answer)}>` : isTyped ? "" : "<any>";
      c.differs(
        node,
        "answer this with resume(answer); one answer to several open questions, or new input while it is open, is an error",
      );
      return `${runAt(c, node)}.interrupt${type}(${first ? c.code(first) : "undefined"}${schema ? `, ${c.code(schema)}` : ""})`;
    }
    case "getStore":
    case "getWriter":
      return `${runAt(c, node)}.${memberOfRun(c, node, name.slice(3).toLowerCase())}`;
    case "getCurrentTaskInput": {
      const fn = ts.findAncestor(node, (at) => c.survey.tools.has(at));
      return fn && freeName(fn, "s");
    }
    case "toolsCondition":
      return first && toolsRoute(c, `${c.code(first)}.messages`, node);
    case "ToolNode":
      return first && toolNode(c, node, first, second);
    default:
      return undefined;
  }
}

export function toolsRoute(c: Copier, messages: Snippet, site: ts.Node): Snippet {
  return `(${c.adapter("hasToolCalls", site)}(${messages}) ? "tools" : ${c.own("END", site)})`;
}

function toolNode(c: Copier, node: Invocation, tools: ts.Expression, options: ts.Expression | undefined): Snippet {
  const handles =
    options && (propertiesOf(options)?.get("handleToolErrors")?.getText() ?? (propertiesOf(options) ? "true" : ""));
  if (handles !== undefined && handles !== "true")
    c.refuse(options!, "toolNode always gives a tool's error to the model, and has no handleToolErrors");
  c.differs(node, "toolNode words a tool's error differently, and does not repeat a finished call after a pause");
  const make = c.adapter("toolNode", node);
  const fn = functionAround(node);
  if (fn && c.isInside(fn)) return `${make}(${c.code(tools)})`;
  const list = c.apart(tools);
  return `${make}(${c.requirements.needRun.has(tools) ? `(${freeName(tools, "run")}: ${runType(c, node)}) => ${list}` : list})`;
}

function command(c: Copier, node: Invocation, options: ts.Expression | undefined): Snippet | undefined {
  const parts = propertiesOf(options);
  const kept = (problem: string): Snippet => {
    c.refuse(node, problem);
    return `/* ${node.getText().replaceAll("*/", "* /")} */ (undefined as never)`;
  };
  if (!parts) return kept("this Command's options are not written out; return goto(target, update)");
  if (parts.has("graph"))
    return kept(
      "a subgraph cannot route its parent; write the choice to a field, and give the subgraph's node a router",
    );
  if (parts.has("resume")) return kept("a Command that resumes is the caller's; pass resume(answer) to invoke");
  const [to, update] = [parts.get("goto"), parts.get("update")];
  if (ts.findAncestor(node, (at) => c.survey.tools.has(at)))
    return (
      toolResult(c, to, update) ?? kept("a stateTool returns { content, update, goto }, and makes its own ToolMessage")
    );
  const fn = functionAround(node);
  // With no type from outside, TypeScript would widen "done" to a string.
  const isInferred = fn && !fn.type && !(ts.isExpression(fn) && c.scope.roots.includes(fn));
  const isWidened = isInferred && update && descendants(update, isLiteralValue).length > 0;
  const write = update && `(${c.code(update)})${isWidened ? ` satisfies ${updateType(c, node)}` : ""}`;
  if (!to) return `(${write ?? "{}"})`;
  const target = commentsOf(to.parent) + targetCode(c, to);
  return `${c.own("goto", node)}(${target}${write ? `, ${commentsOf(update.parent)}${write}` : ""})`;
}

function isLiteralValue(node: ts.Node): boolean {
  return ts.isStringLiteral(node) && (ts.isPropertyAssignment(node.parent) || ts.isConditionalExpression(node.parent));
}

function isAnyString({ survey }: Copier, node: ts.Expression): boolean {
  return isType(survey.checker.getTypeAtLocation(node), "string");
}

/** A target whose type is just `string` is given the names that LangGraph allows there. */
function targetCode(c: Copier, to: ts.Expression): Snippet {
  const { builders, callbacks } = c.survey;
  const code = c.code(to);
  const [first] = c.survey.lookUp(to).declarations;
  const isUntyped = first && ts.isVariableDeclaration(first) && !first.type;
  const isLet = isUntyped && !isConst(first) && /^(END|["'])/.test(first.initializer?.getText() ?? "");
  if (!isLet && !isAnyString(c, to)) return code;
  const fn = ts.findAncestor(to, (at) => callbacks.has(at));
  const nodes = callsOf((fn && callbacks.get(fn)) ?? builders[0]!, "node");
  const own = nodes.filter(({ action: { value } }) => value.kind === "function" && contains(value.node, to));
  const ends = own.flatMap((node) => node.ends.map(({ text }) => text));
  const names = new Set([...(ends.length > 0 ? ends : nodes.map(({ name }) => name.text)), END]);
  const union = [...names].map((name) => (name === END ? `typeof ${c.own("END", to)}` : JSON.stringify(name)));
  return `(${code}) as ${union.join(" | ")}`;
}

/** A tool's `Command`, if its update answers the call with one message that is written out. */
function toolResult(c: Copier, to: ts.Expression | undefined, update: ts.Expression | undefined): Snippet | undefined {
  const writes = propertiesOf(update);
  const list = writes?.get("messages") && unwrap(writes.get("messages")!);
  const [message, ...more] = list && ts.isArrayLiteralExpression(list) ? list.elements : [];
  const fields = propertiesOf(message && ts.isNewExpression(message) ? message.arguments?.[0] : message);
  const isPlain = fields && [...fields.keys()].every((key) => /^(content|tool_call_id|name|role)$/.test(key));
  if (!isPlain || more.length > 0 || !fields.has("content") || !fields.has("tool_call_id")) return undefined;
  const others = [...writes!].filter(([key]) => key !== "messages").map(([, value]) => c.code(value.parent));
  const parts = [
    `content: ${c.code(fields.get("content")!)}`,
    ...(others.length > 0 ? [`update: { ${others.join(", ")} }`] : []),
    ...(to ? [`goto: ${targetCode(c, to)}`] : []),
  ];
  return `({ ${parts.join(", ")} })`;
}

/** `tool(fn, definition)`, where the function needs the run. */
export function toolCall(c: Copier, node: ts.CallExpression): Snippet | undefined {
  const [fn, definition] = node.arguments;
  const isTool = fn && definition && c.survey.lookUp(node.expression).via?.imported === "tool";
  const graph = isTool ? c.survey.tools.get(c.survey.functionOf(fn) ?? fn) : undefined;
  if (!graph) return undefined;
  c.differs(node, "this tool needs the run, so it is a stateTool, which only toolNode can call");
  return `${c.adapter("stateTool", node)}(${stateOf(c, graph, node)}, ${c.code(definition!)}, ${c.code(fn!)})`;
}
