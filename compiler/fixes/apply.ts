// Applies fixes to text. It loads nothing of TypeScript.
import type { Diagnostic, Fix } from "../diagnostics/diagnostic.js";
import type { Edit } from "../graph/span.js";

export interface Chosen {
  diagnostic: Diagnostic;
  fix: Fix;
}

function compare(line: number, column: number, otherLine: number, otherColumn: number): number {
  return line - otherLine || column - otherColumn;
}

/** Edits that only touch count too: two insertions at one place may be the same import. */
function clash(a: Edit, b: Edit): boolean {
  const endsBefore = (one: Edit, other: Edit): boolean =>
    compare(one.endLine, one.endColumn, other.line, other.column) < 0;
  return !endsBefore(a, b) && !endsBefore(b, a);
}

/** The safe fixes that can be applied together. One that overlaps an earlier one is left for the next check. */
export function chooseSafe(diagnostics: readonly Diagnostic[]): Chosen[] {
  const taken = new Map<string, Edit[]>();
  const placesOf = ({ file, line, endLine }: Edit): string[] =>
    Array.from({ length: endLine - line + 1 }, (_, at) => `${line + at} ${file}`);
  const isFree = (edit: Edit): boolean =>
    placesOf(edit).every((place) => !taken.get(place)?.some((other) => clash(edit, other)));
  return diagnostics.flatMap((diagnostic) => {
    const fix = diagnostic.fixes?.find(({ safe }) => safe);
    if (!fix?.edits.every(isFree)) return [];
    for (const edit of fix.edits)
      for (const place of placesOf(edit)) if (!taken.get(place)?.push(edit)) taken.set(place, [edit]);
    return { diagnostic, fix };
  });
}

/** `text` has no byte order mark, and the edits are all of its file. Insertions at one place keep their order. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const starts = [
    0,
    ...Array.from(text.matchAll(/\r\n|[\n\r\u2028\u2029]/g), ({ index, 0: end }) => index + end.length),
  ];
  const inOrder = edits.toSorted(
    (a, b) => compare(a.line, a.column, b.line, b.column) || compare(a.endLine, a.endColumn, b.endLine, b.endColumn),
  );
  let [result, done] = ["", 0];
  for (const edit of inOrder) {
    const [from, to] = [starts[edit.line - 1]! + edit.column - 1, starts[edit.endLine - 1]! + edit.endColumn - 1];
    if (!(done <= from && from <= to && to <= text.length))
      throw new RangeError(`the edit at ${edit.file}:${edit.line}:${edit.column} overlaps another, or is past the end`);
    result += text.slice(done, from) + edit.text;
    done = to;
  }
  return result + text.slice(done);
}
