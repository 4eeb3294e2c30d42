// The function of a node or a router, as it stands in a spec.
import { syntaxPart, ts } from "../../typescript/index.js";
import { findSlot } from "../../read/evaluate/scope.js";
import type { Value } from "../../read/evaluate/values.js";
import type { Argument, Name } from "../read/model.js";
import { nameOfFunction } from "../read/syntax.js";
import { toolsRoute } from "./commands.js";
import type { Copier } from "./copier.js";
import type { Snippet } from "./model.js";
import { isTopLevel } from "./names.js";
import { reference } from "./references.js";
import { freeName, functionCode, runName, takesRun } from "./run.js";
import type { Fn } from "./survey.js";

export function functionOf(c: Copier, { value, syntax }: Argument): Fn | undefined {
  return value.kind === "function" && ts.isFunctionLike(value.node) ? value.node : c.survey.functionOf(syntax);
}

/** `name` is the node's. In a loop, it and the function's own variables tell which lap this is. */
export function callbackCode(c: Copier, action: Argument, name: Name): Snippet {
  const { value, syntax } = action;
  const { survey } = c;
  if (survey.lookUp(syntax).library === "toolsCondition") return `(s) => ${toolsRoute(c, "s.messages", syntax)}`;
  const fn = functionOf(c, action);
  const scope = value.kind === "function" ? value.scope : undefined;
  const factory = ts.isCallExpression(syntax) ? survey.functionOf(syntax.expression) : undefined;
  const given = (declaration: ts.Node): Snippet | undefined => {
    const isIt = (node: ts.Node): boolean => survey.lookUp(node).declarations[0] === declaration;
    if (!survey.varies(declaration)) return undefined;
    if (isIt(name.syntax)) return JSON.stringify(name.text);
    const passed = factory?.parameters[(syntax as ts.CallExpression).arguments.findIndex(isIt)];
    return knownCode(c, isIt(syntax) ? value : (findSlot(scope, declaration) ?? findSlot(scope, passed))?.value);
  };
  if (fn && ts.isMethodDeclaration(fn) && fn.name === syntax) {
    const head = ts.getCombinedModifierFlags(fn) & ts.ModifierFlags.Async ? "async function" : "function";
    return c.within({ ...c.scope, roots: [fn], given }, () => head + functionCode(c, fn, fn.parameters.pos - 1));
  }
  // A row of a list that is not written out has no syntax of its own.
  const isListed =
    syntax === name.syntax || ts.isObjectLiteralExpression(syntax) || ts.isArrayLiteralExpression(syntax);
  if (isListed)
    return (
      knownCode(c, value) ??
      c.refuse(syntax, `the function of ${JSON.stringify(name.text)} is not written out; name it here`) ??
      "() => ({})"
    );
  const code = c.apart(syntax, given);
  if (!c.requirements.needRun.has(syntax) || (ts.isFunctionLike(syntax) && survey.callbacks.has(syntax))) return code;
  c.differs(syntax, "this function is made from the context, and so for each visit and not once");
  const [s, run] = [freeName(syntax, "s"), runName(syntax)];
  return `(${s}, ${run}) => (${code})(${takesRun(c, fn) ? `${s}, ${run}` : fn?.parameters.length === 0 ? "" : s})`;
}

function knownCode(c: Copier, value: Value | undefined): Snippet | undefined {
  if (value?.kind === "constant")
    return typeof value.value === "string" ? JSON.stringify(value.value) : `(${value.value})`;
  if (value?.kind !== "function") return undefined;
  const { node } = value;
  const holder = ts.isVariableDeclaration(node.parent) ? node.parent : node;
  const name = nameOfFunction(node) && isTopLevel(holder) && syntaxPart(holder, "name");
  if (name) return reference(c, name);
  const given = (declaration: ts.Node): Snippet | undefined => knownCode(c, findSlot(value.scope, declaration)?.value);
  return ts.isExpression(node) ? `(${c.apart(node, given)})` : undefined;
}
