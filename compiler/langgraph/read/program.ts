// Loads a project's own source into one program. Packages stay unread, and a tsconfig only says where imports lead.
import fs from "node:fs";
import path from "node:path";
import { memo } from "../../graph/collections.js";
import {
  JsxEmit,
  ModuleDetectionKind,
  ModuleKind,
  ModuleResolutionKind,
  ScriptTarget,
} from "../../typescript/config.js";
import { readConfig, type Options } from "../../typescript/config.js";
import { attempt, liveFiles, type FileSystem } from "../../typescript/files.js";
import { parseFile, Sources, type Program, type ts } from "../../typescript/index.js";
import { programOf, type Redirect } from "../../typescript/maker.js";
import { DECLARATION_FILE, Resolver } from "../../typescript/resolver.js";
import { forgetDeadServer, slashed } from "../../typescript/server.js";
import { stubAt, stubFor, STUBS } from "./stubs.js";

const OPTIONS: Options = {
  target: ScriptTarget.ESNext,
  module: ModuleKind.Preserve,
  moduleResolution: ModuleResolutionKind.Bundler,
  moduleDetection: ModuleDetectionKind.Force,
  lib: ["lib.esnext.d.ts"],
  jsx: JsxEmit.Preserve,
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
  program: Program;
  /** Some files, and all that import one of them, directly or not. */
  usersOf: (files: readonly string[]) => Set<string>;
}

export function loadProject(roots: readonly string[], workspaces: Workspaces): LoadedProject {
  forgetDeadServer();
  const stubs = new Map(Object.values(STUBS).map(({ file, text }) => [path.resolve(file), text]));
  const disk = liveFiles(stubs);
  const kind = memo((at: string) => (path.basename(at) === "node_modules" ? "" : disk.kind(at)));
  const files: FileSystem = { ...disk, kind };
  const resolve = resolver(files, workspaces);
  const importers = memo<string, Set<string>>(() => new Set());
  const redirects: Redirect[] = [];
  const reached = new Set(roots.map(slashed));
  for (const from of reached) {
    const folder = path.dirname(from);
    for (const { text: specifier } of parseFile(from, files.text(from) ?? "").imports as ts.StringLiteral[]) {
      const to = resolve(specifier, folder);
      if (to === undefined) continue;
      redirects.push({ specifier, folder, to });
      importers(to).add(from);
      if (!to.endsWith(".json")) reached.add(to);
    }
  }
  const usersOf = (used: readonly string[]): Set<string> => {
    const users = new Set(used);
    for (const file of users) for (const importer of importers(file)) users.add(importer);
    return users;
  };
  return { program: programOf([...stubs.keys(), ...roots], OPTIONS, files, redirects), usersOf };
}

function resolver(
  files: FileSystem,
  workspaces: Workspaces,
): (specifier: string, folder: string) => string | undefined {
  const plain = new Resolver(files, OPTIONS);
  const aliasesIn = memo((folder: string): Resolver[] => {
    const own = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json", "tsconfig.app.json"].flatMap((name) => {
      // Whatever can be made of a config, however broken, and of one that extends a package that is not there.
      const paths = attempt(() => readConfig(path.join(folder, name), liveFiles(), true).options.paths);
      return paths ? new Resolver(files, { ...OPTIONS, paths }) : [];
    });
    const parent = path.dirname(folder);
    return [...own, ...(parent === folder ? [plain] : aliasesIn(parent))];
  });
  return (specifier, folder) => {
    const stub = stubFor(specifier);
    if (stub) return slashed(path.resolve(STUBS[stub].file));
    if (specifier.startsWith(".")) return plain.resolve(specifier, folder);
    let declared: string | undefined;
    const attempts = [
      ...aliasesIn(folder).map((one) => [specifier, one] as const),
      ...sourcesOfPackage(specifier, workspaces).map((file) => [file, plain] as const),
    ];
    for (const [name, one] of attempts) {
      const found = one.resolve(name, folder);
      if (found && !DECLARATION_FILE.test(found)) return found;
      declared ??= found;
    }
    return declared;
  };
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
