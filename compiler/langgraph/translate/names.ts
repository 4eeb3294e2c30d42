// What a name in the user's source stands for.
import path from "node:path";
import {
  hasBody,
  rootOfPattern,
  sourceKey,
  syntaxPart,
  ts,
  unwrap,
  type Binding,
  type Checker,
} from "../../typescript/index.js";
import { stubAt, stubFor } from "../read/stubs.js";
import type { Import } from "./model.js";

export interface Referent {
  /** Its name, if LangGraph exports it. */
  library?: string | undefined;
  /** How the file imports it. */
  via?: Import | undefined;
  /** Its declarations in the project. */
  declarations: ts.Node[];
}

const NOTHING: Referent = { declarations: [] };

export function isLangGraph(specifier: string): boolean {
  return stubFor(specifier) === "langgraph" && specifier.includes("langgraph");
}

/** Whether an identifier names a variable or a type, and not a key or a label. */
export function isReference(node: ts.Node): node is ts.Identifier {
  if (!ts.isIdentifier(node)) return false;
  const { parent } = node;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  if (ts.isQualifiedName(parent)) return parent.left === node;
  if (ts.isBindingElement(parent)) return parent.propertyName !== node;
  const isMember =
    ts.isPropertyAccessExpression(parent) ||
    ts.isObjectLiteralElement(parent) ||
    ts.isClassElement(parent) ||
    ts.isTypeElement(parent) ||
    ts.isEnumMember(parent) ||
    ts.isNamedTupleMember(parent) ||
    ts.isMetaProperty(parent);
  return syntaxPart(parent, isMember ? "name" : "label") !== node;
}

export function isInType(node: ts.Node): boolean {
  const isType = (at: ts.Node): boolean =>
    ts.isInterfaceDeclaration(at) || (ts.isTypeNode(at) && !ts.isExpressionWithTypeArguments(at));
  return ts.findAncestor(node, isType) !== undefined;
}

/** The two sides of `a.b`, in a value or in a type. */
export function sidesOf(node: ts.Node): [ts.Node, ts.MemberName] | undefined {
  if (ts.isQualifiedName(node)) return [node.left, node.right];
  return ts.isPropertyAccessExpression(node) ? [node.expression, node.name] : undefined;
}

/** The variable or parameter that a destructured name is part of. */
export function rootOf(declaration: ts.Node): ts.Node {
  return ts.isBindingElement(declaration) ? rootOfPattern(declaration) : declaration;
}

export function statementOf(root: ts.Node): ts.Node {
  return ts.isVariableDeclaration(root) && ts.isVariableStatement(root.parent.parent) ? root.parent.parent : root;
}

export function isConst(variable: ts.VariableDeclaration): boolean {
  return (ts.getCombinedNodeFlags(variable) & ts.NodeFlags.Const) !== 0;
}

export function isTopLevel(root: ts.Node): boolean {
  const { parent } = statementOf(root);
  return parent !== undefined && ts.isSourceFile(parent);
}

export function importIn(file: ts.SourceFile, specifier: string, imported: string, isType = false): Import {
  const from = specifier.startsWith(".") ? path.resolve(path.dirname(file.fileName), specifier) : specifier;
  return { from, imported, isType };
}

function importOf(declaration: ts.Node): Import | undefined {
  const file = declaration.getSourceFile();
  const isNamed = ts.isImportSpecifier(declaration) || ts.isBindingElement(declaration);
  const name = isNamed ? sourceKey(declaration) : undefined;
  const statement = ts.findAncestor(declaration, ts.isImportDeclaration);
  if (statement) {
    const imported = name ?? (ts.isImportClause(declaration) ? "default" : "*");
    const { text } = statement.moduleSpecifier as ts.StringLiteral;
    return importIn(file, text, imported, ts.isTypeOnlyImportDeclaration(declaration));
  }
  const root = rootOf(declaration);
  const call = ts.isVariableDeclaration(root) && root.initializer && unwrap(root.initializer);
  const [specifier] =
    call && ts.isCallExpression(call) && call.expression.getText() === "require" ? call.arguments : [];
  return specifier && ts.isStringLiteralLikeNode(specifier)
    ? importIn(file, specifier.text, name ?? "default")
    : undefined;
}

