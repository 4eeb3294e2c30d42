import stringWidth from "string-width";
import picocolors from "picocolors";
import { remarksOf, type Reportable } from "./reportable.js";
import { printable } from "./printable.js";

export { printable };

export interface PrettyOptions {
  colour: boolean;
  /** The text of a file, for the excerpt. */
  read: (file: string) => string | undefined;
  /** How many characters of a line to show. A longer one is cut around the place. */
  longest?: number;
}

export function renderPretty(diagnostic: Reportable, { colour, read, longest = 160 }: PrettyOptions): string {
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
    const [before, place, after] = excerpt(source, column - 1, endLine === line ? endColumn - 1 : Infinity, longest);
    const marks = "^".repeat(Math.max(1, stringWidth(place)));
    const underline = " ".repeat(stringWidth(before)) + accent(`${marks} ${printable(label ?? "")}`.trimEnd());
    lines.push(gutter(), `${paint.dim(`${line} │`)} ${before}${place}${after}`, gutter(underline));
  }
  if (cycle) lines.push(gutter(), ...drawCycle(cycle.map(printable)).map((row) => gutter(`  ${row}`)));
  const remarks = remarksOf(diagnostic);
  if (remarks.length > 0)
    lines.push(gutter(), ...remarks.map((remark) => `${margin} ${paint.dim("=")} ${printable(remark)}`));
  return lines.join("\n");
}

/** What comes before a place in a line, the place, and what follows it. */
function excerpt(source: string, from: number, to: number, longest: number): [string, string, string] {
  const start = source.length > longest ? Math.max(0, from - Math.floor(longest / 3)) : 0;
  const end = start + longest;
  const [head, tail] = [start > 0 ? "…" : "", end < source.length ? "…" : ""];
  // A cut may fall within a surrogate pair.
  const part = (a: number, b: number): string => printable(source.slice(a, b).replace(/\p{Cs}/gu, ""));
  return [head + part(start, from), part(from, Math.min(to, end)), part(to, end) + tail];
}

function drawCycle(nodes: readonly string[]): string[] {
  if (nodes.length === 1) return [`┌─▶ ${nodes[0]}`, "└───┘"];
  const shown = nodes.length > 12 ? [...nodes.slice(0, 6), `… ${nodes.length - 11} more`, ...nodes.slice(-5)] : nodes;
  return shown.map((node, index) => `${index === 0 ? "┌─▶" : index === shown.length - 1 ? "└──" : "│  "} ${node}`);
}
