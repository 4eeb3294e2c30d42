// What `graphc explain SPEC` prints: why each loop ends, the rules, what was not followed, and the most of each node.
import path from "node:path";
import { analysesIn, type Analysis } from "../../check/analysis.js";
import { gapsOf } from "../../check/gaps.js";
import { printable } from "../../diagnostics/pretty.js";
import { describeCalls, describeGap, plural, shownCalls } from "../../diagnostics/words.js";
import { reasonsOf } from "../../check/reasons.js";
import { START, type Span } from "../../graph/graph.js";
import { costsOf } from "../costs.js";
import { rulesOf } from "../rules.js";
import { table } from "../terminal/table.js";
import { sectionsOnCalls } from "./model-calls.js";

export function explanationOf(analysis: Analysis, file: string, cwd: string): string {
  const { steps } = analysis.bounds;
  const calls = shownCalls(analysis.cost, analysis.graph.isMetered);
  const at = (span: Span): string => `(${printable(path.relative(cwd, span.file))}:${span.line})`;
  const loops = loopsOf(analysis, []).flatMap(({ cycle, why, span }) => [
    `  ${printable([...cycle, cycle[0]].join(" → "))}`,
    `    ${printable(why)} ${at(span)}`,
  ]);
  const gaps = analysesIn(analysis)
    .flatMap(({ graph }) => gapsOf(graph))
    .map((gap) => `  ${printable(describeGap(gap))} ${at(gap.span)}`);
  const rules = rulesOf(analysis).flatMap(({ node, text, verdict, span }) => [
    `  ${printable(`${node} ${text}`)}`,
    `    ${verdict} ${at(span)}`,
  ]);
  const sections = Object.entries({
    Rules: rules,
    "Not followed": [...new Set(gaps)],
    ...sectionsOnCalls(analysis, cwd, at),
  });
  const ending = steps === null ? "has no bound on its steps" : `ends within ${plural(steps, "step")}`;
  return [
    `${printable(path.relative(cwd, file))}: one call ${ending}${calls === undefined ? "" : `, and makes ${describeCalls(calls)}`}`,
    ...(analysis.termination.isExact
      ? []
      : ["The graph has too many states to explore, so these figures may be higher than any run gets."]),
    "",
    ...(loops.length > 0 ? ["Loops", ...loops] : ["There are no loops."]),
    "",
    ...sections.flatMap(([title, lines]) => (lines.length > 0 ? [title, ...lines, ""] : [])),
    ...table(rowsOf(analysis).map((row) => (calls === undefined ? row.slice(0, -1) : row))),
  ].join("\n");
}

function rowsOf(analysis: Analysis): string[][] {
  const { byNode } = analysis.cost;
  const count = (n: number): string => (Number.isSafeInteger(n) ? n.toLocaleString("en-US") : "no bound");
  const start = Object.hasOwn(byNode, START) ? [{ node: START, visits: 1, attempts: 1 }] : [];
  const rows = [...start, ...costsOf(analysis, 1, 1)].map(({ node, visits, attempts }) => [
    node === START ? "(start)" : printable(node),
    count(visits),
    count(attempts),
    byNode[node]?.toLocaleString("en-US") ?? "unknown",
  ]);
  return [["Node", "Most visits", "Most attempts", "Most model calls"], ...rows];
}

function loopsOf(analysis: Analysis, around: readonly string[]): ReturnType<typeof reasonsOf> {
  const own = reasonsOf(analysis).map((reason) => ({
    ...reason,
    cycle: reason.cycle.map((node) => [...around, node].join("/")),
  }));
  return [
    ...own,
    ...[...analysis.children].flatMap(([node, all]) => all.flatMap((child) => loopsOf(child, [...around, node]))),
  ];
}
