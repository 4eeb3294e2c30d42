import { audit, type AuditSummary } from "../../langgraph/audit/index.js";
import { printable } from "../../diagnostics/pretty.js";
import { listOf, plural } from "../../diagnostics/words.js";
import { fails } from "../../diagnostics/report.js";
import { printReport, type CheckFlags } from "./check.js";
import { countFindings, printDiagnostics } from "../terminal/print.js";

export async function auditCommand(paths: string[], flags: CheckFlags): Promise<number> {
  const report = await audit(paths);
  if (flags.format !== "pretty") return printReport(report, flags);
  const { diagnostics, graphs } = report;
  printDiagnostics(diagnostics);
  for (const graph of graphs) console.log(printable(describe(graph)));
  console.log(`${plural(graphs.length, "graph")}, ${countFindings(diagnostics) || "no findings"}`);
  return Number(fails(diagnostics, flags.denyWarnings));
}

function describe({ file, line, name, nodes, bounds: { steps }, unread: [reason], opaque }: AuditSummary): string {
  const verdict = reason
    ? `not read in full: ${reason}`
    : steps === null
      ? "no bound on steps"
      : `at most ${plural(steps, "step")}`;
  const unseen =
    opaque.length > 0 ? `; cannot tell what ${listOf(opaque)} ${opaque.length > 1 ? "return" : "returns"}` : "";
  return `${file}:${line} ${name}: ${plural(nodes.length, "node")}, ${verdict}${unseen}`;
}
