// The verdict on a file that has been read.
import { hasErrors, tidy, type Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnose } from "../diagnostics/messages.js";
import type { Graph, Ignore, Span } from "../graph/graph.js";
import { applyIgnores } from "./ignores.js";
import { analyse, type Analysis } from "./index.js";
import { checkSteps } from "./steps.js";

interface ReadSpec {
  graph: Graph | undefined;
  ignores: Ignore[];
  diagnostics: (found: readonly Diagnostic[]) => Diagnostic[];
}

export function checkSpec(
  { graph, ignores, diagnostics }: ReadSpec,
  maxSteps: number | undefined,
): { analysis: Analysis | undefined; diagnostics: Diagnostic[] } {
  const analysis = graph && analyse(graph);
  const found = withoutEchoes(applyIgnores(diagnostics(analysis?.diagnostics ?? []), ignores));
  const costs = analysis && maxSteps !== undefined && !hasErrors(found) ? checkSteps(analysis, maxSteps) : [];
  return { analysis, diagnostics: tidy([...found, ...costs]) };
}

/** The warnings that stand if no other file uses a helper's graphs. */
export function checkHelper(
  graphs: readonly { span: Span; local: string; isUsedHere: boolean }[],
  ignores: readonly Ignore[],
): Diagnostic[] {
  const idle = graphs
    .filter(({ isUsedHere }) => !isUsedHere)
    .map(({ span, local }) => diagnose("no-default-export", span, { name: local }));
  return applyIgnores(idle, ignores).filter(({ code }) => code === "no-default-export");
}

export function internalError(file: string, error: unknown): Diagnostic {
  return diagnose("internal-error", { file, line: 1, column: 1, endLine: 1, endColumn: 1 }, { problem: String(error) });
}

/** A misspelt write also leaves the field that it meant unwritten, which is the same mistake. */
function withoutEchoes(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const isMisspelt = diagnostics.some(({ code }) => code === "unknown-field");
  return diagnostics.filter(({ code }) => !isMisspelt || code !== "read-before-write");
}
