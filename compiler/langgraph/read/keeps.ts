// Tells the changes in place after which a channel still holds what it held, so that to return it is still an echo.
import { isAssignment, isType, methodOf, ts, unwrap, type Checker } from "../../typescript/index.js";

const KEEPS_ITEMS = /^(push|unshift|sort|reverse)$/;

/** `target` is what is assigned to or deleted, or the method that is called. */
export function keepsContents(checker: Checker, target: ts.Node, field: string): boolean {
  const { parent } = target;
  if (ts.isCallExpression(parent) && parent.expression === target) return KEEPS_ITEMS.test(methodOf(parent));
  if (ts.isElementAccessExpression(target)) {
    const index = target.argumentExpression;
    const isItem = /\.length - \d+$/.test(index.getText()) || isType(checker.getTypeAtLocation(index), "numberLike");
    return isItem && isAssignment(parent);
  }
  if (!ts.isPropertyAccessExpression(target) || target.name.text === "length") return false;
  return target.name.text !== field || buildsOnItself(target);
}

/** As in `a.list = [...a.list, item]`, `a.list ??= []` and `a.sum += 1`. */
function buildsOnItself(target: ts.Node): boolean {
  const { parent } = target;
  if (!isAssignment(parent)) return /^\+\+|\+\+$/.test(parent.getText());
  const isIt = (node: ts.Node): boolean => withoutFallback(node as ts.Expression).getText() === target.getText();
  return /^(\+|\?\?|\|\|)=$/.test(parent.operatorToken.getText()) || wholeListsIn(parent.right).some(isIt);
}

/** `list` for `list ?? []` and `list || []`. */
export function withoutFallback(node: ts.Expression): ts.Expression {
  const bare = unwrap(node);
  const hasOne =
    ts.isBinaryExpression(bare) &&
    /^(\?\?|\|\|)$/.test(bare.operatorToken.getText()) &&
    unwrap(bare.right).getText() === "[]";
  return hasOne ? withoutFallback(bare.left) : bare;
}

/** The expressions whose items all go into a list, by a spread or by `concat`. Any other expression gives itself. */
export function wholeListsIn(node: ts.Expression): ts.Expression[] {
  const bare = withoutFallback(node);
  if (ts.isArrayLiteralExpression(bare))
    return bare.elements.flatMap((item) => (ts.isSpreadElement(item) ? wholeListsIn(item.expression) : []));
  if (!ts.isCallExpression(bare) || methodOf(bare) !== "concat") return [bare];
  return [(unwrap(bare.expression) as ts.PropertyAccessExpression).expression, ...bare.arguments].flatMap(wholeListsIn);
}
