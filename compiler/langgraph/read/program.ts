// Loads a project's own source into one program. Packages stay unread, and a tsconfig only says where imports lead.
import fs from "node:fs";
import path from "node:path";
import { memo } from "../../graph/collections.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { Sources, ts } from "../../typescript/index.js";
import { programOf } from "../../typescript/host.js";
import { stubAt, stubFor, STUBS } from "./stubs.js";

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  lib: ["lib.esnext.d.ts"],
  jsx: ts.JsxEmit.Preserve,
  types: [],
  strict: true,
  allowJs: true,
  allowImportingTsExtensions: true,
  experimentalDecorators: true,
  noEmit: true,
};

/** The folders of a monorepo's packages, by name. */
export type Workspaces = ReadonlyMap<string, string>;

export class ProjectSources extends Sources {
  override isLibrary(declaration: ts.Node): boolean {
    return stubAt(declaration.getSourceFile().fileName) === "host" || super.isLibrary(declaration);
  }

  override isGraphc(): boolean {
    return false;
  }

  /** Only the files that are followed are searched for changes to shared objects. */
  override importsOf(): [] {
    return [];
  }

  include(file: ts.SourceFile): void {
    if (!file.isDeclarationFile && !this.files.includes(file)) this.files.push(file);
  }
}

export interface LoadedProject {
  program: ts.Program;
  /** Some files, and all that import one of them, directly or not. */
  usersOf: (files: readonly string[]) => Set<string>;
}

export function loadProject(files: readonly string[], workspaces: Workspaces): LoadedProject {
  const lookUp = resolver(workspaces);
  const importers = memo<string | undefined, Set<string>>(() => new Set());
  const resolve = (specifier: string, from: string): ts.ResolvedModuleFull | undefined => {
    const found = lookUp(specifier, from);
    importers(found?.resolvedFileName).add(from);
    return found;
  };
  const usersOf = (used: readonly string[]): Set<string> => {
    const users = new Set(used);
    for (const file of users) for (const importer of importers(file)) users.add(importer);
    return users;
  };
  try {
    return { program: programOf(files, Object.values(STUBS), OPTIONS, resolve), usersOf };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new UsageError(
      "a file nests too deeply for TypeScript, as a chain of thousands of calls does; name the other files",
    );
  }
}

function resolver(workspaces: Workspaces): (specifier: string, from: string) => ts.ResolvedModuleFull | undefined {
  const aliasesOf = memo(readAliases);
  const optionsIn = memo((folder: string): ts.CompilerOptions[] => {
    const configs = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json", "tsconfig.app.json"]
      .map((name) => path.join(folder, name))
      .filter((file) => fs.existsSync(file));
    const parent = path.dirname(folder);
    return [...configs.flatMap(aliasesOf), ...(parent === folder ? [OPTIONS] : optionsIn(parent))];
  });
  const host: ts.ModuleResolutionHost = {
    ...ts.sys,
    directoryExists: memo((folder) => path.basename(folder) !== "node_modules" && ts.sys.directoryExists(folder)),
  };
  const lookUp = (specifier: string, from: string, options = OPTIONS): ts.ResolvedModuleFull | undefined => {
    const found = ts.resolveModuleName(specifier, from, options, host).resolvedModule;
    return found && { ...found, isExternalLibraryImport: false };
  };
  return (specifier, from) => {
    const stub = stubFor(specifier);
    if (stub) return { resolvedFileName: STUBS[stub].file, extension: ts.Extension.Dts };
    if (specifier.startsWith(".")) return lookUp(specifier, from);
    let declared: ts.ResolvedModuleFull | undefined;
    const attempts: [string, ts.CompilerOptions?][] = [
      ...optionsIn(path.dirname(from)).map((options): [string, ts.CompilerOptions] => [specifier, options]),
      ...sourcesOfPackage(specifier, workspaces).map((file): [string] => [file]),
    ];
    for (const [name, options] of attempts) {
      const found = lookUp(name, from, options);
      if (found && !/\.d\.[cm]?ts$/.test(found.resolvedFileName)) return found;
      declared ??= found;
    }
    return declared;
  };
}

/** Whatever can be made of a config, however broken, and of one that extends a package that is not there. */
function readAliases(file: string): ts.CompilerOptions[] {
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic: () => {} };
  try {
    const { paths, baseUrl, pathsBasePath } = ts.getParsedCommandLineOfConfigFile(file, undefined, host)?.options ?? {};
    const valid = Object.entries(paths ?? {}).filter(
      ([, to]) => Array.isArray(to) && to.every((one) => typeof one === "string"),
    );
    return paths || baseUrl
      ? [{ ...OPTIONS, paths: Object.fromEntries(valid), pathsBasePath, ...(baseUrl && { baseUrl }) }]
      : [];
  } catch {
    return [];
  }
}

/** Where the source of a workspace package's entry may be. Its manifest mostly names build output. */
function sourcesOfPackage(specifier: string, workspaces: Workspaces): string[] {
  const [, name = "", inner = ""] = /^((?:@[^/]+\/)?[^/]+)\/?(.*)$/.exec(specifier) ?? [];
  const folder = workspaces.get(name);
  if (!folder) return [];
  const manifest = fs.readFileSync(path.join(folder, "package.json"), "utf8").trim();
  const { exports, main } = JSON.parse(manifest) as { exports?: Record<string, unknown>; main?: unknown };
  const leaves = (entry: unknown): string[] =>
    typeof entry === "string" ? [entry] : Object.values(entry ?? {}).flatMap(leaves);
  const named = leaves(exports?.[inner ? `./${inner}` : "."] ?? (inner ? [] : [exports, main]));
  const entries = [...named, inner || "index"].map((entry) =>
    entry.replace(/^\.\//, "").replace(/(\.d)?\.[cm]?[jt]s$/, ""),
  );
  return entries
    .flatMap((entry) => {
      const bare = entry.replace(/^(dist|build|lib|out)\/((esm|cjs|src)\/)?/, "");
      return [`src/${bare}`, bare, entry];
    })
    .map((entry) => path.join(folder, entry));
}
