// Reads a tsconfig, and puts the options that TypeScript 7 has dropped in terms of those that it has.
import path from "node:path";
import { flattenDiagnosticMessage, ModuleKind, ModuleResolutionKind, ScriptTarget } from "typescript/sync";
import type { CompilerOptions, Diagnostic } from "typescript/sync";
import { UsageError } from "../diagnostics/usage-error.js";
import { liveFiles, type FileSystem } from "./files.js";
import { seeing, server, slashed } from "./server.js";

export { JsxEmit, ModuleDetectionKind, ModuleKind, ModuleResolutionKind, ScriptTarget } from "typescript/sync";

export type Options = Omit<CompilerOptions, "typeRoots"> & { typeRoots?: string[] | undefined };

/** What the parser still gives for options that its types leave out. */
interface Dropped {
  baseUrl?: string;
  pathsBasePath?: string;
  esModuleInterop?: boolean;
  ignoreDeprecations?: string;
  allowSyntheticDefaultImports?: boolean;
  alwaysStrict?: boolean;
  outFile?: string;
}

export interface Config {
  file: string;
  /** The targets of its `paths` are absolute. */
  options: Options;
  /** Whether it finds modules by the rules of a bundler, and not by older ones that are put in those terms. */
  isForBundler: boolean;
  /** What it says of two options that TypeScript 7 has dropped, and that let older code through. */
  older: Pick<Dropped, "esModuleInterop" | "ignoreDeprecations">;
  fileNames: string[];
  /** The tsconfig files that it refers to. */
  references: string[];
  /** The folders that `include` has looked into. */
  listed: string[];
  /** Why it cannot be trusted. */
  error: UsageError | undefined;
}

/** "No inputs were found" is no fault here, since the specs are named one by one. Nor is an option of another release. */
const HARMLESS = new Set([18002, 18003, 5023, 5025]);

/** Values that TypeScript 5 takes, and that change only what it emits. */
const OLD_VALUES = /^["'](es3|none)["']$/i;

/** With `optionsOnly`, no folder is looked into and there are no `fileNames`. */
export function readConfig(file: string, files: FileSystem, optionsOnly = false): Config {
  const listed: string[] = [];
  const list = (folder: string): ReturnType<FileSystem["list"]> =>
    optionsOnly ? [] : (listed.push(folder), files.declarations(folder));
  if (files.text(file) === undefined) throw new UsageError(`${path.relative("", file)} cannot be read`);
  // Real paths only keep the walk from going round a link, so the result does not depend on those of folders.
  const real = (at: string): string => (at.endsWith(".json") ? files : liveFiles()).real(at);
  const texts = new Map<string, string | undefined>();
  const parsed = seeing({ files, list, real, texts }, (api) => api.parseConfigFile(file));
  // Its errors leave out those of syntax, in this file and in those that it extends.
  const broken = [...texts].flatMap(([name, text = ""]): Diagnostic[] => {
    const error = name.endsWith("/package.json") ? undefined : server().parseConfigFileTextToJson(name, text).error;
    return error ? [error] : [];
  });
  const isOldValue = ({ code, fileName, pos, end }: Diagnostic): boolean =>
    code === 6046 && OLD_VALUES.test(files.text(fileName ?? file)?.slice(pos, end) ?? "");
  const fault = [...broken, ...parsed.errors].find((one) => !HARMLESS.has(one.code) && !isOldValue(one));
  return {
    file,
    options: withoutDropped(parsed.options),
    isForBundler: parsed.options.moduleResolution === ModuleResolutionKind.Bundler,
    older: parsed.options,
    fileNames: parsed.fileNames,
    references: (parsed.projectReferences ?? []).map(({ path: at }) =>
      at.endsWith(".json") ? at : `${at}/tsconfig.json`,
    ),
    listed,
    error: fault && refusal(fault, file),
  };
}

function refusal(fault: Diagnostic, file: string): UsageError {
  const line = fault.fileName && fault.startPosition ? `:${fault.startPosition.line + 1}` : "";
  const where = path.relative("", fault.fileName ?? file);
  return new UsageError(`${where}${line} cannot be read: ${flattenDiagnosticMessage(fault, " ")}`);
}

const OLD_MODULES = new Set<ModuleKind | undefined>([ModuleKind.AMD, ModuleKind.UMD, ModuleKind.System]);
const OLD_RESOLUTIONS = new Set<ModuleResolutionKind | undefined>([
  ModuleResolutionKind.Classic,
  ModuleResolutionKind.Node10,
]);

/** A slash at the end stays, since it means the folder and not a file of that name. */
function absolute(target: string, base: string): string {
  return slashed(path.resolve(base, target)) + (/[\\/]$/.test(target) ? "/" : "");
}

function withoutDropped(given: Options & Dropped): Options {
  const { baseUrl, pathsBasePath, ...options } = given;
  for (const name of ["esModuleInterop", "allowSyntheticDefaultImports", "alwaysStrict", "outFile"] as const)
    delete options[name];
  if (options.target !== undefined && options.target < ScriptTarget.ES2015) options.target = ScriptTarget.ES2015;
  if (OLD_MODULES.has(options.module)) options.module = ModuleKind.CommonJS;
  if (OLD_RESOLUTIONS.has(options.moduleResolution)) {
    // `node10` is a bundler's way, but blind to the `exports` and `imports` of a package.
    options.moduleResolution = ModuleResolutionKind.Bundler;
    options.resolvePackageJsonExports = options.resolvePackageJsonImports = false;
  }
  const paths = Object.entries(options.paths ?? {}).map(([pattern, targets]): [string, string[]] => [
    pattern,
    (targets ?? []).map((target) => absolute(target, baseUrl ?? pathsBasePath ?? "")),
  ]);
  // `baseUrl` is tried for any name that no pattern matches.
  if (baseUrl !== undefined && !options.paths?.["*"]) paths.push(["*", [path.posix.join(baseUrl, "*")]]);
  if (paths.length > 0) options.paths = Object.fromEntries(paths);
  return options;
}
