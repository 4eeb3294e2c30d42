import path from "node:path";
import type { Bounds } from "../graph/proof.js";
import { tidy, type Diagnostic } from "./diagnostic.js";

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
