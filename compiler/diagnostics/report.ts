import path from "node:path";
import type { Graph } from "../graph/graph.js";
import type { Bounds, Cost } from "../graph/proof.js";
import { tidy, withPaths, type Diagnostic } from "./diagnostic.js";

export interface GraphSummary {
  name: string;
  file: string;
  nodes: string[];
  bounds: Bounds;
  cost: Cost;
  /** Present if its module meters model calls, those that `cost` does not see too. */
  metered?: true;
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
  const shown = (file: string): string => shownPath(path.resolve(cwd, file), cwd);
  const absolute = parts.flatMap(({ diagnostics }) =>
    diagnostics.map((one) => withPaths(one, (file) => path.resolve(cwd, file))),
  );
  return {
    diagnostics: tidy(absolute).map((one) => withPaths(one, shown)),
    graphs: parts.flatMap(({ graphs }) => graphs.map((one) => ({ ...one, file: shown(one.file) }))),
  };
}

export function reportOf(
  specs: readonly {
    file: string;
    analysis?: { graph: Graph; bounds: Bounds; cost: Cost } | undefined;
    diagnostics: Diagnostic[];
  }[],
  cwd: string,
): Report {
  const parts = specs.map(({ file, analysis, diagnostics }): Report => {
    // A graph over a ceiling is sound, and its figures are what the reader needs to see.
    const faults = diagnostics.filter(({ code }) => code !== "too-many-steps" && code !== "too-many-calls");
    if (!analysis || fails(faults)) return { diagnostics, graphs: [] };
    const { graph, bounds, cost } = analysis;
    const summary = { name: graph.name, file, nodes: graph.nodes.map(({ name }) => name), bounds, cost };
    return { diagnostics, graphs: [graph.isMetered ? { ...summary, metered: true } : summary] };
  });
  return joinReports(parts, cwd);
}

/** Whether some findings fail a check. Information never does. */
export function fails(diagnostics: readonly Diagnostic[], denyWarnings = false): boolean {
  return diagnostics.some(({ severity }) => severity === "error" || (denyWarnings && severity === "warning"));
}
