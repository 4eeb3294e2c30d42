import type { Comparator } from "../../graph/graph.js";
import { isAssignment, ts } from "../../typescript/index.js";
import { arithmetic } from "./arithmetic.js";
import { compare, equal } from "./comparisons.js";
import type { Evaluator } from "./evaluator.js";
import { evaluate } from "./expressions.js";
import { ALWAYS } from "./guards.js";
import { asLinear, isUndefined, nullish, truthy } from "./logic.js";
import { pathInto, test } from "./paths.js";
import { assignTo, openPlace } from "./patterns.js";
import { ABSENT, constant, UNDEFINED, type Scope, type Single, type Value } from "./values.js";

const K = ts.SyntaxKind;

const COMPARATORS = new Map<ts.SyntaxKind, Comparator>([
  [K.LessThanToken, "<"],
  [K.LessThanEqualsToken, "<="],
  [K.GreaterThanToken, ">"],
  [K.GreaterThanEqualsToken, ">="],
]);

/** The operator inside each compound assignment. */
const COMPOUNDS = new Map<ts.SyntaxKind, ts.SyntaxKind>([
  [K.PlusEqualsToken, K.PlusToken],
  [K.MinusEqualsToken, K.MinusToken],
  [K.AsteriskEqualsToken, K.AsteriskToken],
  [K.SlashEqualsToken, K.SlashToken],
  [K.AmpersandAmpersandEqualsToken, K.AmpersandAmpersandToken],
  [K.BarBarEqualsToken, K.BarBarToken],
  [K.QuestionQuestionEqualsToken, K.QuestionQuestionToken],
]);

/** Returns nothing for an expression that is no operator. */
export function evaluateOperator(ev: Evaluator, node: ts.Expression, scope: Scope | undefined): Value | undefined {
  const of = (part: ts.Expression): Value => evaluate(ev, part, scope);
  if (ts.isBinaryExpression(node)) return evaluateBinary(ev, node, scope);
  if (ts.isConditionalExpression(node)) {
    return ev.fork(
      truthy(ev, of(node.condition)),
      () => of(node.whenTrue),
      () => of(node.whenFalse),
    );
  }
  if (ts.isVoidExpression(node)) return (of(node.expression), UNDEFINED);
  if (ts.isTypeOfExpression(node)) return ev.each(of(node.expression), (single) => typeName(ev, single, node));
  if (ts.isDeleteExpression(node)) return (assignTo(ev, node.expression, ABSENT, scope), constant(true));
  if (!ts.isPrefixUnaryExpression(node) && !ts.isPostfixUnaryExpression(node)) return undefined;
  if (node.operator === K.PlusPlusToken || node.operator === K.MinusMinusToken) {
    const [held, assign] = openPlace(ev, node.operand, scope, true);
    const moved = arithmetic(ev, held, K.MinusToken, constant(node.operator === K.PlusPlusToken ? -1 : 1), node);
    assign(moved);
    return ts.isPrefixUnaryExpression(node) ? moved : held;
  }
  const operand = of(node.operand);
  switch (node.operator) {
    case K.ExclamationToken:
      return ev.boolean(ev.guards.not(truthy(ev, operand)));
    case K.MinusToken:
    case K.PlusToken:
      return arithmetic(ev, operand, K.AsteriskToken, constant(node.operator === K.MinusToken ? -1 : 1), node);
    default:
      return ev.unknown(node);
  }
}

function evaluateBinary(ev: Evaluator, node: ts.BinaryExpression, scope: Scope | undefined): Value {
  const written = node.operatorToken.kind;
  const op = COMPOUNDS.get(written) ?? written;
  const right = (): Value => evaluate(ev, node.right, scope);
  const [left, assign] = isAssignment(node)
    ? openPlace(ev, node.left, scope, op !== K.EqualsToken)
    : [evaluate(ev, (node as ts.BinaryExpression).left, scope)];
  const store = (value: Value): Value => {
    assign?.(ev.now.replays?.assigned(value) ?? value);
    return value;
  };
  if (op === K.EqualsToken) return store(right());
  const comparator = COMPARATORS.get(op);
  if (comparator) return ev.boolean(compare(ev, left, comparator, right(), node));
  switch (op) {
    case K.InKeyword: {
      // A key that holds something is there. One that holds `undefined` may be too.
      const owner = right();
      const path =
        left.kind === "constant" && owner.kind === "unknown" ? pathInto(ev, owner.path, String(left.value)) : undefined;
      return path
        ? ev.boolean(ev.guards.select(test(ev, path, { kind: "equals", value: undefined }), ev.guards.fresh(), ALWAYS))
        : ev.unknown(node);
    }
    case K.CommaToken:
      return right();
    case K.AmpersandAmpersandToken:
      return ev.fork(
        truthy(ev, left),
        () => store(right()),
        // Where guards have been blurred, an object may seem to get here, and `...(x && { x })` to spread its keys.
        () => (ev.dialect ? ev.each(left, (single) => (single.kind === "object" ? UNDEFINED : single)) : left),
      );
    case K.BarBarToken:
      return ev.fork(
        isZeroDefault(ev, left, node.right) ? ev.guards.not(nullish(ev, left)) : truthy(ev, left),
        () => left,
        () => store(right()),
      );
    case K.QuestionQuestionToken:
      return ev.fork(
        nullish(ev, left),
        () => store(right()),
        () => left,
      );
    case K.EqualsEqualsEqualsToken:
    case K.EqualsEqualsToken:
      return ev.boolean(equal(ev, left, right(), node, op === K.EqualsEqualsToken));
    case K.ExclamationEqualsEqualsToken:
    case K.ExclamationEqualsToken:
      return ev.boolean(ev.guards.not(equal(ev, left, right(), node, op === K.ExclamationEqualsToken)));
    default:
      return store(arithmetic(ev, left, op, right(), node));
  }
}

/** For a counter, `|| 0` is `?? 0`. Taken as a branch, it would look like a reset. */
function isZeroDefault(ev: Evaluator, left: Value, right: ts.Expression): boolean {
  return ts.isNumericLiteral(right) && right.text === "0" && left.kind === "unknown" && !!asLinear(ev, left);
}

function typeName(ev: Evaluator, value: Single, site: ts.Node): Value {
  if (value.kind === "constant" && !value.soft) return constant(typeof value.value, site);
  if (value.kind === "state") return constant("object", site);
  if (value.kind === "list" || value.kind === "object") return constant("object", site);
  if (value.kind === "function" || value.kind === "native") return constant("function", site);
  if (!asLinear(ev, value)) return ev.unknown(site);
  const unset = ev.select(isUndefined(ev, value), constant("undefined", site), constant("object", site));
  return ev.select(nullish(ev, value), unset, constant("number", site));
}
