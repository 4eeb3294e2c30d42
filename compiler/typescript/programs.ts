// Loads specs into TypeScript programs, one for each tsconfig.
import path from "node:path";
import { groupBy, lazy, memo } from "../graph/collections.js";
import { ModuleKind, ModuleResolutionKind, readConfig, ScriptTarget, type Config, type Options } from "./config.js";
import { attempt, isInstalled, liveFiles, nearestConfig, readManifest, upFrom, type FileSystem } from "./files.js";
import { ProgramMaker } from "./maker.js";
import { toleratedCodes } from "./older.js";
import { OWN_PATHS } from "./own-package.js";
import type { Program } from "./program.js";
import { Resolver } from "./resolver.js";
import { forgetDeadServer, slashed } from "./server.js";

export interface Loaded {
  program: Program;
  /** The files that it was made for. */
  roots: string[];
  /** All that TypeScript has read for it, and the links that it has followed. */
  texts: ReadonlyMap<string, string | undefined>;
  links: ReadonlyMap<string, string>;
  /** The program whose errors count: the same one, unless the project turns off the null checks that the proofs need. */
  asConfigured: () => Program;
  /** The path under which the program holds a file. */
  realPath: (file: string) => string;
  /** Whether a file could import a package. */
  hasPackage: (name: string, file: string) => boolean;
  hasConfig: boolean;
  /** The codes of errors, or of their notes, that the project's own TypeScript does not give. */
  tolerated: readonly number[];
  /** The same with the project's other sources that declare global types, if it has any. It reads them all to know. */
  withGlobals: () => Loaded | undefined;
  /** All that was chosen for the two programs, as text. */
  settings: string;
  /** What a relative import ends in, for a file that ends in `.ts`. */
  importExtension: ".js" | ".ts" | "";
}

const DEFAULTS: Options = {
  target: ScriptTarget.ESNext,
  module: ModuleKind.Preserve,
  moduleResolution: ModuleResolutionKind.Bundler,
  strict: true,
  allowImportingTsExtensions: true,
};

/** Loads programs from some files. Each load after the first parses only what has changed, and ends the programs of the last. */
export class Programs {
  readonly files: FileSystem;
  readonly #makers = new Map<string, ProgramMaker>();
  readonly #used = new Set<ProgramMaker>();
  #parse = memo((file: string) => parseConfig(file, this.files));
  #resolvers = memo((options: Options) => new Resolver(this.files, options));

  constructor(files = liveFiles()) {
    this.files = files;
  }

  /** The program of each file, which it shares with the others of its tsconfig. */
  load(specs: readonly string[]): Map<string, Loaded> {
    forgetDeadServer();
    for (const maker of this.#makers.values()) if (!this.#used.delete(maker)) maker.release();
    this.#parse = memo((file: string) => parseConfig(file, this.files));
    this.#resolvers = memo((options: Options) => new Resolver(this.files, options));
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
    const found = nearestConfig(spec, this.files);
    if (!found) return undefined;
    // In a project that is reached through a link, what the tsconfig names lies around the real folder.
    const home = this.files.real(path.dirname(found));
    const own = path.join(home, path.relative(path.dirname(found), spec));
    const nearest = this.#parse(path.join(home, path.basename(found)));
    // A root tsconfig often holds nothing but references to the ones that matter.
    const owns = ({ fileNames }: Config): boolean => fileNames.some((file) => path.resolve(file) === own);
    if (nearest.references.length === 0 || owns(nearest)) return nearest;
    return this.#parse(nearest.references.find((file) => exists(file) && owns(this.#parse(file))) ?? nearest.file);
  }

  /** The real path of the file that an import leads to, with no program. */
  resolve(specifier: string, from: string): string | undefined {
    const resolver = this.#resolvers(this.configFor(from)?.options ?? DEFAULTS);
    const found = resolver.resolve(specifier, path.dirname(this.files.real(from)));
    return found && this.files.real(path.resolve(found));
  }

  /** Frees the programs now. They would be freed some time after their last use anyway. */
  close(): void {
    for (const maker of this.#makers.values()) maker.release();
  }

  #maker(...role: unknown[]): ProgramMaker {
    const key = JSON.stringify(role);
    const maker = this.#makers.get(key) ?? new ProgramMaker(this.files);
    this.#makers.set(key, maker);
    this.#used.add(maker);
    return maker;
  }

  #load(specs: readonly string[], config: Config | undefined, isWide = false): Loaded {
    const { files } = this;
    const given = config?.options ?? DEFAULTS;
    const options = optionsOf(specs[0]!, config, files);
    const major = config ? installedMajor(specs[0]!, files) : 0;
    if (major === 5) options.noUncheckedSideEffectImports ??= false;
    const tolerated = toleratedCodes(config, major);
    const declarations = config?.fileNames.filter((file) => /\.d\.[cm]?ts$/.test(file)) ?? [];
    const roots = [...specs, ...declarations].map((file) => slashed(files.real(file)));
    const maker = this.#maker(config?.file, isWide);
    const program = maker.make(roots, { ...options, strictNullChecks: true });
    // Before TypeScript 6, a tsconfig that does not mention `strict` is not strict.
    const isLooseByDefault = given.strict === undefined && config !== undefined && major < 6;
    const checksNull = (given.strictNullChecks ?? given.strict ?? true) && !isLooseByDefault;
    const loose = (): Program =>
      this.#maker(config?.file, isWide, "loose").make(roots, { ...options, strict: given.strict ?? false });
    return {
      program,
      roots,
      texts: maker.texts,
      links: maker.links,
      asConfigured: checksNull ? () => program : lazy(loose),
      realPath: (file) => files.real(file),
      hasPackage: (name, file) =>
        ancestorsOf(file, files).some((folder) => files.kind(path.join(folder, "node_modules", name)) === "folder"),
      hasConfig: config !== undefined,
      tolerated,
      withGlobals: lazy(() => {
        const more =
          config && declaringGlobals(config, files).filter((one) => !maker.texts.has(slashed(files.real(one))));
        return more?.length ? this.#load([...specs, ...more], config, true) : undefined;
      }),
      settings: JSON.stringify([config?.file, options, isLooseByDefault, tolerated]),
      importExtension: importExtension(config),
    };
  }
}

