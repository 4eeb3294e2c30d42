// Each rule of a graph with its verdict, for `explain` and `dev`.
import { analysesIn, type Analysis } from "../check/analysis.js";
import { describeRule } from "../diagnostics/rule-words.js";
import { uniqueBy } from "../graph/collections.js";
import type { Span } from "../graph/graph.js";
import { nameOf, rulesIn } from "../graph/rules.js";

export interface ShownRule {
  node: string;
  /** It follows the node's name. */
  text: string;
  verdict: string;
  span: Span;
}

/** `analysis` has no errors, so no rule is broken. */
export function rulesOf(analysis: Analysis): ShownRule[] {
  const unproved = analysesIn(analysis).flatMap(({ findings }) =>
    findings.filter(({ code }) => code === "unproved-rule"),
  );
  const isAt = ({ file, line, column }: Span): boolean =>
    unproved.some((one) => one.file === file && one.line === line && one.column === column);
  const all = rulesIn(analysis.graph).map(({ rule, around }) => ({
    node: nameOf([...around, ...rule.node]),
    text: `runs ${describeRule(rule, around).join(", ")}`,
    verdict: Object.values(rule.spans).some(isAt) ? "enforced, but not proved" : "proved and enforced",
    span: rule.span,
  }));
  return uniqueBy(all, (one) => JSON.stringify(one));
}
