// What the place of an expression says of how its value is used, for the tracing of replays.
import { isAssignment, methodOf, ts } from "../../typescript/index.js";

const CHANGES = /^(push|unshift|pop|shift|splice|sort|reverse|fill|set|add|delete|clear|assign)$/;
const PICKS = /^(filter|find\w*|some|every|sort|toSorted)$/;

/** To log a value, to show it in another question or to take one key of it does nothing with the whole. */
export function isActedOn(node: ts.Node): boolean {
  const { parent } = node;
  if (
    ts.isPropertyAccessExpression(parent) &&
    !(ts.isCallExpression(parent.parent) && parent.parent.expression === parent)
  )
    return false;
  const shows = (at: ts.Node): boolean =>
    ts.isCallExpression(at) && /^console\.|(^|\.)(interrupt|emit)$/.test(at.expression.getText());
  return !ts.findAncestor(node, (at) => (ts.isStatement(at) ? "quit" : shows(at)));
}

/** The code whose running hangs on the value of an expression. */
export function decidedBy(node: ts.Node): ts.Node[] {
  const { parent } = node;
  if (ts.isConditionalExpression(parent)) return parent.condition === node ? [parent.whenTrue, parent.whenFalse] : [];
  if (ts.isBinaryExpression(parent))
    return parent.left === node && /^(&&|\|\||\?\?)/.test(parent.operatorToken.getText()) ? [parent.right] : [];
  // The callback of a list's method runs once for each item.
  if (ts.isPropertyAccessExpression(parent) && ts.isCallExpression(parent.parent))
    return parent.parent.arguments.filter(ts.isFunctionLike);
  if (ts.isIfStatement(parent)) return [parent.thenStatement, ...(parent.elseStatement ? [parent.elseStatement] : [])];
  if (ts.isSwitchStatement(parent)) return [parent.caseBlock];
  if (ts.isIterationStatement(parent, false)) return [parent];
  const fn = ts.isReturnStatement(parent)
    ? ts.findAncestor(parent, ts.isFunctionLike)
    : ts.isArrowFunction(parent)
      ? parent
      : undefined;
  return fn && PICKS.test(methodOf(fn.parent)) ? [fn.parent] : [];
}

function holds(node: ts.Node, test: (part: ts.Node) => boolean | "skip"): boolean {
  const verdict = test(node);
  return verdict !== "skip" && (verdict || (node.forEachChild((child) => holds(child, test)) ?? false));
}

/** Whether running some code or not can change which questions come. To leave the node or the tool cannot. */
export function mayReorder(code: ts.Node, root: ts.Node | undefined): boolean {
  return holds(code, (part) => {
    if (ts.isThrowStatement(part)) return ts.findAncestor(part, ts.isTryStatement) ? true : "skip";
    if (!ts.isReturnStatement(part)) return ts.isCallExpression(part) || ts.isBreakOrContinueStatement(part);
    const fn = ts.findAncestor(part, ts.isFunctionLike)!;
    return fn !== root && !(ts.isCallExpression(fn.parent) && fn.parent.expression.getText() === "stateTool");
  });
}

/** Whether some code changes a variable or an object. `isTraced` tells the assignments that are followed anyway. */
export function changes(code: ts.Node, isTraced: (assignment: ts.BinaryExpression) => boolean = () => false): boolean {
  return holds(code, (part) => {
    if (ts.isBinaryExpression(part)) return isAssignment(part) && !isTraced(part);
    if (ts.isPrefixUnaryExpression(part) || ts.isPostfixUnaryExpression(part))
      return part.operator === ts.SyntaxKind.PlusPlusToken || part.operator === ts.SyntaxKind.MinusMinusToken;
    return ts.isDeleteExpression(part) || CHANGES.test(methodOf(part));
  });
}

/** The code whose running hangs on how a call turns out: its callbacks, and a `try` that catches its failure. */
export function hangingOn(call: ts.CallExpression | ts.NewExpression): ts.Node[] {
  const isCaught = (at: ts.Node): boolean => ts.isTryStatement(at) && at.catchClause !== undefined;
  const attempt = ts.findAncestor(call, (at) => (ts.isFunctionLike(at) ? "quit" : isCaught(at)));
  return [...(call.arguments ?? []).filter(ts.isFunctionLike), ...(attempt ? [attempt] : [])];
}
