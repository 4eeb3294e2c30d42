import path from "node:path";
import type { Bounds } from "../check/index.js";
import { tidy, type Diagnostic } from "../diagnostics/diagnostic.js";
import type { CompiledSpec } from "./compile.js";

export interface GraphSummary {
  name: string;
  file: string;
  nodes: string[];
  bounds: Bounds;
}

/** What `graphc check --format json` prints. Paths are relative, with forward slashes. */
export interface Report {
  diagnostics: Diagnostic[];
  /** The graphs that have passed their checks. */
  graphs: GraphSummary[];
}

export function shownPath(file: string, cwd: string): string {
  return path.relative(cwd, file).split(path.sep).join("/");
}

export function reportOf(specs: readonly CompiledSpec[], cwd: string): Report {
  return joinReports(
    specs.map(({ file, analysis, diagnostics }) => {
      // A graph over the ceiling on steps is sound, and its bounds are what the reader needs to see.
      if (!analysis || diagnostics.some(({ code, severity }) => severity === "error" && code !== "too-many-steps"))
        return { diagnostics, graphs: [] };
      const { graph, bounds } = analysis;
      return { diagnostics, graphs: [{ name: graph.name, file, nodes: graph.nodes.map(({ name }) => name), bounds }] };
    }),
    cwd,
  );
}

/** The paths of the parts are absolute, or relative to `cwd`. */
export function joinReports(parts: readonly Report[], cwd: string): Report {
  const moved = <T extends { file: string }>(one: T, file: string): T => ({ ...one, file });
  const absolute = parts
    .flatMap(({ diagnostics }) => diagnostics)
    .map((one) => moved(one, path.resolve(cwd, one.file)));
  return {
    diagnostics: tidy(absolute).map((one) => moved(one, shownPath(one.file, cwd))),
    graphs: parts.flatMap(({ graphs }) => graphs).map((one) => moved(one, shownPath(path.resolve(cwd, one.file), cwd))),
  };
}

/** Whether some findings fail a check. Information never does. */
export function fails(diagnostics: readonly Diagnostic[], denyWarnings = false): boolean {
  return diagnostics.some(({ severity }) => severity === "error" || (denyWarnings && severity === "warning"));
}
