import path from "node:path";
import { withPaths, type Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Reportable } from "../../diagnostics/reportable.js";
import type { Format } from "../../diagnostics/formats.js";
import { renderGithub } from "../../diagnostics/github.js";
import { printable, renderPretty } from "../../diagnostics/pretty.js";
import { sarifLog } from "../../diagnostics/sarif.js";
import { describeWorstCase, plural, shownCalls } from "../../diagnostics/words.js";
import { Disk, repositoryOf } from "../../project/disk/index.js";
import { shownPath, type GraphSummary, type Report } from "../../diagnostics/report.js";
import { VERSION } from "../../project/toolchain.js";

export function hasColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return !NO_COLOR && (FORCE_COLOR ? !/^(0|false)$/.test(FORCE_COLOR) : Boolean(stream.isTTY) && TERM !== "dumb");
}

function diagnosticsText(diagnostics: readonly Diagnostic[], stream: NodeJS.WriteStream, disk: Disk): string {
  const options = { colour: hasColour(stream), read: (file: string) => disk.text(path.resolve(file)) };
  return diagnostics.map((diagnostic) => `${renderPretty(diagnostic, options)}\n\n`).join("");
}

export function printDiagnostics(
  diagnostics: readonly Diagnostic[],
  stream: NodeJS.WriteStream = process.stdout,
): void {
  if (diagnostics.length > 0) stream.write(diagnosticsText(diagnostics, stream, new Disk()));
}

export function describeGraph({ file, nodes, bounds, cost, metered }: GraphSummary): string {
  const worstCase = describeWorstCase(bounds.steps, shownCalls(cost, metered));
  return `${printable(file)}: ${plural(nodes.length, "node")}, ${worstCase}`;
}

/** Such as "1 error, 2 warnings, 1 note", or nothing when there is none. */
export function countFindings(diagnostics: readonly Diagnostic[]): string {
  return Object.entries({ error: "error", warning: "warning", info: "note" })
    .map(([severity, noun]) => [diagnostics.filter((one) => one.severity === severity).length, noun] as const)
    .flatMap(([count, noun]) => (count > 0 ? plural(count, noun) : []))
    .join(", ");
}

/** A report in any format. `more` are findings that only the formats for CI list with the rest, and `hints` are for people. */
export function reportText(
  report: Report,
  format: Format,
  disk: Disk,
  more: readonly Reportable[] = [],
  hints: readonly string[] = [],
): string {
  const { diagnostics, graphs } = report;
  const lines = (all: readonly string[]): string => all.map((line) => `${line}\n`).join("");
  if (format === "json") return lines([JSON.stringify(report, undefined, 2)]);
  const count = diagnostics.length > 0 ? [countFindings(diagnostics)] : [];
  if (format === "pretty")
    return (
      diagnosticsText(diagnostics, process.stdout, disk) + lines([...graphs.map(describeGraph), ...hints, ...count])
    );
  // CI places a finding by its path from the top of the repository.
  const root = repositoryOf(process.cwd(), disk) ?? "";
  const findings = [...diagnostics, ...more].map((one) => withPaths(one, (file) => shownPath(file, root)));
  if (format === "github") return lines([...findings.map(renderGithub), ...count]);
  return lines([JSON.stringify(sarifLog(findings, VERSION), undefined, 2)]);
}
