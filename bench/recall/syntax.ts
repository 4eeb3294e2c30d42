// The planter's own reading of names and functions. It shares no code with audit, so that what audit cannot read is a miss.
import { Node, SyntaxKind, type NewExpression, type ObjectLiteralExpression } from "ts-morph";
import type { ArrowFunction, FunctionDeclaration, FunctionExpression, MethodDeclaration } from "ts-morph";

export type Fn = ArrowFunction | FunctionDeclaration | FunctionExpression | MethodDeclaration;

export const START = "__start__";
export const END = "__end__";
const MOST_HOPS = 8;

function isFn(node: Node): node is Fn {
  return (
    Node.isArrowFunction(node) ||
    Node.isFunctionDeclaration(node) ||
    Node.isFunctionExpression(node) ||
    Node.isMethodDeclaration(node)
  );
}

/** Without brackets, casts and `await`. */
export function bare(node: Node): Node {
  const isWrapped =
    Node.isParenthesizedExpression(node) ||
    Node.isAsExpression(node) ||
    Node.isSatisfiesExpression(node) ||
    Node.isNonNullExpression(node) ||
    Node.isAwaitExpression(node);
  return isWrapped ? bare(node.getExpression()) : node;
}

/** What a name stands for, through imports and constants. */
export function origin(given: Node, hops = 0): Node {
  const node = bare(given);
  if (hops > MOST_HOPS || !(Node.isIdentifier(node) || Node.isPropertyAccessExpression(node))) return node;
  const parent = node.getParent();
  const symbol = Node.isShorthandPropertyAssignment(parent) ? parent.getValueSymbol() : node.getSymbol();
  const declaration = (symbol?.getAliasedSymbol() ?? symbol)?.getValueDeclaration();
  if (!declaration || Node.isParameterDeclaration(declaration) || Node.isBindingElement(declaration)) return node;
  if (isFn(declaration)) return declaration;
  if (Node.isShorthandPropertyAssignment(declaration)) return origin(declaration.getNameNode(), hops + 1);
  if (Node.isVariableDeclaration(declaration) && !declaration.getParent().getText().startsWith("const")) return node;
  const value = Node.isInitializerExpressionGetable(declaration) ? declaration.getInitializer() : undefined;
  return value ? origin(value, hops + 1) : node;
}

export function nameOf(given: Node | undefined): string | undefined {
  const node = given && origin(given);
  if (Node.isStringLiteral(node) || Node.isNoSubstitutionTemplateLiteral(node)) return node.getLiteralText();
  return node?.getText() === "START" ? START : node?.getText() === "END" ? END : undefined;
}

/** The parts of a function that are not in a function of their own. */
export function within<K extends SyntaxKind>(fn: Fn, kind: K): ReturnType<typeof fn.getDescendantsOfKind<K>> {
  return fn.getDescendantsOfKind(kind).filter((node) => (node as Node).getFirstAncestor(isFn) === fn);
}

/** Each expression that a function may return, with both arms of a `?:`. */
export function results(fn: Fn): Node[] {
  const arms = (given: Node): Node[] => {
    const node = bare(given);
    return Node.isConditionalExpression(node) ? [node.getWhenTrue(), node.getWhenFalse()].flatMap(arms) : [node];
  };
  const body = fn.getBody();
  if (body && !Node.isBlock(body)) return arms(body);
  return within(fn, SyntaxKind.ReturnStatement)
    .flatMap((statement) => statement.getExpression() ?? [])
    .flatMap(arms);
}

