// Where a file's text builds graphs.
import path from "node:path";
import { methodOf, descendants, hasBody, isAssignment, syntaxPart, ts, unwrap } from "../../typescript/index.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { BUILDING } from "./builder.js";
import { nameOf } from "./models/names.js";

export type Invocation = ts.CallExpression | ts.NewExpression;

export const MENTIONS_BUILDER =
  /\b(State|Message)Graph\b|\.(addNode|addEdge|addConditionalEdges|addSequence|compile)\b/;

export function isBuildingCall(node: ts.Node): boolean {
  return BUILDING.test(methodOf(node));
}

export function functionAround({ parent }: ts.Node): ts.FunctionLikeDeclaration | undefined {
  return ts.findAncestor(parent, ts.isFunctionLike) as ts.FunctionLikeDeclaration | undefined;
}

/** The name by which code calls a function. A constructor has its class's. */
export function nameOfFunction(fn: ts.Node): string | undefined {
  const name = ts.getNameOfDeclaration((ts.isConstructorDeclaration(fn) ? fn.parent : fn) as ts.Declaration);
  return name?.getText() ?? (ts.isPropertyDeclaration(fn.parent) ? fn.parent.name.getText() : undefined);
}

/** The calls of a function or a constructor, in the files that are loaded. */
export function callersOf({ checker, sources }: Evaluator, fn: ts.Node | undefined): Invocation[] {
  const name = fn && nameOfFunction(fn);
  if (!name) return [];
  const isCall = (at: ts.Node): boolean =>
    (ts.isCallExpression(at) || ts.isNewExpression(at)) &&
    at.expression.getText().split(".").at(-1) === name &&
    checker.getResolvedSignature(at)?.declaration === fn;
  return sources.program
    .codeFiles()
    .filter((file) => file.text.includes(name))
    .flatMap((file) => descendants(file, isCall) as Invocation[]);
}

/** The functions of a module or a class that only other code calls, such as one that registers a step, and that build nothing. */
export function openToOthers(holder: ts.SourceFile | ts.ClassLikeDeclaration): ts.Node[] {
  const flags = (node: ts.Node): number => ts.getCombinedModifierFlags(node as ts.Declaration);
  const offered: ts.Node[] = ts.isSourceFile(holder)
    ? holder.statements
        .flatMap((one): ts.Node[] => (ts.isVariableStatement(one) ? [...one.declarationList.declarations] : [one]))
        .filter((one) => (hasBody(one) || ts.isVariableDeclaration(one)) && flags(one) & ts.ModifierFlags.Export)
    : holder.members.filter((one) => !ts.isConstructorDeclaration(one) && !(flags(one) & ts.ModifierFlags.Private));
  const callees = descendants(holder, ts.isCallExpression).map((call) => unwrap((call as Invocation).expression));
  const isOwn = (callee: ts.Node): boolean =>
    ts.isPropertyAccessExpression(callee) && callee.expression.kind === ts.SyntaxKind.ThisKeyword;
  const called = new Set(callees.filter(ts.isSourceFile(holder) ? ts.isIdentifier : isOwn).map(nameOf));
  return offered
    .filter((one) => !called.has(nameOf(syntaxPart(one, "name") ?? one)))
    .map((one) => syntaxPart(one, "initializer") ?? one)
    .filter((one) => hasBody(one) && !MENTIONS_BUILDER.test(one.getText()));
}

/** A graph is called after what holds it, or else after its function or its file. */
export function nameAt(site: ts.Node): string {
  for (let at = site.parent; !ts.isSourceFile(at); at = at.parent) {
    const declared = ts.isVariableDeclaration(at) || ts.isPropertyDeclaration(at) ? at.name : undefined;
    const held = isAssignment(at) ? at.left : declared;
    const name = ts.isFunctionLike(at) ? nameOfFunction(at) : held && /[\p{ID_Continue}$]+$/u.exec(held.getText())?.[0];
    if (name) return name;
  }
  return path.parse(site.getSourceFile().fileName).name;
}
