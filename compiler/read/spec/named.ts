// The graphs that a file declares and exports by name.
import type { Span } from "../../graph/graph.js";
import { propertyType, spanOf, ts, type Checker } from "../../typescript/index.js";

export interface NamedGraph {
  /** As it is exported, and as it is declared. */
  name: string;
  local: string;
  span: Span;
  /** Whether the code of its own file uses it. */
  isUsedHere: boolean;
}

export function namedGraphs(checker: Checker, file: ts.SourceFile): NamedGraph[] {
  const module = checker.getSymbolAtLocation(file);
  return checker.exportsOf(module).flatMap((exported) => {
    const symbol = checker.targetOf(exported);
    const declaration = symbol.valueDeclaration;
    const id = declaration?.getSourceFile() === file && ts.isVariableDeclaration(declaration) && declaration.name;
    if (!id || !ts.isIdentifier(id)) return [];
    const types = propertyType(checker, checker.getTypeOfSymbol(symbol), "~types");
    if (!propertyType(checker, types, "output")) return [];
    const uses = (node: ts.Node): boolean | undefined => {
      if (ts.isExportDeclaration(node) || ts.isTypeQueryNode(node)) return false;
      if (!ts.isIdentifier(node)) return node.forEachChild(uses);
      if (node === id || node.text !== id.text) return false;
      const meant = checker.getShorthandAssignmentValueSymbol(node.parent) ?? checker.getSymbolAtLocation(node);
      return meant !== undefined && checker.getExportSymbolOfSymbol(meant) === symbol;
    };
    return { name: exported.name, local: id.text, span: spanOf(id), isUsedHere: uses(file) === true };
  });
}
