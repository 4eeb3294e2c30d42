// What a caller gives to `audit`, and gets back. These types are public, and so must lead to none of TypeScript's.
import type { GraphSummary, Report } from "../../diagnostics/report.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { AgentKind, AgentLimit } from "../read/agents/limit.js";

export interface AuditOptions {
  /** What paths are relative to. The process's own by default. */
  cwd?: string | undefined;
  /** A file of findings that are accepted for now. They are left out of `diagnostics`. */
  baseline?: string | undefined;
  /** Writes that file first, for the audited paths: `all` accepts each finding, and `prune` only drops what is gone. */
  updateBaseline?: "all" | "prune" | undefined;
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

/** A prebuilt agent, or an entrypoint of the functional API. */
export interface AgentSummary extends AgentLimit {
  name: string;
  file: string;
  line: number;
  kind: AgentKind;
  /** Where it is given a `recursionLimit`. `steps` is `null` if only a run can tell. */
  recursionLimits: { file: string; line: number; steps: number | null }[];
}

/** A finding, in terms that outlast edits around it. */
export interface BaselineEntry {
  file: string;
  graph: string;
  code: string;
  severity: string;
  /** What it is about: the names in its message. */
  about: string;
  /** For the reader. It has no part in matching. */
  message: string;
}

export interface BaselineSummary {
  file: string;
  /** The findings that it has kept out of `diagnostics`. */
  accepted: Diagnostic[];
  /** Its entries for the audited paths that match nothing any more. */
  stale: BaselineEntry[];
  /** Present after `updateBaseline`. */
  updated?: { added: number; removed: number };
}

export interface AuditReport extends Report {
  /** Every graph that was found, with findings or not. */
  graphs: AuditSummary[];
  /** Absent if there is none. */
  agents?: AgentSummary[];
  /** The built files in the given folders that speak of graphs or agents, and were not read. Absent if there is none. */
  skipped?: string[];
  /** Present if a baseline was given. */
  baseline?: BaselineSummary;
}
