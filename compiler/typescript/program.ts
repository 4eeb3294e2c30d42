// Loads specs into TypeScript programs, one for each tsconfig.
import { createRequire } from "node:module";
import path from "node:path";
import { ts } from "ts-morph";
import { UsageError } from "../diagnostics/usage-error.js";
import { groupBy, lazy, memo } from "../graph/collections.js";
import { attempt, isInstalled, liveFiles, upFrom, type FileSystem } from "./files.js";
import { configHost, ProgramMaker } from "./host.js";

export interface Loaded {
  program: ts.Program;
  /** The program whose errors count: the same one, unless the project turns off the null checks that the proofs need. */
  asConfigured: () => ts.Program;
  /** The path under which the program holds a file. */
  realPath: (file: string) => string;
  /** Whether a file could import a package. */
  hasPackage: (name: string, file: string) => boolean;
  hasConfig: boolean;
  /** The same with the project's other sources that declare global types, if it has any. It reads them all to know. */
  withGlobals: () => Loaded | undefined;
  /** All that was chosen for the two programs, as text. */
  settings: string;
  /** What a relative import ends in, for a file that ends in `.ts`. */
  importExtension: ".js" | ".ts" | "";
}

interface Config extends ts.ParsedCommandLine {
  file: string;
  /** The folders that `include` has looked into. */
  listed: string[];
}

interface Manifest {
  name?: string;
  version?: string;
  exports?: Record<string, { types?: string }>;
}

const DEFAULTS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  strict: true,
  allowImportingTsExtensions: true,
};

/** "No inputs were found" is no fault here, since the specs are named one by one. Nor is an option of a later release. */
const HARMLESS_CONFIG_ERRORS = new Set([18002, 18003, 5023, 5025]);

const OWN_MANIFEST = createRequire(import.meta.url).resolve("graphc/package.json");

/** Where this copy has the types of each entry point, for a project that has not installed graphc. */
const OWN_PATHS = Object.fromEntries(
  Object.entries(readManifest(path.dirname(OWN_MANIFEST), liveFiles())!.exports!).flatMap(([entry, { types }]) =>
    types === undefined ? [] : [[`graphc${entry.slice(1)}`, [path.resolve(OWN_MANIFEST, "..", types)]]],
  ),
);

/** Loads programs from some files. Each load after the first parses only what has changed. */
export class Programs {
  readonly files: FileSystem;
  readonly #makers = new Map<Config["file"] | undefined, ProgramMaker>();
  #parse = memo((file: string) => parseConfig(file, this.files));

  constructor(files = liveFiles()) {
    this.files = files;
  }

  /** The program of each file, which it shares with the others of its tsconfig. */
  load(specs: readonly string[]): Map<string, Loaded> {
    this.#parse = memo((file: string) => parseConfig(file, this.files));
    const groups = [...groupBy(specs, (spec) => this.configFor(spec))];
    return new Map(
      groups.flatMap(([config, group]) => {
        const loaded = this.#load(group, config);
        return group.map((spec) => [spec, loaded]);
      }),
    );
  }

  /** The tsconfig of a file, which need not exist yet. */
  configFor(spec: string): Config | undefined {
    const exists = (file: string): boolean => this.files.kind(file) === "file";
    const found = ts.findConfigFile(path.dirname(spec), exists);
    if (!found) return undefined;
    // In a project that is reached through a link, what the tsconfig names lies around the real folder.
    const home = this.files.real(path.dirname(found));
    const own = path.join(home, path.relative(path.dirname(found), spec));
    const nearest = this.#parse(path.join(home, path.basename(found)));
    // A root tsconfig often holds nothing but references to the ones that matter.
    const owns = ({ fileNames }: Config): boolean => fileNames.some((file) => path.resolve(file) === own);
    if (!nearest.projectReferences || owns(nearest)) return nearest;
    const references = nearest.projectReferences.map((one) => ts.resolveProjectReferencePath(one));
    return this.#parse(references.find((file) => exists(file) && owns(this.#parse(file))) ?? nearest.file);
  }

  /** The options that a file's imports are resolved with. */
  optionsFor(file: string): ts.CompilerOptions {
    return this.configFor(file)?.options ?? DEFAULTS;
  }

  #load(specs: readonly string[], config: Config | undefined): Loaded {
    const { files } = this;
    const given = config?.options ?? DEFAULTS;
    const options = optionsOf(specs[0]!, config, files);
    const roots = [...specs, ...(config?.fileNames.filter((file) => /\.d\.[cm]?ts$/.test(file)) ?? [])];
    const last = this.#makers.get(config?.file);
    const maker = last?.hasOptions(options) ? last : new ProgramMaker(files, options);
    this.#makers.set(config?.file, maker);
    const program = maker.make(roots, { strictNullChecks: true });
    // Before TypeScript 6, a tsconfig that does not mention `strict` is not strict.
    const isLooseByDefault = given.strict === undefined && config !== undefined && installedMajor(specs[0]!, files) < 6;
    const checksNull = (given.strictNullChecks ?? given.strict ?? true) && !isLooseByDefault;
    return {
      program,
      asConfigured: lazy(() => (checksNull ? program : maker.make(roots, { strict: given.strict ?? false }))),
      realPath: (file) => files.real(file),
      hasPackage: (name, file) =>
        ancestorsOf(file, files).some((folder) => files.kind(path.join(folder, "node_modules", name)) === "folder"),
      hasConfig: config !== undefined,
      withGlobals: lazy(() => {
        const more = config && declaringGlobals(config, files).filter((one) => !program.getSourceFile(files.real(one)));
        return more?.length ? this.#load([...specs, ...more], config) : undefined;
      }),
      settings: JSON.stringify([config?.file, options, isLooseByDefault]),
      importExtension: importExtension(config),
    };
  }
}

