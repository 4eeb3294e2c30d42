// Loads specs into TypeScript programs, one for each tsconfig.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Project, ts } from "ts-morph";
import { UsageError } from "../usage-error.js";

export interface Loaded {
  program: ts.Program;
  /** The program whose errors count: the same one, unless the project turns off the null checks that the proofs need. */
  asConfigured: () => ts.Program;
  hasConfig: boolean;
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

export function findConfig(spec: string): string | undefined {
  const nearest = ts.findConfigFile(path.dirname(spec), fs.existsSync);
  if (!nearest) return undefined;
  // A root tsconfig often holds nothing but references to the ones that matter.
  const owns = (config: ts.ParsedCommandLine): boolean => config.fileNames.some((file) => path.resolve(file) === spec);
  const config = parseConfig(nearest);
  const references = owns(config)
    ? []
    : (config.projectReferences ?? []).map((one) => ts.resolveProjectReferencePath(one));
  return references.find((file) => fs.existsSync(file) && owns(parseConfig(file))) ?? nearest;
}

const parsed = new Map<string, ts.ParsedCommandLine>();

/** Forgets the tsconfigs that have been read, so that a later check sees their changes. */
export function forgetConfigs(): void {
  parsed.clear();
}

function parseConfig(file: string): ts.ParsedCommandLine {
  const known = parsed.get(file);
  if (known) return known;
  const refuse = ({ messageText, file: source, start }: ts.Diagnostic): never => {
    const line = source && start !== undefined ? `:${source.getLineAndCharacterOfPosition(start).line + 1}` : "";
    const where = path.relative("", source?.fileName ?? file);
    throw new UsageError(`${where}${line} cannot be read: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
  };
  const config = ts.getParsedCommandLineOfConfigFile(file, undefined, {
    ...ts.sys,
    onUnRecoverableConfigFileDiagnostic: refuse,
  })!;
  const error = ts.getConfigFileParsingDiagnostics(config).find(({ code }) => !HARMLESS_CONFIG_ERRORS.has(code));
  if (error) refuse(error);
  parsed.set(file, config);
  return config;
}

export function loadProgram(specs: readonly string[], configFile: string | undefined): Loaded {
  const config = configFile === undefined ? undefined : parseConfig(configFile);
  const given = config?.options ?? DEFAULTS;
  // TypeScript 6 loads no `@types` package unasked, and 5 loads them all. Loading them all refuses the least.
  const options: ts.CompilerOptions = { types: ["*"], ...given, noEmit: true, skipLibCheck: true };
  // Otherwise the order of a union hangs on the specs that were read before, and so does the output.
  options.stableTypeOrdering = true;
  if (!config) options.typeRoots = ancestorsOf(specs[0]!).map((folder) => path.join(folder, "node_modules/@types"));
  if (!isInstalled(specs[0]!) && !options.paths?.graphc) {
    options.paths = { ...options.paths, graphc: [path.join(OWN_RUNTIME, "index.d.ts")] };
  }
  const ambient = config?.fileNames.filter((file) => /\.d\.[cm]?ts$/.test(file)) ?? [];
  const create = (compilerOptions: ts.CompilerOptions): ts.Program => {
    const project = new Project({ compilerOptions });
    for (const file of [...specs, ...ambient]) project.addSourceFileAtPath(file);
    return project.getProgram().compilerObject;
  };
  const checksNull = given.strictNullChecks ?? given.strict ?? true;
  const program = create({ ...options, strictNullChecks: true });
  // Before TypeScript 6, a tsconfig that does not mention `strict` is not strict.
  const isLooseByDefault = given.strict === undefined && config !== undefined && installedMajor(specs[0]!) < 6;
  let lenient: ts.Program | undefined;
  return {
    program,
    asConfigured: () =>
      checksNull && !isLooseByDefault ? program : (lenient ??= create({ ...options, strict: given.strict ?? false })),
    hasConfig: config !== undefined,
    importExtension: config ? importExtension(given) : ".js",
  };
}

function importExtension(options: ts.CompilerOptions): Loaded["importExtension"] {
  if (options.rewriteRelativeImportExtensions || options.allowImportingTsExtensions) return ".ts";
  // `require` adds the extension itself, and a loader such as ts-node does not look for `.ts` behind `.js`.
  const isBare = options.module === ts.ModuleKind.Preserve || options.module === ts.ModuleKind.CommonJS;
  return isBare || options.moduleResolution === ts.ModuleResolutionKind.Bundler ? "" : ".js";
}

function ancestorsOf(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...ancestorsOf(folder)];
}

function readManifest(folder: string): { name?: string; version?: string } | undefined {
  try {
    return JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8")) as object;
  } catch {
    return undefined;
  }
}

export function isInstalled(spec: string): boolean {
  return ancestorsOf(spec).some((folder) => fs.existsSync(path.join(folder, "node_modules/graphc")));
}

function installedMajor(spec: string): number {
  const manifests = ancestorsOf(spec).map((folder) => readManifest(path.join(folder, "node_modules/typescript")));
  return Number.parseInt(manifests.find(Boolean)?.version ?? "0");
}

const owners = new Map<string, boolean>();

/** Whether a file is part of the runtime of some copy of graphc. */
export function isOwnRuntime(file: string): boolean {
  if (!owners.has(file)) {
    const root = /^(.*?)(?:\/dist)?\/runtime\/(?:(?!runtime\/).)*$/.exec(file)?.[1];
    owners.set(file, root !== undefined && readManifest(root)?.name === "graphc");
  }
  return owners.get(file)!;
}
