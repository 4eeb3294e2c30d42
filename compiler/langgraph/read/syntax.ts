// Where a file's text builds graphs.
import path from "node:path";
import { methodOf, descendants, isAssignment, ts } from "../../typescript/index.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { BUILDING } from "./builder.js";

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
