// `graphc/compiler`: the command line's `check`, `build` and `audit`, as functions.
import type { AuditOptions, AuditReport } from "./langgraph/audit/report.js";
import type { Report } from "./diagnostics/report.js";
import type { BuildOptions, BuildReport, CheckOptions } from "./project/options.js";
import { Workspace } from "./project/workspace.js";

export type {
  AgentSummary,
  AuditOptions,
  AuditReport,
  AuditSummary,
  BaselineEntry,
  BaselineSummary,
} from "./langgraph/audit/report.js";
export type { Bounds } from "./check/index.js";
export type { Cost } from "./graph/proof.js";
export type { Diagnostic, Fix, Severity, Span } from "./diagnostics/diagnostic.js";
export type { Edit } from "./graph/span.js";
export type { Code } from "./diagnostics/messages.js";
export type { GraphSummary, Report } from "./diagnostics/report.js";
export type { BuildOptions, BuildReport, CheckOptions } from "./project/options.js";
export { UsageError } from "./diagnostics/usage-error.js";

export interface CacheOptions {
  /** Use and keep the command line's cache. Off by default. */
  cache?: boolean | undefined;
}

/** Checks the specs among some files and folders. Rejects with a `UsageError` if they cannot be found or read. */
export async function check(
  paths: string | readonly string[] = [],
  options: CheckOptions & CacheOptions = {},
): Promise<Report> {
  const workspace = new Workspace(paths, options);
  return workspace.check().finally(() => workspace.close());
}

/** Checks some specs and, if none has an error, writes their modules. */
export async function build(
  paths: string | readonly string[] = [],
  options: BuildOptions & CacheOptions = {},
): Promise<BuildReport> {
  const workspace = new Workspace(paths, options);
  return workspace.build().finally(() => workspace.close());
}

/** Checks the LangGraph.js graphs among some files and folders, and lists the agents. Rejects with a `UsageError` if there is none. */
export async function audit(paths?: string | readonly string[], options?: AuditOptions): Promise<AuditReport> {
  return (await import("./langgraph/audit/index.js")).audit(paths, options);
}
