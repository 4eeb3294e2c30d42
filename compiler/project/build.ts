import type { CompiledSpec } from "./compile.js";
import { Workspace, type BuildOptions, type BuildReport } from "./workspace.js";

export type { BuildOptions, BuildReport };

/** Checks some specs and, if none has an error, writes their modules. It gives the analyses, so it uses no cache. */
export async function buildSpecs(
  paths: string | readonly string[],
  options: BuildOptions,
): Promise<{ report: BuildReport; specs: CompiledSpec[] }> {
  const workspace = new Workspace(paths, { ...options, cache: false, needsSpec: true });
  return { report: await workspace.build(), specs: await workspace.compiled() };
}
