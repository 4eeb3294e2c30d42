import type { Reportable } from "../../diagnostics/reportable.js";
import { printable } from "../../diagnostics/printable.js";
import type { Disk } from "../../project/disk/index.js";
import { fails } from "../../diagnostics/report.js";
import type { BuildReport } from "../../project/options.js";
import { Workspace } from "../../project/workspace.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { inWorkspace, type CheckFlags } from "./check.js";
import { progressLine } from "./progress.js";
import { reportText } from "../terminal/print.js";
import type { CommandResult } from "./cached.js";

export interface BuildFlags extends CheckFlags {
  out: string;
  check?: boolean;
  watch?: boolean;
}

const START = { line: 1, column: 1, endLine: 1, endColumn: 1 };
const DONE = { missing: "wrote", changed: "wrote", orphaned: "removed" };

export async function buildCommand(paths: string[], flags: BuildFlags): Promise<number> {
  if (flags.watch) return buildOnEachChange(paths, flags);
  if (flags.staged && !flags.check)
    throw new UsageError("--staged needs --check: a build would write the staged specs' modules over newer ones");
  return inWorkspace(paths, flags, async (workspace) => resultOfBuild(await workspace.build(), flags, workspace.disk));
}

/** Runs until it is interrupted. After a fault of any kind, the last good output stays. */
async function buildOnEachChange(paths: string[], flags: BuildFlags): Promise<never> {
  const progress = progressLine();
  // The first build reads no cache, since doing the work is what makes the later ones quick.
  const workspace = new Workspace(paths, { ...flags, cache: flags.cache && "write", onProgress: progress.show });
  const isPretty = flags.format === "pretty";
  let shown = new Set<string>();
  const { onEachChange } = await import("../../project/watch.js");
  return onEachChange(workspace, async () => {
    const start = performance.now();
    try {
      const report = await workspace.build().finally(progress.clear);
      // A person needs to see only the graphs that are not as they were.
      const graphs = report.graphs.filter((graph) => !isPretty || !shown.has(JSON.stringify(graph)));
      shown = new Set(report.graphs.map((graph) => JSON.stringify(graph)));
      process.stdout.write(resultOfBuild({ ...report, graphs }, flags, workspace.disk).text);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      console.error(`graphc: ${printable(error.message)}`);
    }
    const status = `done in ${Math.round(performance.now() - start)} ms; watching for changes\n\n`;
    (isPretty ? process.stdout : process.stderr).write(status);
    workspace.save();
  });
}

function resultOfBuild(report: BuildReport, flags: BuildFlags, disk: Disk): CommandResult {
  const { format, check, staged, denyWarnings } = flags;
  const changes = report.outputs.flatMap(({ file, status: was }) => (was === "current" ? [] : { file, was }));
  const help = staged ? "run graphc build, and stage the specs together with their output" : "run graphc build";
  const drift = (check ? changes : []).map(({ file, was }): Reportable => ({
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
