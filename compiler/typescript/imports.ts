// What a file imports from other files. It needs no program, so it suits the files that are not being checked.
import * as ts from "./ast.js";
import type { Programs } from "./programs.js";
import { parseFile } from "./syntax.js";

export interface ImportedName {
  /** A real path. */
  from: string;
  /** `*` for every export. */
  name: string;
  /** The name that it is exported under again, if it is only re-exported. */
  as?: string | undefined;
}

/** Types are left out. */
export function importsIn(fileName: string, programs: Programs): ImportedName[] {
  const file = parseFile(fileName, programs.files.text(fileName) ?? "");
  const imports: ImportedName[] = [];
  const add = (specifier: ts.Node | undefined, names: Omit<ImportedName, "from">[]): void => {
    if (!specifier || !ts.isStringLiteralLikeNode(specifier)) return;
    const from = programs.resolve(specifier.text, fileName);
    if (from !== undefined) imports.push(...names.map((one) => ({ ...one, from })));
  };
  const listed = ({ elements }: ts.NamedImportsOrExports): Omit<ImportedName, "from">[] =>
    [...elements]
      .filter(({ isTypeOnly }) => !isTypeOnly)
      .map((one) => ({
        name: (one.propertyName ?? one.name).text,
        as: ts.isExportSpecifier(one) ? one.name.text : undefined,
      }));
  const visit = (node: ts.Node): void => {
    if (ts.isImportDeclaration(node) && node.importClause?.phaseModifier !== ts.SyntaxKind.TypeKeyword) {
      const names = node.importClause?.namedBindings;
      if (names) add(node.moduleSpecifier, ts.isNamedImports(names) ? listed(names) : [{ name: "*" }]);
    } else if (ts.isExportDeclaration(node) && !node.isTypeOnly) {
      const names = node.exportClause;
      add(
        node.moduleSpecifier,
        names && ts.isNamedExports(names) ? listed(names) : [{ name: "*", as: names?.name.text ?? "*" }],
      );
    } else if (ts.isExternalModuleReference(node)) add(node.expression, [{ name: "*" }]);
    else if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)
      add(node.arguments[0], [{ name: "*" }]);
    node.forEachChild(visit);
  };
  visit(file);
  return imports;
}
