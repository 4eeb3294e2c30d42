// The most laps of a loop that every way round takes past a test of a counter. Only counts of effects rest on this.
import { descendants, isAssignment, symbolOf, ts, unwrap } from "../../typescript/index.js";
import { isWritten } from "./aliases.js";
import { isReassigned } from "./changes.js";
import type { Laps } from "./effects.js";
import type { Evaluator } from "./evaluator.js";
import { evaluate } from "./expressions.js";
import type { Guard } from "./guards.js";
import { conditionOf, leastOnLap, resultsOf, type TestResult } from "./lap-paths.js";
import { between, hullOf } from "./ranges.js";
import type { Range, Scope, Value } from "./values.js";

const { SyntaxKind } = ts;

/** For `counter OP end`: the way in which the counter must move, and whether it may reach the end. */
const ORDERS = new Map<ts.SyntaxKind, [direction: number, reaches: boolean]>([
  [SyntaxKind.LessThanToken, [1, false]],
  [SyntaxKind.LessThanEqualsToken, [1, true]],
  [SyntaxKind.GreaterThanToken, [-1, false]],
  [SyntaxKind.GreaterThanEqualsToken, [-1, true]],
]);

/** The paths that have entered each arm of an `if`. */
export type Arms = Map<ts.Node, { holds: boolean; guard: Guard }[]>;

/** A test that lets a loop go on only while `side` is short of `end`, or of 0. */
interface CounterTest {
  side: ts.Expression;
  end: ts.Expression | undefined;
  direction: number;
  reaches: boolean;
  /** `unequal` ends the loop only if the counter meets the end. `negated` also lets it go on with NaN. */
  kind: "order" | "negated" | "unequal";
}

interface CountedLoop {
  ev: Evaluator;
  loop: ts.IterationStatement;
  scope: Scope;
  /** The values of the function's variables before the loop. */
  starts: Map<ts.Node, Value>;
  /** The names and properties that the laps assign to. */
  written: ts.Node[];
}

/** It is called before the loop, to see where counters start, and its result after, to see what their ends can have become. */
export function countedLaps(ev: Evaluator, loop: ts.IterationStatement, scope: Scope, arms: Arms): () => Laps {
  const starts = new Map<ts.Node, Value>();
  for (let at: Scope | undefined = scope; at; at = at.isFunction ? undefined : at.parent)
    for (const [name, slot] of at.slots) if (!slot.volatile && !starts.has(name)) starts.set(name, slot.value);
  return () => {
    const initializer = ts.isForStatement(loop) ? loop.initializer : undefined;
    const written = descendants(loop, isTarget).filter((name) => !ts.findAncestor(name, (at) => at === initializer));
    const passesOf = (result: TestResult): number =>
      Math.min(...testsOf(result).map((test) => mostPasses({ ev, loop, scope, starts, written }, result, test)));
    const atHead = Math.min(...resultsOf(conditionOf(loop), true).map(passesOf));
    // A `do` loop runs once before its first test.
    let best: Laps = { most: atHead + Number(ts.isDoStatement(loop)) };
    for (const [branch, entries] of arms) {
      for (const holds of [true, false]) {
        const most = Math.min(...resultsOf((branch as ts.IfStatement).expression, holds).map(passesOf));
        if (most < best.most) best = { most, begun: entries.flatMap((one) => (one.holds === holds ? one.guard : [])) };
      }
    }
    return best;
  };
}

function isTarget(node: ts.Node): boolean {
  if (!ts.isIdentifier(node) && !ts.isPropertyAccessExpression(node)) return false;
  const { parent } = node;
  return isWritten(node) || ((ts.isVariableDeclaration(parent) || ts.isBindingElement(parent)) && parent.name === node);
}

function testsOf({ test, holds }: TestResult): CounterTest[] {
  const unequal = (side: ts.Expression, end?: ts.Expression): CounterTest[] =>
    [1, -1].map((direction) => ({ side: unwrap(side), end, direction, reaches: false, kind: "unequal" }));
  if (!ts.isBinaryExpression(test)) return holds ? unequal(test) : [];
  const { left, operatorToken, right } = test;
  if ((holds ? /^!==?$/ : /^===?$/).test(operatorToken.getText()))
    return [...unequal(left, right), ...unequal(right, left)];
  const order = ORDERS.get(operatorToken.kind);
  if (!order) return [];
  const [direction, reaches] = holds ? order : [-order[0], !order[1]];
  const kind = holds ? "order" : "negated";
  return [
    { side: unwrap(left), end: right, direction, reaches, kind },
    { side: unwrap(right), end: left, direction: -direction, reaches, kind },
  ];
}

