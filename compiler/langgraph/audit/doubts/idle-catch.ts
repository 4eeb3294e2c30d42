// A `catch` with nothing to catch, as around a stub. The evaluator takes every `catch` to be able to run.
import { descendants, isAccess, symbolOf, ts, unwrap } from "../../../typescript/index.js";
import type { Scene } from "./scene.js";

const SAFE_CALL = /^(console\.\w+|Date\.now|Math\.\w+|new Date\(\)\.toISOString)$/;
const SAFE_CLASS = /^(AI|Human|System)Message$/;
/** Each of these can throw whatever it is given. */
const RISKY: ((node: ts.Node) => boolean)[] = [
  ts.isThrowStatement,
  ts.isAwaitExpression,
  ts.isYieldExpression,
  ts.isTaggedTemplateExpression,
  ts.isForOfStatement,
  ts.isArrayBindingPattern,
];

export function isInIdleCatch(scene: Scene, at: ts.Node): boolean {
  const clause = ts.findAncestor(at, ts.isCatchClause);
  if (!clause) return false;
  const { tryBlock } = clause.parent as ts.TryStatement;
  return descendants(tryBlock, (node) => mayThrow(scene, node)).length === 0 || isInIdleCatch(scene, clause.parent);
}

function mayThrow(scene: Scene, node: ts.Node): boolean {
  if (ts.isCallExpression(node)) return !SAFE_CALL.test(node.expression.getText());
  if (ts.isNewExpression(node)) return node.getText() !== "new Date()" && !SAFE_CLASS.test(node.expression.getText());
  if (isAccess(node))
    return !node.questionDotToken && !SAFE_CALL.test(node.getText()) && !isPresent(scene, node.expression);
  if (ts.isSpreadElement(node)) return !isPresent(scene, node.expression);
  if (ts.isObjectBindingPattern(node)) {
    const value = ts.isVariableDeclaration(node.parent) ? node.parent.initializer : undefined;
    return !value || !isPresent(scene, value);
  }
  if (ts.isBinaryExpression(node)) return node.operatorToken.kind === ts.SyntaxKind.InKeyword;
  return RISKY.some((is) => is(node));
}

/** Whether a value is the state, one of its lists that has a default, or has a fallback of its own. */
function isPresent(scene: Scene, node: ts.Expression): boolean {
  const bare = unwrap(node);
  if (ts.isBinaryExpression(bare))
    return /^(\?\?|\|\|)$/.test(bare.operatorToken.getText()) && /^(\[\]|\{\})$/.test(bare.right.getText());
  if (ts.isPropertyAccessExpression(bare)) {
    const field = scene.graph.fields.find(({ name }) => name === bare.name.text);
    return field?.combine === "concat" && field.hasInitial && isPresent(scene, bare.expression);
  }
  const declaration = ts.isIdentifier(bare) ? symbolOf(scene.ev, bare)?.valueDeclaration : undefined;
  if (!declaration || !ts.isParameterDeclaration(declaration)) return false;
  return ts.isFunctionLike(declaration.parent) && declaration.parent.parameters[0] === declaration;
}
