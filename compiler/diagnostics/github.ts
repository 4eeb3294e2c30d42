// Findings as workflow commands, which GitHub Actions shows beside the lines of a pull request.
import { linesOf, type Reportable } from "./reportable.js";
import { printable } from "./printable.js";

const COMMANDS = { error: "error", warning: "warning", info: "notice" };

export function renderGithub(finding: Reportable): string {
  const { severity, code, file, line, column, endLine, endColumn } = finding;
  // GitHub takes columns only within one line.
  const columns = line === endLine && { col: column, endColumn };
  const properties = Object.entries({ file, line, endLine, ...columns, title: code }).map(
    ([key, value]) => `${key}=${String(value).replace(/[%:,\p{Cc}]/gu, encodeURIComponent)}`,
  );
  const message = linesOf(finding).map((one) => printable(one).replaceAll("%", "%25"));
  return `::${COMMANDS[severity]} ${properties.join(",")}::${message.join("%0A")}`;
}
