// Where a file's text builds graphs.
import path from "node:path";
import { isAssignment, ts, unwrap } from "../../typescript/index.js";
import { BUILDING } from "./builder.js";

export const MENTIONS_BUILDER =
  /\b(State|Message)Graph\b|\.(addNode|addEdge|addConditionalEdges|addSequence|compile)\b/;

export function methodOf(node: ts.Node): string {
  const callee = ts.isCallExpression(node) ? unwrap(node.expression) : undefined;
  return callee && ts.isPropertyAccessExpression(callee) ? callee.name.text : "";
}

export function isBuildingCall(node: ts.Node): boolean {
  return BUILDING.test(methodOf(node));
}

export function descendants(root: ts.Node, test: (node: ts.Node) => boolean): ts.Node[] {
  const found: ts.Node[] = [];
  // A long chain of calls is a deep tree, so this does not recurse.
  const open = [root];
  for (const node of open) {
    if (test(node)) found.push(node);
    ts.forEachChild(node, (child) => void open.push(child));
  }
  return found.sort((a, b) => a.end - b.end);
}

export function functionAround({ parent }: ts.Node): ts.FunctionLikeDeclaration | undefined {
  return ts.findAncestor(parent, ts.isFunctionLike) as ts.FunctionLikeDeclaration | undefined;
}

/** The name by which code calls a function. A constructor has its class's. */
export function nameOfFunction(fn: ts.Node): string | undefined {
  const name = ts.getNameOfDeclaration((ts.isConstructorDeclaration(fn) ? fn.parent : fn) as ts.Declaration);
  return name?.getText() ?? (ts.isPropertyDeclaration(fn.parent) ? fn.parent.name.getText() : undefined);
}

/** A graph is called after what holds it, or else after its function or its file. */
export function nameAt(site: ts.Node): string {
  for (let at = site.parent; !ts.isSourceFile(at); at = at.parent) {
    const held = isAssignment(at)
      ? at.left
      : ts.isVariableDeclaration(at) || ts.isPropertyDeclaration(at)
        ? at.name
        : undefined;
    const name = ts.isFunctionLike(at) ? nameOfFunction(at) : held && /[\p{ID_Continue}$]+$/u.exec(held.getText())?.[0];
    if (name) return name;
  }
  return path.parse(site.getSourceFile().fileName).name;
}
