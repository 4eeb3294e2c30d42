// Finds the files that some paths stand for, and where the output of each belongs.
import path from "node:path";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { isWithin } from "../typescript/files.js";
import { Disk } from "./disk/index.js";
import { sourceOf } from "../graph/header.js";
import { UsageError } from "../diagnostics/usage-error.js";
import { reasonOf } from "../diagnostics/file-errors.js";

export interface Candidate {
  /** As the user sees it, which gives the module its name and place. */
  file: string;
  /** What Node loads for it. */
  real: string;
  /** Its output's path within the output folder. */
  output: string;
}

const SOURCE = /(?<!\.d)\.(?:[cm]?ts|tsx)$/;

export function isSource(file: string): boolean {
  return SOURCE.test(file) && !file.split(path.sep).includes("node_modules");
}

/** The TypeScript files below a folder, in a fixed order. Links are followed, but not round in a circle. */
export function sourcesIn(folder: string, disk = new Disk(), skipsUnreadable = false, around: string[] = []): string[] {
  const real = disk.real(folder);
  if (around.includes(real)) return [];
  try {
    return disk.list(folder).flatMap(([name, kind]) => {
      const file = path.join(folder, name);
      if (kind !== "folder") return kind === "file" && SOURCE.test(name) ? [file] : [];
      return name === "node_modules" ? [] : sourcesIn(file, disk, skipsUnreadable, [...around, real]);
    });
  } catch (error) {
    // Another build may have just removed it.
    if (skipsUnreadable || (around.length > 0 && (error as NodeJS.ErrnoException).code === "ENOENT")) return [];
    throw error;
  }
}

export function resolvePaths(paths: string | readonly string[], cwd: string): string[] {
  const given = typeof paths === "string" ? [paths] : paths;
  return (given.length > 0 ? given : ["specs"]).map((one) => path.resolve(cwd, one));
}

export function noSpecIn(paths: readonly string[], cwd: string, unused: readonly Diagnostic[]): UsageError {
  const shown = (one: string): string => path.relative(cwd, path.resolve(cwd, one)) || ".";
  const hints = unused.map(({ file, help }) => `; in ${shown(file)}, ${help}`).join("");
  return new UsageError(
    `there is no spec in ${paths.map(shown).join(", ")}: a spec is a TypeScript file with \`export default S.graph({ … })\`${hints}`,
  );
}

/** `paths` are absolute. */
export function discover(paths: readonly string[], cwd: string, disk = new Disk()): Candidate[] {
  const candidates = new Map<string, Candidate>();
  for (const given of paths) {
    const shown = path.relative(cwd, given) || ".";
    try {
      // Listing what is not there fails with the reason.
      const isFolder = disk.kind(given) !== "file";
      if (!isFolder && !SOURCE.test(given)) throw new UsageError(`${shown} is not a TypeScript file`);
      const root = rootOf(isFolder ? given : path.dirname(given), cwd);
      for (const file of isFolder ? sourcesIn(given, disk) : [given]) {
        const bytes = disk.bytes(file);
        if (bytes.includes(0) && /^(fffe|feff)/.test(bytes.toString("hex", 0, 2))) {
          throw new UsageError(`${path.relative(cwd, file)} is saved as UTF-16; save it as UTF-8`);
        }
        if (sourceOf(bytes.toString()) !== undefined) continue;
        const real = disk.real(file);
        if (!/\.(?:[cm]?ts|tsx)$/.test(real)) {
          const [from, to] = [file, real].map((one) => path.relative(cwd, one));
          throw new UsageError(`${from} is a link to ${to}, which is not a TypeScript file`);
        }
        candidates.set(file, { file, real, output: path.relative(root, file).replace(/\.tsx$/, ".ts") });
      }
    } catch (error) {
      if (error instanceof UsageError) throw error;
      const real = disk.real(given);
      const missing = real === given ? helpFor(shown) : `; it leads through a link to ${path.relative(cwd, real)}`;
      const help = disk.kind(given) === "" ? missing : "";
      throw new UsageError(`${shown} cannot be read: ${reasonOf(error)}${help}`);
    }
  }
  return [...candidates.values()];
}

function helpFor(missing: string): string {
  if (missing === "specs") return "; name the folder that has the specs, or add a first one with graphc init";
  // Windows has no shell that expands one.
  return missing.includes("*") ? "; name files or folders, and not a pattern" : "";
}

/** Outputs mirror the `specs` folder around a path, so that one spec builds to the same place as when all do. */
export function rootOf(folder: string, cwd: string): string {
  const isInside = isWithin(cwd, folder);
  const parts = (isInside ? path.relative(cwd, folder) : folder).split(path.sep);
  const depth = isInside ? parts.indexOf("specs") : parts.lastIndexOf("specs");
  return depth < 0 ? folder : path.resolve(cwd, parts.slice(0, depth + 1).join(path.sep));
}
