// A diagnostic in the protocol's terms.
import { pathToFileURL } from "node:url";
import * as lsp from "vscode-languageserver/node";
import { linesOf } from "../../diagnostics/reportable.js";
import { quote } from "../../diagnostics/words.js";
import type { Located } from "../../project/located.js";
import { DIAGNOSTICS_PAGE } from "../../project/toolchain.js";
import type { Documents } from "./documents.js";

const MANUAL = pathToFileURL(DIAGNOSTICS_PAGE).href;

const SEVERITIES = {
  error: lsp.DiagnosticSeverity.Error,
  warning: lsp.DiagnosticSeverity.Warning,
  info: lsp.DiagnosticSeverity.Information,
};

export function toProtocol(diagnostic: Located, documents: Documents): lsp.Diagnostic {
  const { code, severity, cycle = [], path = [], places } = diagnostic;
  const steps = (title: string, nodes: readonly string[]): lsp.DiagnosticRelatedInformation[] =>
    nodes.map((node, at) => ({
      location: documents.locationOf(places.get(node) ?? diagnostic),
      message: `${title}, ${at + 1} of ${nodes.length}: ${quote(node)}`,
    }));
  const relatedInformation = [...steps("loop", cycle), ...steps("path", path)];
  return {
    range: documents.rangeOf(diagnostic),
    severity: SEVERITIES[severity],
    source: "graphc",
    code,
    codeDescription: { href: `${MANUAL}#${code}` },
    message: linesOf(diagnostic).join("\n"),
    ...(relatedInformation.length > 0 && { relatedInformation }),
  };
}

/** For a file of a project that cannot be loaded, which must not pass for a sound one. */
export function notChecked(reason: string): lsp.Diagnostic {
  return {
    range: lsp.Range.create(0, 0, 1, 0),
    severity: lsp.DiagnosticSeverity.Error,
    source: "graphc",
    code: "not-checked",
    message: `graphc cannot check this file: ${reason}`,
  };
}
