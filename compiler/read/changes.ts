// Finds where code assigns to a variable, or changes what it holds. A value that changes is no constant.
import { ts } from "ts-morph";
import type { Sources } from "./sources.js";
import { isAssignment, unwrap } from "./syntax.js";

const MUTATORS = new Set("push pop shift unshift splice sort reverse fill copyWithin".split(" "));
const OBJECT_MUTATORS = /^(Object\.(assign|definePropert(y|ies))|Reflect\.(set|de\w+Property))$/;

interface Change {
  node: ts.Node;
  /** The variable itself, one key of what it holds, or any of them. */
  of: "variable" | "anything" | { key: string };
}

const found = new WeakMap<ts.TypeChecker, Map<ts.SourceFile, Map<ts.Node, Change[]>>>();

/** The changes that one file makes, by the declaration of the variable. */
function changesIn({ checker }: Sources, file: ts.SourceFile): Map<ts.Node, Change[]> {
  const files = found.get(checker) ?? new Map<ts.SourceFile, Map<ts.Node, Change[]>>();
  found.set(checker, files);
  const known = files.get(file);
  if (known) return known;
  const changes = new Map<ts.Node, Change[]>();
  files.set(file, changes);

  const record = (place: ts.Expression, of: Change["of"]): void => {
    const node = unwrap(place);
    if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) {
      const isShorthand = ts.isShorthandPropertyAssignment(node.parent);
      const symbol = isShorthand
        ? checker.getShorthandAssignmentValueSymbol(node.parent)
        : checker.getSymbolAtLocation(node);
      const declaration = (symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
        ?.valueDeclaration;
      if (declaration) changes.set(declaration, [...(changes.get(declaration) ?? []), { node, of }]);
    }
    if (ts.isPropertyAccessExpression(node)) record(node.expression, { key: node.name.text });
    else if (ts.isElementAccessExpression(node)) record(node.expression, "anything");
    else if (ts.isArrayLiteralExpression(node)) for (const element of node.elements) record(element, of);
    else if (ts.isSpreadElement(node)) record(node.expression, of);
    else if (isAssignment(node)) record(node.left, of);
    else if (ts.isObjectLiteralExpression(node) && of === "variable") {
      for (const member of node.properties) {
        if (ts.isPropertyAssignment(member)) record(member.initializer, of);
        else if (ts.isShorthandPropertyAssignment(member)) record(member.name, of);
        else if (ts.isSpreadAssignment(member)) record(member.expression, of);
      }
    }
  };
  const visit = (node: ts.Node): void => {
    if (isAssignment(node)) record(node.left, "variable");
    else if (ts.isDeleteExpression(node)) record(node.expression, "variable");
    else if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
      const moves = node.operator === ts.SyntaxKind.PlusPlusToken || node.operator === ts.SyntaxKind.MinusMinusToken;
      if (moves) record(node.operand, "variable");
    } else if (ts.isForOfStatement(node) || ts.isForInStatement(node)) {
      if (!ts.isVariableDeclarationList(node.initializer)) record(node.initializer, "variable");
    } else if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
      const [first] = node.arguments;
      if (MUTATORS.has(node.expression.name.text)) record(node.expression.expression, "anything");
      else if (first && OBJECT_MUTATORS.test(node.expression.getText())) record(first, "anything");
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
  return changes;
}

export function isReassigned(sources: Sources, declaration: ts.Node, where: "anywhere" | "in a closure"): boolean {
  const home = ts.findAncestor(declaration, ts.isFunctionLike);
  return (changesIn(sources, declaration.getSourceFile()).get(declaration) ?? []).some(
    ({ node, of }) => of === "variable" && (where === "anywhere" || ts.findAncestor(node, ts.isFunctionLike) !== home),
  );
}

/** The keys of a module's object that the spec or anything it imports changes; `true` for any. */
export function changesTo(sources: Sources, declaration: ts.Node): Set<string> | true | undefined {
  const changes = sources.files.flatMap((file) => changesIn(sources, file).get(declaration) ?? []);
  if (changes.length === 0) return undefined;
  const keys = changes.flatMap(({ of }) => (typeof of === "object" ? of.key : []));
  return keys.length < changes.length || new Set(keys);
}
