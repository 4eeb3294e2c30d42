import stringWidth from "string-width";
import picocolors from "picocolors";
import { remarksOf, type Finding } from "./finding.js";
import { printable } from "./printable.js";

export { printable };

export interface PrettyOptions {
  colour: boolean;
  /** The text of a file, for the excerpt. */
  read: (file: string) => string | undefined;
}

export function renderPretty(diagnostic: Finding, { colour, read }: PrettyOptions): string {
  const { code, severity, message, file, line, column, endLine, endColumn, label, cycle } = diagnostic;
  const paint = picocolors.createColors(colour);
  const accent = { error: paint.red, warning: paint.yellow, info: paint.cyan }[severity];
  const margin = " ".repeat(String(line).length);
  const gutter = (text = ""): string => `${margin} ${paint.dim("│")} ${text}`.trimEnd();
  const lines = [
    `${paint.bold(accent(`${severity}[${code}]`))}${paint.bold(`: ${printable(message)}`)}`,
    `${margin} ${paint.dim("┌─")} ${printable(file)}:${line}:${column}`,
  ];

  const source = read(file)
    ?.replace(/^\uFEFF/, "")
    .split(/\r\n|[\n\r\u2028\u2029]/)[line - 1];
  if (source !== undefined) {
    const width = (from: number, to?: number): number => stringWidth(printable(source.slice(from, to)));
    const marks = "^".repeat(Math.max(1, width(column - 1, endLine === line ? endColumn - 1 : undefined)));
    const underline = " ".repeat(width(0, column - 1)) + accent(`${marks} ${printable(label ?? "")}`.trimEnd());
    lines.push(gutter(), `${paint.dim(`${line} │`)} ${printable(source)}`, gutter(underline));
  }
  if (cycle) lines.push(gutter(), ...drawCycle(cycle.map(printable)).map((row) => gutter(`  ${row}`)));
  const remarks = remarksOf(diagnostic);
  if (remarks.length > 0)
    lines.push(gutter(), ...remarks.map((remark) => `${margin} ${paint.dim("=")} ${printable(remark)}`));
  return lines.join("\n");
}

function drawCycle(nodes: readonly string[]): string[] {
  if (nodes.length === 1) return [`┌─▶ ${nodes[0]}`, "└───┘"];
  const shown = nodes.length > 12 ? [...nodes.slice(0, 6), `… ${nodes.length - 11} more`, ...nodes.slice(-5)] : nodes;
  return shown.map((node, index) => `${index === 0 ? "┌─▶" : index === shown.length - 1 ? "└──" : "│  "} ${node}`);
}
