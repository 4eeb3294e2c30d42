// LangGraph finds the current run by itself, and graphc passes it. So `run` is handed down to whatever needs it.
import { descendants, ownerOf, ts } from "../../typescript/index.js";
import { isBuildingCall, nameOfFunction } from "../read/syntax.js";
import { configPattern } from "./config.js";
import { copiesFor } from "./copies.js";
import { runType } from "./context.js";
import type { Copier, Edit } from "./copier.js";
import type { Snippet } from "./model.js";
import { isReference, isTopLevel } from "./names.js";
import { narrowedParameter } from "./payloads.js";
import { stateOf } from "./state.js";
import type { Fn } from "./survey.js";

/** A name that the declaration around a node does not use. */
export function freeName(node: ts.Node, wanted: string): string {
  const top = ts.findAncestor(node, (at) => ts.isClassElement(at) || isTopLevel(at)) ?? node;
  const used = new Set(descendants(top, isReference).map((name) => name.getText()));
  let name = wanted;
  for (let n = 2; used.has(name); n++) name = `${wanted}${n}`;
  return name;
}

export function runName(node: ts.Node): string {
  return freeName(node, "run");
}

/** What a parameter that held the config is called now. */
export function configName(c: Copier, parameter: ts.ParameterDeclaration): string {
  const { name, parent } = parameter;
  const isFirst = ownerOf(parameter).parameters.find((one) => c.survey.holdsConfig(one))?.name === name;
  const isNested = ts.findAncestor(parent.parent, (at) => c.isInside(at) && configOf(c, at) !== undefined);
  const isKept =
    ts.isIdentifier(name) && (!isFirst || isNested || runName(parent) !== "run" || /^(_|run$)/.test(name.text));
  return isKept ? name.text : runName(parent);
}

function configOf({ survey }: Copier, fn: ts.Node): ts.ParameterDeclaration | undefined {
  return ts.isFunctionLike(fn) ? fn.parameters.find((one) => survey.holdsConfig(one)) : undefined;
}

/** The name of the run at a place. The function around it gets one if it has none. */
export function runAt(c: Copier, site: ts.Node): string {
  const { survey, requirements, scope } = c;
  let outermost: ts.Node | undefined;
  for (let at = site.parent; at && c.isInside(at); at = at.parent) {
    if (!ts.isFunctionLike(at)) continue;
    const config = configOf(c, at);
    if (config && ts.isIdentifier(config.name))
      return configName(c, config) + (config.questionToken && !survey.callbacks.has(at) ? "!" : "");
    if (config || survey.callbacks.has(at) || survey.tools.has(at)) {
      requirements.needRun.add(at);
      return runName(at);
    }
    outermost = at;
  }
  const [root = site] = scope.roots;
  const isNamed = outermost && (outermost === root || outermost.parent === root) && nameOfFunction(outermost);
  const isValue =
    ts.isExpression(root) ||
    ts.isPropertyDeclaration(root) ||
    ts.isParameterDeclaration(root) ||
    (ts.isVariableDeclaration(root) && !isTopLevel(root));
  const isFunction = isNamed && !ts.isConstructorDeclaration(outermost!) && !ts.isExpression(root);
  const owner = isFunction ? outermost : isValue ? root : undefined;
  if (owner) requirements.needRun.add(owner);
  else
    c.refuse(site, "this needs the run or its context, and is in no node; move it into one, or pass `run` down to it");
  return owner ? runName(owner) : "(undefined as any)";
}

/** Where a function that had no config takes the run. */
export function placeOfRun(c: Copier, fn: Fn): number | undefined {
  if (!c.requirements.needRun.has(fn) || configOf(c, fn) || c.survey.tools.has(fn)) return undefined;
  if (c.survey.callbacks.has(fn)) return c.survey.handlers.has(fn) ? 2 : 1;
  const optional = fn.parameters.findIndex((one) => one.questionToken ?? one.initializer ?? one.dotDotDotToken);
  return optional < 0 ? fn.parameters.length : optional;
}

export function takesRun(c: Copier, fn: Fn | undefined): boolean {
  return fn !== undefined && (fn.parameters.length > 1 || c.requirements.needRun.has(fn));
}

