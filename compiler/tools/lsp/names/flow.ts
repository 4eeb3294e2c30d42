// Follows a string from where it is written to all that it can reach. The evaluator cannot tell this: it takes equal
// constants for one, skips dead code, and does not care where else a name goes.
import { END } from "../../../graph/graph.js";
import { descendants, isAccess, isWrapper, methodOf, symbolOf, ts, usesOf } from "../../../typescript/index.js";
import type { Sources } from "../../../typescript/index.js";
import type { Slot } from "./slots.js";

export interface Reach {
  /** Where it names a node. */
  slots: Slot[];
  /** Where it is, or may be, put to some other use. */
  escapes: ts.Node[];
  /** The same string in the types that are written along the way. */
  types: ts.StringLiteralLikeNode[];
}

/** What the string is inside of, innermost first: a function's result, an item of a list, or a property `.name`. */
type Layers = readonly string[];
const [RESULT, ITEM] = ["()", "[]"];
/** Recursion could add layers without end. */
const MOST_LAYERS = 12;

const { SyntaxKind: Kind } = ts;
const CHOICES = new Set([Kind.QuestionQuestionToken, Kind.BarBarToken, Kind.AmpersandAmpersandToken]);
const EQUALITIES = new Set([Kind.EqualsEqualsEqualsToken, Kind.ExclamationEqualsEqualsToken]);

