// Questions that syntax alone answers.
import { ts } from "ts-morph";
import { isType, type Checker } from "./checker.js";

/** An expression without its parentheses and type assertions. */
export function unwrap(node: ts.Expression): ts.Expression {
  return isWrapper(node) ? unwrap(node.expression) : node;
}

export function isWrapper(node: ts.Node): node is ts.Expression & { expression: ts.Expression } {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isExpressionWithTypeArguments(node)
  );
}

export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  if (!ts.isBinaryExpression(node)) return false;
  const { kind } = node.operatorToken;
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

/** Whether a literal is, or is inside, a module's variable that is not `as const`. Other code could change it. */
export function isModuleData(literal: ts.Node): boolean {
  const { parent } = literal;
  if (ts.isAssertionExpression(parent) && ts.isConstTypeReference(parent.type)) return false;
  if (ts.isVariableDeclaration(parent)) return !ts.findAncestor(parent, ts.isFunctionLike);
  const isInside =
    ts.isPropertyAssignment(parent) || ts.isObjectLiteralExpression(parent) || ts.isArrayLiteralExpression(parent);
  return (isInside || isWrapper(parent)) && isModuleData(parent);
}

/** Whether a declaration, or a name in one, is of a `var`. */
export function isVar(node: ts.Node): boolean {
  const root = ts.isBindingElement(node) ? ts.walkUpBindingElementsAndPatterns(node) : node;
  const list = ts.isVariableDeclaration(root) ? root.parent : root;
  return ts.isVariableDeclarationList(list) && !(list.flags & ts.NodeFlags.BlockScoped);
}

const vars = new WeakMap<ts.Node, ts.Identifier[]>();

/** The names that a function's body declares with `var`. */
export function varsIn(body: ts.Node): ts.Identifier[] {
  const visit = (node: ts.Node): void => {
    const isDeclaration = ts.isVariableDeclaration(node) || ts.isBindingElement(node);
    if (isDeclaration && ts.isIdentifier(node.name) && isVar(node)) vars.get(body)!.push(node.name);
    if (!ts.isFunctionLike(node) && !ts.isExpression(node)) ts.forEachChild(node, visit);
  };
  if (!vars.has(body)) visit((vars.set(body, []), body));
  return vars.get(body)!;
}

/** The function that some code runs as a part of: the nearest around it that is no callback of an array or a `Map`. */
export function homeOf(node: ts.Node): ts.SignatureDeclaration | undefined {
  const isCallback = ({ parent }: ts.Node): boolean =>
    ts.isCallExpression(parent) &&
    ts.isPropertyAccessExpression(parent.expression) &&
    AT_ONCE.test(parent.expression.name.text);
  return ts.findAncestor(node.parent, (at): at is ts.SignatureDeclaration => ts.isFunctionLike(at) && !isCallback(at));
}

const AT_ONCE = /^(forEach|map|flatMap|filter|reduce|some|every|find)$/;

/** Whether a block has a `throw`, or a call of a function that never returns. */
export function containsThrow(checker: Checker, node: ts.Node): boolean {
  if (ts.isThrowStatement(node)) return true;
  if (ts.isCallExpression(node) && isType(checker.getTypeAtLocation(node), "never")) return true;
  return !ts.isFunctionLike(node) && ts.forEachChild(node, (child) => containsThrow(checker, child)) === true;
}

/** In an object literal, `__proto__: x` sets the prototype and makes no key. */
export function setsPrototype(name: ts.Node): boolean {
  const isPlain = ts.isIdentifier(name) || ts.isStringLiteral(name);
  return isPlain && name.text === "__proto__" && ts.isPropertyAssignment(name.parent);
}

/** Whether an expression is part of one that is awaited or returned. */
export function isWaitedFor({ parent }: ts.Node): boolean {
  if (ts.isAwaitExpression(parent) || ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) return true;
  return ts.isExpression(parent) && !ts.isVoidExpression(parent) && isWaitedFor(parent);
}

/** Whether a literal is the whole of a variable that no other module can name. */
export function isPrivateData({ parent }: ts.Node): boolean {
  if (!ts.isVariableDeclaration(parent) || ts.getCombinedModifierFlags(parent) & ts.ModifierFlags.Export) return false;
  const name = parent.name.getText();
  const names = (node: ts.Node): boolean =>
    ts.isIdentifier(node) ? node.text === name : !!ts.forEachChild(node, names);
  return !parent.getSourceFile().statements.some((statement) => ts.isExportDeclaration(statement) && names(statement));
}

/** The module that a statement loads when it runs. One that takes only types loads none. */
export function moduleLoadedBy(statement: ts.Statement): string | undefined {
  if (!ts.isImportDeclaration(statement) && !ts.isExportDeclaration(statement)) return undefined;
  const isImport = ts.isImportDeclaration(statement);
  if (isImport ? statement.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword : statement.isTypeOnly)
    return undefined;
  const names = isImport ? statement.importClause?.namedBindings : statement.exportClause;
  const elements =
    names && "elements" in names && !(isImport && statement.importClause?.name) ? [...names.elements] : [];
  const isTypes = elements.length > 0 && elements.every(({ isTypeOnly }) => isTypeOnly);
  return isTypes ? undefined : (statement.moduleSpecifier as ts.StringLiteral | undefined)?.text;
}

/** The name of the method that a node calls, or `""`. */
export function methodOf(node: ts.Node): string {
  const callee = ts.isCallExpression(node) ? unwrap(node.expression) : undefined;
  return callee && ts.isPropertyAccessExpression(callee) ? callee.name.text : "";
}

/** The nodes of a tree that pass a test, in the order in which they end. */
export function descendants(root: ts.Node, test: (node: ts.Node) => boolean): ts.Node[] {
  const found: ts.Node[] = [];
  // A long chain of calls is a deep tree, so this does not recurse.
  const open = [root];
  for (const node of open) {
    if (test(node)) found.push(node);
    ts.forEachChild(node, (child) => void open.push(child));
  }
  return found.sort((a, b) => a.end - b.end);
}

export function isAccess(node: ts.Node): node is ts.AccessExpression {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

/** A file's syntax alone, outside any program. */
export function parseFile(file: string, text: string): ts.SourceFile {
  return ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
}

/** What a call calls. Any other node stands for itself. */
export function calleeOf(node: ts.Node): ts.Node {
  return ts.isCallOrNewExpression(node) ? node.expression : node;
}
