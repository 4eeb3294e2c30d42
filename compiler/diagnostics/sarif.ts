// Findings as a SARIF 2.1.0 log, for code scanning.
import { groupBy } from "../graph/collections.js";
import type { Fix, Span } from "./diagnostic.js";
import { linesOf, type Reportable } from "./reportable.js";
import { CODES } from "./messages.js";

const LEVELS = { error: "error", warning: "warning", info: "note" };

/** SARIF reads `{0}` in a message as a placeholder (section 3.11.5), and `[text](target)` as a link (3.11.6). */
function literal(text: string): string {
  return text.replaceAll(/[{}]/g, "$&$&").replaceAll("](", String.raw`\](`);
}

function locationOf(file: string): object {
  return { uri: file.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" };
}

function regionOf({ line, column, endLine, endColumn }: Span): object {
  return { startLine: line, startColumn: column, endLine, endColumn };
}

function fixOf({ title, safe, edits }: Fix): object {
  const artifactChanges = [...groupBy(edits, ({ file }) => file)].map(([file, own]) => ({
    artifactLocation: locationOf(file),
    replacements: own.map((edit) => ({ deletedRegion: regionOf(edit), insertedContent: { text: edit.text } })),
  }));
  return { description: { text: literal(title) }, artifactChanges, properties: { safe } };
}

export function sarifLog(findings: readonly Reportable[], version: string): object {
  const codes = [...new Set(findings.map(({ code }) => code))].sort();
  const rules = codes.map((id) => ({
    id,
    ...((CODES as string[]).includes(id) && { help: { text: `Run \`graphc explain ${id}\` for the long form.` } }),
  }));
  const results = findings.map((finding) => {
    const { code, severity, file, fixes } = finding;
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: LEVELS[severity],
      message: { text: literal(linesOf(finding).join("\n")) },
      locations: [{ physicalLocation: { artifactLocation: locationOf(file), region: regionOf(finding) } }],
      ...(fixes && { fixes: fixes.map(fixOf) }),
    };
  });
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "graphc", version, rules } }, columnKind: "utf16CodeUnits", results }],
  };
}
