// `graphc/compiler`: the command line's `check` and `build`, as functions.
import path from "node:path";
import { buildSpecs, type BuildOptions, type BuildReport } from "./project/build.js";
import { compile, resolvePaths, type CheckOptions } from "./project/compile.js";
import { reportOf, type Report } from "./project/report.js";

export type { Bounds } from "./check/index.js";
export type { Diagnostic, Severity, Span } from "./diagnostics/diagnostic.js";
export type { Code } from "./diagnostics/messages.js";
export type { BuildOptions, BuildReport } from "./project/build.js";
export type { CheckOptions } from "./project/compile.js";
export type { GraphSummary, Report } from "./project/report.js";
export { UsageError } from "./usage-error.js";

/** Checks the specs among some files and folders. Rejects with a `UsageError` if they cannot be found or read. */
export async function check(paths: string | readonly string[] = [], options: CheckOptions = {}): Promise<Report> {
  const cwd = path.resolve(options.cwd ?? "");
  return reportOf(compile(resolvePaths(paths, cwd), cwd, options), cwd);
}

/** Checks some specs and, if none has an error, writes their modules. */
export async function build(paths: string | readonly string[] = [], options: BuildOptions = {}): Promise<BuildReport> {
  return (await buildSpecs(paths, options)).report;
}
