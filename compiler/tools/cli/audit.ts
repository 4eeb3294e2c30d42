import { audit } from "../../langgraph/audit/index.js";
import type { AuditSummary } from "../../langgraph/audit/report.js";
import { printable } from "../../diagnostics/pretty.js";
import { describeWorstCase, listOf, plural, shownCalls } from "../../diagnostics/words.js";
import { fails } from "../../diagnostics/report.js";
import { Disk } from "../../project/disk/index.js";
import type { CheckFlags } from "./check.js";
import { countFindings, printDiagnostics, reportText } from "../terminal/print.js";

export async function auditCommand(paths: string[], flags: CheckFlags): Promise<number> {
  const report = await audit(paths);
  const { diagnostics, graphs } = report;
  if (flags.format === "pretty") {
    printDiagnostics(diagnostics);
    for (const graph of graphs) console.log(printable(describe(graph)));
    console.log(`${plural(graphs.length, "graph")}, ${countFindings(diagnostics) || "no findings"}`);
  } else process.stdout.write(reportText(report, flags.format, new Disk()));
  return Number(fails(diagnostics, flags.denyWarnings));
}

function describe({ file, line, name, nodes, bounds, cost, unread: [reason], opaque }: AuditSummary): string {
  const verdict = reason ? `not read in full: ${reason}` : describeWorstCase(bounds.steps, shownCalls(cost));
  const unseen =
    opaque.length > 0 ? `; cannot tell what ${listOf(opaque)} ${opaque.length > 1 ? "return" : "returns"}` : "";
  return `${file}:${line} ${name}: ${plural(nodes.length, "node")}, ${verdict}${unseen}`;
}
