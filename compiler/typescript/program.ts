// A set of files that TypeScript has loaded, at one moment.
import { DiagnosticCategory, flattenDiagnosticMessage } from "typescript/sync";
import type * as remote from "typescript/sync";
import { groupBy } from "../graph/collections.js";
import { findAhead, LARGE, type FoundAhead } from "./ahead.js";
import type * as ts from "./ast.js";
import { Checker } from "./checker.js";
import type { Options } from "./config.js";
import { DECLARATION_FILE } from "./resolver.js";
import { inBatches, isStandardLibrary, seeing, type View } from "./server.js";

/** One of TypeScript's own errors. */
export interface TypeScriptError {
  code: number;
  /** The codes of the notes that come with it. */
  related: number[];
  file: ts.SourceFile;
  start: number;
  end: number;
  /** Its causes are on further lines. */
  text: string;
}

export interface Import {
  specifier: ts.StringLiteralLikeNode;
  resolved: remote.ResolvedModule | undefined;
}

export class Program {
  readonly options: Options;
  readonly checker: Checker;
  /** In the order of loading, without the standard library. */
  readonly fileNames: readonly string[];
  /** The files of the standard library. Any file may ask for more of them. */
  readonly libraryNames: readonly string[];
  readonly #remote: remote.Program;
  readonly #view: View;
  readonly #files = new Map<string, ts.SourceFile | undefined>();
  readonly #imports = new Map<ts.SourceFile, Import[]>();
  readonly #syntaxErrors = new Map<ts.SourceFile, TypeScriptError[]>();
  readonly #typeErrors = new Map<ts.SourceFile, TypeScriptError[]>();
  #ahead: { files: readonly string[]; wait: () => FoundAhead | undefined } | undefined;

  constructor(program: remote.Program, options: Options, view: View) {
    this.#remote = program;
    this.#view = view;
    this.options = options;
    this.checker = new Checker(program.getProject());
    const names = program.getSourceFileNames();
    this.fileNames = names.filter((file) => !isStandardLibrary(file));
    this.libraryNames = names.filter(isStandardLibrary);
  }

  /** A tree is fetched from TypeScript's process when it is first asked for. */
  getSourceFile(file: string): ts.SourceFile | undefined {
    if (!this.#files.has(file)) this.#files.set(file, this.#remote.getSourceFile(file));
    return this.#files.get(file);
  }

  /** All but the declaration files. */
  codeFiles(): ts.SourceFile[] {
    return this.fileNames.filter((file) => !DECLARATION_FILE.test(file)).map((file) => this.getSourceFile(file)!);
  }

  isFromPackage(file: ts.SourceFile): boolean {
    return this.#remote.isSourceFileFromExternalLibrary(file);
  }

  /** The imports of each file, of every kind. */
  importsOf(files: readonly ts.SourceFile[]): Import[][] {
    const unknown = files.filter((file) => !this.#imports.has(file));
    const specifiers = unknown.flatMap((file) => file.imports as ts.StringLiteralLikeNode[]);
    const asked = specifiers.map((one) => this.#remote.getResolvedModuleFromModuleSpecifier.gen(one));
    const found = inBatches(asked).map((resolved, at): Import => ({ specifier: specifiers[at]!, resolved }));
    const byFile = groupBy(found, ({ specifier }) => specifier.getSourceFile());
    for (const file of unknown) this.#imports.set(file, byFile.get(file) ?? []);
    return files.map((file) => this.#imports.get(file)!);
  }

  /** Whether each file is a module of ECMAScript or of CommonJS, and whether it is a package's, as text. */
  formatsOf(files: readonly ts.SourceFile[]): string[] {
    const found = inBatches(files.map((file) => this.#remote.getSourceFileMetadataByPath.gen(file.path)));
    return found.map((one) => `${one?.impliedNodeFormat} ${one?.isFromExternalLibrary}`);
  }

  /** The errors of each file. */
  syntaxErrors(files: readonly ts.SourceFile[]): TypeScriptError[][] {
    return this.#errors(files, this.#syntaxErrors, (names) => this.#remote.getSyntacticDiagnostics(names));
  }

  /** Starts to find the errors of those files that are large, in another process. */
  lookAhead(names: readonly string[]): void {
    const { texts } = this.#view;
    const files = names.filter((name) => (texts?.get(name)?.length ?? 0) > LARGE);
    if (!texts || files.length === 0) return;
    const wait = findAhead({ roots: this.#remote.getRootFileNames(), options: this.options, files, texts });
    this.#ahead = { files, wait };
  }

  typeErrors(files: readonly ts.SourceFile[]): TypeScriptError[][] {
    if (files.some(({ fileName }) => this.#ahead?.files.includes(fileName))) {
      for (const [name, errors] of this.#ahead!.wait() ?? []) {
        const file = this.getSourceFile(name)!;
        this.#typeErrors.set(
          file,
          errors.map((error) => ({ ...error, file })),
        );
      }
      this.#ahead = undefined;
    }
    return this.#errors(files, this.#typeErrors, (names) => this.#remote.getSemanticDiagnostics(names));
  }

  #errors(
    files: readonly ts.SourceFile[],
    known: Map<ts.SourceFile, TypeScriptError[]>,
    ask: (names: string[]) => readonly remote.Diagnostic[],
  ): TypeScriptError[][] {
    const unknown = files.filter((file) => !known.has(file));
    // The words of an error may name a module, for which TypeScript looks at the files again.
    const found = unknown.length > 0 ? seeing(this.#view, () => ask(unknown.map(({ fileName }) => fileName))) : [];
    const errors = found.filter(({ category }) => (category as DiagnosticCategory) === DiagnosticCategory.Error);
    const byFile = groupBy(errors, ({ fileName }) => fileName);
    for (const file of unknown) known.set(file, byFile.get(file.fileName)?.map((one) => errorOf(one, file)) ?? []);
    return files.map((file) => known.get(file)!);
  }
}

function errorOf(error: remote.Diagnostic, file: ts.SourceFile): TypeScriptError {
  const { code, pos: start, end, relatedInformation = [] } = error;
  const related = relatedInformation.map((note) => note.code);
  return { code, related, file, start, end, text: flattenDiagnosticMessage(error, "\n") };
}
