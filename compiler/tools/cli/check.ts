import type { Format } from "../../diagnostics/formats.js";
import { condense } from "../../project/disk/condense.js";
import { fails, type Report } from "../../diagnostics/report.js";
import { plural } from "../../diagnostics/words.js";
import { Workspace } from "../../project/workspace.js";
import { reportText } from "../terminal/print.js";
import { progressLine } from "./progress.js";
import { cacheResult, type CommandResult } from "./cached.js";

export interface CheckFlags {
  format: Format;
  maxSteps?: number;
  maxCalls?: number;
  denyWarnings?: boolean;
  staged?: boolean;
  against?: string;
  cache?: boolean;
  fix?: boolean;
}

export function checkCommand(paths: string[], flags: CheckFlags): Promise<number> {
  return inWorkspace(paths, flags, async (workspace, clearProgress) => {
    const report = await (flags.fix
      ? (await import("./fix.js")).fixAloud(workspace, flags.format, clearProgress)
      : workspace.check());
    const text = reportText(report, flags.format, workspace.disk, [], hintAtFix(report, flags));
    return { text, status: Number(fails(report.diagnostics, flags.denyWarnings)) };
  });
}

function hintAtFix({ diagnostics }: Report, { fix }: CheckFlags): string[] {
  const count = diagnostics.filter(({ fixes }) => fixes?.some(({ safe }) => safe)).length;
  return count > 0 && !fix ? [`\`graphc check --fix\` can fix ${plural(count, "finding")}`] : [];
}

/** Does the work of a command, prints its result, and caches that. Returns the exit status. */
export async function inWorkspace(
  paths: string[],
  flags: CheckFlags,
  work: (workspace: Workspace, clearProgress: () => void) => Promise<CommandResult>,
): Promise<number> {
  const files = flags.staged ? (await import("../../project/disk/staged.js")).stagedFiles(process.cwd()) : undefined;
  // A commit from before the first spec, or after the last, must be able to go in.
  const onEmpty =
    files && ((error: Error) => console.error(`graphc: nothing to check in what is staged: ${error.message}`));
  const progress = progressLine();
  const workspace = new Workspace(paths, { ...flags, files, onEmpty, onProgress: progress.show });
  try {
    const result = await work(workspace, progress.clear).finally(progress.clear);
    process.stdout.write(result.text);
    const dependencies = flags.cache && !flags.staged && !flags.fix && workspace.dependencies();
    if (dependencies) cacheResult({ ...result, scripts: [...workspace.scripts] }, condense(dependencies));
    return result.status;
  } finally {
    workspace.save();
  }
}
