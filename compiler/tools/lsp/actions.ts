// The fixes of diagnostics, as code actions.
import * as lsp from "vscode-languageserver/node";
import type { Fix } from "../../diagnostics/diagnostic.js";
import { chooseSafe } from "../../fixes/apply.js";
import type { Located } from "../../project/located.js";
import { toProtocol } from "./diagnostics.js";
import type { Documents } from "./documents.js";

export const FIX_ALL = `${lsp.CodeActionKind.SourceFixAll}.graphc`;

function isBefore(a: lsp.Position, b: lsp.Position): boolean {
  return (a.line - b.line || a.character - b.character) < 0;
}

/** `diagnostics` are all those of the file. */
export function actionsFor(
  { range, context: { only } }: lsp.CodeActionParams,
  diagnostics: readonly Located[],
  documents: Documents,
): lsp.CodeAction[] {
  const isWanted = (kind: string): boolean => only?.some((one) => `${kind}.`.startsWith(one && `${one}.`)) ?? false;
  const touches = (diagnostic: Located): boolean => {
    const { start, end } = documents.rangeOf(diagnostic);
    return !isBefore(end, range.start) && !isBefore(range.end, start);
  };
  const quickFix = (diagnostic: Located, { title, safe, edits }: Fix): lsp.CodeAction => ({
    title,
    kind: lsp.CodeActionKind.QuickFix,
    diagnostics: diagnostic.isTypeScripts ? [] : [toProtocol(diagnostic, documents)],
    isPreferred: safe,
    edit: documents.workspaceEdit(edits),
  });
  const here = !only || isWanted(lsp.CodeActionKind.QuickFix) ? diagnostics.filter(touches) : [];
  const actions = here.flatMap((diagnostic) => diagnostic.fixes?.map((fix) => quickFix(diagnostic, fix)) ?? []);
  // It is about the whole file, so it is not offered unasked at each place.
  const safe = isWanted(FIX_ALL) ? chooseSafe(diagnostics).flatMap(({ fix }) => fix.edits) : [];
  if (safe.length === 0) return actions;
  return [...actions, { title: "Apply graphc's safe fixes", kind: FIX_ALL, edit: documents.workspaceEdit(safe) }];
}
