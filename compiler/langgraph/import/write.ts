// New files: first as if they were there, and then for real, all or none.
import fs from "node:fs";
import path from "node:path";
import { WORK_TREE, type Entry, type Files, type Kind } from "../../project/disk/facts.js";
import { isWithin } from "../../project/discover.js";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { shownPath } from "../../diagnostics/report.js";
import { UsageError } from "../../diagnostics/usage-error.js";

/** The work tree with some files added. They may change between reads. */
export function overlay(added: ReadonlyMap<string, string>): Files {
  const below = (folder: string): string[] => [...added.keys()].filter((file) => isWithin(folder, file));
  const kind = (given: string): Kind => {
    const at = path.resolve(given);
    return added.has(at) ? "file" : WORK_TREE.kind(at) || (below(at).length > 0 ? "folder" : "");
  };
  const isNew = (at: string): boolean => kind(at) !== WORK_TREE.kind(at);
  const real = (at: string): string =>
    isNew(at) ? path.join(real(path.dirname(at)), path.basename(at)) : WORK_TREE.real(at);
  return {
    kind,
    real,
    read: (file) =>
      added.has(path.resolve(file)) ? Buffer.from(added.get(path.resolve(file))!) : WORK_TREE.read(file),
    stamp: (file) => (added.has(path.resolve(file)) ? undefined : WORK_TREE.stamp(file)),
    list(given) {
      const folder = path.resolve(given);
      const names = below(folder).map((file) => path.relative(folder, file).split(path.sep)[0]!);
      const entries = [
        ...(isNew(folder) ? [] : WORK_TREE.list(folder)),
        ...names.map((name): Entry => [name, kind(path.join(folder, name))]),
      ];
      return [...new Map(entries)].sort(([a], [b]) => (a < b ? -1 : 1));
    },
  };
}

export function refuseExisting(files: Iterable<string>, cwd: string): void {
  const existing = [...files].find((file) => WORK_TREE.kind(file) !== "");
  if (existing)
    throw new UsageError(
      `${shownPath(existing, cwd)} exists, and import overwrites nothing; move it, or choose another place with --out`,
    );
}

export function writeNew(files: ReadonlyMap<string, string>, cwd: string): void {
  const undo: (() => void)[] = [];
  const makeFolder = (folder: string): void => {
    if (WORK_TREE.kind(folder) === "folder") return;
    makeFolder(path.dirname(folder));
    fs.mkdirSync(folder);
    undo.unshift(() => fs.rmdirSync(folder));
  };
  for (const [file, text] of files) {
    try {
      makeFolder(path.dirname(file));
      const handle = fs.openSync(file, "wx");
      undo.unshift(() => fs.rmSync(file));
      try {
        fs.writeFileSync(handle, text);
      } finally {
        fs.closeSync(handle);
      }
    } catch (error) {
      for (const step of undo) step();
      throw new UsageError(`${shownPath(file, cwd)} cannot be written, so nothing was: ${reasonOf(error)}`);
    }
  }
}
