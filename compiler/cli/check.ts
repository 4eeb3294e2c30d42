import { hasErrors } from "../diagnostics/diagnostic.js";
import { check, type Report } from "../index.js";
import { countFindings, describeGraph, printDiagnostics } from "./print.js";

export interface CheckFlags {
  format: "pretty" | "json";
  maxSteps?: number;
  denyWarnings?: boolean;
}

export async function checkCommand(paths: string[], flags: CheckFlags): Promise<number> {
  return printReport(await check(paths, { maxSteps: flags.maxSteps }), flags);
}

/** Returns the exit status. */
export function printReport(report: Report, { format, denyWarnings }: CheckFlags): number {
  const { diagnostics, graphs } = report;
  if (format === "json") console.log(JSON.stringify(report, undefined, 2));
  else {
    printDiagnostics(diagnostics);
    for (const graph of graphs) console.log(describeGraph(graph));
    if (diagnostics.length > 0) console.log(countFindings(diagnostics));
  }
  return hasErrors(diagnostics) || (denyWarnings && diagnostics.length > 0) ? 1 : 0;
}
