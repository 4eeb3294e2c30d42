// Finds the boxes and arrows that diagnostics are about.
import type { Diagnostic, Span } from "../diagnostics/diagnostic.js";
import { quote } from "../diagnostics/words.js";
import { legible } from "../diagnostics/legible.js";
import type { Arrow, Box, Part, Scope } from "./picture.js";

type Found = { scope: Scope; part: Box | Arrow; span: Span };

function contains(outer: Span, inner: Span): boolean {
  return (
    outer.file === inner.file &&
    (inner.line - outer.line || inner.column - outer.column) >= 0 &&
    (outer.endLine - inner.endLine || outer.endColumn - inner.endColumn) >= 0
  );
}

function nameOf(part: Box | Arrow): string {
  return ("from" in part ? part.from : part).path.at(-1)!;
}

function mark(part: Part, { severity, code }: Diagnostic, isLabelled = true): void {
  if (part.fault !== "error" && severity !== "info") part.fault = severity;
  const note = `${severity}: ${code}`;
  if (isLabelled && !part.notes.includes(note)) part.notes.push(note);
}

function markCycle({ arrows }: Scope, diagnostic: Diagnostic, cycle: readonly string[]): boolean {
  const next = new Map(cycle.map((name, at) => [name, cycle[(at + 1) % cycle.length]]));
  const loop = arrows.filter(({ from, to }) => next.get(nameOf(from)) === nameOf(to));
  for (const arrow of loop) {
    mark(arrow, diagnostic, nameOf(arrow.to) === cycle[0]);
    mark(arrow.from, diagnostic, false);
  }
  return loop.some(({ to }) => nameOf(to) === cycle[0]);
}

/** The parts with the narrowest span around a diagnostic. Of those that share a helper, the message may name one. */
function partsAt(all: readonly Found[], diagnostic: Diagnostic): Found[] {
  const around = all.filter(({ span }) => contains(span, diagnostic));
  const named = around.filter(({ part }) => diagnostic.message.includes(quote(nameOf(part))));
  const found = named.length > 0 ? named : around;
  const narrowest = found.reduce((best, one) => (contains(best!.span, one.span) ? one : best), found[0]);
  return found.filter(({ span }) => contains(narrowest!.span, span));
}

/** Marks the parts at fault. Returns a line for each diagnostic that is about none of them. */
export function markFaults(scopes: readonly Scope[], diagnostics: readonly Diagnostic[]): string[] {
  const all = scopes.flatMap((scope) =>
    [...scope.boxes, ...scope.arrows].flatMap((part) => part.spans.map((span) => ({ scope, part, span }))),
  );
  return diagnostics.flatMap((diagnostic) => {
    const { code, severity, message, cycle } = diagnostic;
    const found = partsAt(all, diagnostic);
    // Every message about a node that has no span of its own starts with the node's name.
    const subjects = found.length > 0 ? found : all.filter(({ part }) => "id" in part && isSubject(part, diagnostic));
    const homes = subjects.length > 0 ? new Set(subjects.map(({ scope }) => scope)) : scopes.slice(-1);
    if (cycle && [...homes].filter((scope) => markCycle(scope, diagnostic, cycle)).length > 0) return [];
    for (const { part } of subjects) mark(part, diagnostic);
    if (code === "write-conflict") {
      const writers = message.slice(0, message.lastIndexOf(" write "));
      for (const { boxes } of homes)
        for (const box of boxes) if (writers.includes(quote(nameOf(box)))) mark(box, diagnostic);
    }
    return subjects.length > 0 ? [] : legible(`${severity}: ${code}: ${message}`);
  });
}

function isSubject(box: Box, { message, file }: Diagnostic): boolean {
  return box.spans.some((span) => span.file === file) && message.startsWith(`${quote(nameOf(box))} `);
}
