// What `graphc explain SPEC` prints: why each loop ends, what was not followed, and the most that each node can run.
import path from "node:path";
import stringWidth from "string-width";
import { analysesIn, type Analysis } from "../../check/analysis.js";
import { gapsOf } from "../../check/gaps.js";
import { printable } from "../../diagnostics/pretty.js";
import { describeGap, plural } from "../../diagnostics/words.js";
import { reasonsOf } from "../../check/reasons.js";
import type { Span } from "../../graph/span.js";

interface NodeCost {
  node: string;
  visits: number;
  attempts: number;
}

export function explanationOf(analysis: Analysis, file: string, cwd: string): string {
  const { steps } = analysis.bounds;
  const at = (span: Span): string => `(${printable(path.relative(cwd, span.file))}:${span.line})`;
  const loops = loopsOf(analysis, []).flatMap(({ cycle, why, span }) => [
    `  ${printable([...cycle, cycle[0]].join(" → "))}`,
    `    ${printable(why)} ${at(span)}`,
  ]);
  const gaps = analysesIn(analysis)
    .flatMap(({ graph }) => gapsOf(graph))
    .map((gap) => `  ${printable(describeGap(gap))} ${at(gap.span)}`);
  const count = (n: number): string => (Number.isSafeInteger(n) ? n.toLocaleString("en-US") : "no bound");
  const rows = costsOf(analysis, 1, 1).map(({ node, visits, attempts }) => [
    printable(node),
    count(visits),
    count(attempts),
  ]);
  return [
    `${printable(path.relative(cwd, file))}: one call ${steps === null ? "has no bound on its steps" : `ends within ${plural(steps, "step")}`}`,
    ...(analysis.termination.isExact
      ? []
      : ["The graph has too many states to explore, so these figures may be higher than any run gets."]),
    "",
    ...(loops.length > 0 ? ["Loops", ...loops] : ["There are no loops."]),
    "",
    ...(gaps.length > 0 ? ["Not followed", ...new Set(gaps), ""] : []),
    ...table([["Node", "Most visits", "Most attempts"], ...rows]),
  ].join("\n");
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

/** A node inside a subgraph runs again for each attempt of the node around it. */
function costsOf({ graph, bounds, children }: Analysis, entries: number, tries: number): NodeCost[] {
  const times = (...factors: number[]): number => (factors.includes(0) ? 0 : factors.reduce((a, b) => a * b));
  return graph.nodes.flatMap(({ name, attempts, child, callees }) => {
    const own = bounds.visits[name] ?? Infinity;
    const row = { node: name, visits: times(entries, own), attempts: times(tries, own, attempts ?? Infinity) };
    const inner = children.get(name)!.flatMap((analysis, at) => {
      const calls = child ? 1 : callees[at]!.most;
      return costsOf(analysis, times(row.visits, calls), times(row.attempts, calls));
    });
    return [row, ...inner.map((one) => ({ ...one, node: `${name}/${one.node}` }))];
  });
}

function table(rows: readonly string[][]): string[] {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => stringWidth(row[column]!))));
  const pad = (cell: string, column: number): string => " ".repeat(widths[column]! - stringWidth(cell));
  return rows.map((row) =>
    row.map((cell, column) => (column === 0 ? cell + pad(cell, 0) : pad(cell, column) + cell)).join("   "),
  );
}
