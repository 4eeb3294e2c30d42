// What the place of an expression says of how its value is used, for the tracing of replays.
import {
  descendants,
  isAccess,
  isAssignment,
  methodOf,
  symbolOf,
  ts,
  unwrap,
  type Sources,
} from "../../typescript/index.js";

const CHANGES = /^(push|unshift|pop|shift|splice|sort|reverse|fill|set|add|delete|clear|assign|append|set[A-Z]\w+)$/;
const PICKS = /^(filter|find\w*|some|every|sort|toSorted)$/;

/** To log a value, to show it in another question or to take one key of it does nothing with the whole. */
export function isActedOn(sources: Sources, node: ts.Node): boolean {
  const { parent } = node;
  if (
    ts.isPropertyAccessExpression(parent) &&
    !(ts.isCallExpression(parent.parent) && parent.parent.expression === parent)
  )
    return false;
  const shows = (at: ts.Node): boolean => {
    if (!ts.isCallExpression(at)) return false;
    const name = at.expression.getText();
    const declaration = /(^|\.)(interrupt|emit)$/.test(name)
      ? sources.checker.getResolvedSignature(at)?.declaration
      : undefined;
    return name.startsWith("console.") || (declaration !== undefined && sources.isGraphc(declaration));
  };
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
  if (ts.isCaseClause(parent)) return [parent.parent];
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
    return !isOutermost(ts.findAncestor(part, ts.isFunctionLike)!, root);
  });
}

/** The variable or the property that an expression assigns, or the method by which it changes an object. */
export function changedBy(node: ts.Node): ts.Node | undefined {
  if (isAssignment(node)) return unwrap(node.left);
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
    const isStep = node.operator === ts.SyntaxKind.PlusPlusToken || node.operator === ts.SyntaxKind.MinusMinusToken;
    return isStep ? unwrap(node.operand) : undefined;
  }
  if (ts.isYieldExpression(node)) return node;
  return ts.isDeleteExpression(node) || (ts.isCallExpression(node) && CHANGES.test(methodOf(node)))
    ? node.expression
    : undefined;
}

export function changesIn(code: ts.Node): ts.Node[] {
  return descendants(code, (part) => changedBy(part) !== undefined);
}

/** The loops and functions around some code that it may leave early. After the node or the tool, nothing is left to run. */
export function jumpTargets(code: ts.Node, root: ts.Node | undefined): ts.Node[] {
  const jumps = descendants(code, (part) => ts.isBreakOrContinueStatement(part) || ts.isReturnStatement(part));
  const targets = jumps.map((jump) => {
    if (!ts.isBreakOrContinueStatement(jump)) return ts.findAncestor(jump, ts.isFunctionLike)!;
    const { label } = jump;
    return ts.findAncestor(jump, (at) =>
      label
        ? ts.isLabeledStatement(at) && at.label.text === label.text
        : ts.isIterationStatement(at, false) || (ts.isSwitchStatement(at) && ts.isBreakStatement(jump)),
    )!;
  });
  return targets.filter((target) => (target.pos < code.pos || target.end > code.end) && !isOutermost(target, root));
}

function isOutermost(fn: ts.Node, root: ts.Node | undefined): boolean {
  return fn === root || (ts.isCallExpression(fn.parent) && fn.parent.expression.getText() === "stateTool");
}

/** The `try`s of its own function that may catch the failure of an expression. */
export function catchersOf(node: ts.Node): ts.Node[] {
  const isTried = (at: ts.Node): boolean =>
    ts.isTryStatement(at.parent) && at.parent.tryBlock === at && at.parent.catchClause !== undefined;
  const block = ts.findAncestor(node, (at) => (ts.isFunctionLike(at) || ts.isSourceFile(at) ? "quit" : isTried(at)));
  return block ? [block.parent, ...catchersOf(block.parent)] : [];
}

/** The call that turns the failure of a promise into a value, if there is one. */
export function handlerOf({ parent }: ts.Node): ts.Node | undefined {
  const call = parent.parent;
  if (ts.isPropertyAccessExpression(parent)) return /^(then|catch)$/.test(methodOf(call)) ? call : undefined;
  return ts.findAncestor(parent, (at) =>
    ts.isStatement(at)
      ? "quit"
      : ts.isCallExpression(at) && /^Promise\.(any|race|allSettled)$/.test(at.expression.getText()),
  );
}

/** Whether an expression gives an object a key, or some of its contents. */
export function shapesObject(node: ts.Node, isChoice: boolean): boolean {
  const { parent } = node;
  if (ts.isSpreadAssignment(parent) || ts.isSpreadElement(parent)) return isChoice;
  const isIndex = ts.isElementAccessExpression(parent) && parent.argumentExpression === node;
  return ts.isComputedPropertyName(parent) || (isIndex && changedBy(parent.parent) === parent);
}

/** Whether a callee is of the standard library, and works on data. What a promise comes to is traced through it. */
export function isOfDataLibrary(sources: Sources, callee: ts.Expression): boolean {
  if (/^Promise\b/.test(callee.getText())) return false;
  if (isAccess(callee)) return sources.isLibraryMember(callee);
  const declaration = ts.isIdentifier(callee) ? symbolOf(sources, callee)?.valueDeclaration : undefined;
  return declaration !== undefined && sources.isLibrary(declaration);
}
