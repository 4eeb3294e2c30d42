// Fixes of what is written to a field. None is safe, since each changes what the state comes to hold.
import type { Fix } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/words.js";
import type { Field, Graph, Span, Transfer, Write } from "../graph/graph.js";
import type { Edit } from "../graph/span.js";
import { descendants, propertyType, sourceKey, symbolOf, ts, usesOf } from "../typescript/index.js";
import type { Sources, Type } from "../typescript/index.js";
import { forUnused, imported } from "./edits/imports.js";
import { keyOf, removing, valueOf, wrappingValue } from "./edits/lists.js";
import { isHandedOver } from "./edits/run.js";
import { deletion, insertion, nodeAt, replacement } from "./edits/text.js";
import { choice, type Fixer, type Found, type Setting } from "./fixer.js";
import { isSameSpan, type Change } from "./trials.js";

function onWrites(span: Span, change: (write: Write) => Write | Write[]): Change {
  const changed = (writes: Write[]): Write[] =>
    writes.flatMap((one) => (isSameSpan(one.span, span) ? change(one) : one));
  return (graph) => ({
    ...graph,
    nodes: graph.nodes.map((node) => ({
      ...node,
      outcomes: node.outcomes.map((outcome) => ({ ...outcome, writes: changed(outcome.writes) })),
    })),
  });
}

/** The write, once the old contents are no longer added to it. */
function countedOnce(write: Write): Write {
  const once = (one: Transfer): Transfer =>
    one.kind === "move" && one.scale > 1 ? { ...one, scale: one.scale - 1 } : { kind: "unknown" };
  return { ...write, echo: false, empty: false, trims: false, parts: undefined, transfers: write.transfers.map(once) };
}

function typeOfField(sources: Sources, { span }: Field, side: "holds" | "write"): Type | undefined {
  const { checker } = sources;
  const key = nodeAt(sources, span);
  return key && propertyType(checker, propertyType(checker, checker.getTypeAtLocation(key), "~types"), side);
}

/** The entry of an update at a span. A shorthand has the same span as its name. */
function entryAt(sources: Sources, span: Span): ts.ObjectLiteralElement | undefined {
  const node = nodeAt(sources, span);
  const entry = node && ts.isShorthandPropertyAssignment(node.parent) ? node.parent : node;
  return entry && ts.isObjectLiteralElement(entry) && ts.isObjectLiteralExpression(entry.parent) ? entry : undefined;
}

/** Whether nothing but graphc rests on the type of an entry: no annotation of the user's, and no code that reads it. */
function isOnlyAnUpdate(sources: Sources, entry: ts.ObjectLiteralElement): boolean {
  const { checker } = sources;
  const update = entry.parent as ts.ObjectLiteralExpression;
  const expected = checker.getContextualType(update);
  const isDeclared = (type: Type): boolean => {
    const key = (checker.getAwaitedType(type) ?? type).getProperty(keyOf(entry) ?? "");
    if (!key || key.declarations?.includes(entry)) return false;
    return !checker.membersOf(checker.getTypeOfSymbol(key)).some(({ symbol }) => symbol?.name === "Overwrite");
  };
  if (expected && checker.membersOf(expected).some(isDeclared)) return false;
  if (!ts.isVariableDeclaration(update.parent)) return true;
  return usesOf(sources, update.parent).every(({ parent }) => !ts.isPropertyAccessExpression(parent));
}

function overwriting(found: Found<"state-echo" | "no-op-write">, setting: Setting, name: string): Fix[] {
  const { sources, graph, trials } = setting;
  const { checker } = sources;
  const entry = entryAt(sources, found);
  const value = valueOf(entry);
  const field = graph?.fields.find((one) => one.name === name);
  const holds = field && typeOfField(sources, field, "holds");
  if (!entry || !value || !holds || keyOf(entry) !== name || !isOnlyAnUpdate(sources, entry)) return [];
  if (!checker.isTypeAssignableTo(checker.getTypeAtLocation(value), holds)) return [];
  const change = onWrites(found, (write) => ({
    ...countedOnce(write),
    overwrites: true,
    ...(write.empty && field.combine === "concat" && { transfers: [{ kind: "set", value: 0 }] }),
  }));
  if (!trials.mends(found, change)) return [];
  const overwrite = imported(sources, "overwrite", "graphc", value);
  const title = `Replace what ${quote(name)} holds, with overwrite()`;
  return choice(title, overwrite.edits, wrappingValue(value, `${overwrite.name}(`, ")"));
}

export const overwriteField: Fixer<"no-op-write"> = (found, setting) => overwriting(found, setting, found.params.field);

export const removeEcho: Fixer<"state-echo"> = (found, setting) => {
  const { sources, trials } = setting;
  const entry = entryAt(sources, found);
  const field = found.params.fields[0]!;
  if (entry && ts.isSpreadAssignment(entry)) {
    const parameter = symbolOf(sources, entry.expression)?.valueDeclaration;
    if (!parameter || !ts.isParameterDeclaration(parameter) || !isHandedOver(sources, parameter.parent)) return [];
    const edits = removing(entry.parent as ts.ObjectLiteralExpression, entry);
    const fixes = choice("Leave the rest of the state out", edits, forUnused(sources, entry));
    return trials.mends(
      found,
      onWrites(found, () => []),
    )
      ? fixes
      : [];
  }
  const value = valueOf(entry);
  const fixes = value ? onlyNew(sources, value, field) : [];
  const mends = fixes.length > 0 && trials.mends(found, onWrites(found, countedOnce));
  return [...(mends ? fixes : []), ...overwriting(found, setting, field)];
};

