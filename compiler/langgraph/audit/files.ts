// Finds the source files that some paths stand for, and the workspace packages around them.
import fs from "node:fs";
import path from "node:path";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { memo } from "../../graph/collections.js";
import { attempt } from "../../typescript/files.js";

/** The text of each file, by its absolute path. */
export type Texts = ReadonlyMap<string, string>;

const SOURCE = /(?<!\.d|\.min)\.[cm]?[jt]sx?$/;
const SOUGHT = ["StateGraph", "createAgent", "createReactAgent", "createDeepAgent", "@langchain/langgraph"];
/** A larger file is a bundle. */
const MOST_BYTES = 1_000_000;
const MOST_BYTES_SEARCHED = 50_000_000;

/** What bundlers and compilers leave in their output: their helpers, a source map, or a line that says so. */
const BUILT =
  /^Object\.defineProperty\(exports, "__esModule"|^var __(defProp|commonJS|esm|toESM) = |\b__webpack_require__\(|^\/\/# sourceMappingURL=|^\s*(\/\/|\/?\*+) *@generated\b/m;
/** Code with lines of this length on average is minified. */
const MOST_PER_LINE = 2_000;

/**
 * The text of each source file, by its absolute path. Built files in a folder are left out, since they are mended in their
 * source; `onBuilt` is told of those that speak of a graph or an agent.
 */
export function readSources(
  paths: readonly string[],
  cwd: string,
  onBuilt?: (file: string) => void,
): Map<string, string> {
  const texts = new Map<string, string>();
  for (const given of paths) {
    const shown = (file: string): string => path.relative(cwd, file) || ".";
    try {
      const isFolder = fs.statSync(given).isDirectory();
      if (!isFolder && !SOURCE.test(given))
        throw new UsageError(`${shown(given)} is not a TypeScript or JavaScript file`);
      for (const file of isFolder ? filesIn(given, (name) => SOURCE.test(name)) : [given]) {
        if (isFolder && fs.statSync(file).size > MOST_BYTES_SEARCHED) continue;
        const bytes = fs.readFileSync(file);
        const isUtf16 = /^(fffe|feff)/.test(bytes.toString("hex", 0, 2));
        if (isUtf16 && SOUGHT.some((name) => bytes.includes(Buffer.from(name, "utf16le").subarray(0, -1))))
          throw new UsageError(`${shown(file)} is saved as UTF-16; save it as UTF-8`);
        if (!isFolder || paths.includes(file) || !isBuilt(file, bytes)) texts.set(file, bytes.toString());
        else if (SOUGHT.some((name) => bytes.includes(name))) onBuilt?.(file);
      }
    } catch (error) {
      if (error instanceof UsageError) throw error;
      throw new UsageError(
        `${shown((error as NodeJS.ErrnoException).path ?? given)} cannot be read: ${reasonOf(error)}`,
      );
    }
  }
  return texts;
}

/** Gives the sources of the package that holds a file, and reads each package once. Nothing if there is none, or it cannot be read. */
export function packageReader(): (file: string) => Texts | undefined {
  const read = memo((root: string) => attempt(() => readSources([root], root)));
  const above = (file: string): Texts | undefined => {
    const folder = path.dirname(file);
    if (folder === file) return undefined;
    return fs.existsSync(path.join(folder, "package.json")) ? read(folder) : above(folder);
  };
  return above;
}

/** Some files, and those that seem to import one of them. */
export function importsOf(texts: Texts, files: readonly string[]): string[] {
  const stems = files.map((file) => {
    const { name, dir } = path.parse(file);
    return (name === "index" ? path.basename(dir) : name).replace(/\W/g, ".");
  });
  const imports = new RegExp(String.raw`/(${stems.join("|")})(/index)?(\.\w+)?["']`);
  return [...texts].flatMap(([file, text]) => (files.includes(file) || imports.test(text) ? file : []));
}

/** The files that may call a graph, directly or through one more file, and those that seem to make an input. */
export function callersIn(texts: Texts, home: string): [file: string, text: string][] {
  const callers = new Set(importsOf(texts, [home, ...importsOf(texts, [home])]));
  return [...texts].filter(([file, text]) => callers.has(file) || /initial\w*(state|input)/i.test(text));
}

function isBuilt(file: string, bytes: Buffer): boolean {
  if (bytes.length > MOST_BYTES) return true;
  if (!/\.[cm]?js$/.test(file)) return false;
  const text = bytes.toString();
  return BUILT.test(text) || text.length / text.split("\n").length > MOST_PER_LINE;
}

/** Links are not followed: what they lead to is a package, or is found where it is. */
function filesIn(folder: string, wanted: (name: string) => boolean, depth = Infinity, isTop = true): string[] {
  const entries = fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  const isPackage = isTop || entries.some(({ name }) => name === "package.json");
  const isSkipped = (name: string): boolean =>
    /^(\.|(node_modules|dist)$)/.test(name) || (isPackage && /^(build|out|coverage)$/.test(name));
  return entries.flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return isSkipped(entry.name) || depth === 0 ? [] : filesIn(file, wanted, depth - 1, false);
    return entry.isFile() && wanted(entry.name) ? [file] : [];
  });
}

/** The folder of each package in the monorepos that hold some files, by name. */
export function workspacesAround(files: readonly string[]): Map<string, string> {
  const folders = new Set(files.map((file) => path.dirname(file)));
  for (const folder of folders) folders.add(path.dirname(folder));
  const isRoot = (folder: string): boolean =>
    manifestIn(folder)?.workspaces !== undefined ||
    ["pnpm-workspace.yaml", "lerna.json"].some((name) => fs.existsSync(path.join(folder, name)));
  const packages = [...folders]
    .filter(isRoot)
    .flatMap((root) => attempt(() => filesIn(root, (name) => name === "package.json", 4)) ?? [])
    .map((file) => path.dirname(file));
  return new Map(packages.map((folder) => [manifestIn(folder)?.name ?? "", folder] as const).filter(([name]) => name));
}

function manifestIn(folder: string): { name?: string; workspaces?: unknown } | undefined {
  return attempt(() => JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8").trim()) as object);
}