/** Takes an identifier, or a member of a module that is imported whole. */
export function referentOf(checker: Checker, node: ts.Node): Referent {
  const sides = sidesOf(node);
  if (sides) {
    const { via } = ts.isIdentifier(sides[0]) ? referentOf(checker, sides[0]) : NOTHING;
    if (via?.imported !== "*" && !(via?.imported === "default" && isLangGraph(via.from))) return NOTHING;
    return behind(checker, checker.getSymbolAtLocation(sides[1]), { ...via, imported: sides[1].text });
  }
  if (!isReference(node)) return NOTHING;
  const isShorthand = ts.isShorthandPropertyAssignment(node.parent) && node.parent.name === node;
  const found = isShorthand
    ? checker.getShorthandAssignmentValueSymbol(node.parent)
    : checker.getSymbolAtLocation(node);
  const symbol = found?.declarations?.length ? found : checker.bindingAt(node.text, node, "any");
  const [first] = symbol?.declarations ?? [];
  return first ? behind(checker, symbol, importOf(first)) : NOTHING;
}

function behind(checker: Checker, given: Binding | undefined, via: Import | undefined): Referent {
  if (via && isLangGraph(via.from)) return { library: via.imported, via, declarations: [] };
  const symbol = given && checker.targetOf(given);
  const all = symbol?.declarations ?? [];
  const isPassedOn =
    via && !stubFor(via.from) && all.some((one) => stubAt(one.getSourceFile().fileName) === "langgraph");
  if (isPassedOn) return { library: symbol!.name, via, declarations: [] };
  const isOwn = (one: ts.Node): boolean =>
    !one.getSourceFile().isDeclarationFile &&
    !one.getSourceFile().fileName.endsWith(".json") &&
    !ts.isSourceFile(one) &&
    !importOf(one) &&
    // An assignment to a property of a function counts as a declaration of it.
    !ts.isIdentifier(one);
  return { via, declarations: all.filter(isOwn) };
}

/** The comments above a node, each with its line break. */
export function commentsAt(file: ts.SourceFile, position: number): string {
  return (ts.getLeadingCommentRanges(file.text, position) ?? [])
    .map(({ pos, end }) => `${file.text.slice(pos, end)}\n`)
    .filter((text) => !/^\/\/\/ *<reference|@ts-nocheck/.test(text))
    .join("");
}

/** The comments above a node and, moved above it too, the one that ends its line. */
export function commentsOf(node: ts.Node): string {
  const file = node.getSourceFile();
  const after = /^[,;]?[ \t]*(\/\/.*)/.exec(file.text.slice(node.end, node.end + 500))?.[1];
  return commentsAt(file, node.pos) + (after ? `${after}\n` : "");
}

/** The expression that a function only returns. */
export function resultOf(fn: ts.Node): ts.Expression | undefined {
  const body = hasBody(fn) ? fn.body : undefined;
  if (!body || !ts.isBlock(body)) return body;
  const [only, ...others] = body.statements;
  return only && others.length === 0 && ts.isReturnStatement(only) ? only.expression : undefined;
}

/** The values of an object literal by key, if it has nothing but plain keys. */
export function propertiesOf(node: ts.Expression | undefined): Map<string, ts.Expression> | undefined {
  const object = node && unwrap(node);
  if (!object || !ts.isObjectLiteralExpression(object)) return undefined;
  const entries = object.properties.flatMap((one): [string, ts.Expression][] => {
    if (ts.isShorthandPropertyAssignment(one)) return [[one.name.text, one.name]];
    const isPlain = ts.isPropertyAssignment(one) && (ts.isIdentifier(one.name) || ts.isStringLiteral(one.name));
    return isPlain ? [[(one.name as ts.Identifier).text, one.initializer]] : [];
  });
  return entries.length === object.properties.length ? new Map(entries) : undefined;
}
