// Loads the user's TypeScript, for the commands that run it.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { createJiti, type Jiti, type JitiOptions } from "jiti";
import type { SavedClass } from "../../runtime/dsl/saved.js";
import { lazy } from "../graph/collections.js";
import { printable } from "../diagnostics/printable.js";
import { WORK_TREE } from "../project/disk/dependencies.js";
import { isInstalled, liveFiles } from "../typescript/files.js";
import { reasonOf } from "../diagnostics/file-errors.js";
import { UsageError } from "../diagnostics/usage-error.js";

export type Loader = (file: string) => Promise<Record<string, unknown>>;

/** How to import as the project of `spec` would, with this copy of graphc if it has none. */
export async function loadingOptions(spec: string): Promise<JitiOptions> {
  // Loaded late, so that a process that is handed these options can do without the compiler.
  const { findConfig } = await import("../typescript/programs.js");
  const { exports } = createRequire(import.meta.url)("graphc/package.json") as { exports: object };
  const own = Object.keys(exports)
    .map((entry) => `graphc${entry.slice(1)}`)
    .map((entry) => [entry, fileURLToPath(import.meta.resolve(entry))] as const);
  return {
    tsconfigPaths: findConfig(spec) ?? false,
    alias: isInstalled(spec, liveFiles()) ? {} : Object.fromEntries(own),
    fsCache: false,
    interopDefault: false,
    sourceMaps: true,
  };
}

/** Given an absolute path, jiti follows no link. So a linked file is made to hand on the real one, which Node would load. */
export function jitiFor(spec: string, options: JitiOptions): Jiti {
  const plain = createJiti(spec, options);
  return createJiti(spec, {
    ...options,
    transform(given) {
      const file = path.resolve(given.filename ?? "");
      const real = WORK_TREE.real(file);
      const handOn = `export * from ${JSON.stringify(real)}; export { default } from ${JSON.stringify(real)};`;
      return { code: plain.transform(real === file ? given : { ...given, source: handOn }) };
    },
  });
}

export function loaderFor(spec: string): Loader {
  const jiti = lazy(async () => jitiFor(spec, await loadingOptions(spec)));
  return async (file) => (await jiti()).import(path.resolve(file));
}

/** The value of an option that takes JSON or `@file`. */
export function readJson(option: string, given: string): unknown {
  const file = given.startsWith("@") ? given.slice(1) : undefined;
  const subject = file === undefined ? option : `${option} ${given}`;
  let text = given;
  try {
    if (file !== undefined) text = decode(fs.readFileSync(file));
  } catch (error) {
    throw new UsageError(`${subject} cannot be read: ${reasonOf(error)}`);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    const isBareText = option === "--resume" && file === undefined && !/^\s*["[{]/.test(text);
    const isFile = file === undefined && fs.existsSync(given);
    const quotes = isBareText ? `; text goes in quotes, as in --resume '"yes"'` : "";
    const help = isFile ? `; to read the file, write ${option} @${printable(given)}` : quotes;
    throw new UsageError(`${subject} is not valid JSON: ${printable((error as Error).message)}${help}`);
  }
}

export function readObject(option: string, given: string, example: string): Record<string, unknown> {
  const value = readJson(option, given);
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value as Record<string, unknown>;
  throw new UsageError(`${option}${given.startsWith("@") ? ` ${given}` : ""} must be a JSON object of ${example}`);
}

/** Windows tools save UTF-16, or UTF-8 with a byte order mark. */
function decode(bytes: Buffer): string {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not UTF-8 text");
  }
}

/** What `take` makes of the module that an option names. */
export async function loadModule<T>(
  load: Loader,
  option: string,
  file: string,
  take: (module: Record<string, unknown>) => T | Promise<T>,
): Promise<T> {
  if (!fs.existsSync(file)) throw new UsageError(`${option} ${file} cannot be read: there is no such file`);
  try {
    return await take(await load(file));
  } catch (error) {
    throw new UsageError(
      `${option} ${file} cannot be loaded: ${error instanceof Error ? error.message : String(error)}`,
    );
  }
}

/** The context, or the function that makes it. */
export function contextIn(module: Record<string, unknown>): object {
  const context = module.default ?? module.context;
  if (context === undefined) throw new Error("it has no default export");
  return context as object;
}

export async function readContext(load: Loader, file: string | undefined): Promise<unknown> {
  if (file === undefined) return undefined;
  return loadModule(load, "--context", file, (module) => {
    const context = contextIn(module);
    // A module that is written for a server takes its argument apart.
    return typeof context === "function"
      ? (context as (caller?: object) => unknown)(...(context.length > 0 ? [{}] : []))
      : context;
  });
}

export function classesIn(module: Record<string, unknown>): SavedClass[] {
  const classes = module.classes ?? module.default;
  if (classes === undefined) throw new Error("it exports no list, as the default or as `classes`");
  return classes as SavedClass[];
}
