// The verdict on a file that has been read, in words.
import { hasErrors, tidy, type Diagnostic } from "../diagnostics/diagnostic.js";
import { applyIgnores, badIgnores } from "../diagnostics/ignores.js";
import { diagnosticOf, finding, type Finding } from "../diagnostics/messages.js";
import type { Graph, Ignore, Span } from "../graph/graph.js";
import { analysesIn, type Analysis } from "./analysis.js";
import { analyse } from "./index.js";
import { checkMetering } from "./metering.js";
import { whyCallsAreUnknown } from "./unknown-calls.js";

interface ReadSpec {
  graph: Graph | undefined;
  ignores: Ignore[];
  /** The graphs that a helper exports. */
  named?: { name: string; span: Span; local: string; isUsedHere: boolean }[];
  findings: (found: readonly Finding[]) => Finding[];
}

export interface CheckedSpec {
  /** Absent when the spec's shape could not be read. */
  analysis?: Analysis | undefined;
  /** What the diagnostics say, as data. Those that a comment silences are here too. */
  findings: Finding[];
  diagnostics: Diagnostic[];
}

/** What the worst case of a graph may not pass. */
export interface Ceilings {
  maxSteps?: number | undefined;
  maxCalls?: number | undefined;
}

export function checkSpec(spec: ReadSpec, ceilings: Ceilings): CheckedSpec {
  const analysis = spec.graph && analyse(spec.graph);
  const analyses = analysis ? analysesIn(analysis) : [];
  const all = spec.findings([
    ...analyses.flatMap((one) => one.findings),
    ...(spec.graph ? checkMetering(spec.graph) : []),
  ]);
  // A misspelt write also leaves the field that it meant unwritten, which is the same mistake.
  const isMisspelt = all.some(({ code }) => code === "unknown-field");
  const findings = all.filter(({ code }) => !isMisspelt || code !== "read-before-write");
  const worded = applyIgnores(findings.map(diagnosticOf), spec.ignores);
  const costs = analysis && !hasErrors(worded) ? checkCeilings(analysis, ceilings) : [];
  return {
    analysis,
    findings: [...findings, ...badIgnores(spec.ignores), ...costs],
    diagnostics: tidy([...worded, ...costs.map(diagnosticOf)]),
  };
}

function checkCeilings(root: Analysis, { maxSteps, maxCalls }: Ceilings): Finding[] {
  return [
    ...(maxSteps === undefined ? [] : analysesIn(root).flatMap((one) => checkSteps(one, maxSteps))),
    ...(maxCalls === undefined ? [] : checkCalls(root, maxCalls)),
  ];
}

/** A subgraph is one step of its parent, so its own steps are held to the ceiling apart. */
function checkSteps({ graph: { name, span }, bounds: { steps } }: Analysis, most: number): Finding[] {
  return steps === null || steps > most ? [finding("too-many-steps", span, { graph: name, steps, most })] : [];
}

/** The model calls of a graph include those of the graphs inside it. */
function checkCalls(root: Analysis, most: number): Finding[] {
  const [{ name, span }, { calls }] = [root.graph, root.cost];
  if (calls !== null && calls <= most) return [];
  return [finding("too-many-calls", span, { graph: name, calls, most, reasons: whyCallsAreUnknown(root) })];
}

/** A file that is no spec, with the names of the graphs that it exports. */
export function checkHelper({ named = [], ignores }: ReadSpec): CheckedSpec & { graphs: string[] } {
  const findings = named
    .filter(({ isUsedHere }) => !isUsedHere)
    .map(({ span, local }) => finding("no-default-export", span, { name: local }));
  const diagnostics = applyIgnores(findings.map(diagnosticOf), ignores).filter(
    ({ code }) => code === "no-default-export",
  );
  return { graphs: named.map(({ name }) => name), findings, diagnostics };
}

export function internalError(file: string, error: unknown): CheckedSpec {
  const span = { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
  const found = finding("internal-error", span, { error: String(error) });
  return { findings: [found], diagnostics: [diagnosticOf(found)] };
}
