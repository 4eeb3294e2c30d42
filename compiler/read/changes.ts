// Finds where code assigns to a variable, or changes what it holds. A value that changes is no constant.
import { ts } from "ts-morph";
import type { Sources } from "./sources.js";
import { isAssignment, isWrapper, unwrap } from "./syntax.js";

const MUTATORS = new Set("push pop shift unshift splice sort reverse fill copyWithin".split(" "));
const OBJECT_MUTATORS = /^(Object\.(assign|definePropert(y|ies))|Reflect\.(set|de\w+Property))$/;

interface Change {
  node: ts.Node;
  /** The variable itself, one key of what it holds, any of them, or whatever is done under another name. */
  of: "variable" | "anything" | { key: string } | { alias: ts.Node; at: string | undefined };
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

  const declarationOf = (node: ts.Node): ts.Node | undefined => {
    const symbol = ts.isShorthandPropertyAssignment(node.parent)
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node);
    return (symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
      ?.valueDeclaration;
  };
  const note = (declaration: ts.Node | undefined, change: Change): void => {
    if (declaration) changes.set(declaration, [...(changes.get(declaration) ?? []), change]);
  };
  /** `at` is the key of the source under which the alias lies. */
  const recordAlias = (source: ts.Expression, alias: ts.Node | undefined, at?: string): void => {
    const node = unwrap(source);
    if (!alias) return;
    const { name } = alias as ts.VariableDeclaration;
    if (ts.isObjectBindingPattern(name)) {
      for (const element of name.elements)
        recordAlias(node, element, at ?? (element.propertyName ?? element.name).getText());
    } else if (ts.isPropertyAccessExpression(node)) recordAlias(node.expression, alias, node.name.text);
    else if (ts.isIdentifier(node)) note(declarationOf(node), { node, of: { alias, at } });
  };
  const parameterOf = ({ expression }: ts.CallExpression, index: number): ts.Node | undefined => {
    const callee = ts.isIdentifier(expression) ? declarationOf(expression) : undefined;
    const fn = callee && ts.isVariableDeclaration(callee) ? callee.initializer : callee;
    return fn && ts.isFunctionLike(fn) ? fn.parameters[index] : undefined;
  };
  const record = (place: ts.Expression, of: Change["of"]): void => {
    const node = unwrap(place);
    if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) note(declarationOf(node), { node, of });
    else if (node.kind === ts.SyntaxKind.ThisKeyword) note(variableOfThis(node), { node, of });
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
    if (ts.isVariableDeclaration(node) && node.initializer) recordAlias(node.initializer, node);
    if (ts.isCallExpression(node)) node.arguments.forEach((one, at) => recordAlias(one, parameterOf(node, at)));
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

/** The variable whose object literal has the method that a `this` is in. */
function variableOfThis(node: ts.Node): ts.Node | undefined {
  const owner = ts.findAncestor(node, (at) => ts.isFunctionLike(at) && !ts.isArrowFunction(at))?.parent;
  const holder = owner && ts.isObjectLiteralExpression(owner) && ts.findAncestor(owner.parent, (at) => !isWrapper(at));
  return holder && ts.isVariableDeclaration(holder) ? holder : undefined;
}

export function isReassigned(sources: Sources, declaration: ts.Node, where: "anywhere" | "in a closure"): boolean {
  const home = ts.findAncestor(declaration, ts.isFunctionLike);
  return (changesIn(sources, declaration.getSourceFile()).get(declaration) ?? []).some(
    ({ node, of }) => of === "variable" && (where === "anywhere" || ts.findAncestor(node, ts.isFunctionLike) !== home),
  );
}

/** The keys of a module's object that the spec or anything it imports changes; `true` for any. */
export function changesTo(
  sources: Sources,
  declaration: ts.Node,
  seen = new Set<ts.Node>(),
): Set<string> | true | undefined {
  if (seen.has(declaration)) return undefined;
  seen.add(declaration);
  const keys = new Set<string>();
  for (const { of } of changesAnywhere(sources, declaration)) {
    if (of === "anything") return true;
    if (of === "variable") continue;
    const changed = "key" in of ? [of.key] : changesTo(sources, of.alias, seen);
    if (changed && "at" in of && of.at !== undefined) keys.add(of.at);
    else if (changed === true) return true;
    else for (const key of changed ?? []) keys.add(key);
  }
  return keys.size > 0 ? keys : undefined;
}

/** Whether a field of a class is assigned after its instance is made. */
export function isSetLater(sources: Sources, field: ts.Node): boolean {
  return changesAnywhere(sources, field).some(
    ({ node, of }) => of === "variable" && ts.findAncestor(node, ts.isFunctionLike)?.kind !== ts.SyntaxKind.Constructor,
  );
}

function changesAnywhere(sources: Sources, declaration: ts.Node): Change[] {
  return sources.files.flatMap((file) => changesIn(sources, file).get(declaration) ?? []);
}
