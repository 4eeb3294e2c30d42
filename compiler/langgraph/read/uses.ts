// What code does with a value at the place where it names it.
import { hasBody, isAccess, isWrapper, ts, type Checker } from "../../typescript/index.js";

/** Whether `undefined` would throw there, or spoil a number or a text. */
export function needsValue(node: ts.Node): boolean {
  const { parent } = node;
  if (isWrapper(parent)) return needsValue(parent);
  if (isAccess(parent)) return parent.expression === node && !parent.questionDotToken;
  if (ts.isBinaryExpression(parent)) return /^[-+*/]$/.test(parent.operatorToken.getText());
  return ts.isSpreadElement(parent) || ts.isForOfStatement(parent) || ts.isTemplateSpan(parent);
}

/** Whether the code asks there if it has a value, or has something to fall back on. */
export function isTested(node: ts.Node): boolean {
  const { parent } = node;
  if (isWrapper(parent)) return isTested(parent);
  if (isAccess(parent)) return parent.expression === node && parent.questionDotToken !== undefined;
  if (ts.isBinaryExpression(parent)) {
    const operator = parent.operatorToken.getText();
    return /^(\?\?|\|\||&&)=?$/.test(operator) ? parent.left === node : /^([!=]==?|instanceof)$/.test(operator);
  }
  if (ts.isConditionalExpression(parent)) return parent.condition === node;
  if (ts.isBindingElement(parent)) return parent.initializer !== undefined;
  if (ts.isCallExpression(parent)) return /^(Array\.isArray|Boolean)$/.test(parent.expression.getText());
  return ts.isIfStatement(parent) || ts.isPrefixUnaryExpression(parent) || ts.isTypeOfExpression(parent);
}

/** Whether it is given to a function or put into an object or a list there. */
export function isPassedOn(node: ts.Node): boolean {
  const { parent } = node;
  if (isWrapper(parent)) return isPassedOn(parent);
  return (
    ts.isCallExpression(parent) ||
    ts.isNewExpression(parent) ||
    ts.isObjectLiteralElement(parent) ||
    ts.isArrayLiteralExpression(parent)
  );
}

export function isLogged(node: ts.Node): boolean {
  const isLog = (at: ts.Node): boolean =>
    ts.isCallExpression(at) && /\b(console|log(ger)?)\??\.\w+$|\b(log|debug)$/i.test(at.expression.getText());
  return ts.findAncestor(node, isLog) !== undefined;
}

/** Whether the function gives up there if there is no value, as with `if (!value) return {}`. */
export function isRequired(node: ts.Node): boolean {
  const { parent } = node;
  const operator = ts.isBinaryExpression(parent) ? parent.operatorToken.getText() : undefined;
  if (isWrapper(parent) || (isAccess(parent) && parent.expression === node)) return isRequired(parent);
  const isDenied =
    ts.isPrefixUnaryExpression(parent) ||
    (/^===?$/.test(operator ?? "") && /\b(null|undefined)$/.test(parent.getText()));
  const isEither = (at: ts.Node): boolean =>
    isWrapper(at) || (ts.isBinaryExpression(at) && at.operatorToken.getText() === "||");
  const test = isDenied ? ts.findAncestor(parent.parent, (at) => !isEither(at)) : undefined;
  if (!test || !ts.isIfStatement(test) || test.elseStatement || !ts.isFunctionLike(test.parent.parent)) return false;
  const last = ts.isBlock(test.thenStatement) ? test.thenStatement.statements.at(-1) : test.thenStatement;
  const result = last && ts.isReturnStatement(last) ? last : undefined;
  const isPlain = !result?.expression || ts.isObjectLiteralExpression(result.expression);
  return result !== undefined && isPlain && !/\bawait\b/.test(test.getText());
}

/** Whether all that comes of the value there is followed: it is returned, named, handed to a helper, or compared with a literal. */
export function isFollowed(checker: Checker, node: ts.Node): boolean {
  const { parent } = node;
  const isLiteral = (other: ts.Node): boolean => checker.literalOf(checker.getTypeAtLocation(other)) !== undefined;
  if (isLogged(node)) return true;
  if (isWrapper(parent) || ts.isConditionalExpression(parent)) return isFollowed(checker, parent);
  if (ts.isBinaryExpression(parent)) {
    const operator = parent.operatorToken.getText();
    if (/^[!=]==?$/.test(operator)) return isLiteral(parent.left === node ? parent.right : parent.left);
    return /^(\?\?|\|\||&&)$/.test(operator) && isFollowed(checker, parent);
  }
  if (ts.isSwitchStatement(parent))
    return parent.caseBlock.clauses.every((clause) => !ts.isCaseClause(clause) || isLiteral(clause.expression));
  if (ts.isCallExpression(parent)) return hasBody(checker.getResolvedSignature(parent)?.declaration);
  if (ts.isNewExpression(parent)) return parent.expression.getText().endsWith("Send");
  const holders = [
    ts.isReturnStatement,
    ts.isArrowFunction,
    ts.isVariableDeclaration,
    ts.isIfStatement,
    ts.isPrefixUnaryExpression,
  ];
  return holders.some((test) => test(parent));
}

/** Whether an object is only asked there if it is set, or has one of its keys returned. No test of a key is followed. */
export function isOnlyReturned(checker: Checker, node: ts.Node, key: string): boolean {
  const { parent } = node;
  if (isLogged(node)) return true;
  if (isWrapper(parent)) return isOnlyReturned(checker, parent, key);
  if (!ts.isPropertyAccessExpression(parent))
    return ts.isVariableDeclaration(parent) ? ts.isIdentifier(parent.name) : isFollowed(checker, node);
  const passes = (at: ts.Node): boolean =>
    isWrapper(at) || (ts.isBinaryExpression(at) && /^(\?\?|\|\|)$/.test(at.operatorToken.getText()));
  const holder = ts.findAncestor(parent.parent, (at) => !passes(at))!;
  return parent.name.text === key && (ts.isReturnStatement(holder) || ts.isArrowFunction(holder));
}
