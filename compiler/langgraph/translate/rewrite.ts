// Rewrites one node of the syntax, if it is something that graphc writes another way.
import { START } from "../../graph/graph.js";
import { ts, unwrap } from "../../typescript/index.js";
import { agentInput, hasResponse, isMovedOut } from "./agent.js";
import { libraryCall, toolCall } from "./commands.js";
import { configUse } from "./config.js";
import { withChanges } from "./copies.js";
import type { Copier } from "./copier.js";
import { property, type Snippet } from "./model.js";
import { isConst, isInType, propertiesOf, sidesOf } from "./names.js";
import { langChainName } from "./prebuilt.js";
import { classLeftBehind, member, reference } from "./references.js";
import { functionCode, placeOfRun, runAt, takesRun } from "./run.js";
import { messagesState } from "./state.js";
import type { Fn } from "./survey.js";
import { typeCode, typedCallback } from "./types.js";
import type { Invocation } from "../read/syntax.js";

/** What works outside a LangGraph graph as it does inside one. */
const STANDS_ALONE = /^(messagesStateReducer|addMessages|createReactAgent)$/;

/** Nothing if only its parts may change. */
export function rewrite(c: Copier, node: ts.Node): Snippet | undefined {
  if (isMovedOut(c, node)) return "";
  const changed = structuredResponse(c, node) ?? withChanges(c, node);
  if (changed) return changed;
  if (ts.isShorthandPropertyAssignment(node) && !node.objectAssignmentInitializer) return shorthand(c, node.name);
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && node.name && ts.isIdentifier(node.name)) {
    const isShort = !node.propertyName && !node.dotDotDotToken;
    if (isShort) return shorthand(c, node.name) + (node.initializer ? ` = ${c.code(node.initializer)}` : "");
  }
  if (ts.isFunctionLikeDeclaration(node)) return functionCode(c, node as Fn);
  if (ts.isVariableDeclaration(node)) return typedCallback(c, node) ?? widened(c, node);
  if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return typeCode(c, node);
  if (node.kind === ts.SyntaxKind.ThisKeyword && classLeftBehind(c, node))
    return c.refuse(
      node,
      "the class that built the graph is not copied, so there is no `this`; pass it in the context",
    );
  if (ts.isMetaProperty(node) || /^__(dir|file)name$/.test(ts.isIdentifier(node) ? node.text : ""))
    c.decide(node, "this code asks where its file is, and its copy is in another folder");
  const found =
    configUse(c, node) ?? (ts.isCallExpression(node) || ts.isNewExpression(node) ? call(c, node) : undefined);
  if (found !== undefined) return found;
  if (ts.isPropertyAccessExpression(node) && classLeftBehind(c, node.expression)) {
    checkHandedOn(c, node);
    return member(c, node) ?? node.getText();
  }
  if (!ts.isIdentifier(node) && !sidesOf(node)) return undefined;
  const target = c.survey.lookUp(node);
  if (target.library) return library(c, node, target.library);
  if (langChainName(c.survey, node) === "createAgent") noteLeftAgent(c, node);
  if (target.declarations.length > 0) checkHandedOn(c, node);
  return reference(c, node);
}

/** An agent's `structuredResponse`, as its `response`. */
function structuredResponse(c: Copier, node: ts.Node): Snippet | undefined {
  if (ts.isPropertyAccessExpression(node) && node.name.text === "structuredResponse")
    return hasResponse(c, node.expression) ? `${c.code(node.expression)}.response` : undefined;
  if (!ts.isBindingElement(node) || (node.propertyName ?? node.name)?.getText() !== "structuredResponse")
    return undefined;
  const { initializer } = node.parent.parent as ts.VariableDeclaration;
  if (!initializer || !hasResponse(c, initializer)) return undefined;
  return `response: ${c.code(node.name!)}${node.initializer ? ` = ${c.code(node.initializer)}` : ""}`;
}

