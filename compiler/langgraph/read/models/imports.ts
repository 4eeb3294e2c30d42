// Follows a name through imports and exports, to the project's own declarations or to a package.
import { sourceKey, ts, unwrap, type Binding, type Checker } from "../../../typescript/index.js";
import { importedFrom } from "./packages.js";
import { UNKNOWN, type Provenance } from "./provenance.js";

/** What a package exports under a name. Nothing if the name is not imported from one. */
export function packageExport(checker: Checker, symbol: Binding | undefined): Provenance[] | undefined {
  const seen = new Set<Binding>();
  for (let at = symbol; at && !seen.has(at); at = checker.aliasedBy(at)) {
    seen.add(at);
    const declaration = at.declarations?.[0];
    const specifier = declaration && specifierOf(declaration);
    if (!specifier) continue;
    const named = ts.isImportSpecifier(declaration) || ts.isExportSpecifier(declaration);
    const name = named ? (declaration.propertyName ?? declaration.name).text : undefined;
    const key = ts.isBindingElement(declaration) ? sourceKey(declaration) : name;
    const found = moduleAt(checker, specifier, key ?? (ts.isImportClause(declaration) ? "default" : ""));
    if (found) return found;
  }
  return undefined;
}

/** Nothing for a module whose source is at hand. */
export function moduleAt(checker: Checker, specifier: ts.Node, name = ""): Provenance[] | undefined {
  if (!ts.isStringLiteralLikeNode(specifier)) return UNKNOWN;
  const file = checker.getSymbolAtLocation(specifier)?.valueDeclaration?.getSourceFile();
  return file && !file.isDeclarationFile ? undefined : importedFrom(specifier.text, name);
}

/** The module that `require(…)` or `import(…)` names. */
export function loadedBy(node: ts.Node): ts.Node | undefined {
  if (!ts.isCallExpression(node)) return undefined;
  const { expression } = node;
  const loads =
    expression.kind === ts.SyntaxKind.ImportKeyword || (ts.isIdentifier(expression) && expression.text === "require");
  return loads ? node.arguments[0] : undefined;
}

function specifierOf(declaration: ts.Node): ts.Node | undefined {
  for (let at = declaration; !ts.isSourceFile(at); at = at.parent) {
    if (ts.isImportDeclaration(at) || ts.isExportDeclaration(at)) return at.moduleSpecifier;
    if (ts.isVariableDeclaration(at)) return at.initializer && loadedBy(unwrap(at.initializer));
  }
  return undefined;
}
