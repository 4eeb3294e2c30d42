// Hover and code lens: the most that a node can cost, and why its loops end. A spec with an error has neither.
import path from "node:path";
import type * as lsp from "vscode-languageserver/node";
import type { Analysis } from "../../check/analysis.js";
import { reasonsOf } from "../../check/reasons.js";
import { hasErrors } from "../../diagnostics/diagnostic.js";
import { printable } from "../../diagnostics/printable.js";
import { atMost, describeCalls, describeWorstCase, plural, quote, shownCalls } from "../../diagnostics/words.js";
import { groupBy, memo } from "../../graph/collections.js";
import type { Span } from "../../graph/span.js";
import type { Reason } from "../../graph/proof.js";
import { costsOf } from "../costs.js";
import { mentionsAt, specsFor, type ReadSpec } from "./names/find.js";
import { idOf } from "./names/mentions.js";
import type { Session } from "./session.js";

interface WorstCase {
  id: string;
  span: Span;
  /** Its path in the spec, such as "sub/inner", and that spec's name if it is another file. */
  title: string;
  isOwn: boolean;
  figures: string;
  loops: Reason[];
}

/** By node: the loops that it is on, or else those among the nodes that it can come round with. */
function loopFinder(analysis: Analysis): (node: string) => Reason[] {
  const { flow } = analysis;
  const reasons = reasonsOf(analysis);
  const regions = flow.regions.filter(({ length }) => length > 1).map((region) => new Set(flow.namesOn(region)));
  return (node) => {
    const own = reasons.filter(({ cycle }) => cycle.includes(node));
    const around = regions.filter((region) => region.has(node));
    return own.length > 0 ? own : reasons.filter(({ cycle }) => around.some((region) => region.has(cycle[0]!)));
  };
}

function worstCasesOf({ analysis: root, compiled, candidate }: ReadSpec, real: string): WorstCase[] {
  if (hasErrors(compiled.diagnostics)) return [];
  const loopsIn = memo(loopFinder);
  const count = (n: number): number | null => (Number.isSafeInteger(n) ? n : null);
  return costsOf(root, 1, 1).map(({ node, visits, attempts, analysis, declared }) => {
    const tries = attempts === visits ? [] : [atMost(count(attempts), "attempt")];
    const calls = root.cost.byNode[node] ?? null;
    const figures = [atMost(count(visits), "visit"), ...tries, calls === 0 ? "no model calls" : describeCalls(calls)];
    return {
      id: idOf(analysis.graph, declared),
      span: declared.span,
      title: candidate.real === real ? quote(node) : `${quote(node)} in ${path.basename(candidate.file)}`,
      isOwn: candidate.real === real && analysis === root,
      figures: figures.join(" · "),
      loops: loopsIn(analysis)(declared.name),
    };
  });
}

export function hoverAt(session: Session, cursor: Span): lsp.Hover | null {
  const found = mentionsAt(session, cursor);
  const cases = found.flatMap(({ spec, mention }) =>
    worstCasesOf(spec, cursor.file).filter(({ id }) => id === mention.id),
  );
  if (cases.length === 0) return null;
  const sections = cases.map(({ title, figures, loops }) => [
    `${title}, in one call: ${figures}`,
    ...loops.map(({ cycle, why, span }) => {
      return `The loop ${[...cycle, cycle[0]].join(" → ")} ${why} (${path.basename(span.file)}:${span.line}).`;
    }),
  ]);
  // The names and the code in it are the user's, and are not to be read as Markdown.
  const value = sections.flat().map(printable).join("\n\n");
  return { contents: { kind: "plaintext", value }, range: session.documents.rangeOf(found[0]!.mention.span) };
}

export function lensesIn(session: Session, real: string): lsp.CodeLens[] {
  const lens = (span: Span, title: string): lsp.CodeLens => ({
    // A lens belongs to one line, and the span of an agent's node is a whole call.
    range: session.documents.rangeOf(
      span.endLine > span.line ? { ...span, endLine: span.line, endColumn: span.column } : span,
    ),
    command: { title: printable(title), command: "" },
  });
  const specs = [...specsFor(session, real)].filter(({ compiled }) => !hasErrors(compiled.diagnostics));
  const whole = specs.flatMap(({ candidate, analysis: { graph, bounds, cost } }) =>
    candidate.real === real && graph.span.file === real
      ? lens(graph.span, describeWorstCase(bounds.steps, shownCalls(cost, graph.isMetered)))
      : [],
  );
  const cases = specs.flatMap((spec) => worstCasesOf(spec, real)).filter(({ span }) => span.file === real);
  const byLine = groupBy(cases, ({ span }) => span.line);
  const ofNodes = cases.map(({ span, title, isOwn, figures, loops }) => {
    const whys = [...new Set(loops.map(({ why }) => why))];
    const more = whys.length > 1 ? [`and ${plural(whys.length - 1, "more reason")}`] : [];
    const text = [figures, ...whys.slice(0, 1).map((why) => `its loop ${why}`), ...more].join(" · ");
    return lens(span, isOwn && byLine.get(span.line)!.length === 1 ? text : `${title}: ${text}`);
  });
  return [...whole, ...ofNodes];
}
