// A table gives each code a default severity, the type of its parameters, and its words.
import type { OwnedGap } from "../graph/graph.js";
import type { Diagnostic, Fix, Severity, Span } from "./diagnostic.js";
import { describeGap } from "./words.js";

export type Wording = Partial<Omit<Diagnostic, "code" | "fixes" | keyof Span>> & { message: string };

type TableEntry<Params> = { severity: Severity; word: (params: Params, span: Span) => Wording };
type Table = Record<string, TableEntry<never>>;
type ParamsOf<Word> = Word extends (params: infer Params, span: Span) => unknown ? Params : never;
type Variant<Words> = { [Kind in keyof Words]: { kind: Kind } & ParamsOf<Words[Kind]> }[keyof Words];

/** What a check or a reader has found, as data. Its `code` tells the type of its `params`. */
export type FindingOf<T extends Table> = { [C in keyof T]: { code: C; params: ParamsOf<T[C]["word"]> } }[keyof T] &
  Span & {
    /** In the place of the table's. */
    severity?: Severity;
    /** The functions that were not followed in full, to which it may be due. */
    gaps?: OwnedGap[];
    fixes?: Fix[];
  };

export function entry<Params = undefined>(severity: Severity, word: TableEntry<Params>["word"]): TableEntry<Params> {
  return { severity, word };
}

/** Words for parameters that come in several forms. Each form has its key here as its `kind`. */
export function byKind<Words extends Record<string, (params: never) => unknown>>(words: Words) {
  return (params: Variant<Words>) => words[params.kind]!(params as never) as ReturnType<Words[keyof Words]>;
}

/** An error needs proof. What only may happen is a warning. */
export function level(sure: boolean): Severity {
  return sure ? "error" : "warning";
}

/** The functions that make a table's findings, and that put them into words. */
export function using<T extends Table>(
  table: T,
): {
  finding: <C extends keyof T>(code: C, span: Span, params: ParamsOf<T[C]["word"]>) => FindingOf<T>;
  diagnosticOf: (found: FindingOf<T>) => Diagnostic;
} {
  return {
    finding: (code, span, params) => ({ code, params, ...span }) as FindingOf<T>,
    diagnosticOf({ code, params, gaps = [], file, line, column, endLine, endColumn, ...rest }) {
      const span = { file, line, column, endLine, endColumn };
      const { severity, word } = table[code]!;
      const { notes: own = [], path, help, ...wording } = word(params as never, span);
      const notes = [...own, ...gaps.map(describeGap)];
      const remarks = { ...(help && { help }), ...(notes.length > 0 && { notes }), ...(path?.length && { path }) };
      return { code, severity, ...wording, ...span, ...remarks, ...rest } as Diagnostic;
    },
  };
}
