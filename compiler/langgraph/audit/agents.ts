// The prebuilt agents and the entrypoints among some files, for the report.
import { shownPath } from "../../diagnostics/report.js";
import { uniqueBy } from "../../graph/collections.js";
import type { Span } from "../../graph/graph.js";
import { readAgents } from "../read/agents/index.js";
import { agentFiles } from "../read/agents/names.js";
import { refusingDepth } from "../read/index.js";
import { workspacesAround } from "./files.js";
import type { AgentSummary } from "./report.js";

export function auditedAgents(texts: ReadonlyMap<string, string>, cwd: string): AgentSummary[] {
  const files = refusingDepth(() => agentFiles(texts));
  if (files.makers.length === 0) return [];
  const placed = ({ file, line }: Span): { file: string; line: number } => ({ file: shownPath(file, cwd), line });
  const placeOf = (span: Span): string => `${placed(span).file}:${span.line}`;
  return refusingDepth(() => readAgents(files, workspacesAround(files.makers), placeOf))
    .map(({ name, span, kind, limit, recursionLimits }) => ({
      name,
      ...placed(span),
      kind,
      ...limit,
      recursionLimits: uniqueBy(recursionLimits, (one) => placeOf(one.span)).map(({ span: at, steps }) => ({
        ...placed(at),
        steps,
      })),
    }))
    .sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}
