import { audit } from "../../langgraph/audit/index.js";
import type { AgentSummary, AuditReport, AuditSummary } from "../../langgraph/audit/report.js";
import { printable } from "../../diagnostics/pretty.js";
import type { Reportable } from "../../diagnostics/reportable.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { atMost, describeWorstCase, listOf, plural, shownCalls } from "../../diagnostics/words.js";
import { fails } from "../../diagnostics/report.js";
import { Disk } from "../../project/disk/index.js";
import type { CheckFlags } from "./check.js";
import { countFindings, printDiagnostics, reportText } from "../terminal/print.js";

export interface AuditFlags extends CheckFlags {
  baseline?: string;
  updateBaseline?: boolean;
  pruneBaseline?: boolean;
}

export async function auditCommand(paths: string[], flags: AuditFlags): Promise<number> {
  // Git sets the first for the hooks of a commit, and pre-commit the second for all of its own.
  if (flags.updateBaseline && (process.env.GIT_INDEX_FILE || process.env.PRE_COMMIT))
    throw new UsageError(
      "--update-baseline in a hook would accept every new finding; run it yourself, and commit the file",
    );
  const updateBaseline = flags.updateBaseline ? "all" : flags.pruneBaseline ? "prune" : undefined;
  const report = await audit(paths, { baseline: flags.baseline, updateBaseline });
  if (flags.format === "pretty") print(report);
  else process.stdout.write(reportText(report, flags.format, new Disk(), staleNotes(report.baseline)));
  return Number(fails(report.diagnostics, flags.denyWarnings));
}

function print({ diagnostics, graphs, agents = [], skipped = [], baseline }: AuditReport): void {
  printDiagnostics(diagnostics);
  const stale = staleNotes(baseline).map(({ file, message }) => `${file}: ${message}`);
  const built = skipped.map((file) => `${file}: skipped as built output; name it to audit it`);
  const lines = [...graphs.map(describe), ...agents.flatMap(describeAgent), ...built, ...stale];
  if (baseline?.updated) {
    const { added, removed } = baseline.updated;
    lines.push(`${baseline.file}: ${plural(added, "finding")} added, ${removed} removed`);
  } else if (stale.length > 0) lines.push(PRUNE);
  const counts = [
    graphs.length > 0 || agents.length === 0 ? plural(graphs.length, "graph") : "",
    agents.length > 0 ? plural(agents.length, "agent") : "",
    countFindings(diagnostics) || (baseline ? "no new findings" : "no findings"),
    baseline ? `${baseline.accepted.length} in the baseline` : "",
  ];
  for (const line of [...lines, counts.filter(Boolean).join(", ")]) console.log(printable(line));
}

const PRUNE = "run with --prune-baseline to drop what is no longer found, or it would be accepted if it came back";

function staleNotes(baseline: AuditReport["baseline"]): Reportable[] {
  return (baseline?.stale ?? []).map(({ file, graph, code, message }) => ({
    code: "stale-baseline",
    severity: "info",
    message: `no longer found in ${file} (${graph}): [${code}] ${message}`,
    help: PRUNE,
    file: baseline!.file,
    line: 1,
    column: 1,
    endLine: 1,
    endColumn: 1,
  }));
}

function describeAgent(agent: AgentSummary): string[] {
  const { file, line, name, kind, notes } = agent;
  return [`${file}:${line} ${name}: ${kind}, ${describeLimit(agent)}`, ...notes.map((note) => `  note: ${note}`)];
}

function describeLimit({ kind, boundedBy, turns, calls, recursionLimits }: AgentSummary): string {
  const most = calls === null ? atMost(turns, "turn") : atMost(calls, "model call");
  const set = recursionLimits.map(
    ({ file, line, steps }) => `${steps === null ? "set" : plural(steps, "step")} at ${file}:${line}`,
  );
  switch (boundedBy) {
    case "code":
      return calls === 0 ? "no model calls" : most;
    case "no-tools":
      return `${most}, as it has no tools`;
    case "breakpoint":
      return `${most} before it pauses`;
    case "recursionLimit":
      return `only recursionLimit is sure to bound its model calls (${[...set, `${kind === "createDeepAgent" ? "10,000" : 25} steps by default`].join(", ")})`;
    case "none":
      return "no bound on its model calls can be seen, and recursionLimit does not stop an entrypoint";
    case "unknown":
      return `cannot tell what bounds its model calls${set.length > 0 ? ` (recursionLimit: ${set.join(", ")})` : ""}`;
    default:
      return `${most}, by ${boundedBy}`;
  }
}

function describe({ file, line, name, nodes, bounds, cost, unread: [reason], opaque }: AuditSummary): string {
  const verdict = reason ? `not read in full: ${reason}` : describeWorstCase(bounds.steps, shownCalls(cost));
  const unseen =
    opaque.length > 0 ? `; cannot tell what ${listOf(opaque)} ${opaque.length > 1 ? "return" : "returns"}` : "";
  return `${file}:${line} ${name}: ${plural(nodes.length, "node")}, ${verdict}${unseen}`;
}
