// TypeScript's view of the files.
import path from "node:path";
import { Project, ts } from "ts-morph";
import { lazy } from "../graph/collections.js";
import { attempt, type Entry, type FileSystem, type Kind } from "./files.js";

/** Where ts-morph keeps the standard library, which is in its own code and not on any disk. */
const LIBRARY = "/node_modules/typescript/lib";

const bundled = lazy(() => new Project({ useInMemoryFileSystem: true }).getModuleResolutionHost());

function library(file: string): ts.ModuleResolutionHost | undefined {
  return file.startsWith(`${LIBRARY}/lib.`) ? bundled() : undefined;
}

function namesOf(entries: readonly Entry[], wanted: Kind): string[] {
  return entries.filter(([, kind]) => kind === wanted).map(([name]) => name);
}

function resolutionHost(
  files: FileSystem,
): Required<Omit<ts.ModuleResolutionHost, "trace" | "useCaseSensitiveFileNames">> {
  return {
    fileExists: (file) => library(file)?.fileExists(file) ?? files.kind(file) === "file",
    readFile: (file) => library(file)?.readFile(file) ?? files.text(file),
    directoryExists: (folder) => files.kind(folder) === "folder",
    getDirectories: (folder) => namesOf(attempt(() => files.list(folder)) ?? [], "folder"),
    realpath: (at) => files.real(at),
    getCurrentDirectory: () => process.cwd(),
  };
}

/** TypeScript follows links only into packages. Node follows them all, and reads a file's imports beside the real one. */
export function resolveImport(
  name: ts.StringLiteralLike,
  file: ts.SourceFile,
  options: ts.CompilerOptions,
  files: FileSystem,
  cache?: ts.ModuleResolutionCache,
): ts.ResolvedModuleWithFailedLookupLocations {
  const mode = ts.getModeForUsageLocation(file, name, options);
  const found = ts.resolveModuleName(name.text, file.fileName, options, resolutionHost(files), cache, undefined, mode);
  const module = found.resolvedModule;
  // The declarations of packages are too many to ask about, and hold no code to prove anything from.
  if (!module || (module.isExternalLibraryImport && module.extension.startsWith(".d."))) return found;
  const resolvedFileName = files.real(module.resolvedFileName).replaceAll(path.sep, "/");
  if (resolvedFileName === module.resolvedFileName) return found;
  return { ...found, resolvedModule: { ...module, resolvedFileName } };
}

/** What `ts.sys.readDirectory` is made of. It is the only way to match `include` against listings of one's own. */
const { matchFiles } = ts as unknown as { matchFiles: (...args: unknown[]) => string[] };

/** `listed` collects the folders that `include` has looked into. */
export function configHost(
  files: FileSystem,
  listed: string[],
): ts.ParseConfigHost & { getCurrentDirectory: () => string } {
  const host = resolutionHost(files);
  const { useCaseSensitiveFileNames } = ts.sys;
  // This only keeps the walk from going round a link, so the result does not depend on it.
  const real = (folder: string): string => ts.sys.realpath!(folder);
  const entriesOf = (folder: string): object => {
    listed.push(folder);
    const entries = files.declarations(folder);
    return { files: namesOf(entries, "file"), directories: namesOf(entries, "folder") };
  };
  return {
    ...host,
    useCaseSensitiveFileNames,
    readDirectory: (root, extensions, excludes, includes, depth) =>
      matchFiles(root, extensions, excludes, includes, useCaseSensitiveFileNames, root, depth, entriesOf, real),
  };
}

/** Makes programs that differ only in strictness, and parses a file again only when it has changed. */
export class ProgramMaker {
  readonly #files: FileSystem;
  readonly #options: ts.CompilerOptions;
  readonly #parsed = new Map<string, ts.SourceFile>();
  readonly #last = new Map<string, { program: ts.Program; layout: FileSystem["layout"] }>();

  constructor(files: FileSystem, options: ts.CompilerOptions) {
    this.#files = files;
    this.#options = options;
  }

  hasOptions(options: ts.CompilerOptions): boolean {
    return JSON.stringify(options) === JSON.stringify(this.#options);
  }

  make(rootNames: readonly string[], strictness: ts.CompilerOptions): ts.Program {
    const { layout } = this.#files;
    const last = this.#last.get(JSON.stringify(strictness));
    const program = ts.createProgram({
      rootNames: rootNames.map((name) => this.#files.real(name)),
      options: { ...this.#options, ...strictness },
      host: this.#host(),
      // An old program's resolved imports are reused, and they hold only while no file has come or gone.
      ...(last?.layout === layout && { oldProgram: last.program }),
    });
    this.#last.set(JSON.stringify(strictness), { program, layout });
    return program;
  }

  #host(): ts.CompilerHost {
    const host = resolutionHost(this.#files);
    const cache = ts.createModuleResolutionCache(process.cwd(), (name) => name, this.#options);
    return {
      ...host,
      getModuleResolutionCache: () => cache,
      resolveModuleNameLiterals: (names, _from, _reference, options, file) =>
        names.map((name) => resolveImport(name, file, options, this.#files, cache)),
      getSourceFile: (name, given) => {
        const text = host.readFile(name);
        if (text === undefined) return undefined;
        const how = typeof given === "object" ? given : { languageVersion: given };
        const known = this.#parsed.get(name);
        if (known?.text === text && known.impliedNodeFormat === how.impliedNodeFormat) return known;
        this.#parsed.set(name, ts.createSourceFile(name, text, how));
        return this.#parsed.get(name);
      },
      // Comments are most of a declaration file, and tsc does not parse them either.
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors,
      getDefaultLibLocation: () => LIBRARY,
      getDefaultLibFileName: (options) => `${LIBRARY}/${ts.getDefaultLibFileName(options)}`,
      getCanonicalFileName: (name) => name,
      useCaseSensitiveFileNames: () => true,
      getNewLine: () => "\n",
      writeFile: () => {},
    };
  }
}

/** A program of some files on disk and some in memory, whose imports lead where `resolve` says. It is bound at once. */
export function programOf(
  files: readonly string[],
  texts: readonly { file: string; text: string }[],
  compilerOptions: ts.CompilerOptions,
  resolve: (specifier: string, from: string) => ts.ResolvedModuleFull | undefined,
): ts.Program {
  const resolveModuleNames = (names: string[], from: string): (ts.ResolvedModuleFull | undefined)[] =>
    names.map((name) => resolve(name, from));
  const project = new Project({ compilerOptions, resolutionHost: () => ({ resolveModuleNames }) });
  for (const { file, text } of texts) project.createSourceFile(file, text, { overwrite: true });
  for (const file of files) project.addSourceFileAtPath(file);
  const program = project.getProgram().compilerObject;
  program.getTypeChecker();
  return program;
}
