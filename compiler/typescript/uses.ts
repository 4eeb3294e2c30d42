// Finds the places that name a declaration, in a spec and the files that it imports.
import { groupBy, lazy, memo } from "../graph/collections.js";
import * as ts from "./ast.js";
import type { Checker } from "./checker.js";
import type { Sources } from "./sources.js";
import type { Binding } from "./type.js";

interface Names {
  byText: Map<string, ts.Node[]>;
  /** The names that its imports give to things, which may have others where they are declared. */
  imported: string[];
}

const known = new WeakMap<ts.SourceFile, Names>();

function namesIn(file: ts.SourceFile): Names {
  const names: Names = known.get(file) ?? { byText: new Map(), imported: [] };
  const visit = (node: ts.Node): void => {
    if (ts.isImportClause(node) || ts.isImportSpecifier(node) || ts.isExportSpecifier(node)) {
      if (node.name) names.imported.push(node.name.text);
      if (ts.isImportClause(node) && node.namedBindings) visit(node.namedBindings);
    } else if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) {
      if (!names.byText.get(node.text)?.push(node)) names.byText.set(node.text, [node]);
    } else if (!ts.isTypeNode(node) || ts.isExpressionWithTypeArguments(node)) node.forEachChild(visit);
  };
  if (!known.has(file)) visit(file);
  known.set(file, names);
  return names;
}

export function symbolOf({ checker }: { checker: Checker }, name: ts.Node): Binding | undefined {
  const isShorthand = ts.isShorthandPropertyAssignment(name.parent) && name.parent.name === name;
  const symbol = isShorthand
    ? checker.getShorthandAssignmentValueSymbol(name.parent)
    : checker.getSymbolAtLocation(name);
  return symbol && checker.targetOf(symbol);
}

/** The names of a file that have one text, by what they stand for. And the names that it imports, by the same. */
interface Meanings {
  named: (text: string) => Map<ts.Node | undefined, ts.Node[]>;
  imported: () => Map<ts.Node | undefined, string[]>;
}

const meanings = new WeakMap<Checker, (file: ts.SourceFile) => Meanings>();

function meaningsIn(checker: Checker, file: ts.SourceFile): Meanings {
  const index = (root: ts.SourceFile): Meanings => {
    const { byText, imported } = namesIn(root);
    const declarationOf = (text: string): ts.Node | undefined => {
      const symbol = checker.bindingAt(text, root, "value");
      return symbol && checker.targetOf(symbol).valueDeclaration;
    };
    return {
      named: memo((text) => groupBy(byText.get(text) ?? [], (name) => symbolOf({ checker }, name)?.valueDeclaration)),
      imported: lazy(() =>
        groupBy(
          imported.filter((text) => byText.has(text)),
          declarationOf,
        ),
      ),
    };
  };
  if (!meanings.has(checker)) meanings.set(checker, memo(index));
  return meanings.get(checker)!(file);
}

/** The expressions that name a declaration. */
export function usesOf({ checker, files }: Sources, declaration: ts.Node): ts.Node[] {
  const own = ts.isExportAssignment(declaration) ? undefined : ts.getNameOfDeclaration(declaration as ts.Declaration);
  const text = own?.getText() ?? "default";
  const home = declaration.getSourceFile();
  const isInner = ts.findAncestor(declaration.parent, (at) => ts.isFunctionLike(at) || ts.isClassLikeDeclaration(at));
  return (isInner && isVariable(declaration) ? files.filter((file) => file === home) : files).flatMap((file) => {
    const { named, imported } = meaningsIn(checker, file);
    // All the uses of an imported name are of one thing, unless an inner variable hides it.
    const renamed = !isInner && file !== home ? (imported().get(declaration) ?? []) : [];
    return [...new Set([text, ...renamed])]
      .flatMap((one) => named(one).get(declaration) ?? [])
      .filter((name) => name !== own)
      .map((name) => (ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name));
  });
}

/** A parameter with a modifier is a property too, which any file may name. */
function isVariable(declaration: ts.Node): boolean {
  if (ts.isParameterDeclaration(declaration)) return !declaration.modifiers?.length;
  return ts.isVariableDeclaration(declaration) || ts.isBindingElement(declaration);
}
