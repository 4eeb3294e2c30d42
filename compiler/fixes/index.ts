// Gives a spec's diagnostics their fixes. A spec with no diagnostic costs nothing here.
import { analysesIn } from "../check/analysis.js";
import type { CheckedSpec } from "../check/spec.js";
import type { Diagnostic, Fix } from "../diagnostics/diagnostic.js";
import { diagnosticOf, type Finding } from "../diagnostics/messages.js";
import { groupBy } from "../graph/collections.js";
import { sourceOf } from "../graph/header.js";
import type { Edit } from "../graph/span.js";
import { Sources, type Program } from "../typescript/index.js";
import { fileOf } from "./edits/text.js";
import type { Fixer, Setting } from "./fixer.js";
import { listInInput } from "./input.js";
import { interruptRun } from "./interrupt.js";
import { respellField, respellNode } from "./names.js";
import { keepOnce } from "./once.js";
import { joinBranches, limitFanOut, limitLoop } from "./options.js";
import { addEdge, addRow, reachNode, removeRow } from "./routes.js";
import { exportAsDefault, mendTypeError, respellIgnore } from "./source.js";
import { withholdExecute } from "./tools.js";
import { Trials } from "./trials.js";
import { overwriteField, removeEcho, sortCopy, wrapInList } from "./writes.js";

/** `unmetered-model` and `sdk-tool` come with their fixes, which rest on what only the reader has seen. */
const FIXERS: { [C in Finding["code"]]?: Fixer<C> } = {
  "type-error": mendTypeError,
  "unknown-node": respellNode,
  "unknown-field": respellField,
  "unreachable-node": reachNode,
  "dead-end": addEdge,
  "route-mismatch": addRow,
  "unused-route": removeRow,
  "no-exit": limitLoop,
  "unbounded-loop": limitLoop,
  "data-bound": limitLoop,
  "unbounded-fanout": limitFanOut,
  "runs-twice": joinBranches,
  "read-before-write": listInInput,
  "update-type": wrapInList,
  "state-echo": removeEcho,
  "state-mutation": sortCopy,
  "no-op-write": overwriteField,
  "unstable-question": keepOnce,
  "foreign-interrupt": interruptRun,
  "unapproved-tool": withholdExecute,
  "bad-ignore": respellIgnore,
  "no-default-export": exportAsDefault,
};

/** How other generators mark their output. */
const GENERATED = /@generated\b|\bDO NOT EDIT\b/;

function keyOf({ code, file, line, column, message }: Diagnostic): string {
  return [code, file, line, column, message].join();
}

/** `file` is the spec, under its path in the program. */
export function withFixes(
  { analysis, findings, diagnostics }: CheckedSpec,
  program: Program,
  file: string,
): Diagnostic[] {
  if (diagnostics.length === 0) return diagnostics;
  const sources = new Sources(program, program.getSourceFile(file)!);
  const analyses = analysis ? analysesIn(analysis) : [];
  const trials = new Trials(analyses);
  const graphs = new Map(analyses.flatMap(({ graph, findings: own }) => own.map((one) => [one, graph] as const)));
  const causes = groupBy(findings, (one) => keyOf(diagnosticOf(one)));
  return diagnostics.map((diagnostic) => {
    const { fixes: own, ...rest } = diagnostic;
    const alike = causes.get(keyOf(diagnostic)) ?? [];
    const found = alike.at(-1);
    const all = own ?? (found ? fixesOf(found, { sources, analyses, alike, trials, graph: graphs.get(found) }) : []);
    const fixes = all.filter(({ edits }) => edits.every((edit) => mayEdit(sources, edit)));
    return fixes.length > 0 ? { ...rest, fixes } : rest;
  });
}

function fixesOf(found: Finding, setting: Setting): Fix[] {
  try {
    return (FIXERS[found.code] as Fixer<Finding["code"]> | undefined)?.(found, setting) ?? [];
  } catch (error) {
    // A fault in a fix must not take the finding away.
    if (process.env.GRAPHC_DEBUG) throw error;
    return [];
  }
}

function mayEdit(sources: Sources, edit: Edit): boolean {
  const file = fileOf(sources, edit);
  if (!file || /[\\/]node_modules[\\/]/.test(edit.file)) return false;
  return sourceOf(file.text) === undefined && !GENERATED.test(file.text.slice(0, file.getStart()));
}
