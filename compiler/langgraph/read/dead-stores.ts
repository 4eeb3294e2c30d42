// An assignment to a node's argument that nothing reads afterwards. The syntax shows it even where the node is given a
// payload, or has too many paths to tell apart.
import { descendants, isAssignment, ts, unwrap } from "../../typescript/index.js";
import type { Value } from "../../read/evaluate/values.js";
import { nameOf } from "./models/names.js";

/** Each `state.channel = …` in a run of such statements just before the return of an object that lacks the channel. */
export function deadStores(fn: Value, isChannel: (name: string) => boolean): { field: string; at: ts.Node }[] {
  if (fn.kind !== "function" || !ts.isFunctionLike(fn.node)) return [];
  const { node } = fn;
  const state = node.parameters[0]?.name;
  if (!state || !ts.isIdentifier(state)) return [];
  const named = (within: ts.Node): ts.Node[] =>
    descendants(within, (at) => ts.isIdentifier(at) && at.text === state.text);
  const keyAt = ({ parent }: ts.Node): string | undefined =>
    ts.isPropertyAccessExpression(parent) ? parent.name.text : undefined;
  const isOwn = (at: ts.Node): boolean => ts.findAncestor(at, ts.isFunctionLike) === node;
  // The name may come to stand for a copy.
  const isRebound = named(node).some(
    (at) =>
      (isAssignment(at.parent) && at.parent.left === at) ||
      (ts.isVariableDeclaration(at.parent) && at.parent.name === at),
  );
  if (isRebound) return [];

  return descendants(node, (at) => ts.isReturnStatement(at) && isOwn(at)).flatMap((exit) => {
    const { expression, parent } = exit as ts.ReturnStatement;
    const update = expression && unwrap(expression);
    if (!update || !ts.isObjectLiteralExpression(update) || !ts.isBlock(parent)) return [];
    const keys = update.properties.map((one) => (ts.isSpreadAssignment(one) ? undefined : nameOf(one.name)));
    const hasFinally = ts.findAncestor(exit, (at) => ts.isTryStatement(at) && at.finallyBlock !== undefined);
    if (keys.includes(undefined) || hasFinally) return [];
    const later = named(update);
    const found = [];
    for (const statement of parent.statements.slice(0, parent.statements.indexOf(exit as ts.Statement)).toReversed()) {
      const store = ts.isExpressionStatement(statement) ? statement.expression : undefined;
      if (!store || !isAssignment(store) || !ts.isPropertyAccessExpression(store.left)) break;
      if (store.left.expression.getText() !== state.text) break;
      const field = store.left.name.text;
      const isRead = later.some((at) => (keyAt(at) ?? field) === field);
      if (isChannel(field) && !keys.includes(field) && !isRead) found.push({ field, at: store.left });
      later.push(...named(store.right));
    }
    return found;
  });
}
