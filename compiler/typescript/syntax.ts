// Questions that syntax alone answers.
import * as ts from "./ast.js";
import type { Checker } from "./checker.js";
import { nestingRefusal } from "./nesting.js";
import { server } from "./server.js";
import { isType } from "./type.js";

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
  const root = ts.isBindingElement(node) ? rootOfPattern(node) : node;
  const list = ts.isVariableDeclaration(root) ? root.parent : root;
  return ts.isVariableDeclarationList(list) && !(list.flags & ts.NodeFlags.BlockScoped);
}

/** The variable or the parameter whose pattern holds an element. */
export function rootOfPattern(element: ts.BindingElement): ts.VariableDeclaration | ts.ParameterDeclaration {
  const holder = element.parent.parent;
  return ts.isBindingElement(holder) ? rootOfPattern(holder) : (holder as ts.VariableDeclaration);
}

/** The name under which a pattern or an import takes something, as it is written. A hole in `[, b]` has none. */
export function sourceKey({ propertyName, name }: ts.BindingElement | ts.ImportSpecifier): string {
  return (propertyName ?? name)?.getText() ?? "";
}

/** The function that declares a parameter. */
export function ownerOf(parameter: ts.ParameterDeclaration): ts.SignatureDeclaration {
  return parameter.parent as ts.SignatureDeclaration;
}

/** What a class extends. */
export function baseOf({ heritageClauses }: ts.ClassLikeDeclaration): ts.ExpressionWithTypeArguments | undefined {
  return heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0] as
    ts.ExpressionWithTypeArguments | undefined;
}

/** A part that only some kinds of node have. */
export function syntaxPart(
  node: ts.Node,
  part: "body" | "initializer" | "expression" | "name" | "label",
): ts.Node | undefined {
  return (node as Partial<Record<typeof part, ts.Node>>)[part];
}

/** Whether a node is a function with code, and not its signature alone. */
export function hasBody(node: ts.Node | undefined): node is ts.FunctionLikeDeclaration & { body: ts.ConciseBody } {
  return node !== undefined && ts.isFunctionLike(node) && syntaxPart(node, "body") !== undefined;
}

const vars = new WeakMap<ts.Node, ts.Identifier[]>();

/** The names that a function's body declares with `var`. */
export function varsIn(body: ts.Node): ts.Identifier[] {
  const visit = (node: ts.Node): void => {
    const isDeclaration = ts.isVariableDeclaration(node) || ts.isBindingElement(node);
    if (isDeclaration && node.name && ts.isIdentifier(node.name) && isVar(node)) vars.get(body)!.push(node.name);
    if (!ts.isFunctionLike(node) && !ts.isExpression(node)) node.forEachChild(visit);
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
  return !ts.isFunctionLike(node) && node.forEachChild((child) => containsThrow(checker, child)) === true;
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

/** Whether nothing is done with the value of an expression. */
export function isDropped({ parent }: ts.Node): boolean {
  const isOfForEach = (call: ts.Node): boolean =>
    ts.isCallExpression(call) && call.expression.getText().endsWith(".forEach");
  return ts.isExpressionStatement(parent) || (ts.isArrowFunction(parent) && isOfForEach(parent.parent));
}

/** Whether a literal is the whole of a variable that no other module can name. */
export function isPrivateData({ parent }: ts.Node): boolean {
  if (!ts.isVariableDeclaration(parent) || ts.getCombinedModifierFlags(parent) & ts.ModifierFlags.Export) return false;
  const name = parent.name.getText();
  const names = (node: ts.Node): boolean => (ts.isIdentifier(node) ? node.text === name : !!node.forEachChild(names));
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
    names && ts.isNamedImportsOrExports(names) && !(isImport && statement.importClause?.name)
      ? [...names.elements]
      : [];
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
    node.forEachChild((child) => void open.push(child));
  }
  return found.sort((a, b) => a.end - b.end);
}

export function contains(outer: ts.Node, inner: ts.Node): boolean {
  return ts.findAncestor(inner, (at) => at === outer) !== undefined;
}

export function isAccess(node: ts.Node): node is ts.AccessExpression {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

/** A file's syntax alone, outside any program. */
export function parseFile(file: string, text: string): ts.SourceFile {
  const refusal = nestingRefusal(file, text);
  if (refusal) throw refusal;
  const held = server().createSourceFile(file, text);
  held.dispose();
  return held.sourceFile;
}

/** What a call calls. Any other node stands for itself. */
export function calleeOf(node: ts.Node): ts.Node {
  return ts.isCallOrNewExpression(node) ? node.expression : node;
}

/** The names that a function, a block, a loop or a `catch` brings into scope. */
export function namesDeclaredBy(scope: ts.Node): string[] {
  const namesOf = (node: ts.Node | undefined): string[] => {
    if (!node) return [];
    if (ts.isIdentifier(node)) return [node.text];
    if (ts.isVariableStatement(node)) return namesOf(node.declarationList);
    if (ts.isVariableDeclarationList(node)) return node.declarations.flatMap(namesOf);
    if (ts.isBindingPattern(node)) return node.elements.flatMap(namesOf);
    return ts.isExpression(node) ? [] : namesOf(syntaxPart(node, "name"));
  };
  if (ts.isFunctionLike(scope)) {
    const hoisted = hasBody(scope) ? varsIn(scope.body) : [];
    return [...scope.parameters, ...(scope.typeParameters ?? []), ...hoisted].flatMap(namesOf);
  }
  if (ts.isBlock(scope)) return scope.statements.flatMap(namesOf);
  if (ts.isCaseBlock(scope)) return scope.clauses.flatMap(({ statements }) => statements.flatMap(namesOf));
  if (ts.isCatchClause(scope)) return namesOf(scope.variableDeclaration);
  const head = ts.isIterationStatement(scope, false) ? syntaxPart(scope, "initializer") : undefined;
  return head && ts.isVariableDeclarationList(head) ? namesOf(head) : [];
}