/** How often a test can come out one way. It is `Infinity` if the loop can go round without that. */
function mostPasses(counted: CountedLoop, result: TestResult, test: CounterTest): number {
  const { ev, loop, starts, written } = counted;
  const { side, end, direction, reaches, kind } = test;
  const name = isStep(side) ? side.operand : side;
  const counter = ts.isIdentifier(name) ? symbolOf(ev, name)?.valueDeclaration : undefined;
  const start = counter && starts.get(counter);
  if (!start || isReassigned(ev.sources, counter, "in a closure")) return Infinity;
  const ofResult = (one: TestResult): number => Number(one.test === result.test && one.holds === result.holds);
  if (leastOnLap(loop, { ofResult }) === 0) return Infinity;

  const writes = written.filter((one) => symbolOf(ev, one)?.valueDeclaration === counter).map(({ parent }) => parent);
  const steps = new Map(writes.map((write) => [write, direction * stepOf(counted, write)]));
  if (![...steps.values()].every((step) => step > 0)) return Infinity;
  let moved = Infinity;
  const step = leastOnLap(loop, {
    ofExpression(node, sofar) {
      if (node === name) moved = Math.min(moved, sofar + Number(ts.isPrefixUnaryExpression(side)));
      return steps.get(node) ?? 0;
    },
  });
  if (step === 0 || step === Infinity || moved === Infinity) return Infinity;

  const isFirst = result.test === resultsOf(conditionOf(loop), true)[0]?.test && kind === "order";
  const [from, to] = [hullOf(ev, start), end ? rangeAt(counted, end, isFirst) : between(0, 0)];
  if (!from || !to || (kind !== "order" && (from.orNaN || to.orNaN))) return Infinity;
  const distance = (direction > 0 ? to.most - from.least : from.most - to.least) - moved;
  if (Number.isNaN(distance)) return Infinity;
  if (kind === "unequal") {
    const isOnce = writes.length === 1 && ts.findAncestor(writes[0], isLoop) === loop;
    const isFixed = from.least === from.most && to.least === to.most && Number.isInteger(from.least);
    if (!isOnce || !isFixed || step !== 1 || !Number.isInteger(distance) || distance < 0) return Infinity;
  }
  // Ten steps of 0.1 fall short of 1.
  if (![step, distance].every((number) => Number.isInteger(number * 1024)))
    return Math.max(0, Math.floor((distance / step) * (1 + 1e-6)) + 1);
  return Math.max(0, reaches ? Math.floor(distance / step) + 1 : Math.ceil(distance / step));
}

function isLoop(node: ts.Node): boolean {
  return ts.isIterationStatement(node, false);
}

function isStep(node: ts.Node): node is ts.PrefixUnaryExpression | ts.PostfixUnaryExpression {
  const isUnary = ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node);
  return isUnary && (node.operator === SyntaxKind.PlusPlusToken || node.operator === SyntaxKind.MinusMinusToken);
}

function stepOf(counted: CountedLoop, write: ts.Node): number {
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
  const range = rangeAt(counted, amount, false);
  return range && !range.orNaN && range.least === range.most ? sign * range.least : NaN;
}

/** What a number in a loop can be. Of a variable that the loop assigns, that is known only where a lap starts. */
function rangeAt({ ev, scope, written }: CountedLoop, number: ts.Expression, isAtStart: boolean): Range | undefined {
  const changing = new Set(
    isAtStart ? [] : written.map((one) => (ts.isPropertyAccessExpression(one) ? one.name : one).getText()),
  );
  const isUnsure = (node: ts.Node): boolean =>
    isAssignment(node) ||
    isStep(node) ||
    (ts.isIdentifier(node) && changing.has(node.text)) ||
    (ts.isCallOrNewExpression(node) && !node.expression.getText().startsWith("Math."));
  if (descendants(number, isUnsure).length > 0) return undefined;
  // The loop's own reads have been noted, on the paths that make them.
  const { reads } = ev.now;
  const { length } = reads;
  const range = hullOf(ev, evaluate(ev, number, scope));
  reads.length = length;
  return range;
}
