// What a node's function returns, as far as its text shows.
import { contains, descendants, ts, unwrap } from "../../typescript/index.js";
import { functionAround } from "../read/syntax.js";
import { propertiesOf } from "./names.js";
import type { Fn, Survey } from "./survey.js";

/** What a function may return once a change is made: expressions, bare `return`s, and its body if it runs off the end. */
export function endsAfter(fn: Fn, change: ts.Node): ts.Node[] {
  const body = fn.body!;
  const arms = (given: ts.Expression): ts.Node[] => {
    const node = unwrap(given);
    return ts.isConditionalExpression(node) ? [...arms(node.whenTrue), ...arms(node.whenFalse)] : [node];
  };
  if (!ts.isBlock(body)) return arms(body);
  const loops = descendants(body, (node) => ts.isIterationStatement(node, false) && contains(node, change));
  const from = Math.min(change.pos, ...loops.map(({ pos }) => pos));
  const returns = (descendants(body, ts.isReturnStatement) as ts.ReturnStatement[]).filter(
    (one) => functionAround(one) === fn && one.end > from,
  );
  return [...returns.flatMap((one) => (one.expression ? arms(one.expression) : one)), ...(leaves(body) ? [] : [body])];
}

/** Whether a statement is sure to return or throw. */
function leaves(statement: ts.Node | undefined): boolean {
  if (!statement) return false;
  if (ts.isBlock(statement)) return statement.statements.some(leaves);
  if (ts.isIfStatement(statement)) return leaves(statement.thenStatement) && leaves(statement.elseStatement);
  if (ts.isTryStatement(statement))
    return leaves(statement.tryBlock) && (!statement.catchClause || leaves(statement.catchClause.block));
  return ts.isReturnStatement(statement) || ts.isThrowStatement(statement);
}

/** The update in a result, if that is written out or is a name. */
export function updateIn(survey: Survey, result: ts.Expression): ts.Expression | undefined {
  const isCommand = ts.isNewExpression(result) && survey.lookUp(result.expression).library === "Command";
  const given = isCommand ? propertiesOf(result.arguments?.[0])?.get("update") : result;
  const update = given && unwrap(given);
  return update && (ts.isObjectLiteralExpression(update) || ts.isIdentifier(update)) ? update : undefined;
}
