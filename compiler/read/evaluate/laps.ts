// The most laps of a loop, where its code says. Only counts of effects rest on this.
import { descendants, isAssignment, symbolOf, ts, unwrap } from "../../typescript/index.js";
import { isWritten } from "./aliases.js";
import { isReassigned } from "./changes.js";
import type { Evaluator } from "./evaluator.js";
import { evaluate } from "./expressions.js";
import { hullOf, numberOf } from "./ranges.js";
import { findSlot } from "./scope.js";
import { lengthOf } from "./sizes.js";
import type { Item, Scope, Single, Value } from "./values.js";

const { SyntaxKind } = ts;

/** For `counter OP end`: the way in which the counter must move, and whether it may reach the end. */
const TESTS = new Map<ts.SyntaxKind, [direction: number, reaches: boolean]>([
  [SyntaxKind.LessThanToken, [1, false]],
  [SyntaxKind.LessThanEqualsToken, [1, true]],
  [SyntaxKind.GreaterThanToken, [-1, false]],
  [SyntaxKind.GreaterThanEqualsToken, [-1, true]],
]);

/** For the lists that are made from a module's list, the length that it is trusted to keep. A change gives a list new `items`. */
const inherited = new WeakMap<readonly Item[], number>();

export function mostItems(ev: Evaluator, list: Value, site: ts.Node): number {
  const mostOf = (single: Single): number =>
    single.kind === "list"
      ? Math.min(inherited.get(single.items) ?? Infinity, hullOf(ev, lengthOf(ev, single, site))?.most ?? Infinity)
      : Infinity;
  return Math.floor(Math.max(0, ...ev.singles(list).map(mostOf)));
}

/** Notes that a list has no more items than the one that it was made from. */
export function noLongerThan(ev: Evaluator, source: Single, made: Value | undefined, site: ts.Node): void {
  const isTrusted = source.kind === "list" && ((source.soft && ev.isOld(source)) || inherited.has(source.items));
  if (isTrusted && made?.kind === "list") inherited.set(made.items, mostItems(ev, source, site));
}

/**
 * For a loop that tests a counter against a bounded number. It is called before the loop, to see where the counters start,
 * and its result after the loop, to see what the number can have become.
 */
export function countedLaps(
  ev: Evaluator,
  loop: ts.IterationStatement,
  condition: ts.Expression | undefined,
  scope: Scope,
): () => number {
  const tests = conjunctsOf(condition)
    .filter(ts.isBinaryExpression)
    .flatMap(({ left, operatorToken, right }) => {
      const [direction, reaches] = TESTS.get(operatorToken.kind) ?? [];
      if (direction === undefined) return [];
      return [
        { side: unwrap(left), end: right, direction, reaches },
        { side: unwrap(right), end: left, direction: -direction, reaches },
      ].flatMap((test) => {
        const name = isStep(test.side) ? test.side.operand : test.side;
        const counter = ts.isIdentifier(name) ? symbolOf(ev, name)?.valueDeclaration : undefined;
        const slot = findSlot(scope, counter);
        return slot && !slot.volatile && !ev.isOld(slot) ? { ...test, counter: counter!, start: slot.value } : [];
      });
    });
  return () => {
    const laps = tests.map(({ side, end, direction, reaches, counter, start }) => {
      const step = isPure(end) ? leastStep(ev, loop, counter, direction, scope) : 0;
      const [from, to] = step > 0 ? [hullOf(ev, start), hullOf(ev, evaluate(ev, end, scope))] : [];
      if (!from || !to) return Infinity;
      const distance =
        (direction > 0 ? to.most - from.least : from.most - to.least) - Number(ts.isPrefixUnaryExpression(side));
      const passes = reaches ? Math.floor(distance / step) + 1 : Math.ceil(distance / step);
      // A `do` loop runs once before its first test, which sees a counter that the body has moved already.
      return Math.max(0, passes) + Number(ts.isDoStatement(loop) && (isStep(side) || passes <= 0));
    });
    return Math.min(...laps.filter((count) => !Number.isNaN(count)));
  };
}

