// A suite's figures are tables. With `--write`, each also replaces the one under its marker in the manual.
import fs from "node:fs";
import path from "node:path";
import { format, resolveConfig } from "prettier";
import { figure } from "./measure.js";

const PAGE = path.join(import.meta.dirname, "../docs/performance.md");

/** A figure, and what it must reach. */
interface Target {
  what: string;
  value: number;
  atMost?: number;
  atLeast?: number;
}

/** The exit code of a suite that has run to its end, and missed a target. */
export const MISSED = 2;

/** The cell that holds a figure to its target. A miss fails the run. */
export function goal({ what, value, atMost = Infinity, atLeast = -Infinity }: Target): string {
  if (Number.isNaN(value)) return "";
  const isMet = value <= atMost && value >= atLeast;
  if (!isMet) process.exitCode = MISSED;
  const limit = atMost < Infinity ? `at most ${figure(atMost)}` : `at least ${figure(atLeast)}`;
  // A near miss must not be rounded to its target.
  const shown = !isMet && limit.endsWith(` ${figure(value)}`) ? value.toPrecision(5) : figure(value);
  return `${what && `${what}: `}${shown} (${limit}${isMet ? "" : ", **missed**"})`;
}

function placeOf(id: string): RegExp {
  return new RegExp(`(?<=<!-- bench: ${id} -->\n\n)(\\|.*\n)+`);
}

/** A cell of the page, from the first row of a table whose name has `row` in it. */
export function cell(id: string, row: string, column: number): string {
  const lines = placeOf(id).exec(fs.readFileSync(PAGE, "utf8"))?.[0].split("\n") ?? [];
  const rows = lines.slice(2).map((line) => line.split("|").slice(1));
  return rows.find(([name]) => name?.includes(row))?.[column]?.trim() ?? "NOT MEASURED YET";
}

/** The first row is the head. Columns of figures are aligned to the right. */
export async function table(
  id: string,
  [head = [], ...rows]: readonly (readonly string[])[],
  file = PAGE,
): Promise<void> {
  const rule = head.map((name, at) => (at === 0 || ["Target", "Beside it"].includes(name) ? "-" : "-:"));
  const lines = [head, rule, ...rows].map((row) => `| ${head.map((_, at) => row[at] ?? "").join(" | ")} |`);
  const text = await format(lines.join("\n"), { ...(await resolveConfig(PAGE)), parser: "markdown" });
  console.log(`\n${text.trimEnd()}`);
  if (!process.argv.includes("--write")) return;
  const page = fs.readFileSync(file, "utf8");
  if (!placeOf(id).test(page)) throw new Error(`${file} has no table under <!-- bench: ${id} -->`);
  fs.writeFileSync(
    file,
    page.replace(placeOf(id), () => text),
  );
}