/** A function with the parameters and the types that it needs in graphc. */
export function functionCode(c: Copier, fn: Fn, start = fn.getStart()): Snippet {
  const { survey } = c;
  const [graph, tool] = [survey.callbacks.get(fn), survey.tools.get(fn)];
  const isScript = /\.[cm]?jsx?$/.test(fn.getSourceFile().fileName);
  const isInferred = ts.isExpression(fn) && (c.scope.roots.includes(fn) || hasTypeFromOutside(fn));
  const typed = (name: Snippet, type: () => Snippet): Snippet => (isInferred ? name : `${name}: ${type()}`);
  const stateType = (): Snippet => `${c.own("StateOf", fn)}<typeof ${stateOf(c, (graph ?? tool)!, fn)}>`;
  const edits: Edit[] = [];
  const first: Snippet[] = [copiesFor(c, fn) ?? []].flat();
  let isChanged = false;

  const parameters = fn.parameters.map((parameter, index) => {
    const { name, type, questionToken, initializer } = parameter;
    if (survey.holdsConfig(parameter)) {
      isChanged = true;
      const isUnpacked = ts.isObjectBindingPattern(name) && c.requirements.needRun.has(fn);
      if (isUnpacked) first.push(`const ${configPattern(c, name)} = ${runName(fn)};`);
      const code = ts.isObjectBindingPattern(name) && !isUnpacked ? configPattern(c, name) : configName(c, parameter);
      const isOptional = (questionToken ?? initializer) && ts.isIdentifier(name) && !isInferred;
      return typed(isOptional ? `${code}?` : code, () => runType(c, fn));
    }
    const isPayload = graph && index === 0 && survey.receiversOf(fn).length > 0;
    const narrowed = isPayload ? narrowedParameter(c, fn) : undefined;
    isChanged ||= narrowed !== undefined;
    if (narrowed) return narrowed;
    const isState = graph && index === 0 && !isPayload && !isInferred;
    if (type || initializer || !(isState || isPayload || (isScript && !isInferred))) return c.code(parameter);
    isChanged = true;
    return `${c.code(parameter)}: ${isState ? stateType() : parameter.dotDotDotToken ? "any[]" : "any"}`;
  });
  const place = placeOfRun(c, fn);
  const run = (): Snippet => typed(runName(fn), () => runType(c, fn));
  if (tool) {
    const isState = (node: ts.Node): boolean =>
      survey.lookUp(node).library === "getCurrentTaskInput" ||
      (ts.isPropertyAccessExpression(node) && node.name.text === "state" && survey.isConfig(node.expression));
    const readsState = descendants(fn, isState).length > 0;
    const state = typed(freeName(fn, readsState ? "s" : "_s"), stateType);
    parameters.splice(0, 2, parameters[0] ?? typed("_args", () => "unknown"), state, parameters[1] ?? run());
  } else if (place !== undefined) {
    if (place > 0 && parameters.length === 0) parameters.push(typed(freeName(fn, "_s"), stateType));
    if (place > parameters.length) parameters.push(typed(freeName(fn, "_failure"), () => "unknown"));
    parameters.splice(place, 0, run());
  }
  if (isChanged || tool || place !== undefined) {
    const { pos, end } = fn.parameters;
    const hasBrackets = fn.getChildren().some(({ kind }) => kind === ts.SyntaxKind.OpenParenToken);
    const keepsOrder = place === undefined && !tool;
    const trivia = fn.parameters.map((one) => fn.getSourceFile().text.slice(one.pos, one.getStart()));
    const list = parameters.map((code, at) => (keepsOrder ? trivia[at] + code : code)).join(", ");
    edits.push(
      hasBrackets ? { start: pos, end, code: list } : { start: fn.parameters[0]!.getStart(), end, code: `(${list})` },
    );
  }
  return c.edited(fn, [...edits, ...(first.length > 0 ? prologue(c, fn, first.join("\n")) : [])], start);
}

function hasTypeFromOutside({ parent }: ts.Node): boolean {
  if (ts.isParenthesizedExpression(parent) || ts.isPropertyAssignment(parent) || ts.isObjectLiteralExpression(parent))
    return hasTypeFromOutside(parent);
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent))
    return ts.findAncestor(parent, ts.isFunctionLike)?.type !== undefined;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) return !isBuildingCall(parent);
  return ts.isVariableDeclaration(parent) && parent.type !== undefined;
}

function prologue(c: Copier, { body }: Fn, statements: Snippet): Edit[] {
  if (!body) return [];
  const rest = ts.isBlock(body) ? c.code(body).slice(1) : `\nreturn (${c.code(body)});\n}`;
  return [{ start: body.getStart(), end: body.end, code: `{\n${statements}${rest}` }];
}
