import fs from "node:fs";
import { hasErrors } from "../../diagnostics/diagnostic.js";
import { CODES } from "../../diagnostics/messages.js";
import { nearest } from "../../diagnostics/words.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { reportOf } from "../../diagnostics/report.js";
import { DIAGNOSTICS_PAGE } from "../../project/toolchain.js";
import { compileSpecs } from "../../project/workspace.js";
import { printDiagnostics } from "../terminal/print.js";

export async function explainCommand(subject: string): Promise<number> {
  if ((CODES as string[]).includes(subject)) {
    console.log(longForm(subject));
    return 0;
  }
  if (!fs.existsSync(subject)) {
    const guess = nearest(subject, CODES);
    throw new UsageError(
      `${subject} is neither a file nor a diagnostic's code${guess ? `; did you mean ${guess}?` : ""}`,
    );
  }
  const [specs, { explanationOf }] = await Promise.all([compileSpecs(subject), import("../explain/index.js")]);
  const cwd = process.cwd();
  printDiagnostics(reportOf(specs, cwd).diagnostics);
  const sound = specs.filter(({ diagnostics }) => !hasErrors(diagnostics));
  if (sound.length > 0)
    console.log(sound.map(({ file, analysis }) => explanationOf(analysis!, file, cwd)).join("\n\n"));
  return sound.length < specs.length ? 1 : 0;
}

/** The manual's own section, so that the two cannot differ. */
function longForm(code: string): string {
  const manual = fs.readFileSync(DIAGNOSTICS_PAGE, "utf8");
  return manual
    .split(/^## /m)
    .find((section) => section.split(/\r?\n/, 1)[0] === code)!
    .trimEnd();
}
