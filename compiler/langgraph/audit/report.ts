// What a caller gives to `audit`, and gets back. These types are public, and so must lead to none of TypeScript's.
import type { GraphSummary, Report } from "../../diagnostics/report.js";

export interface AuditOptions {
  /** What paths are relative to. The process's own by default. */
  cwd?: string | undefined;
}

export interface AuditSummary extends GraphSummary {
  line: number;
  /** Whether all of its nodes and edges are known. */
  complete: boolean;
  /** Why it is not complete. */
  unread: string[];
  /** The nodes whose result could not be followed. */
  opaque: string[];
}

export interface AuditReport extends Report {
  /** Every graph that was found, with findings or not. */
  graphs: AuditSummary[];
}
