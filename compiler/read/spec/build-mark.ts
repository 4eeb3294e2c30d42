// A mark that changes with the code that a function can reach, and not with its comments or layout.
import { createHash } from "node:crypto";
import { sourceOf } from "../../graph/header.js";
import { ts, type Checker } from "../../typescript/index.js";

const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });

export function buildMark(checker: Checker, within: readonly ts.Node[]): string {
  const files = new Set(within.map((node) => node.getSourceFile()));
  for (const file of files) for (const other of importsOf(checker, file)) files.add(other);
  const texts = [...files].map((file) => printer.printFile(file).replace(/\s+/g, " "));
  return createHash("sha256").update(JSON.stringify(texts.sort())).digest("hex").slice(0, 12);
}

function importsOf(checker: Checker, file: ts.SourceFile): ts.SourceFile[] {
  return file.statements.flatMap((statement) => {
    const isImport = ts.isImportDeclaration(statement) && !statement.importClause?.isTypeOnly;
    const specifier = isImport || ts.isExportDeclaration(statement) ? statement.moduleSpecifier : undefined;
    const module = specifier && checker.getSymbolAtLocation(specifier)?.valueDeclaration;
    // A generated module holds marks itself, so a build would never settle.
    const isOwn = module && ts.isSourceFile(module) && !module.isDeclarationFile && !sourceOf(module.text);
    return isOwn ? module : [];
  });
}