/** `[...s.log, x]`, `s.log.concat(x)`, `s.n + x` and `s.n - x`, without the field. */
function onlyNew(sources: Sources, value: ts.Expression, field: string): Fix[] {
  const isField = (node: ts.Node): boolean => {
    const isAccess = ts.isPropertyAccessExpression(node) && node.name.text === field;
    const declaration = symbolOf(sources, isAccess ? node.expression : node)?.valueDeclaration;
    if (!declaration || !ts.isExpression(node)) return false;
    if (isAccess) return ts.isParameterDeclaration(declaration);
    const isBound = ts.isBindingElement(declaration) && ts.isParameterDeclaration(declaration.parent.parent);
    return isBound && sourceKey(declaration) === field;
  };
  const [old, other] = descendants(value, isField).filter(({ parent }) => !parent.getText().endsWith(".length"));
  if (!old || other) return [];
  const edits = without(sources, old, value);
  return choice(`Write only what is new to ${quote(field)}`, edits, edits && forUnused(sources, old));
}

function without({ checker }: Sources, old: ts.Node, value: ts.Expression): Edit[] | undefined {
  const { parent } = old;
  const keeping = (kept: ts.Node, before = "", after = ""): Edit[] => [
    { ...deletion(value, value.getStart(), kept.getStart()), text: before },
    ...(kept.end < value.end ? [{ ...deletion(value, kept.end, value.end), text: after }] : []),
  ];
  const hasComments = (kept: ts.Node): boolean => /\/[/*]/.test(value.getText().replace(kept.getText(), ""));
  if (ts.isArrayLiteralExpression(value))
    return value.elements[0] === parent && value.elements.length > 1 ? removing(value, parent) : undefined;
  if (ts.isCallExpression(value) && value.expression === parent && ts.isPropertyAccessExpression(parent)) {
    const [added, more] = value.arguments;
    if (parent.name.text !== "concat" || !added || more || ts.isSpreadElement(added) || hasComments(added))
      return undefined;
    const areLists = checker.membersOf(checker.getTypeAtLocation(added)).map((one) => checker.isArrayLikeType(one));
    return areLists.every(Boolean) ? keeping(added) : areLists.includes(true) ? undefined : keeping(added, "[", "]");
  }
  if (!ts.isBinaryExpression(value) || parent !== value) return undefined;
  const { left, right, operatorToken } = value;
  if (hasComments(old === left ? right : left)) return undefined;
  if (operatorToken.kind === ts.SyntaxKind.PlusToken)
    return old === left ? keeping(right) : [deletion(value, left.end, value.end)];
  const isOperand = !ts.isBinaryExpression(right) && !ts.isPrefixUnaryExpression(right);
  return operatorToken.kind === ts.SyntaxKind.MinusToken && old === left && isOperand ? keeping(right, "-") : undefined;
}

export const wrapInList: Fixer<"update-type"> = (found, { sources, analyses }) => {
  const { checker } = sources;
  const { params } = found;
  if (params.kind !== "write" || params.fault !== "item") return [];
  const value = nodeAt(sources, found);
  const entry = value?.parent;
  if (!value || !entry || valueOf(entry) !== value) return [];
  const has = ({ nodes }: Graph): boolean => nodes.some(({ name }) => name === params.node);
  const fields = analyses.flatMap(({ graph }) => (has(graph) ? graph.fields : []));
  const items = fields.flatMap((one) =>
    one.name === params.field ? [typeOfField(sources, one, "write")?.getNumberIndexType()] : [],
  );
  const type = checker.getTypeAtLocation(value);
  if (items.length === 0 || !items.every((item) => item && checker.isTypeAssignableTo(type, item))) return [];
  if (!isOnlyAnUpdateOfItems(sources, entry as ts.ObjectLiteralElement)) return [];
  return choice("Wrap the item in a list", wrappingValue(value as ts.Expression, "[", "]"));
};

/** A type of the user's own may ask for the lone item. */
function isOnlyAnUpdateOfItems({ checker }: Sources, entry: ts.ObjectLiteralElement): boolean {
  const expected = checker.getContextualType(entry.parent as ts.Expression);
  const key = expected && checker.getAwaitedType(expected)?.getProperty(keyOf(entry) ?? "");
  return !key?.declarations?.some(ts.isPropertySignatureDeclaration);
}

const COPYING = new Map([
  ["sort", "toSorted"],
  ["reverse", "toReversed"],
]);

/** Only where the result is used, since otherwise the change itself was the point. */
export const sortCopy: Fixer<"state-mutation"> = (found, { sources }) => {
  const callee = nodeAt(sources, found);
  if (!callee || !ts.isPropertyAccessExpression(callee) || !ts.isCallExpression(callee.parent)) return [];
  const [method, copying] = [callee.name.text, COPYING.get(callee.name.text)];
  const user = callee.parent.parent;
  if (!copying || ts.isExpressionStatement(user) || ts.isVoidExpression(user)) return [];
  const type = sources.checker.getTypeAtLocation(callee.expression).getNonNullableType();
  const edit = type.getProperty(copying)
    ? replacement(callee.name, copying)
    : insertion(callee, callee.name.getStart(), "slice().");
  return choice(`${method === "sort" ? "Sort" : "Reverse"} a copy`, [edit]);
};
