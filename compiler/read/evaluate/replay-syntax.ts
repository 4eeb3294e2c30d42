// What the place of an expression says of how its value is used, for the tracing of replays.
import {
  descendants,
  isAccess,
  isAssignment,
  isType,
  methodOf,
  symbolOf,
  ts,
  unwrap,
  type Sources,
} from "../../typescript/index.js";

const CHANGES = /^(push|unshift|pop|shift|splice|sort|reverse|fill|set|add|delete|clear|assign|append|set[A-Z]\w+)$/;
const PICKS = /^(filter|find\w*|some|every|sort|toSorted)$/;
const ADDRESSES = /^(model|headers|apiKey|baseURL|temperature|maxOutputTokens|maxTokens|maxRetries|timeout)$/;
export const LEVELS = /\.(trace|debug|info|warn|error|fatal)$/;

/** Whether a call writes to the console, or to what is named as a logger. */
export function isLog(call: ts.Node): boolean {
  const name = ts.isCallExpression(call) ? call.expression.getText() : "";
  return name.startsWith("console.") || (LEVELS.test(name) && /(\blog|[lL]ogger)\??\.\w+$/.test(name));
}

/** Whether an expression says where a request goes and how, and not what it is about. */
export function isAddress(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent))
    return ADDRESSES.test(parent.name.getText());
  // The host before a path, as in `host + "/a"` and `${host}/a`.
  if (ts.isBinaryExpression(parent)) return parent.left === node && /^["'`]\//.test(parent.right.getText());
  const url = parent.parent;
  const isHead =
    ts.isTemplateSpan(parent) && ts.isTemplateExpression(url) && !url.head.text && url.templateSpans[0] === parent;
  return isHead && parent.literal.text.startsWith("/");
}

/** Whether a name is of a list that is only added to, joined and shown, so that no item gets out on its own. */
export function isJoinedList(sources: Sources, name: ts.Node): boolean {
  const declaration = ts.isIdentifier(name) ? symbolOf(sources, name)?.valueDeclaration : undefined;
  const made = declaration && ts.isVariableDeclaration(declaration) && declaration.initializer;
  const home = made && ts.isArrayLiteralExpression(made) && ts.findAncestor(made, ts.isFunctionLike);
  if (!home) return false;
  const uses = descendants(
    home,
    (one) => ts.isIdentifier(one) && one.text === name.getText() && one.parent !== declaration,
  );
  return uses.every((use) =>
    ts.isPropertyAccessExpression(use.parent)
      ? /^(push|unshift|join)$/.test(use.parent.name.text)
      : isShown(sources, use),
  );
}

/** To log a value, to show it in another question or to take one key of it does nothing with the whole. */
export function isActedOn(sources: Sources, node: ts.Node): boolean {
  const { parent } = node;
  if (
    ts.isPropertyAccessExpression(parent) &&
    !(ts.isCallExpression(parent.parent) && parent.parent.expression === parent)
  )
    return false;
  return !isShown(sources, node);
}

function isShown(sources: Sources, node: ts.Node): boolean {
  const shows = (at: ts.Node): boolean => {
    if (!ts.isCallExpression(at)) return false;
    const name = at.expression.getText();
    const declaration = /(^|\.)(interrupt|emit)$/.test(name)
      ? sources.checker.getResolvedSignature(at)?.declaration
      : undefined;
    return isLog(at) || (declaration !== undefined && sources.isGraphc(declaration));
  };
  return ts.findAncestor(node, (at) => (ts.isStatement(at) ? "quit" : shows(at))) !== undefined;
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
export function mayReorder(sources: Sources, code: ts.Node, root: ts.Node | undefined): boolean {
  return holds(code, (part) => {
    if (ts.isThrowStatement(part)) return ts.findAncestor(part, ts.isTryStatement) ? true : "skip";
    if (ts.isCallExpression(part)) return !isLog(part) && !isOnText(sources, part);
    if (!ts.isReturnStatement(part)) return ts.isBreakOrContinueStatement(part);
    return !isOutermost(ts.findAncestor(part, ts.isFunctionLike)!, root);
  });
}

function isOnText({ checker }: Sources, { expression }: ts.CallExpression): boolean {
  return isAccess(expression) && isType(checker.getTypeAtLocation(expression.expression), "stringLike");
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

/** The declarations of the variables that get the error in a `try`, or in a call of `then` or `catch`. */
export function errorsOf(code: ts.Node): ts.Node[] {
  const handler = ts.isCallExpression(code) ? code.arguments[methodOf(code) === "then" ? 1 : 0] : undefined;
  const error = ts.isTryStatement(code)
    ? code.catchClause?.variableDeclaration
    : handler && ts.isArrowFunction(handler)
      ? handler.parameters[0]
      : undefined;
  return error ? [error, ...descendants(error, ts.isBindingElement)] : [];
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
  return fn === root || isStateTool(fn);
}

export function isStateTool({ parent }: ts.Node): boolean {
  return ts.isCallExpression(parent) && ts.isIdentifier(parent.expression) && parent.expression.text === "stateTool";
}

/** Whether the handler of a `try` always throws, or leaves the node or the tool. */
export function leavesOnFailure({ catchClause, finallyBlock }: ts.TryStatement, root: ts.Node | undefined): boolean {
  const { block } = catchClause!;
  const last = block.statements.at(-1);
  if (!last || finallyBlock || jumpTargets(block, root).length > 0) return false;
  return ts.isThrowStatement(last) || ts.isReturnStatement(last);
}

/** The `try`s of its own function that may catch the failure of an expression. */
export function catchersOf(node: ts.Node): ts.TryStatement[] {
  const found: ts.TryStatement[] = [];
  for (let at = node; !ts.isFunctionLike(at) && !ts.isSourceFile(at); at = at.parent)
    if (ts.isTryStatement(at.parent) && at.parent.tryBlock === at && at.parent.catchClause) found.push(at.parent);
  return found;
}

/** The declarations of the variables of each `for…of` and `for…in` around some code in its function. */
export function itemsAround(code: ts.Node): ts.Node[] {
  const found: ts.Node[] = [];
  for (let at = code; !ts.isFunctionLike(at) && !ts.isSourceFile(at); at = at.parent)
    if (ts.isForOfStatement(at) || ts.isForInStatement(at))
      found.push(...descendants(at.initializer, (one) => ts.isVariableDeclaration(one) || ts.isBindingElement(one)));
  return found;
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
