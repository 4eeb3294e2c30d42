// Findings as a SARIF 2.1.0 log, for code scanning.
import { linesOf, type Reportable } from "./reportable.js";
import { CODES } from "./messages.js";

const LEVELS = { error: "error", warning: "warning", info: "note" };

/** SARIF reads `{0}` in a message as a placeholder (section 3.11.5), and `[text](target)` as a link (3.11.6). */
function literal(text: string): string {
  return text.replaceAll(/[{}]/g, "$&$&").replaceAll("](", String.raw`\](`);
}

export function sarifLog(findings: readonly Reportable[], version: string): object {
  const codes = [...new Set(findings.map(({ code }) => code))].sort();
  const rules = codes.map((id) => ({
    id,
    ...((CODES as string[]).includes(id) && { help: { text: `Run \`graphc explain ${id}\` for the long form.` } }),
  }));
  const results = findings.map((finding) => {
    const { code, severity, file, line, column, endLine, endColumn } = finding;
    const artifactLocation = { uri: file.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" };
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: LEVELS[severity],
      message: { text: literal(linesOf(finding).join("\n")) },
      locations: [
        {
          physicalLocation: { artifactLocation, region: { startLine: line, startColumn: column, endLine, endColumn } },
        },
      ],
    };
  });
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "graphc", version, rules } }, columnKind: "utf16CodeUnits", results }],
  };
}
