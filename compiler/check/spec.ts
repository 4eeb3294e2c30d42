// The verdict on a file that has been read, in words.
import { hasErrors, tidy, type Diagnostic } from "../diagnostics/diagnostic.js";
import { applyIgnores } from "../diagnostics/ignores.js";
import { diagnosticOf, finding, type Finding } from "../diagnostics/messages.js";
import type { Graph, Ignore, Span } from "../graph/graph.js";
import { analysesIn, type Analysis } from "./analysis.js";
import { analyse } from "./index.js";

interface ReadSpec {
  graph: Graph | undefined;
  ignores: Ignore[];
  findings: (found: readonly Finding[]) => Finding[];
}

export function checkSpec(
  spec: ReadSpec,
  maxSteps: number | undefined,
): { analysis: Analysis | undefined; diagnostics: Diagnostic[] } {
  const analysis = spec.graph && analyse(spec.graph);
  const analyses = analysis ? analysesIn(analysis) : [];
  const all = spec.findings(analyses.flatMap((one) => one.findings));
  // A misspelt write also leaves the field that it meant unwritten, which is the same mistake.
  const isMisspelt = all.some(({ code }) => code === "unknown-field");
  const findings = all.filter(({ code }) => !isMisspelt || code !== "read-before-write");
  const worded = applyIgnores(findings.map(diagnosticOf), spec.ignores);
  const costs = maxSteps === undefined || hasErrors(worded) ? [] : analyses.flatMap((one) => checkSteps(one, maxSteps));
  const diagnostics = tidy([...worded, ...costs.map(diagnosticOf)]);
  return { analysis: analysis && { ...analysis, specFindings: findings }, diagnostics };
}

/** A subgraph is one step of its parent, so its own steps are held to the ceiling apart. */
function checkSteps({ graph: { name, span }, bounds: { steps } }: Analysis, most: number): Finding[] {
  return steps === null || steps > most ? [finding("too-many-steps", span, { graph: name, steps, most })] : [];
}

/** The warnings that stand if no other file uses a helper's graphs. */
export function checkHelper(
  graphs: readonly { span: Span; local: string; isUsedHere: boolean }[],
  ignores: readonly Ignore[],
): Diagnostic[] {
  const idle = graphs
    .filter(({ isUsedHere }) => !isUsedHere)
    .map(({ span, local }) => diagnosticOf(finding("no-default-export", span, { name: local })));
  return applyIgnores(idle, ignores).filter(({ code }) => code === "no-default-export");
}

export function internalError(file: string, error: unknown): Diagnostic {
  const span = { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
  return diagnosticOf(finding("internal-error", span, { error: String(error) }));
}
