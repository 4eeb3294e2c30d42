import type { Finding } from "../../diagnostics/finding.js";
import { printable } from "../../diagnostics/printable.js";
import type { Disk } from "../../project/disk/index.js";
import { fails } from "../../diagnostics/report.js";
import type { BuildReport } from "../../project/workspace.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { once, type CheckFlags } from "./check.js";
import { reportText } from "../terminal/print.js";
import type { Outcome } from "./replay.js";

export interface BuildFlags extends CheckFlags {
  out: string;
  check?: boolean;
  watch?: boolean;
}

const START = { line: 1, column: 1, endLine: 1, endColumn: 1 };
const DONE = { missing: "wrote", changed: "wrote", orphaned: "removed" };

export function buildCommand(paths: string[], flags: BuildFlags): Promise<number> {
  if (flags.staged && !flags.check)
    throw new UsageError("--staged needs --check: a build would write the staged specs' modules over newer ones");
  return once(paths, flags, async (workspace) => outcomeOfBuild(await workspace.build(), flags, workspace.found));
}

export function outcomeOfBuild(report: BuildReport, flags: BuildFlags, disk: Disk): Outcome {
  const { format, check, staged, denyWarnings } = flags;
  const changes = report.outputs.flatMap(({ file, status: was }) => (was === "current" ? [] : { file, was }));
  const help = staged ? "run graphc build, and stage the specs together with their output" : "run graphc build";
  const drift = (check ? changes : []).map(({ file, was }): Finding => ({
    ...START,
    file,
    code: `${was}-output`,
    severity: "error",
    message: `${file} is ${was}`,
    help,
  }));
  const isRefused = fails(report.diagnostics, denyWarnings);
  const lines = changes.map(({ file, was }) => printable(check ? `${file} is ${was}` : `${DONE[was]} ${file}`));
  if (isRefused) lines.push(...(check ? [] : ["nothing was written"]));
  else if (changes.length === 0) lines.push("the output is up to date");
  else if (check) lines.push(`the output is out of date; ${help}`);
  const ending = format === "pretty" ? lines.map((line) => `${line}\n`).join("") : "";
  return { text: reportText(report, format, disk, drift) + ending, status: Number(isRefused || drift.length > 0) };
}
