import { audit, type AuditSummary } from "../../langgraph/audit/index.js";
import { printable } from "../../diagnostics/pretty.js";
import { listOf, plural } from "../../diagnostics/words.js";
import { fails } from "../../diagnostics/report.js";
import { Disk } from "../../project/disk/index.js";
import type { CheckFlags } from "./check.js";
import { atMost, countFindings, printDiagnostics, reportText } from "../terminal/print.js";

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

function describe({ file, line, name, nodes, bounds: { steps }, unread: [reason], opaque }: AuditSummary): string {
  const verdict = reason ? `not read in full: ${reason}` : atMost(steps, "step");
  const unseen =
    opaque.length > 0 ? `; cannot tell what ${listOf(opaque)} ${opaque.length > 1 ? "return" : "returns"}` : "";
  return `${file}:${line} ${name}: ${plural(nodes.length, "node")}, ${verdict}${unseen}`;
}
