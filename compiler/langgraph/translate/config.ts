// Uses of LangGraph's config, as uses of the run.
import { isAccess, isWrapper, methodOf, sourceKey, ts, unwrap } from "../../typescript/index.js";
import { functionAround, type Invocation } from "../read/syntax.js";
import type { Copier } from "./copier.js";
import type { Snippet } from "./model.js";
import { propertiesOf } from "./names.js";
import { usesIn } from "./prebuilt.js";
import { endsAfter, updateIn } from "./returns.js";
import { configName, freeName, runAt } from "./run.js";

/** The run's member for each of the config's, and for the keys that LangGraph itself puts inside those. */
const MEMBERS = new Map([
  ["configurable", "context"],
  ["context", "context"],
  ["signal", "signal"],
  ["store", "store"],
  ["writer", "emit"],
  ["interrupt", "interrupt"],
  ["configurable.thread_id", "thread"],
  ["metadata.thread_id", "thread"],
  ["metadata.langgraph_node", "node"],
  ["metadata.langgraph_step", "step"],
]);

const NOTES = new Map([
  [
    "configurable",
    "config.configurable is run.context now: pass it as the option context, and thread_id as the option thread",
  ],
  ["context", "the context is typed and not validated"],
  ["store", "run.store throws if the call has no store, and its get gives undefined, not null, for a missing item"],
]);

export function memberOfRun(c: Copier, site: ts.Node, key: string): string | undefined {
  const member = MEMBERS.get(key);
  if (!member) return c.refuse(site, `the config's ${key} has no counterpart on the run; pass it in the context`);
  if (member === "context") c.requirements.context.set(`.${key}`, site);
  const isNoted = c.notes.some(({ message }) => message === NOTES.get(key));
  if (NOTES.has(key) && !isNoted) c.differs(site, NOTES.get(key)!);
  return member;
}

function access(node: ts.Node): { of: ts.Expression; key: string; isOptional: boolean } | undefined {
  if (!isAccess(node)) return undefined;
  const name = ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression;
  const isKnown = ts.isPropertyAccessExpression(node) || ts.isStringLiteralLikeNode(name);
  const key = isKnown ? (name as ts.Identifier).text : `[${name.getText()}]`;
  return { of: unwrap(node.expression), key, isOptional: node.questionDotToken !== undefined };
}

function parameterOf(c: Copier, config: ts.Node): ts.ParameterDeclaration | undefined {
  const [declaration] = c.survey.lookUp(config).declarations;
  return declaration && ts.isParameterDeclaration(declaration) && c.isInside(declaration) ? declaration : undefined;
}

function runFor(c: Copier, config: ts.Expression): Snippet {
  if (ts.isCallExpression(config)) return runAt(c, config);
  const parameter = parameterOf(c, config);
  return parameter ? configName(c, parameter) : c.edited(config);
}

export function configUse(c: Copier, node: ts.Node): Snippet | undefined {
  const { survey } = c;
  if (
    ts.isBinaryExpression(node) &&
    /^(\?\?|\|\|)$/.test(node.operatorToken.getText()) &&
    node.right.getText() === "{}"
  ) {
    // TypeScript refuses a default for an object literal.
    const left = access(unwrap(node.left));
    if (left?.key === "configurable" && survey.isConfig(left.of) && readsThread(c)) return c.code(node.left);
  }
  const outer = access(node);
  const inner = outer && access(outer.of);
  const dot = ({ of, isOptional }: NonNullable<typeof outer>): Snippet => {
    const parameter = parameterOf(c, of);
    const isSure = parameter && !parameter.questionToken && !parameter.initializer;
    return runFor(c, of) + (isOptional && !isSure ? "?." : ".");
  };
  const nested = inner && MEMBERS.get(`${inner.key}.${outer.key}`);
  if (nested && survey.isConfig(inner.of)) return dot(inner) + nested;
  if (outer && survey.isConfig(outer.of)) {
    const tool = outer.key === "state" ? parameterOf(c, outer.of)?.parent : undefined;
    if (tool && survey.tools.has(tool)) return freeName(tool, "s");
    const member = memberOfRun(c, node, outer.key);
    const isWhole = !access(ts.findAncestor(node.parent, (at) => !isWrapper(at))!);
    if (outer.key === "configurable" && isWhole) return configurableOf(c, dot(outer));
    return dot(outer) + (member ?? outer.key);
  }
  if (ts.isObjectBindingPattern(node) && ts.isVariableDeclaration(node.parent)) {
    const { initializer } = node.parent;
    return initializer && survey.isConfig(initializer) ? configPattern(c, node) : undefined;
  }
  const isValue = ts.isCallExpression(node) || (ts.isIdentifier(node) && parameterOf(c, node)?.name !== node);
  const isDeclared = ts.isVariableDeclaration(node.parent) && node.parent.name === node;
  return isValue && !isDeclared && survey.isConfig(node) ? whole(c, node) : undefined;
}

