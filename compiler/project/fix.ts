// `check --fix`: applies the safe fixes to the files, and checks again.
import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { reasonOf } from "../diagnostics/file-errors.js";
import type { Report } from "../diagnostics/report.js";
import { applyEdits, chooseSafe, type Chosen } from "../fixes/apply.js";
import { groupBy } from "../graph/collections.js";
import { attempt, decode } from "../typescript/files.js";
import type { Workspace } from "./workspace.js";

/** A fix can uncover another, and those that overlap take a round each. */
export const MOST_ROUNDS = 10;

export interface FixListener {
  onFixed(fixed: Chosen): void;
  /** `file` is as in a report. No fix that touches it is applied. */
  onRefused(file: string, reason: string): void;
}

/** Gives the report of what is left, and whether the rounds ran out. */
export async function checkAndFix(
  workspace: Workspace,
  listener: FixListener,
): Promise<Report & { isCutShort: boolean }> {
  const first = await workspace.check();
  if (chooseSafe(first.diagnostics).length === 0) return { ...first, isCutShort: false };
  // A result from the cache does not come with the bytes that it is about.
  await workspace.specs();
  const refused = new Set<string>();
  for (let round = 0; ; round++) {
    const report = await workspace.check();
    const open = report.diagnostics.filter(
      ({ fixes = [] }) => !fixes.some(({ safe, edits }) => safe && edits.some(({ file }) => refused.has(file))),
    );
    const chosen = chooseSafe(open);
    if (chosen.length === 0 || round === MOST_ROUNDS) return { ...report, isCutShort: chosen.length > 0 };
    const onRefused = (file: string, reason: string): void => (refused.add(file), listener.onRefused(file, reason));
    for (const fixed of write(chosen, workspace, onRefused)) listener.onFixed(fixed);
  }
}

/** Writes every new text beside its file first, so that a fix goes into all its files or into none. */
function write(all: readonly Chosen[], { cwd, disk }: Workspace, onRefused: FixListener["onRefused"]): Chosen[] {
  const temporaries: string[] = [];
  const refused = new Set<string>();
  const tried = (file: string, work: (real: string) => void): void => {
    try {
      work(disk.real(path.resolve(cwd, file)));
    } catch (error) {
      refused.add(file);
      onRefused(file, reasonOf(error));
    }
  };
  const isOpen = ({ fix }: Chosen): boolean => fix.edits.every(({ file }) => !refused.has(file));
  try {
    for (let chosen = [...all]; ; chosen = chosen.filter(isOpen)) {
      const edits = chosen.flatMap(({ fix }) => fix.edits);
      const staged = new Map<string, string>();
      for (const [file, own] of groupBy(edits, (edit) => edit.file)) {
        tried(file, (real) => {
          const old = disk.bytes(real);
          if (!isUtf8(old)) throw new Error("it is not saved as UTF-8");
          const mark = old.toString("hex", 0, 3) === "efbbbf" ? "\uFEFF" : "";
          fs.accessSync(real, fs.constants.W_OK);
          staged.set(file, path.join(path.dirname(real), `.graphc-${process.pid}-${temporaries.length}.tmp`));
          temporaries.push(staged.get(file)!);
          writeLike(real, staged.get(file)!, mark + applyEdits(decode(old), own));
        });
      }
      for (const file of staged.keys()) {
        tried(file, (real) => {
          if (!fs.readFileSync(real).equals(disk.bytes(real))) throw new Error("it has changed since it was read");
        });
      }
      if (!chosen.every(isOpen)) continue;
      for (const [file, temporary] of staged) tried(file, (real) => fs.renameSync(temporary, real));
      return chosen.filter(isOpen);
    }
  } finally {
    for (const temporary of temporaries) attempt(() => fs.rmSync(temporary, { force: true }));
  }
}

/** With the mode of `model`, and with its owner where this process may give it that. */
function writeLike(model: string, file: string, text: string): void {
  const { mode, uid, gid } = fs.statSync(model);
  fs.writeFileSync(file, text, { mode });
  attempt(() => fs.chownSync(file, uid, gid));
  fs.chmodSync(file, mode);
}