export function reachOf(
  literal: ts.StringLiteralLikeNode,
  sources: Sources,
  slotsAt: (node: ts.Node) => Slot[],
): Reach {
  const reach: Reach = { slots: [], escapes: [], types: [] };
  const seen = new Map<ts.Node, Set<string>>();
  const isNew = (node: ts.Node, how: string): boolean => {
    const ways = seen.get(node) ?? new Set();
    return ways.size < seen.set(node, ways).get(node)!.add(how).size;
  };
  const escape = (node: ts.Node): void => void reach.escapes.push(node);
  const noteTypes = (node: ts.Node): void => {
    const { type, typeArguments = [] } = node as { type?: ts.Node; typeArguments?: readonly ts.Node[] };
    for (const written of type ? [type, ...typeArguments] : typeArguments)
      for (const one of descendants(written, ts.isStringLiteralLikeNode) as ts.StringLiteralLikeNode[])
        if (one.text === literal.text) reach.types.push(one);
  };

  /** In a `goto` or a `send` it can be nothing but a name, so all that matters is whose code that is. */
  const command = (node: ts.Node): void => {
    if (ts.isSourceFile(node) || !isNew(node, "command")) return;
    // Those of a call may be a payload's, and those of a factory are about more than this node.
    if (ts.isFunctionLike(node) || ts.isVariableDeclaration(node) || ownName(node, sources) === "node") noteTypes(node);
    const slots = slotsAt(node);
    const isVariable = ts.isVariableDeclaration(node) && ts.isIdentifier(node.name);
    if (slots.length > 0) reach.slots.push(...slots.filter(({ kind }) => kind === "code" || kind === "target"));
    else if (isVariable || ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node) || ts.isExportAssignment(node))
      usesOf(sources, node).forEach(command);
    else command(node.parent);
  };

  const declared = (declaration: ts.Node | undefined, layers: Layers, site: ts.Node): void => {
    const { name, dotDotDotToken } = (declaration ?? {}) as Partial<ts.ParameterDeclaration>;
    if (!declaration || dotDotDotToken || (name && !ts.isIdentifier(name))) return escape(site);
    if (!sources.files.includes(declaration.getSourceFile())) return escape(site);
    noteTypes(declaration);
    for (const use of usesOf(sources, declaration)) value(use, layers);
  };

  const returned = (fn: ts.Node | undefined, layers: Layers, site: ts.Node): void => {
    if (!fn || ts.isAccessorDeclaration(fn) || ts.isClassLikeDeclaration(fn.parent)) return escape(site);
    noteTypes(fn);
    if (ts.isFunctionDeclaration(fn)) declared(fn, [...layers, RESULT], site);
    else value(fn, [...layers, RESULT]);
  };

  const passed = (call: ts.CallExpression, argument: ts.Node, layers: Layers): void => {
    const [at, own] = [call.arguments.indexOf(argument as ts.Expression), ownName(call, sources)];
    if ((own === "goto" || own === "send") && at === 0) return command(call);
    if (own === "stateTool" && layers.at(-1) === RESULT && layers.at(-2) === ".goto") return command(call);
    if (own === "node" || own === "router") return (noteTypes(call), value(call, layers));
    if (methodOf(call) === "map" && layers.at(-1) === RESULT) return value(call, [...layers.slice(0, -1), ITEM]);
    const callee = sources.checker.getResolvedSignature(call)?.declaration as ts.FunctionLikeDeclaration | undefined;
    const isSpread = call.arguments.some(ts.isSpreadElement);
    declared(callee?.body && !isSpread ? callee.parameters[at] : undefined, layers, argument);
  };

  const accessed = (access: ts.AccessExpression, layers: Layers): void => {
    const [outer, inner] = [layers.at(-1), layers.slice(0, -1)];
    const key = ts.isPropertyAccessExpression(access) ? access.name.text : undefined;
    if (outer?.startsWith(".")) return key === undefined || outer === `.${key}` ? value(access, inner) : undefined;
    if (outer !== ITEM) return escape(access);
    if (key === undefined) return value(access, inner);
    if (key === "length") return;
    const callback = key === "map" && ts.isCallExpression(access.parent) ? access.parent.arguments[0] : undefined;
    const isSimple = callback && ts.isArrowFunction(callback) && callback.parameters.length < 3;
    declared(isSimple ? callback.parameters[0] : undefined, inner, access);
  };

  const operand = (node: ts.Node, parent: ts.BinaryExpression, layers: Layers): void => {
    const { left, right, operatorToken } = parent;
    if (CHOICES.has(operatorToken.kind)) return value(parent, layers);
    const other = node === left ? right : left;
    if (EQUALITIES.has(operatorToken.kind) && isNoName(other, sources)) return;
    if (operatorToken.kind !== Kind.EqualsToken) return escape(parent);
    if (node === left) return;
    if (!ts.isExpressionStatement(parent.parent)) value(parent, layers);
    declared(ts.isIdentifier(left) ? symbolOf(sources, left)?.valueDeclaration : undefined, layers, parent);
  };

  /** `node` is an expression that holds the string, or an entry of an object whose value does. */
  const value = (node: ts.Node, layers: Layers): void => {
    if (layers.length > MOST_LAYERS) return escape(node);
    if (!isNew(node, JSON.stringify(layers))) return;
    const { parent } = node;
    const slots = slotsAt(node);
    for (const slot of slots) {
      if (slot.kind === "code" || (slot.kind === "migrate" && layers.at(-1) !== ".nodes")) escape(node);
      else reach.slots.push(slot);
    }
    if (slots.length > 0) return;
    if (ts.isObjectLiteralExpression(parent)) {
      const { name } = node as ts.ObjectLiteralElement;
      if (!name) return value(parent, layers);
      return ts.isComputedPropertyName(name) ? escape(node) : value(parent, [...layers, `.${name.text}`]);
    }
    if (isWrapper(parent) || ts.isAwaitExpression(parent)) return (noteTypes(parent), value(parent, layers));
    if (ts.isObjectLiteralElement(parent) && !ts.isMethodDeclaration(parent)) return value(parent, layers);
    if (ts.isConditionalExpression(parent)) return parent.condition === node ? undefined : value(parent, layers);
    if (ts.isIfStatement(parent) || ts.isExpressionStatement(parent)) return;
    if (ts.isPrefixUnaryExpression(parent) && parent.operator === Kind.ExclamationToken) return;
    if (ts.isBinaryExpression(parent)) return operand(node, parent, layers);
    if (ts.isArrayLiteralExpression(parent)) return value(parent, [...layers, ITEM]);
    if (ts.isSpreadElement(parent) && ts.isArrayLiteralExpression(parent.parent) && layers.at(-1) === ITEM)
      return value(parent.parent, layers);
    if (ts.isReturnStatement(parent)) return returned(ts.findAncestor(parent, ts.isFunctionLike), layers, node);
    if (ts.isArrowFunction(parent)) return returned(parent, layers, node);
    if (ts.isVariableDeclaration(parent) || ts.isParameterDeclaration(parent) || ts.isExportAssignment(parent))
      return declared(parent, layers, node);
    if (isAccess(parent) && parent.expression === node) return accessed(parent, layers);
    if (!ts.isCallExpression(parent)) return escape(node);
    if (parent.expression !== node) return passed(parent, node, layers);
    return layers.at(-1) === RESULT ? value(parent, layers.slice(0, -1)) : escape(node);
  };

  // A key is no value.
  if ((literal.parent as ts.NamedDeclaration).name !== literal) value(literal, []);
  return reach;
}

/** The name of the function of graphc's own that a call is of, however it was imported. */
function ownName(call: ts.Node, sources: Sources): string | undefined {
  const symbol = ts.isCallExpression(call) ? symbolOf(sources, call.expression) : undefined;
  return symbol?.declarations?.some((one) => sources.isGraphc(one)) ? symbol.name : undefined;
}

/** A comparison with one of these comes out the same whatever the node is called. */
function isNoName(node: ts.Expression, { checker }: Sources): boolean {
  return [`"${END}"`, "undefined", "null"].includes(checker.typeToString(checker.getTypeAtLocation(node)));
}
