// Finds the places that name a declaration, in a spec and the files that it imports.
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

/** The expressions that name a declaration. */
export function usesOf(sources: Sources, declaration: ts.Node): ts.Node[] {
  const own = ts.isExportAssignment(declaration) ? undefined : ts.getNameOfDeclaration(declaration as ts.Declaration);
  const home = declaration.getSourceFile();
  const isTopLevel = !ts.findAncestor(
    declaration.parent,
    (at) => ts.isFunctionLike(at) || ts.isClassLikeDeclaration(at),
  );
  const isIt = (name: ts.Node): boolean => name !== own && symbolOf(sources, name)?.valueDeclaration === declaration;
  return sources.files.flatMap((file) => {
    const { byText, imported } = namesIn(file);
    // All the uses of an imported name are of one thing, unless an inner variable hides it.
    const renamed = isTopLevel && file !== home ? imported.filter((text) => byText.has(text)) : [];
    const texts = new Set([
      own?.getText() ?? "default",
      ...renamed.filter((text) => mayImport(sources, file, text, declaration)),
    ]);
    return [...texts]
      .flatMap((text) => byText.get(text) ?? [])
      .filter(isIt)
      .map((name) => (ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name));
  });
}

function mayImport({ checker }: Sources, file: ts.SourceFile, text: string, declaration: ts.Node): boolean {
  const symbol = checker.bindingAt(text, file, "value");
  return symbol !== undefined && checker.targetOf(symbol).valueDeclaration === declaration;
}
