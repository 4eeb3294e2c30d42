// `graphc-ignore breaks-threads`. Only the author can know that no thread is affected, so it silences the errors that no
// `migrate` can cover. It speaks of one change, so a comment that the earlier file has too silences nothing.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnosticOf, type Finding } from "../diagnostics/messages.js";
import { coverOf } from "../diagnostics/wording/changes.js";
import { memo } from "../graph/collections.js";
import type { Ignore } from "../graph/graph.js";
import { readIgnores } from "../read/spec/ignores.js";
import { parseFile } from "../typescript/index.js";

type TextOf = (file: string) => string | undefined;

export function silenced(findings: readonly Finding[], textOf: TextOf, earlierTextOf: TextOf): Diagnostic[] {
  const [now, earlier] = [textOf, earlierTextOf].map((read) =>
    memo((file: string): Ignore[] =>
      readIgnores(parseFile(file, read(file) ?? "")).filter(({ code, reason }) => code === "breaks-threads" && reason),
    ),
  );
  return findings.flatMap((found) => {
    const diagnostic = diagnosticOf(found);
    const { file, line, severity, notes = [] } = diagnostic;
    const comments = now!(file).filter(({ lines }) => lines[0] <= line && line <= lines[1]);
    if (found.code !== "breaks-threads" || comments.length === 0) return diagnostic;
    const noting = (note: string): Diagnostic => ({ ...diagnostic, notes: [...notes, note] });
    if (severity === "error" && coverOf(found.params.breakage, found.params.isRaised))
      return noting("graphc-ignore does not silence what `migrate` can cover");
    const isNew = comments.some(({ reason }) => !earlier!(file).some((one) => one.reason === reason));
    return isNew ? [] : noting(`the graphc-ignore here is at ${found.params.ref} too, so it was for an earlier change`);
  });
}
