import type { Edit, Span } from "../graph/span.js";
import type { Code } from "./messages.js";

export type { Span };

/** An `info` is a note, and never fails a run. */
export type Severity = "error" | "warning" | "info";

/** One finding, in words. */
export interface Diagnostic extends Span {
  code: Code;
  severity: Severity;
  message: string;
  /** A few words to put under the span. */
  label?: string;
  /** The nodes of a loop, in order. */
  cycle?: string[];
  /** The nodes on a way to the fault, from the start. */
  path?: string[];
  notes?: string[];
  help?: string;
  fixes?: Fix[];
}

export interface Fix {
  title: string;
  /** It has one plain meaning, so it may be applied without asking. */
  safe: boolean;
  edits: Edit[];
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

/** With every path in it changed, those of its fixes too. */
export function withPaths<D extends Span & { fixes?: Fix[] }>(diagnostic: D, change: (file: string) => string): D {
  const moved = <T extends Span>(one: T): T => ({ ...one, file: change(one.file) });
  const fixes = diagnostic.fixes?.map((fix) => ({ ...fix, edits: fix.edits.map(moved) }));
  return { ...moved(diagnostic), ...(fixes && { fixes }) };
}

/** In the order of the source, and each once: a helper or a subgraph may be read for several specs. */
export function tidy(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const unique = new Map(
    diagnostics.map((one) => [[one.code, one.file, one.line, one.column, one.message].join(), one]),
  );
  return [...unique.values()].sort((a, b) =>
    a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1,
  );
}
