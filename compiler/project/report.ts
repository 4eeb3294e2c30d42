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
  return {
    diagnostics: tidy(specs.flatMap(({ diagnostics }) => diagnostics)).map((one) => ({
      ...one,
      file: shownPath(one.file, cwd),
    })),
    graphs: specs.flatMap(({ file, analysis, diagnostics }) => {
      // A graph over the ceiling on steps is sound, and its bounds are what the reader needs to see.
      if (!analysis || diagnostics.some(({ code, severity }) => severity === "error" && code !== "too-many-steps"))
        return [];
      const { graph, bounds } = analysis;
      return { name: graph.name, file: shownPath(file, cwd), nodes: graph.nodes.map(({ name }) => name), bounds };
    }),
  };
}
