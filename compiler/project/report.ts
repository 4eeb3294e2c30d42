import { joinReports, type Report } from "../diagnostics/report.js";
import type { CompiledSpec } from "./compile.js";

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
