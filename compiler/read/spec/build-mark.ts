// A mark that changes with the code that a function can reach, and not with its comments or layout.
import { createHash } from "node:crypto";
import { lazy } from "../../graph/collections.js";
import { sourceOf } from "../../graph/header.js";
import { ts, type Checker } from "../../typescript/index.js";
import { printedForMark } from "../../typescript/printed.js";

/** Only a module needs the mark itself, so it is made when it is asked for. */
export function buildMark(checker: Checker, within: readonly ts.Node[]): () => string {
  const files = new Set(within.map((node) => node.getSourceFile()));
  for (const file of files) for (const other of importsOf(checker, file)) files.add(other);
  const reached = [...files];
  return lazy(() => markOf(reached));
}

const printed = new WeakMap<ts.SourceFile, string>();

function markOf(files: readonly ts.SourceFile[]): string {
  for (const file of files) if (!printed.has(file)) printed.set(file, printedForMark(file.fileName, file.text));
  const texts = files.map((file) => printed.get(file)!).sort();
  return createHash("sha256").update(JSON.stringify(texts)).digest("hex").slice(0, 12);
}

function importsOf(checker: Checker, file: ts.SourceFile): ts.SourceFile[] {
  return file.statements.flatMap((statement) => {
    const isImport =
      ts.isImportDeclaration(statement) && statement.importClause?.phaseModifier !== ts.SyntaxKind.TypeKeyword;
    const specifier = isImport || ts.isExportDeclaration(statement) ? statement.moduleSpecifier : undefined;
    const module = specifier && checker.getSymbolAtLocation(specifier)?.valueDeclaration;
    // A generated module holds marks itself, so a build would never settle.
    const isOwn = module && ts.isSourceFile(module) && !module.isDeclarationFile && !sourceOf(module.text);
    return isOwn ? module : [];
  });
}
