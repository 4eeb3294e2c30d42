// Loads specs into TypeScript programs, one for each tsconfig.
import path from "node:path";
import { fileURLToPath } from "node:url";
import { ts } from "ts-morph";
import { Disk, upFrom } from "../project/disk/index.js";
import { UsageError } from "../diagnostics/usage-error.js";
import { configHost, ProgramMaker } from "./host.js";

export interface Loaded {
  program: ts.Program;
  /** The program whose errors count: the same one, unless the project turns off the null checks that the proofs need. */
  asConfigured: () => ts.Program;
  hasConfig: boolean;
  /** The same with the project's other sources that declare global types, if it has any. It reads them all to know. */
  withGlobals: () => Loaded | undefined;
  /** All that was chosen for the two programs, as text. */
  settings: string;
  /** What a relative import ends in, for a file that ends in `.ts`. */
  importExtension: ".js" | ".ts" | "";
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

const OWN_RUNTIME = fileURLToPath(new URL("../../runtime/", import.meta.url));

/** What the programs of a run share. One that watches keeps it, so that only a changed file is parsed again. */
export class Reading {
  readonly disk: Disk;
  readonly configs = new Map<string, ts.ParsedCommandLine>();
  readonly makers = new Map<string | undefined, ProgramMaker>();

  constructor(disk = new Disk()) {
    this.disk = disk;
  }
}

let common = new Reading();

export function findConfig(spec: string, reading = common): string | undefined {
  const exists = (file: string): boolean => reading.disk.kind(file) === "file";
  const found = ts.findConfigFile(path.dirname(spec), exists);
  if (!found) return undefined;
  // In a project that is reached through a link, what the tsconfig names lies around the real folder.
  const home = reading.disk.real(path.dirname(found));
  const [nearest, own] = [found, spec].map((file) => path.join(home, path.relative(path.dirname(found), file))) as [
    string,
    string,
  ];
  // A root tsconfig often holds nothing but references to the ones that matter.
  const owns = (config: ts.ParsedCommandLine): boolean => config.fileNames.some((file) => path.resolve(file) === own);
  const config = parseConfig(nearest, reading);
  if (!config.projectReferences || owns(config)) return nearest;
  const references = config.projectReferences.map((one) => ts.resolveProjectReferencePath(one));
  return references.find((file) => exists(file) && owns(parseConfig(file, reading))) ?? nearest;
}

/** Forgets what `findConfig` has read for callers that bring no `Reading`, so that a later check sees its changes. */
export function forgetConfigs(): void {
  common = new Reading();
}

function parseConfig(file: string, { configs: parsed, disk }: Reading): ts.ParsedCommandLine {
  const known = parsed.get(file);
  if (known) return known;
  const refuse = ({ messageText, file: source, start }: ts.Diagnostic): never => {
    const line = source && start !== undefined ? `:${source.getLineAndCharacterOfPosition(start).line + 1}` : "";
    const where = path.relative("", source?.fileName ?? file);
    throw new UsageError(`${where}${line} cannot be read: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
  };
  const config = ts.getParsedCommandLineOfConfigFile(file, undefined, {
    ...configHost(disk),
    onUnRecoverableConfigFileDiagnostic: refuse,
  })!;
  const error = ts.getConfigFileParsingDiagnostics(config).find(({ code }) => !HARMLESS_CONFIG_ERRORS.has(code));
  if (error) refuse(error);
  parsed.set(file, config);
  return config;
}

/** The options that a file's imports are resolved with. */
export function optionsFor(file: string, reading: Reading): ts.CompilerOptions {
  const config = findConfig(file, reading);
  return config === undefined ? DEFAULTS : parseConfig(config, reading).options;
}

/** The program holds each file under its real path. */
export function loadProgram(specs: readonly string[], configFile: string | undefined, reading = new Reading()): Loaded {
  const { disk, makers } = reading;
  const config = configFile === undefined ? undefined : parseConfig(configFile, reading);
  const given = config?.options ?? DEFAULTS;
  // TypeScript 6 loads no `@types` package unasked, and 5 loads them all. Loading them all refuses the least.
  const options: ts.CompilerOptions = { types: ["*"], ...given, noEmit: true, skipLibCheck: true };
  // Otherwise the order of a union hangs on the specs that were read before, and so does the output.
  options.stableTypeOrdering = true;
  if (!config)
    options.typeRoots = ancestorsOf(specs[0]!, disk).map((folder) => path.join(folder, "node_modules/@types"));
  if (!isInstalled(specs[0]!, disk) && !options.paths?.graphc) {
    options.paths = {
      ...options.paths,
      graphc: [path.join(OWN_RUNTIME, "index.d.ts")],
      "graphc/*": [path.join(OWN_RUNTIME, "*/index.d.ts")],
    };
  }
  const ambient = config?.fileNames.filter((file) => /\.d\.[cm]?ts$/.test(file)) ?? [];
  const roots = [...specs, ...ambient];
  const kept = makers.get(configFile);
  const maker = kept?.suits(options) ? kept : new ProgramMaker(disk, options);
  makers.set(configFile, maker);
  const checksNull = given.strictNullChecks ?? given.strict ?? true;
  const program = maker.make(roots, { strictNullChecks: true });
  // Before TypeScript 6, a tsconfig that does not mention `strict` is not strict.
  const isLooseByDefault = given.strict === undefined && config !== undefined && installedMajor(specs[0]!, disk) < 6;
  let lenient: ts.Program | undefined;
  let wider: { loaded: Loaded | undefined } | undefined;
  const widen = (): Loaded | undefined => {
    const more = config ? declaringGlobals(config, disk).filter((file) => !program.getSourceFile(disk.real(file))) : [];
    return more.length > 0 ? loadProgram([...specs, ...more], configFile, reading) : undefined;
  };
  return {
    program,
    asConfigured: () =>
      checksNull && !isLooseByDefault ? program : (lenient ??= maker.make(roots, { strict: given.strict ?? false })),
    hasConfig: config !== undefined,
    withGlobals: () => (wider ??= { loaded: widen() }).loaded,
    settings: JSON.stringify([configFile, options, isLooseByDefault]),
    importExtension: config ? importExtension(given) : ".js",
  };
}

/** A file with no import or export is a script, and all its names are global. */
function declaringGlobals({ fileNames }: ts.ParsedCommandLine, disk: Disk): string[] {
  // The result now hangs on every file that comes or goes, and not on declaration files alone.
  for (const [question, folder] of disk.facts())
    if (question === "declarations" && disk.kind(folder) === "folder") disk.list(folder);
  return fileNames.filter((file) => {
    const text = /\.[cm]?tsx?$/.test(file) && disk.text(file);
    return text && (/\bdeclare\s+(global|module)\b/.test(text) || !/\b(import|export)\b/.test(text));
  });
}

/** Whether a `.ts` file here would be CommonJS of a kind that TypeScript does not let `import` graphc. */
export function mustBeModule(file: string): boolean {
  const options = optionsFor(file, new Reading());
  const { module, verbatimModuleSyntax } = options;
  if (module === ts.ModuleKind.CommonJS) return verbatimModuleSyntax === true;
  const format = ts.getImpliedNodeFormatForFile(file, undefined, ts.sys, options);
  const isOld = module === ts.ModuleKind.Node16 || module === ts.ModuleKind.Node18;
  return format === ts.ModuleKind.CommonJS && (isOld || verbatimModuleSyntax === true);
}

/** What a relative import ends in, in a file that need not exist yet. */
export function importExtensionAt(file: string): Loaded["importExtension"] {
  const reading = new Reading();
  const config = findConfig(file, reading);
  return config === undefined ? ".js" : importExtension(parseConfig(config, reading).options);
}

function importExtension(options: ts.CompilerOptions): Loaded["importExtension"] {
  if (options.rewriteRelativeImportExtensions || options.allowImportingTsExtensions) return ".ts";
  // `require` adds the extension itself, and a loader such as ts-node does not look for `.ts` behind `.js`.
  const isBare = options.module === ts.ModuleKind.Preserve || options.module === ts.ModuleKind.CommonJS;
  return isBare || options.moduleResolution === ts.ModuleResolutionKind.Bundler ? "" : ".js";
}

function ancestorsOf(file: string, disk: Disk): string[] {
  return [...new Set([file, disk.real(file)].flatMap((one) => upFrom(path.dirname(one))))];
}

function readManifest(folder: string, disk: Disk): { name?: string; version?: string } | undefined {
  try {
    return JSON.parse(disk.text(path.join(folder, "package.json")) ?? "") as object;
  } catch {
    return undefined;
  }
}

export function isInstalled(spec: string, disk = new Disk()): boolean {
  return upFrom(path.dirname(spec)).some((folder) => disk.kind(path.join(folder, "node_modules/graphc")) !== "");
}

function installedMajor(spec: string, disk: Disk): number {
  const places = ancestorsOf(spec, disk).map((folder) => path.join(folder, "node_modules/typescript"));
  const nearest = places.find((folder) => disk.kind(folder) === "folder");
  return Number.parseInt((nearest && readManifest(nearest, disk)?.version) ?? "0");
}

const owners = new Map<string, boolean>();

/** Whether a file is part of the runtime of some copy of graphc. */
export function isOwnRuntime(file: string): boolean {
  if (!owners.has(file)) {
    const root = /^(.*?)(?:\/dist)?\/runtime\/(?:(?!runtime\/).)*$/.exec(file)?.[1];
    owners.set(file, root !== undefined && readManifest(root, new Disk())?.name === "graphc");
  }
  return owners.get(file)!;
}