/** Whether any code may look for the thread's id in `configurable`, where graphc does not put it. */
function readsThread({ survey }: Copier): boolean {
  return survey.ev.sources.files.some(({ text }) =>
    /[."']thread_id\b(?!["']?:)|[{,]\s*thread_id\s*(:\s*\w+\s*)?[,}=][^;]*configurable/.test(text),
  );
}

function configurableOf(c: Copier, run: Snippet): Snippet {
  return readsThread(c) ? `({ ...${run}context, thread_id: ${run}thread } as Record<string, any>)` : `${run}context`;
}

/** The config as a whole. Code of the project takes the run in its place, and a package gets a config made from it. */
function whole(c: Copier, config: ts.Expression): Snippet {
  const run = runFor(c, config);
  const use = ts.findAncestor(config, (at) => !isWrapper(at.parent))!;
  const { parent } = use;
  const call = ts.isCallExpression(parent) || ts.isNewExpression(parent) ? parent : undefined;
  const callee = call && unwrap(call.expression);
  const isOwn = callee && (c.survey.functionOf(callee) ?? c.survey.lookUp(callee).declarations[0]) !== undefined;
  if (!ts.isSpreadAssignment(parent) && (!call || isOwn)) {
    if (ts.isObjectLiteralElement(parent) || ts.isReturnStatement(parent))
      c.decide(config, "the config is handed on here, and is the run now; see to what reads it");
    return run;
  }
  if (call && c.survey.lookUp(callee!).via?.imported === "typedUi") return uiConfig(c, call, config);
  c.requirements.context.set(".configurable", config);
  const dot = parameterOf(c, config)?.questionToken ? "?." : ".";
  const parts = `configurable: ${configurableOf(c, run + dot)}, signal: ${run}${dot}signal`;
  if (call && /^(invoke|stream|batch|streamEvents)$/.test(methodOf(call))) return `{ ${parts} }`;
  if (callee && /langgraph/.test(c.survey.lookUp(callee).via?.from ?? "")) {
    c.refuse(config, `${callee.getText()} works only with LangGraph's own config; use run.emit, and return the writes`);
    return "(undefined as any)";
  }
  c.decide(config, "this config is made from the run, and has only configurable, signal and writer");
  return `{ ${parts}, writer: ${run}${dot}emit }`;
}

/** On LangGraph `typedUi` also writes each item to the state itself, so here the node must return them. */
function uiConfig(c: Copier, call: Invocation, config: ts.Expression): Snippet {
  const fn = functionAround(call);
  const held = ts.isVariableDeclaration(call.parent) && fn && c.survey.callbacks.has(fn) ? call.parent : undefined;
  const uses = held ? usesIn(c.survey, held) : [];
  const key = propertiesOf(call.arguments![1])?.get("stateKey")?.getText().slice(1, -1) ?? "ui";
  const items = `${held?.name.getText()}.items`;
  const returnsItems = (end: ts.Node): boolean => {
    const update = ts.isExpression(end) ? updateIn(c.survey, end) : undefined;
    return propertiesOf(update)?.get(key)?.getText() === items;
  };
  if (!held || (uses[0] && !endsAfter(fn!, uses[0]).every(returnsItems)))
    c.refuse(config, `typedUi no longer writes to the state itself; return its items as ${key}`);
  c.differs(
    config,
    "each item is a custom event and is saved once the node returns; its run_id is the thread's id, and it has no tags",
  );
  const run = runFor(c, config) + (parameterOf(c, config)?.questionToken ? "!" : "");
  return `{ writer: ${run}.emit, runName: ${run}.node, runId: ${run}.thread ?? ${run}.node }`;
}

export function configPattern(c: Copier, pattern: ts.ObjectBindingPattern): Snippet {
  const elements = pattern.elements.map((element) => {
    const key = element.dotDotDotToken ? "rest" : sourceKey(element);
    const member = memberOfRun(c, element, key) ?? key;
    if (key === "configurable" && /\bthread_id\b/.test(ts.findAncestor(pattern, ts.isFunctionLike)?.getText() ?? ""))
      c.refuse(element, "thread_id is not in the context; read run.thread");
    const name = c.code(element.name!);
    const binding = name === member ? name : `${member}: ${name}`;
    return element.initializer ? `${binding} = ${c.code(element.initializer)}` : binding;
  });
  return `{ ${elements.join(", ")} }`;
}