/** The function that is given the state: behind a name, a `bind`, a factory, a wrapper, or a function that only calls it. */
export function functionOf(given: Node | undefined, hops = 0): Fn | undefined {
  const node = given && origin(given);
  if (!node || hops > MOST_HOPS) return undefined;
  if (isFn(node)) {
    const [only, ...others] = results(node);
    const forwards = others.length === 0 && Node.isCallExpression(only) && takesState(node, only.getArguments()[0]);
    return (forwards && functionOf(only.getExpression(), hops + 1)) || (node.getBody() && node);
  }
  if (!Node.isCallExpression(node)) return undefined;
  const callee = node.getExpression();
  if (Node.isPropertyAccessExpression(callee) && callee.getName() === "bind")
    return node.getArguments().length === 1 ? functionOf(callee.getExpression(), hops + 1) : undefined;
  if (/^(traceable|RunnableLambda\.from)$/.test(callee.getText())) return functionOf(node.getArguments()[0], hops + 1);
  const factory = origin(callee);
  const made = isFn(factory) && results(factory).length === 1 ? functionOf(results(factory)[0], hops + 1) : undefined;
  if (!isFn(factory) || !made) return undefined;
  const handsState = (name: string): boolean =>
    made
      .getDescendantsOfKind(SyntaxKind.CallExpression)
      .some((call) => call.getExpression().getText() === name && takesState(made, call.getArguments()[0]));
  const wrapped = factory.getParameters().findIndex((parameter) => handsState(parameter.getName()));
  return wrapped < 0 ? made : functionOf(node.getArguments()[wrapped], hops + 1);
}

function takesState(fn: Fn, argument: Node | undefined): boolean {
  return argument !== undefined && bare(argument).getText() === stateName(fn);
}

/** The name of the first parameter, unless it is taken apart. */
export function stateName(fn: Fn): string | undefined {
  const parameter = fn.getParameters()[0];
  return Node.isIdentifier(parameter?.getNameNode()) && !parameter.isRestParameter() ? parameter.getName() : undefined;
}

export interface Entry {
  key: string;
  property: Node;
  name: Node;
  value: Node;
}

export function entriesOf(object: Node | undefined): Entry[] {
  return (Node.isObjectLiteralExpression(object) ? object.getProperties() : []).flatMap((property) => {
    if (Node.isSpreadAssignment(property)) return [];
    const name = property.getNameNode();
    const key = Node.isComputedPropertyName(name)
      ? nameOf(name.getExpression())
      : Node.isStringLiteral(name)
        ? name.getLiteralText()
        : name.getText();
    const value = Node.isPropertyAssignment(property)
      ? property.getInitializerOrThrow()
      : Node.isShorthandPropertyAssignment(property)
        ? name
        : property;
    return key === undefined ? [] : { key, property, name, value };
  });
}

export function valueAt(object: Node | undefined, key: string): Node | undefined {
  return entriesOf(object && origin(object)).find((entry) => entry.key === key)?.value;
}

export function isNew(node: Node | undefined, name: string): node is NewExpression {
  return Node.isNewExpression(node) && bare(node.getExpression()).getText().split(".").at(-1) === name;
}

/** The updates that a node returns as object literals, bare or in a `Command`. */
export function updatesOf(fn: Fn): ObjectLiteralExpression[] {
  return results(fn)
    .flatMap((result) => (isNew(result, "Command") ? (valueAt(result.getArguments()[0], "update") ?? []) : result))
    .map(bare)
    .filter((node) => Node.isObjectLiteralExpression(node));
}

/** Where a function reads each key of its state. */
export function readsOf(fn: Fn): { key: string; at: Node }[] {
  const state = stateName(fn);
  const patterns = [
    fn.getParameters()[0]?.getNameNode(),
    ...within(fn, SyntaxKind.VariableDeclaration)
      .filter((one) => state !== undefined && one.getInitializer()?.getText() === state)
      .map((one) => one.getNameNode()),
  ];
  const taken = patterns
    .flatMap((pattern) => (Node.isObjectBindingPattern(pattern) ? pattern.getElements() : []))
    .filter((element) => !element.getDotDotDotToken() && !element.getInitializer())
    .flatMap((element) =>
      fn
        .getDescendantsOfKind(SyntaxKind.Identifier)
        .filter((at) => at.getText() === element.getName() && at.getParent() !== element && !isKey(at))
        .map((at) => ({ key: element.getPropertyNameNode()?.getText() ?? element.getName(), at })),
    );
  const dotted = fn
    .getDescendantsOfKind(SyntaxKind.PropertyAccessExpression)
    .filter((at) => at.getExpression().getText() === state)
    .map((at) => ({ key: at.getName(), at }));
  return [...taken, ...dotted];
}

function isKey(node: Node): boolean {
  const parent = node.getParent();
  return (
    (Node.isPropertyAccessExpression(parent) || Node.isPropertyAssignment(parent)) && parent.getNameNode() === node
  );
}
