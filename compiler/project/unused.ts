// Tells a helper that exports a graph for others from a spec that lacks its default export.
import path from "node:path";
import { memo } from "../graph/collections.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Helper } from "../compile.js";
import { sourceOf } from "../graph/header.js";
import { upFrom } from "../typescript/files.js";
import { importsIn, type ImportedName } from "../typescript/imports.js";
import type { Programs } from "../typescript/programs.js";
import { UsageError } from "../diagnostics/usage-error.js";
import { rootOf, sourcesIn, type Candidate } from "./discover.js";
import type { Disk } from "./disk/index.js";

/** Gives the warnings of a helper. A user may be anywhere in the project, whichever files were named. */
export function unusedFinder(
  candidates: readonly Candidate[],
  cwd: string,
  disk: Disk,
  programs: Programs,
): (candidate: Candidate, helper: Helper) => Diagnostic[] {
  const sources = memo((folder: string) => sourcesIn(folder, disk, true));
  const importsOf = memo((file: string): ImportedName[] => {
    try {
      return sourceOf(disk.text(file) ?? "") === undefined ? importsIn(file, programs) : [];
    } catch (error) {
      // A broken tsconfig elsewhere is no fault of the files that were named.
      if (error instanceof UsageError) return [];
      throw error;
    }
  });
  const isUsed = (files: readonly string[], home: string, name: string, seen = new Set<string>()): boolean =>
    seen.size < seen.add(`${name} ${home}`).size &&
    files.some((file) =>
      importsOf(file).some(
        ({ from, name: imported, as }) =>
          from === home &&
          (imported === name || imported === "*") &&
          (as === undefined || as === "default" || isUsed(files, disk.real(file), as === "*" ? name : as, seen)),
      ),
    );
  const packageAround = (folder: string): string[] =>
    upFrom(folder)
      .filter((one) => disk.kind(path.join(one, "package.json")) === "file")
      .slice(0, 1);

  return ({ file, real }, { graphs, warnings }) => {
    if (warnings.length === 0) return [];
    let files = candidates.map((one) => one.file);
    const isFound = (): boolean => graphs.some((name) => isUsed(files, real, name));
    if (isFound()) return [];
    // The nearest first, since an edit to any file that was read undoes the cache.
    const folder = path.dirname(file);
    for (const place of [rootOf(folder, cwd), path.join(cwd, "specs"), ...[folder, cwd].flatMap(packageAround)]) {
      files = [...new Set([...files, ...sources(place)])];
      if (isFound()) return [];
    }
    return warnings;
  };
}
