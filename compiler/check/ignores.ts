import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { CODES, diagnose } from "../diagnostics/messages.js";
import type { Ignore } from "../graph/graph.js";

/** Drops the warnings that a comment silences. An error cannot be silenced, and says so. */
export function applyIgnores(diagnostics: readonly Diagnostic[], ignores: readonly Ignore[]): Diagnostic[] {
  const problemOf = ({ code, reason }: Ignore): string | undefined => {
    if (code === undefined || !reason) return "it needs a code and a reason";
    return (CODES as string[]).includes(code) ? undefined : `there is no diagnostic named ${JSON.stringify(code)}`;
  };
  const isCovered = ({ code, file, line }: Diagnostic): boolean =>
    ignores.some(
      (one) =>
        !problemOf(one) && one.code === code && one.span.file === file && one.lines[0] <= line && line <= one.lines[1],
    );
  return [
    ...diagnostics.flatMap((one) => {
      if (!isCovered(one)) return one;
      return one.severity === "error"
        ? { ...one, notes: [...(one.notes ?? []), "graphc-ignore silences warnings, and this is an error"] }
        : [];
    }),
    ...ignores.flatMap((one) => (problemOf(one) ? diagnose("bad-ignore", one.span, { problem: problemOf(one)! }) : [])),
  ];
}
