// Finds the source files that some paths stand for, and the workspace packages around them.
import fs from "node:fs";
import path from "node:path";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { attempt } from "../../typescript/files.js";

const SOURCE = /(?<!\.d|\.min)\.[cm]?[jt]sx?$/;
const SOUGHT = ["StateGraph", "createAgent", "createReactAgent", "@langchain/langgraph"];
/** A larger file is a bundle. */
const MOST_BYTES = 1_000_000;

/** The text of each source file, by its absolute path. */
export function readSources(paths: readonly string[], cwd: string): Map<string, string> {
  const texts = new Map<string, string>();
  for (const given of paths) {
    const shown = (file: string): string => path.relative(cwd, file) || ".";
    try {
      const isFolder = fs.statSync(given).isDirectory();
      if (!isFolder && !SOURCE.test(given))
        throw new UsageError(`${shown(given)} is not a TypeScript or JavaScript file`);
      for (const file of isFolder ? filesIn(given, (name) => SOURCE.test(name)) : [given]) {
        const bytes = fs.readFileSync(file);
        const isUtf16 = /^(fffe|feff)/.test(bytes.toString("hex", 0, 2));
        if (isUtf16 && SOUGHT.some((name) => bytes.includes(Buffer.from(name, "utf16le").subarray(0, -1))))
          throw new UsageError(`${shown(file)} is saved as UTF-16; save it as UTF-8`);
        texts.set(file, bytes.toString());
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

/** Links are not followed: what they lead to is a package, or is found where it is. */
function filesIn(folder: string, wanted: (name: string) => boolean, depth = Infinity, isTop = true): string[] {
  const entries = fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  const isPackage = isTop || entries.some(({ name }) => name === "package.json");
  const isSkipped = (name: string): boolean =>
    /^(\.|(node_modules|dist)$)/.test(name) || (isPackage && /^(build|out|coverage)$/.test(name));
  return entries.flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return isSkipped(entry.name) || depth === 0 ? [] : filesIn(file, wanted, depth - 1, false);
    return entry.isFile() && wanted(entry.name) && fs.statSync(file).size <= MOST_BYTES ? [file] : [];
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
