import type { Format } from "../../diagnostics/formats.js";
import { condense } from "../../project/disk/condense.js";
import { Disk } from "../../project/disk/index.js";
import { fails, type Report } from "../../diagnostics/report.js";
import { Workspace } from "../../project/workspace.js";
import { reportText } from "../terminal/print.js";
import { clearProgress, showProgress } from "./progress.js";
import { record, type Outcome } from "./replay.js";

export interface CheckFlags {
  format: Format;
  maxSteps?: number;
  denyWarnings?: boolean;
  staged?: boolean;
  cache?: boolean;
}

export function checkCommand(paths: string[], flags: CheckFlags): Promise<number> {
  return once(paths, flags, async (workspace) => outcomeOf(await workspace.check(), flags, workspace.found));
}

function outcomeOf(report: Report, { format, denyWarnings }: CheckFlags, disk: Disk): Outcome {
  return { text: reportText(report, format, disk), status: Number(fails(report.diagnostics, denyWarnings)) };
}

/** Returns the exit status. */
export function printReport(report: Report, flags: CheckFlags): number {
  const { text, status } = outcomeOf(report, flags, new Disk());
  process.stdout.write(text);
  return status;
}

/** Does the work of a command, prints its outcome, and keeps that for the next time. Returns the exit status. */
export async function once(
  paths: string[],
  flags: CheckFlags,
  work: (workspace: Workspace) => Promise<Outcome>,
): Promise<number> {
  const files = flags.staged ? (await import("../../project/disk/staged.js")).stagedFiles(process.cwd()) : undefined;
  // A commit from before the first spec, or after the last, must be able to go in.
  const onEmpty =
    files && ((error: Error) => console.error(`graphc: nothing to check in what is staged: ${error.message}`));
  const workspace = new Workspace(paths, { ...flags, files, onEmpty, onProgress: showProgress });
  try {
    const outcome = await work(workspace).finally(clearProgress);
    process.stdout.write(outcome.text);
    const facts = flags.cache && !flags.staged ? workspace.facts() : undefined;
    if (facts) record(outcome, condense(facts));
    return outcome.status;
  } finally {
    workspace.save();
  }
}
