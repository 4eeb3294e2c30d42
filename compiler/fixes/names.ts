// Mends a name that is misspelt: of a node, a field, an option or a tool.
import type { Fix } from "../diagnostics/diagnostic.js";
import { allNearest, meansEnd, quote } from "../diagnostics/words.js";
import type { Graph, Span } from "../graph/graph.js";
import { isType, literalsOf, ts, type Checker, type Sources, type Type } from "../typescript/index.js";
import { definitionOf } from "./definition.js";
import { imported } from "./edits/imports.js";
import { entryNamedBy, keyOf } from "./edits/lists.js";
import { isInside, isWord, keyText, nodeAt, replacement, stringLiteral } from "./edits/text.js";
import { choice, safeIf, type Fixer, type Setting } from "./fixer.js";

function meantBy(name: string, names: readonly string[]): string | undefined {
  const [meant, rival] = allNearest(name, names);
  return rival === undefined ? meant : undefined;
}

/** Changes the name at a span to the one of `names` that is nearest. */
export function respelling(sources: Sources, span: Span, name: string, names: readonly string[]): Fix[] {
  const meant = meantBy(name, names);
  const node = nodeAt(sources, span);
  const text = node && meant !== undefined ? respelt(sources, node, name, meant, names) : undefined;
  return text === undefined ? [] : choice(`change it to ${quote(meant!)}`, [replacement(node!, text)]);
}

/** Nothing for a string that has a name of its own and so other uses, or for a key that its object already has. */
function respelt(
  { checker }: Sources,
  node: ts.Node,
  name: string,
  meant: string,
  names: readonly string[],
): string | undefined {
  if ((!ts.isIdentifier(node) && !ts.isStringLiteralLikeNode(node)) || node.text !== name) return undefined;
  const entry = entryNamedBy(node);
  if (!entry) return isOnlyUsedHere(checker, node) ? stringLiteral(meant, node) : undefined;
  const known = new Set(names);
  const mayBeMeant = (other: ts.ObjectLiteralElement): boolean => {
    if (ts.isSpreadAssignment(other)) {
      const type = checker.getTypeAtLocation(other.expression);
      return isType(type, "any") || type.getStringIndexType() !== undefined || type.getProperty(meant) !== undefined;
    }
    const key = keyOf(other);
    return key === undefined || key === meant || (!known.has(key) && allNearest(key, [meant]).length > 0);
  };
  if (entry.parent.properties.some((other) => other !== entry && mayBeMeant(other))) return undefined;
  // A type of the user's own that has the misspelt key would no longer be met.
  const expected = checker.getContextualType(entry.parent)?.getProperty(name);
  if (expected?.declarations?.some(ts.isPropertySignatureDeclaration)) return undefined;
  return keyText(meant, node) + (ts.isShorthandPropertyAssignment(entry) ? `: ${name}` : "");
}

function isOnlyUsedHere(checker: Checker, node: ts.Node): boolean {
  const isNaming = (at: ts.Node): boolean =>
    ts.isVariableDeclaration(at) || ts.isEnumMember(at) || ts.isLiteralTypeNode(at);
  const holder = ts.findAncestor(node.parent, (at) => ts.isFunctionLike(at) || ts.isCallExpression(at) || isNaming(at));
  if (!ts.isStringLiteralLikeNode(node) || !holder || isNaming(holder)) return false;
  // The function's own type may have the same slip.
  const result = ts.isFunctionLike(holder) && holder.type && checker.getTypeFromTypeNode(holder.type);
  return !result || !literalsOf(checker, checker.getAwaitedType(result))?.includes(node.text);
}

