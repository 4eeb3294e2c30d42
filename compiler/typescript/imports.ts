// What a file imports from other files. It needs no program, so it suits the files that are not being checked.
import path from "node:path";
import { ts } from "ts-morph";
import { resolveImport } from "./host.js";
import type { Programs } from "./program.js";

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
  const { files } = programs;
  const options = programs.optionsFor(fileName);
  const text = files.text(fileName) ?? "";
  const file = ts.createSourceFile(files.real(fileName), text, ts.ScriptTarget.Latest, true);
  // Which of `import` and `require` a file uses does not matter here, and this way finds more.
  const lenient = { ...options, module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };
  const imports: ImportedName[] = [];
  const add = (specifier: ts.Node | undefined, names: Omit<ImportedName, "from">[]): void => {
    if (!specifier || !ts.isStringLiteralLike(specifier)) return;
    const from = resolveImport(specifier, file, lenient, files).resolvedModule?.resolvedFileName;
    if (from !== undefined) imports.push(...names.map((one) => ({ ...one, from: path.resolve(from) })));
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
    ts.forEachChild(node, visit);
  };
  visit(file);
  return imports;
}
