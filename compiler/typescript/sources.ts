import path from "node:path";
import * as ts from "./ast.js";
import type { Span } from "../graph/graph.js";
import type { Checker } from "./checker.js";
import { isExportList } from "./commonjs.js";
import { isOwnRuntime } from "./own-package.js";
import type { Program } from "./program.js";
import { isStandardLibrary } from "./server.js";
import { isBinding } from "./type.js";

/** One spec and the project's own files that it imports, within a program. */
export class Sources {
  readonly checker: Checker;
  readonly program: Program;
  /** The spec first. */
  readonly files: ts.SourceFile[];

  constructor(program: Program, spec: ts.SourceFile) {
    this.program = program;
    this.checker = program.checker;
    const files = new Set([spec]);
    for (const file of files) {
      for (const { module } of this.importsOf(file)) {
        if (!module.isDeclarationFile && !program.isFromPackage(module)) files.add(module);
      }
    }
    this.files = [...files];
  }

  importsOf(file: ts.SourceFile): { specifier: string; module: ts.SourceFile }[] {
    return file.statements.flatMap((statement) => {
      const specifier =
        ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement) ? statement.moduleSpecifier : undefined;
      const module = specifier && this.checker.getSymbolAtLocation(specifier)?.valueDeclaration;
      return module && ts.isSourceFile(module) ? [{ specifier: (specifier as ts.StringLiteral).text, module }] : [];
    });
  }

  /** Whether graphc itself declares something. */
  isGraphc(declaration: ts.Node): boolean {
    return isOwnRuntime(declaration.getSourceFile().fileName);
  }

  /** Whether the language or its host declares something. */
  isLibrary(declaration: ts.Node): boolean {
    const { fileName } = declaration.getSourceFile();
    return isStandardLibrary(fileName) || /\/typescript\/lib\/lib\.[\w.]*d\.ts$|\/@types\/node\//.test(fileName);
  }

  isLibraryMember(access: ts.AccessExpression): boolean {
    const name = ts.isPropertyAccessExpression(access) ? access.name : access.argumentExpression;
    const declaration = this.checker.getSymbolAtLocation(name)?.declarations?.[0];
    return declaration !== undefined && this.isLibrary(declaration);
  }

  /** Whether an expression names a module, a namespace or an enum. */
  isNamespace(node: ts.Node): boolean {
    if (!ts.isIdentifier(node) && !ts.isPropertyAccessExpression(node)) return false;
    const symbol = this.checker.getSymbolAtLocation(node);
    const imported = symbol?.declarations?.[0];
    const target = symbol && this.checker.targetOf(symbol);
    // It stands for what `module.exports` is given.
    if (imported && ts.isNamespaceImport(imported) && isExportList(target?.valueDeclaration)) return true;
    if (!target?.valueDeclaration || !(isBinding(target, "ValueModule") || isBinding(target, "Enum"))) return false;
    return !isBinding(target, "Class") && !this.isLibrary(target.valueDeclaration);
  }
}

const paths = new WeakMap<ts.SourceFile, string>();

function pathOf(file: ts.SourceFile): string {
  if (!paths.has(file)) paths.set(file, path.resolve(file.fileName));
  return paths.get(file)!;
}

export function spanOf(node: ts.Node): Span {
  return spanIn(node.getSourceFile(), node.getStart(), node.getEnd());
}

export function spanIn(file: ts.SourceFile, from: number, to: number): Span {
  const [start, end] = [file.getLineAndCharacterOfPosition(from), file.getLineAndCharacterOfPosition(to)];
  return {
    file: pathOf(file),
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}
