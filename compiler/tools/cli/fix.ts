import type { Format } from "../../diagnostics/formats.js";
import { printable } from "../../diagnostics/printable.js";
import type { Report } from "../../diagnostics/report.js";
import { checkAndFix, MOST_ROUNDS } from "../../project/fix.js";
import type { Workspace } from "../../project/workspace.js";

/** Says what it changes as it goes: on standard error, where a program reads the report. */
export async function fixAloud(workspace: Workspace, format: Format, clearProgress: () => void): Promise<Report> {
  const say = (stream: NodeJS.WriteStream, line: string): void => {
    clearProgress();
    stream.write(`${printable(line)}\n`);
  };
  const out = format === "pretty" ? process.stdout : process.stderr;
  const { isCutShort, ...report } = await checkAndFix(workspace, {
    onFixed: ({ diagnostic: { code, file, line, column }, fix }) =>
      say(out, `fixed[${code}] ${file}:${line}:${column}: ${fix.title}`),
    onRefused: (file, reason) => say(process.stderr, `graphc: ${file} is not fixed: ${reason}`),
  });
  if (isCutShort)
    say(process.stderr, `graphc: stopped after ${MOST_ROUNDS} rounds of fixes; run --fix again for the rest`);
  return report;
}