function parseConfig(file: string, files: FileSystem): Config {
  const config = readConfig(file, files);
  if (config.error) throw config.error;
  return config;
}

function optionsOf(spec: string, config: Config | undefined, files: FileSystem): Options {
  // TypeScript 6 and 7 load no `@types` package unasked, and 5 loads them all. Loading them all refuses the least.
  const options: Options = {
    types: ["*"],
    ...(config?.options ?? DEFAULTS),
    noEmit: true,
    skipLibCheck: true,
  };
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

/** It starts TypeScript only to follow `references`, since a server asks this too. */
export function findConfig(file: string): string | undefined {
  const files = liveFiles();
  const found = nearestConfig(file, files);
  if (found === undefined || files.text(found)?.includes('"references"')) return new Programs().configFor(file)?.file;
  return path.join(files.real(path.dirname(found)), "tsconfig.json");
}

/** Whether a `.ts` file here would be CommonJS of a kind that TypeScript does not let `import` graphc. */
export function mustBeModule(file: string): boolean {
  const programs = new Programs();
  const { module, moduleResolution, verbatimModuleSyntax } = programs.configFor(file)?.options ?? DEFAULTS;
  if (module === ModuleKind.CommonJS) return verbatimModuleSyntax === true;
  const isForNode =
    moduleResolution === undefined
      ? module !== undefined && module >= ModuleKind.Node16 && module <= ModuleKind.NodeNext
      : moduleResolution !== ModuleResolutionKind.Bundler;
  const home = upFrom(path.dirname(file)).find((one) => programs.files.kind(path.join(one, "package.json")) === "file");
  const isCommonJs = isForNode && (home && readManifest(home, programs.files)?.type) !== "module";
  const isOld = module === ModuleKind.Node16 || module === ModuleKind.Node18;
  return isCommonJs && (isOld || verbatimModuleSyntax === true);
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
  const isBare = options.module === ModuleKind.Preserve || options.module === ModuleKind.CommonJS;
  return isBare || config.isForBundler ? "" : ".js";
}

function ancestorsOf(file: string, files: FileSystem): string[] {
  return [...new Set([file, files.real(file)].flatMap((one) => upFrom(path.dirname(one))))];
}

function installedMajor(spec: string, files: FileSystem): number {
  const places = ancestorsOf(spec, files).map((folder) => path.join(folder, "node_modules/typescript"));
  const nearest = places.find((folder) => files.kind(folder) === "folder");
  return Number.parseInt((nearest && readManifest(nearest, files)?.version) ?? "0");
}