function parseConfig(file: string, files: FileSystem): Config {
  const refuse = ({ messageText, file: source, start }: ts.Diagnostic): never => {
    const line = source && start !== undefined ? `:${source.getLineAndCharacterOfPosition(start).line + 1}` : "";
    const where = path.relative("", source?.fileName ?? file);
    throw new UsageError(`${where}${line} cannot be read: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
  };
  const listed: string[] = [];
  const host = { ...configHost(files, listed), onUnRecoverableConfigFileDiagnostic: refuse };
  const config = ts.getParsedCommandLineOfConfigFile(file, undefined, host)!;
  const error = ts.getConfigFileParsingDiagnostics(config).find(({ code }) => !HARMLESS_CONFIG_ERRORS.has(code));
  return error ? refuse(error) : { ...config, file, listed };
}

function optionsOf(spec: string, config: Config | undefined, files: FileSystem): ts.CompilerOptions {
  // TypeScript 6 loads no `@types` package unasked, and 5 loads them all. Loading them all refuses the least.
  const options: ts.CompilerOptions = {
    types: ["*"],
    ...(config?.options ?? DEFAULTS),
    noEmit: true,
    skipLibCheck: true,
  };
  // Otherwise the order of a union depends on the specs that were read before, and so does the output.
  options.stableTypeOrdering = true;
  if (!config) options.typeRoots = ancestorsOf(spec, files).map((folder) => path.join(folder, "node_modules/@types"));
  if (!isInstalled(spec, files) && !options.paths?.graphc) options.paths = { ...options.paths, ...OWN_PATHS };
  return options;
}

/** A file with no import or export is a script, and all its names are global. */
function declaringGlobals({ fileNames, listed }: Config, files: FileSystem): string[] {
  // The result now depends on every file that comes or goes, and not on declaration files alone.
  for (const folder of listed) attempt(() => files.list(folder));
  return fileNames.filter((file) => {
    const text = /\.[cm]?tsx?$/.test(file) && files.text(file);
    return text && (/\bdeclare\s+(global|module)\b/.test(text) || !/\b(import|export)\b/.test(text));
  });
}

export function findConfig(file: string): string | undefined {
  return new Programs().configFor(file)?.file;
}

/** Whether a `.ts` file here would be CommonJS of a kind that TypeScript does not let `import` graphc. */
export function mustBeModule(file: string): boolean {
  const options = new Programs().optionsFor(file);
  const { module, verbatimModuleSyntax } = options;
  if (module === ts.ModuleKind.CommonJS) return verbatimModuleSyntax === true;
  const format = ts.getImpliedNodeFormatForFile(file, undefined, ts.sys, options);
  const isOld = module === ts.ModuleKind.Node16 || module === ts.ModuleKind.Node18;
  return format === ts.ModuleKind.CommonJS && (isOld || verbatimModuleSyntax === true);
}

/** What a relative import ends in, in a file that need not exist yet. */
export function importExtensionAt(file: string): Loaded["importExtension"] {
  return importExtension(new Programs().configFor(file));
}

function importExtension(config: Config | undefined): Loaded["importExtension"] {
  if (!config) return ".js";
  const { options } = config;
  if (options.rewriteRelativeImportExtensions || options.allowImportingTsExtensions) return ".ts";
  // `require` adds the extension itself, and a loader such as ts-node does not look for `.ts` behind `.js`.
  const isBare = options.module === ts.ModuleKind.Preserve || options.module === ts.ModuleKind.CommonJS;
  return isBare || options.moduleResolution === ts.ModuleResolutionKind.Bundler ? "" : ".js";
}

function ancestorsOf(file: string, files: FileSystem): string[] {
  return [...new Set([file, files.real(file)].flatMap((one) => upFrom(path.dirname(one))))];
}

function readManifest(folder: string, files: FileSystem): Manifest | undefined {
  return attempt(() => JSON.parse(files.text(path.join(folder, "package.json")) ?? "") as object);
}

function installedMajor(spec: string, files: FileSystem): number {
  const places = ancestorsOf(spec, files).map((folder) => path.join(folder, "node_modules/typescript"));
  const nearest = places.find((folder) => files.kind(folder) === "folder");
  return Number.parseInt((nearest && readManifest(nearest, files)?.version) ?? "0");
}

/** Whether a file is part of the runtime of some copy of graphc. */
export const isOwnRuntime = memo((file: string): boolean => {
  const root = /^(.*?)(?:\/dist)?\/runtime\/(?:(?!runtime\/).)*$/.exec(file)?.[1];
  return root !== undefined && readManifest(root, liveFiles())?.name === "graphc";
});
