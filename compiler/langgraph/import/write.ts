// Writes new files, all or none.
import fs from "node:fs";
import path from "node:path";
import { liveFiles } from "../../typescript/files.js";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { shownPath } from "../../diagnostics/report.js";
import { UsageError } from "../../diagnostics/usage-error.js";

export function refuseExisting(files: Iterable<string>, cwd: string): void {
  const existing = [...files].find((file) => liveFiles().kind(file) !== "");
  if (existing)
    throw new UsageError(
      `${shownPath(existing, cwd)} exists, and import overwrites nothing; move it, or choose another place with --out`,
    );
}

export function writeNew(files: ReadonlyMap<string, string>, cwd: string): void {
  const undo: (() => void)[] = [];
  const makeFolder = (folder: string): void => {
    if (liveFiles().kind(folder) === "folder") return;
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
