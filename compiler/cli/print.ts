import fs from "node:fs";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { printable, renderPretty } from "../diagnostics/pretty.js";
import { plural } from "../diagnostics/words.js";
import type { GraphSummary } from "../project/report.js";

export function hasColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY && TERM !== "dumb");
}

export function printDiagnostics(
  diagnostics: readonly Diagnostic[],
  stream: NodeJS.WriteStream = process.stdout,
): void {
  const read = (file: string): string | undefined => (fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined);
  for (const diagnostic of diagnostics)
    stream.write(`${renderPretty(diagnostic, { colour: hasColour(stream), read })}\n\n`);
}

export function describeGraph({ file, nodes, bounds: { steps } }: GraphSummary): string {
  return `${printable(file)}: ${plural(nodes.length, "node")}, ${steps === null ? "no bound on steps" : `at most ${plural(steps, "step")}`}`;
}

/** Such as "1 error, 2 warnings", or nothing when there is neither. */
export function countFindings(diagnostics: readonly Diagnostic[]): string {
  return (["error", "warning"] as const)
    .map((severity) => [diagnostics.filter((one) => one.severity === severity).length, severity] as const)
    .flatMap(([count, severity]) => (count > 0 ? plural(count, severity) : []))
    .join(", ");
}
