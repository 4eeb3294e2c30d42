// Prints what threads hold. Ids and saved text are the users' own, and stay text.
import stringWidth from "string-width";
import { printable } from "../../diagnostics/printable.js";
import { asJson } from "../terminal/json.js";
import type { SavedSnapshot } from "./snapshot.js";

/** JSON lets some of these by, such as a change of direction, and a terminal or a reader of lines would act on them. */
const MISLEADING = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

function escaped(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Resolves once the reader has taken the lines, to whether there still is a reader. */
export function print(lines: readonly string[], stream: NodeJS.WriteStream = process.stdout): Promise<boolean> {
  const text = lines.map((line) => `${printable(line).replace(MISLEADING, escaped)}\n`).join("");
  return new Promise((resolve) => stream.write(text, (error) => resolve(!error)));
}

export function printNotes(notes: readonly string[]): Promise<boolean> {
  return print(
    notes.map((note) => `note: ${note}`),
    process.stderr,
  );
}

export function jsonLine(value: unknown): string {
  return JSON.stringify(value, asJson).replace(MISLEADING, escaped);
}

/** An id or a name, in quotes unless it is one plain word. */
export function word(name: string): string {
  return /^[^\s\p{C}"]+$/u.test(name) ? name : jsonLine(name);
}

/** The parts of a checkpoint that fit on a line. */
export function cellsOf({
  graph,
  status,
  isRunning,
  next,
  interrupts,
  updatedAt,
}: SavedSnapshot): Record<"graph" | "status" | "next" | "questions" | "saved", string> {
  return {
    graph: graph === null ? "-" : word(graph),
    status: isRunning ? `${status} (running)` : status,
    next: next.map(word).join(", ") || "-",
    questions: String(interrupts.length),
    saved: updatedAt?.toISOString().replace(/\.\d+/, "") ?? "-",
  };
}

/** How many rows are held back, so that their columns line up. */
const BATCH = 200;

/** One long cell does not push every other row's aside. */
const WIDEST = 48;

/** A table of any length, printed as it comes. With no heading, its rows are lines. */
export class Listing {
  count = 0;
  private readonly rows: string[][];
  private readonly widths: number[] = [];

  constructor(heading?: string[]) {
    this.rows = heading ? [heading] : [];
  }

  /** Resolves to whether there still is a reader. */
  async add(...cells: string[]): Promise<boolean> {
    this.count++;
    return this.rows.push(cells) < BATCH || this.flush();
  }

  async flush(): Promise<boolean> {
    if (this.count === 0) return true;
    const { widths } = this;
    const rows = this.rows.splice(0).map((row) => ({ row, own: row.slice(0, -1).map((cell) => stringWidth(cell)) }));
    for (const { own } of rows)
      for (const [at, width] of own.entries()) widths[at] = Math.max(widths[at] ?? 0, Math.min(width, WIDEST));
    const gap = (at: number, width: number | undefined): string =>
      width === undefined ? "" : " ".repeat(Math.max(0, widths[at]! - width) + 2);
    return print(rows.map(({ row, own }) => row.map((cell, at) => cell + gap(at, own[at])).join("")));
  }
}
