// What every way round a loop is sure to pass, by its syntax alone.
import { descendants, ts, unwrap } from "../../typescript/index.js";

const { SyntaxKind } = ts;
const SKIPS_RIGHT = new Set([
  SyntaxKind.AmpersandAmpersandToken,
  SyntaxKind.BarBarToken,
  SyntaxKind.QuestionQuestionToken,
  SyntaxKind.AmpersandAmpersandEqualsToken,
  SyntaxKind.BarBarEqualsToken,
  SyntaxKind.QuestionQuestionEqualsToken,
]);

/** A test, and how it came out. */
export interface TestResult {
  test: ts.Expression;
  holds: boolean;
}

/** What a way has gathered once it has passed a part of an expression, or has seen a test come out one way. */
export interface Weights {
  ofExpression?: (node: ts.Node, sofar: number) => number;
  ofResult?: (result: TestResult) => number;
}

export function landingOf(jump: ts.BreakOrContinueStatement): ts.Node | undefined {
  const { label } = jump;
  if (label)
    return ts.findAncestor(jump, (at) => ts.isLabeledStatement(at.parent) && at.parent.label.text === label.text);
  return ts.findAncestor(
    jump,
    (at) => ts.isIterationStatement(at, false) || (ts.isSwitchStatement(at) && ts.isBreakStatement(jump)),
  );
}

export function conditionOf(loop: ts.IterationStatement): ts.Expression | undefined {
  return ts.isForStatement(loop) ? loop.condition : (loop as ts.WhileStatement | ts.DoStatement).expression;
}

/** The parts of a test that its result decides, in their order. */
export function resultsOf(whole: ts.Expression | undefined, holds: boolean): TestResult[] {
  const test = whole && unwrap(whole);
  if (!test) return [];
  if (ts.isPrefixUnaryExpression(test) && test.operator === SyntaxKind.ExclamationToken)
    return resultsOf(test.operand, !holds);
  const joiner = holds ? SyntaxKind.AmpersandAmpersandToken : SyntaxKind.BarBarToken;
  return ts.isBinaryExpression(test) && test.operatorToken.kind === joiner
    ? [...resultsOf(test.left, holds), ...resultsOf(test.right, holds)]
    : [{ test, holds }];
}

/** The least that one way round gathers. `Infinity` stands for a place that no way reaches. */
export function leastOnLap(loop: ts.IterationStatement, { ofExpression, ofResult }: Weights): number {
  let continued = Infinity;
  const expression = (node: ts.Node | undefined, sofar: number): number => {
    if (!node || ts.isFunctionLike(node) || ts.isClassLikeDeclaration(node) || ts.isOptionalChain(node)) return sofar;
    if (ts.isBindingName(node) && !ts.isIdentifier(node)) return sofar;
    if (ts.isConditionalExpression(node)) return expression(node.condition, sofar);
    if (ts.isBinaryExpression(node) && SKIPS_RIGHT.has(node.operatorToken.kind)) return expression(node.left, sofar);
    let after = sofar;
    node.forEachChild((child) => void (after = expression(child, after)));
    return after + (ofExpression?.(node, after) ?? 0);
  };
  const tested = (test: ts.Expression | undefined, holds: boolean, sofar: number): number =>
    resultsOf(test, holds).reduce((sum, result) => expression(result.test, sum) + (ofResult?.(result) ?? 0), sofar);
  const guarded = ({ tryBlock, catchClause, finallyBlock }: ts.TryStatement, sofar: number): number => {
    const outside = continued;
    continued = Infinity;
    const after = Math.min(statement(tryBlock, sofar), catchClause ? statement(catchClause.block, sofar) : Infinity);
    const inside = continued;
    const gain = statement(finallyBlock, sofar) - sofar;
    continued = Math.min(outside, inside + gain, finallyBlock && goesRound(finallyBlock) ? sofar : Infinity);
    return after + gain;
  };
  const goesRound = (node: ts.Node): boolean =>
    descendants(node, (jump) => ts.isContinueStatement(jump) && landingOf(jump) === loop).length > 0;
  const statement = (node: ts.Statement | undefined, sofar: number): number => {
    if (!node || sofar === Infinity) return sofar;
    if (ts.isBlock(node)) return node.statements.reduce((sum, inner) => statement(inner, sum), sofar);
    if (ts.isExpressionStatement(node) || ts.isVariableStatement(node)) return expression(node, sofar);
    if (ts.isTryStatement(node)) return guarded(node, sofar);
    if (ts.isIfStatement(node))
      return Math.min(
        statement(node.thenStatement, tested(node.expression, true, sofar)),
        statement(node.elseStatement, tested(node.expression, false, sofar)),
      );
    if (goesRound(node)) continued = Math.min(continued, sofar);
    const jumps = ts.isBreakOrContinueStatement(node) || ts.isReturnStatement(node) || ts.isThrowStatement(node);
    return jumps ? Infinity : sofar;
  };

  const isDo = ts.isDoStatement(loop);
  const finished = statement(loop.statement, isDo ? 0 : tested(conditionOf(loop), true, 0));
  const after = Math.min(finished, continued);
  if (isDo) return tested(loop.expression, true, after);
  return ts.isForStatement(loop) ? expression(loop.incrementor, after) : after;
}
