import path from "node:path";
import { hasErrors } from "../diagnostics/diagnostic.js";
import { compile, resolvePaths, type CheckOptions, type CompiledSpec } from "./compile.js";
import { applyChanges, placeOf, plan, type Change, type Output } from "./outputs.js";
import { reportOf, shownPath, type Report } from "./report.js";

export interface BuildOptions extends CheckOptions {
  /** The output folder, `generated` by default. */
  out?: string | undefined;
  /** Write nothing, and only say how each output stands. */
  check?: boolean | undefined;
  /** Write nothing after a warning either. */
  denyWarnings?: boolean | undefined;
}

export interface BuildReport extends Report {
  /** How each output stood before the build. Empty after an error, when nothing is written. */
  outputs: Omit<Change, "text">[];
}

/** Checks some specs and, if none has an error, writes their modules. */
export async function buildSpecs(
  paths: string | readonly string[],
  options: BuildOptions,
): Promise<{ report: BuildReport; specs: CompiledSpec[] }> {
  const cwd = path.resolve(options.cwd ?? "");
  const folder = path.resolve(cwd, options.out ?? "generated");
  const given = resolvePaths(paths, cwd);
  const specs = compile(given, cwd, options);
  const report = reportOf(specs, cwd);
  if (hasErrors(report.diagnostics) || (options.denyWarnings && report.diagnostics.length > 0))
    return { specs, report: { ...report, outputs: [] } };

  const { emit } = await import("../emit/index.js");
  const outputs: Output[] = [];
  for (const { file: spec, output, analysis, importExtension } of specs) {
    // A file named on its own does not say which folder the outputs mirror, so its module must not move.
    const file = (given.includes(spec) ? placeOf(spec, output, folder) : undefined) ?? path.join(folder, output);
    outputs.push({ file, spec, text: await emit(analysis!, { spec, output: file, importExtension }) });
  }
  const changes = plan(outputs, given, folder, cwd);
  if (!options.check) applyChanges(changes, folder, cwd);
  return {
    specs,
    report: { ...report, outputs: changes.map(({ file, status }) => ({ file: shownPath(file, cwd), status })) },
  };
}
