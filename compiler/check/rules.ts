// Each rule must hold in every run.
import { finding, type Finding } from "../diagnostics/messages.js";
import { describeTest } from "../diagnostics/test-words.js";
import type { Fault, Step } from "../diagnostics/wording/rules.js";
import type { Span } from "../graph/graph.js";
import { nameOf, type Rule, type RuleKey } from "../graph/rules.js";
import { isWhole, type Analysis } from "./analysis.js";
import { verdictOn, type Counterexample, type Turn } from "./rules/index.js";
import { mayWriteNaN } from "./rules/tested.js";

export function checkRules(analysis: Analysis): Finding[] {
  const { graph, flow } = analysis;
  return (isWhole(analysis) ? (graph.rules ?? []) : []).flatMap((rule) => {
    const verdict = verdictOn(analysis, rule);
    if (verdict.is === "proved") return [];
    const node = nameOf(rule.node);
    const spanOf = (key: RuleKey | undefined): Span => (key && rule.spans[key]) ?? rule.span;
    if (verdict.is === "unproved") {
      const key = rule.when?.isFollowed === false && verdict.run?.key === "when" ? "when" : unfollowed(rule);
      return finding("unproved-rule", spanOf(key), { node, key });
    }
    const { run, isRough } = verdict;
    const fault = faultOf(rule, run);
    return finding("broken-rule", spanOf(fault.kind === "unknown" ? undefined : fault.kind), {
      node,
      fault,
      path: run?.path ?? [],
      steps: run?.turns.map(stepOf) ?? [],
      preset: run?.preset ?? [],
      isLater: run?.isLater ?? false,
      isRoot: flow.entry.kind === "root",
      unless: rule.unless?.text,
      isRough,
      isByNaN: mayWriteNaN(graph) && verdictOn(analysis, rule, { ignoresNaN: true }).is === "proved",
    });
  });
}

function unfollowed({ unless }: Rule): "when" | "unless" {
  return unless?.isFollowed === false ? "unless" : "when";
}

function faultOf(rule: Rule, run: Counterexample["run"]): Fault {
  if (!run) return { kind: "unknown" };
  const { spoilt, barred } = run.history;
  const after = rule.after.map(nameOf);
  if (run.key === "notAfter") return { kind: "notAfter", barred: barred! };
  if (run.key === "when") return { kind: "when", text: rule.when!.text };
  if (run.key === "followedBy") return { kind: "followedBy", nodes: rule.followedBy.map(nameOf) };
  if (!spoilt) return { kind: "after", after };
  if (spoilt.kind === "run") return { kind: "fresh", after };
  return {
    kind: "unchanged",
    after,
    writer: spoilt.node,
    field: spoilt.field,
    at: spoilt.span,
    cause: spoilt.kind,
  };
}

function stepOf(turn: Turn): Step {
  if (turn.kind !== "test") return turn;
  const { node, isRouter, literal, graph } = turn;
  return { kind: "test", node, isRouter, text: describeTest({ ...literal, holds: true }, graph), holds: literal.holds };
}
