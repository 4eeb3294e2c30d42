// Whether some code runs only after a test has shown that a list is empty.
import { methodOf, symbolOf, ts, unwrap } from "../../../typescript/index.js";
import { aliasedBy, fixedDeclarationOf, pickedBy } from "../../read/aliases.js";
import { withoutFallback } from "../../read/keeps.js";
import type { Scene } from "./scene.js";

type Test = [condition: ts.Expression, holds: boolean];

/** What a length is compared with, and whether an empty list is the only one to pass, or the only one to fail. */
const OF_LENGTH: [comparison: RegExp, holds: boolean][] = [
  [/^(===? 0|< 1|<= 0)$/, true],
  [/^(!==? 0|> 0|>= 1)$/, false],
];
/** The same for a list or an item that may be missing. */
const OF_PRESENCE: typeof OF_LENGTH = [
  [/^===? (undefined|null)$/, true],
  [/^!==? (undefined|null)$/, false],
];

export function isWhereEmpty({ ev }: Scene, at: ts.Node, field: string): boolean {
  const resolved = (node: ts.Expression): ts.Expression => {
    const value = aliasedBy(ev, unwrap(node));
    return value ? resolved(value) : unwrap(node);
  };
  /** A result that the code has made may have a key of the same name. */
  const isGiven = (owner: ts.Node): boolean => {
    const declaration = ts.isExpression(owner) ? symbolOf(ev, resolved(owner))?.valueDeclaration : owner;
    return declaration !== undefined && ts.isParameterDeclaration(declaration);
  };
  const isList = (node: ts.Expression): boolean => {
    const bare = withoutFallback(node);
    if (ts.isPropertyAccessExpression(bare)) return bare.name.text === field && isGiven(bare.expression);
    const [picked, value] = [pickedBy(ev, bare), aliasedBy(ev, bare)];
    if (picked) return picked.key === field && isGiven(picked.from);
    // A variable of the channel's name may be a part of the list, and be what is written.
    const isNamesake = bare.getText() === field && (value?.getText().includes(field) ?? true);
    return isNamesake || (value !== undefined && isList(value));
  };
  const isLength = (node: ts.Expression): boolean => {
    const bare = resolved(node);
    return ts.isPropertyAccessExpression(bare) && bare.name.text === "length" && isList(bare.expression);
  };
  const isLastIndex = (node: ts.Expression): boolean => {
    const bare = resolved(node);
    const isOneLess = ts.isBinaryExpression(bare) && `${bare.operatorToken.getText()}${bare.right.getText()}` === "-1";
    return isOneLess && isLength(bare.left);
  };
  /** The list, or a part of it that has an item if the list has. */
  const isEnd = (node: ts.Expression): boolean => {
    const owner = ownerOf(resolved(node), "slice", /^-1$/);
    return isList(owner ?? node);
  };
  const isEndItem = (node: ts.Expression): boolean => {
    const bare = resolved(node);
    if (ts.isElementAccessExpression(bare)) {
      const { expression, argumentExpression: index } = bare;
      return index.getText() === "0" ? isEnd(expression) : isLastIndex(index) && isList(expression);
    }
    const owner = ownerOf(bare, "at", /^(0|-1)$/) ?? listHeadedBy(fixedDeclarationOf(ev, bare));
    return owner !== undefined && isEnd(owner);
  };

  const showsEmpty = ([condition, holds]: Test): boolean => {
    if (!holds && (isList(condition) || isLength(condition) || isEndItem(condition))) return true;
    const bare = resolved(condition);
    if (ts.isPrefixUnaryExpression(bare))
      return bare.operator === ts.SyntaxKind.ExclamationToken && showsEmpty([bare.operand, !holds]);
    if (!ts.isBinaryExpression(bare)) return false;
    const operator = bare.operatorToken.getText();
    if (operator === "&&" || operator === "||") {
      const sides = [bare.left, bare.right].map((side) => showsEmpty([side, holds]));
      return (operator === "&&") === holds ? sides.includes(true) : !sides.includes(false);
    }
    const forms = isLength(bare.left) ? OF_LENGTH : isList(bare.left) || isEndItem(bare.left) ? OF_PRESENCE : [];
    return forms.some(([form, when]) => when === holds && form.test(`${operator} ${bare.right.getText()}`));
  };
  return testsBefore(at).some(showsEmpty);
}

/** What a method is called on, if its one argument has a given form. */
function ownerOf(call: ts.Expression, method: string, argument: RegExp): ts.Expression | undefined {
  if (!ts.isCallExpression(call) || methodOf(call) !== method) return undefined;
  const isIt = argument.test(call.arguments.map((one) => one.getText()).join());
  return isIt ? (unwrap(call.expression) as ts.PropertyAccessExpression).expression : undefined;
}

/** `list` for the declaration of `first` in `const [first] = list`. */
function listHeadedBy(element: ts.Node | undefined): ts.Expression | undefined {
  if (!element || !ts.isBindingElement(element) || element.dotDotDotToken) return undefined;
  const { parent: pattern } = element;
  const isFirst = ts.isArrayBindingPattern(pattern) && pattern.elements[0] === element;
  return isFirst && ts.isVariableDeclaration(pattern.parent) ? pattern.parent.initializer : undefined;
}

/** The tests around some code, and those before it that leave its block. */
function testsBefore(at: ts.Node): Test[] {
  const { parent } = at;
  if (ts.isSourceFile(at) || ts.isSourceFile(parent)) return [];
  const tests = testsBefore(parent);
  if (ts.isIfStatement(parent) && at !== parent.expression)
    tests.push([parent.expression, at === parent.thenStatement]);
  if (ts.isConditionalExpression(parent) && at !== parent.condition)
    tests.push([parent.condition, at === parent.whenTrue]);
  for (const earlier of ts.isBlock(parent) ? parent.statements.filter(({ end }) => end <= at.pos) : [])
    if (ts.isIfStatement(earlier) && leaves(earlier.thenStatement)) tests.push([earlier.expression, false]);
  return tests;
}

function leaves(statement: ts.Statement | undefined): boolean {
  if (statement && ts.isBlock(statement)) return leaves(statement.statements.at(-1));
  return statement !== undefined && (ts.isReturnStatement(statement) || ts.isThrowStatement(statement));
}
