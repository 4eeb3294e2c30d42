import { homeOf, ts, usesOf, type Sources } from "../../typescript/index.js";

/** The callers to look through. Code behind more of them may run at any time. */
const DEEPEST = 5;

/** Whether some code runs while its module loads, as part of a statement that is followed then, and at no other time. */
export function runsOnlyAtLoad(sources: Sources, node: ts.Node, depth = 0): boolean {
  const home = homeOf(node);
  if (!home) return !ts.findAncestor(node, (at) => ts.isVariableStatement(at) && ts.isSourceFile(at.parent));
  const uses = depth < DEEPEST && nameOf(home) ? usesOf(sources, nameOf(home)!) : [];
  const isCalled = (use: ts.Node): boolean => ts.isCallExpression(use.parent) && use.parent.expression === use;
  return uses.length > 0 && uses.every((use) => isCalled(use) && runsOnlyAtLoad(sources, use, depth + 1));
}

/** The declaration that a function is called by. */
function nameOf(fn: ts.SignatureDeclaration): ts.Node | undefined {
  if (!ts.isExpression(fn)) return fn.name && fn;
  return ts.isVariableDeclaration(fn.parent) ||
    ts.isPropertyDeclaration(fn.parent) ||
    ts.isPropertyAssignment(fn.parent)
    ? fn.parent
    : undefined;
}