/** An agent that is not a spec of its own runs as it did, but for a pause, which could not reach the graph. */
function noteLeftAgent(c: Copier, maker: ts.Node): void {
  if (isInType(maker)) return;
  const reason = c.survey.leftAgents.get(maker.parent) ?? "it is not plainly a node, or invoked by one";
  const uses = [...c.survey.closureOf(maker.parent)].map((used) => used.getText());
  if (uses.some((text) => /\b(interrupt(Before|After)\b|(interrupt|humanInTheLoopMiddleware)(<.*>)?\()/.test(text)))
    c.refuse(maker, `this agent pauses, and cannot become a toolAgent: ${reason}`);
  else c.decide(maker, `this agent still runs on LangGraph, unchecked: ${reason}`);
}

function shorthand(c: Copier, name: ts.Identifier): Snippet {
  return property(c.links, name.text, c.code(name));
}

/** LangGraph's `END` widens to a string in a `let`, and graphc's does not. */
function widened(c: Copier, node: ts.VariableDeclaration): Snippet | undefined {
  const isEnd = node.initializer && c.survey.lookUp(node.initializer).library === "END";
  if (!isEnd || node.type || isConst(node)) return undefined;
  return c.edited(node, [{ start: node.name.end, end: node.name.end, code: ": string" }]);
}

function library(c: Copier, node: ts.Node, name: string): Snippet {
  if (name === "END") return c.own("END", node);
  if (name === "START") return JSON.stringify(START);
  if (name === "REMOVE_ALL_MESSAGES") return c.adapter(name, node);
  if (/^Messages(Annotation|ZodState)$/.test(name)) return messagesState(c, node);
  if (name === "createReactAgent") noteLeftAgent(c, node);
  else if (STANDS_ALONE.test(name) || isInType(node)) c.decide(node, `${name} still comes from LangGraph`);
  else c.refuse(node, `LangGraph's ${name} cannot be translated as it is used here`);
  const via = c.survey.lookUp(node).via!;
  return c.use(ts.isIdentifier(node) ? node.text : name, { ...via, isType: isInType(node) }, node);
}

/** A function that has gained a parameter can only be called by code that is copied too. */
function checkHandedOn(c: Copier, node: ts.Node): void {
  const { parent } = node;
  const isCalled = ts.isCallExpression(parent) && parent.expression === node;
  if (isCalled || isInType(node) || (parent as ts.NamedDeclaration).name === node) return;
  const fn = c.requirements.needRun.size > 0 ? c.survey.functionOf(node) : undefined;
  if (fn && !c.survey.callbacks.has(fn) && placeOfRun(c, fn) !== undefined)
    c.refuse(node, `${node.getText()} needs the run now, and is handed on here; call it with \`run\``);
}

function call(c: Copier, node: Invocation): Snippet | undefined {
  const { survey } = c;
  const callee = unwrap(node.expression);
  const args = [...(node.arguments ?? [])];
  const name = survey.lookUp(callee).library;
  if (name) return libraryCall(c, node, name);
  const lambda = survey.lookUp(sidesOf(callee)?.[0] ?? callee).via?.imported === "RunnableLambda" ? args[0] : undefined;
  const wrapped = propertiesOf(lambda)?.get("func") ?? lambda;
  if (wrapped && survey.callbacks.has(survey.functionOf(wrapped) ?? wrapped)) return c.code(wrapped);
  if (!ts.isCallExpression(node)) return undefined;
  const child = survey.calledBy(node) ?? survey.agentCalls.get(node);
  if (child && survey.builders.includes(child)) {
    if (args[1] && !survey.isConfig(args[1]))
      c.differs(args[1], "run.call takes no config: the graph shares its caller's context and thread");
    const wanted = /[\w$]+$/.exec(sidesOf(callee)![0].getText())?.[0] ?? "agent";
    const spec = c.use(wanted, { spec: survey.builders.indexOf(child) }, node);
    const input = !args[0] ? "{}" : survey.agents.has(child) ? agentInput(c, child, args[0]) : c.code(args[0]);
    return `${runAt(c, node)}.call(${spec}, ${input})`;
  }
  if (callee.kind === ts.SyntaxKind.ImportKeyword && /^["'`]\./.test(args[0]?.getText() ?? ""))
    c.refuse(node, "this path is relative to the file that the code was copied from");
  const [owner, method] = sidesOf(callee) ?? [];
  if (method?.text === "invoke" && args[0] && isToolNode(c, owner!))
    return `${c.code(owner!)}(${c.code(args[0])}, ${runAt(c, node)})`;
  if (method?.text === "bind" && args.length === 1) {
    const fn = survey.functionOf(owner!);
    if (classLeftBehind(c, args[0]!)) return c.code(owner!);
    const list = takesRun(c, fn) ? "s, run" : fn?.parameters.length ? "s" : "";
    // The checks follow a call, and not a bound function.
    const isMethod = sidesOf(owner!)?.[0].getText() === args[0]!.getText();
    if (isMethod && c.scope.roots.includes(node)) return `(${list}) => ${c.code(owner!)}(${list})`;
  }
  if (/^(get|search)$/.test(method?.text ?? "") && !node.typeArguments && isStore(c, owner!))
    return c.edited(node, [{ start: node.arguments.pos - 1, end: node.arguments.pos - 1, code: "<any>" }]);
  const fn = survey.functionOf(callee);
  const place = fn && placeOfRun(c, fn);
  if (place === undefined) return toolCall(c, node);
  const codes = args.map((argument) => c.code(argument));
  while (codes.length < place) codes.push("undefined as never");
  const types = node.typeArguments ? `<${node.typeArguments.map((type) => c.code(type)).join(", ")}>` : "";
  return `${c.code(node.expression)}${types}(${codes.toSpliced(place, 0, runAt(c, node)).join(", ")})`;
}

function isToolNode({ survey }: Copier, node: ts.Node): boolean {
  const made = survey.lookUp(node).declarations.find(ts.isVariableDeclaration)?.initializer ?? node;
  return ts.isNewExpression(made) && survey.lookUp(made.expression).library === "ToolNode";
}

/** Whether something is LangGraph's store, whose items are typed more loosely than graphc's. */
function isStore({ survey }: Copier, node: ts.Node): boolean {
  if (!/(\b|[a-z])store(\(\))?!?$/i.test(node.getText())) return false;
  const origins = [node, ...survey.lookUp(unwrap(node as ts.Expression)).declarations];
  return origins.some((one) => /\b(BaseStore|getStore|config\w*|runtime)\b/.test(one.getText()));
}
