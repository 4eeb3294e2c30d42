import type { Ignore } from "../graph/graph.js";
import type { Diagnostic } from "./diagnostic.js";
import { CODES, diagnosticOf, finding, type Finding } from "./messages.js";

function isValid({ code, reason }: Ignore): boolean {
  return Boolean(reason) && CODES.some((known) => known === code);
}

export function badIgnores(ignores: readonly Ignore[]): Finding[] {
  return ignores
    .filter((one) => !isValid(one))
    .map(({ span, code, reason }) => finding("bad-ignore", span, { code: reason ? code : undefined }));
}

/** Drops the warnings that a comment silences. An error cannot be silenced, and says so. */
export function applyIgnores(diagnostics: readonly Diagnostic[], ignores: readonly Ignore[]): Diagnostic[] {
  const valid = ignores.filter(isValid);
  const isCovered = ({ code, file, line }: Diagnostic): boolean =>
    valid.some((one) => one.code === code && one.span.file === file && one.lines[0] <= line && line <= one.lines[1]);
  const note = "graphc-ignore silences warnings, and this is an error";
  return [
    ...diagnostics.flatMap((one) => {
      if (!isCovered(one)) return one;
      return one.severity === "error" ? { ...one, notes: [...(one.notes ?? []), note] } : [];
    }),
    ...badIgnores(ignores).map(diagnosticOf),
  ];
}