/** Whether another graph may use the same code, for which the name could be right. */
function mayBeShared({ sources, analyses }: Setting, span: Span, has: (graph: Graph) => boolean): boolean {
  const node = nodeAt(sources, span);
  if (!node) return true;
  const file = node.getSourceFile();
  const graphs = analyses.map(({ graph }) => graph);
  const definitions = graphs
    .flatMap((graph) => definitionOf(sources, graph) ?? [])
    .filter((one) => one.getSourceFile() === file && !ts.findAncestor(one, ts.isFunctionLike));
  if (definitions.some((one) => isInside(node, one))) return false;
  if (definitions.length === 0 && file !== sources.files[0]) return true;
  const exported = sources.checker
    .exportsOf(sources.checker.getSymbolAtLocation(file))
    .filter(({ name }) => name !== "default")
    .flatMap((one) => sources.checker.targetOf(one).declarations ?? []);
  return exported.some((one) => isInside(node, one)) || graphs.some(has);
}

export const respellNode: Fixer<"unknown-node"> = (found, setting) => {
  const { sources } = setting;
  const { name, nodes } = found.params;
  const isPlain = !mayBeShared(setting, found, (graph) => graph.nodes.some((one) => one.name === name));
  if (!meansEnd(name)) return safeIf(isPlain, respelling(sources, found, name, nodes));
  const node = nodeAt(sources, found);
  if (!node || !isOnlyUsedHere(sources.checker, node) || entryNamedBy(node) || allNearest(name, nodes).length > 0)
    return [];
  // These take the name of a node, and never END.
  const isForNode = (at: ts.Node): boolean =>
    ts.isPropertyAssignment(at) && /^(per|rules|migrate|after|notAfter|followedBy)$/.test(keyOf(at) ?? "");
  const isSent = ts.isCallExpression(node.parent) && !/\bgoto$/.test(node.parent.expression.getText());
  if (isSent || ts.findAncestor(node, isForNode)) return [];
  const end = imported(sources, "END", "graphc", node);
  return safeIf(isPlain, choice("change it to END", end.edits, [replacement(node, end.name)]));
};

export const respellField: Fixer<"unknown-field"> = (found, setting) => {
  const { field, fields } = found.params;
  const isShared = mayBeShared(setting, found, (graph) => graph.fields.some(({ name }) => name === field));
  return safeIf(!isShared, respelling(setting.sources, found, field, fields));
};

/** One letter is wrong, missing or too many, or two have changed places. A short word is near many others. */
export function isSlip(name: string, names: readonly string[]): boolean {
  const [given, meant] = [name.toLowerCase(), meantBy(name, names)?.toLowerCase() ?? ""];
  let at = 0;
  while (at < given.length && given[at] === meant[at]) at++;
  const rests = (a: number, b: number): boolean => given.slice(at + a) === meant.slice(at + b);
  const isSwap = given[at] === meant[at + 1] && given[at + 1] === meant[at] && rests(2, 2);
  return rests(1, 1) || rests(1, 0) || rests(0, 1) || isSwap;
}

/** A field of the state, or a member of `run`, that is read under a wrong name. */
export function respellRead(sources: Sources, span: Span): Fix[] {
  const { checker } = sources;
  const node = nodeAt(sources, span);
  if (!node || !ts.isIdentifier(node)) return [];
  const { parent } = node;
  const isBound = ts.isBindingElement(parent) && (parent.propertyName ?? parent.name) === node;
  const isRead = ts.isPropertyAccessExpression(parent) && parent.name === node;
  const type = isRead || isBound ? checker.getTypeAtLocation(isRead ? parent.expression : parent.parent) : undefined;
  if (!type || !isGraphcType(sources, type) || type.getProperty(node.text)) return [];
  const names = type.getProperties().map(({ name }) => name);
  const meant = meantBy(node.text, names);
  if (meant === undefined || !isWord(meant)) return [];
  const text = isBound && !parent.propertyName ? `${meant}: ${node.text}` : meant;
  return safeIf(isSlip(node.text, names), choice(`change it to ${quote(meant)}`, [replacement(node, text)]));
}

function isGraphcType(sources: Sources, { symbol }: Type): boolean {
  const declaration = symbol?.declarations?.[0];
  return declaration !== undefined && sources.isGraphc(declaration);
}
