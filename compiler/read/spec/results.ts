// The types of all that a function may return, by syntax alone. Its own return type will not do: TypeScript merges
// `goto(END)` or `{ n: 1 }` into a `{}` that another branch returns.
import { descendants, hasBody, isAssignment, isType, ts, type Checker, type Type } from "../../typescript/index.js";

export function typesReturned(checker: Checker, fn: ts.Node): Type[] {
  const sources = new Set<ts.Node>([fn]);
  const types = new Set<Type>();
  for (const node of sources) {
    const inner = sourcesOf(checker, node);
    for (const source of inner) sources.add(source);
    if (inner.length > 0 || !ts.isExpression(node) || ts.isFunctionLike(node)) continue;
    const type = checker.getTypeAtLocation(node);
    types.add(checker.getAwaitedType(type) ?? type);
  }
  return [...types].filter((type) => isType(type, "object", "union", "intersection"));
}

/** What a node takes its value from. */
function sourcesOf(checker: Checker, node: ts.Node): ts.Node[] {
  if (ts.isFunctionLike(node)) {
    const { body } = node as ts.FunctionLikeDeclaration;
    return !body ? [] : ts.isBlock(body) ? returnsIn(body) : [body];
  }
  if (ts.isParenthesizedExpression(node) || ts.isAwaitExpression(node) || ts.isNonNullExpression(node))
    return [node.expression];
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  if (ts.isBinaryExpression(node) && CHOOSING.has(node.operatorToken.kind)) return [node.left, node.right];
  if (ts.isCallExpression(node)) {
    const callee = checker.getResolvedSignature(node)?.declaration;
    // The results of a generic function are known only at its call.
    return hasBody(callee) && !callee.typeParameters ? [callee] : [];
  }
  const declaration = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node)?.valueDeclaration : undefined;
  if (!declaration || !ts.isVariableDeclaration(declaration)) return [];
  const scope = ts.findAncestor(declaration, ts.isFunctionLike) ?? declaration.getSourceFile();
  return [...(declaration.initializer ? [declaration.initializer] : []), ...assignedIn(checker, scope, declaration)];
}

const CHOOSING = new Set([
  ts.SyntaxKind.QuestionQuestionToken,
  ts.SyntaxKind.BarBarToken,
  ts.SyntaxKind.AmpersandAmpersandToken,
]);

function returnsIn(node: ts.Node, found: ts.Node[] = []): ts.Node[] {
  if (ts.isReturnStatement(node) && node.expression) found.push(node.expression);
  else if (!ts.isFunctionLike(node)) node.forEachChild((child) => void returnsIn(child, found));
  return found;
}

function assignedIn(checker: Checker, scope: ts.Node, variable: ts.Declaration): ts.Node[] {
  return (descendants(scope, isAssignment) as ts.BinaryExpression[])
    .filter(({ left }) => checker.getSymbolAtLocation(left)?.valueDeclaration === variable)
    .map(({ right }) => right);
}