function conjunctsOf(test: ts.Expression | undefined): ts.Expression[] {
  const bare = test && unwrap(test);
  const isBoth = bare && ts.isBinaryExpression(bare) && bare.operatorToken.kind === SyntaxKind.AmpersandAmpersandToken;
  return isBoth ? [...conjunctsOf(bare.left), ...conjunctsOf(bare.right)] : bare ? [bare] : [];
}

function isStep(node: ts.Node): node is ts.PrefixUnaryExpression | ts.PostfixUnaryExpression {
  const isUnary = ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node);
  return isUnary && (node.operator === SyntaxKind.PlusPlusToken || node.operator === SyntaxKind.MinusMinusToken);
}

/** Whether following an expression once more has no effect. */
function isPure(expression: ts.Expression): boolean {
  const acts = (node: ts.Node): boolean =>
    isAssignment(node) ||
    isStep(node) ||
    (ts.isCallOrNewExpression(node) && !node.expression.getText().startsWith("Math."));
  return descendants(expression, acts).length === 0;
}

/** The least by which every lap moves a counter one way. It is 0 if a lap may leave it, or move it back. */
function leastStep(
  ev: Evaluator,
  loop: ts.IterationStatement,
  counter: ts.Node,
  direction: number,
  scope: Scope,
): number {
  if (isReassigned(ev.sources, counter, "in a closure")) return 0;
  const isWrite = (node: ts.Node): boolean =>
    ts.isIdentifier(node) && isWritten(node) && symbolOf(ev, node)?.valueDeclaration === counter;
  const initializer = ts.isForStatement(loop) ? loop.initializer : undefined;
  const writes = descendants(loop, isWrite).filter((name) => !ts.findAncestor(name, (at) => at === initializer));
  const steps = writes.map(({ parent }) => direction * stepOf(ev, parent, scope));
  if (!steps.every((step) => step > 0)) return 0;
  return steps.reduce((sum, step, at) => (isOnEveryLap(loop, writes[at]!.parent) ? sum + step : sum), 0);
}

function stepOf(ev: Evaluator, write: ts.Node, scope: Scope): number {
  if (isStep(write)) return write.operator === SyntaxKind.PlusPlusToken ? 1 : -1;
  if (!ts.isBinaryExpression(write)) return NaN;
  const { left, operatorToken, right } = write;
  const isSum =
    operatorToken.kind === SyntaxKind.EqualsToken &&
    ts.isBinaryExpression(right) &&
    right.left.getText() === left.getText();
  const [operator, amount] = isSum
    ? [`${right.operatorToken.getText()}=`, right.right]
    : [operatorToken.getText(), right];
  const sign = operator === "+=" ? 1 : operator === "-=" ? -1 : NaN;
  return isPure(amount) ? sign * (numberOf(evaluate(ev, amount, scope)) ?? NaN) : NaN;
}

/** Whether no lap gets round without an expression: it is in the loop's head, or a statement that no `continue` skips. */
function isOnEveryLap(loop: ts.IterationStatement, expression: ts.Node): boolean {
  const { parent } = expression;
  if (parent === loop) return true;
  if (ts.isExpressionStatement(parent)) {
    const skips = descendants(loop.statement, ts.isContinueStatement).some(({ pos }) => pos < parent.pos);
    return (parent === loop.statement || (ts.isBlock(parent.parent) && parent.parent === loop.statement)) && !skips;
  }
  const { kind } = ts.isBinaryExpression(parent) ? parent.operatorToken : parent;
  const isInTest =
    kind === SyntaxKind.AmpersandAmpersandToken && !ts.findAncestor(parent, (at) => at === loop.statement);
  const isPassed = TESTS.has(kind) || kind === SyntaxKind.CommaToken || kind === SyntaxKind.ParenthesizedExpression;
  const isInIncrementor = ts.isForStatement(loop) && ts.findAncestor(parent, (at) => at === loop.incrementor);
  return (isPassed || (isInTest && !isInIncrementor)) && isOnEveryLap(loop, parent);
}
