// What a caller gives to `check` and `build`, and gets back. These types are public, and so must lead to none of TypeScript's.
import type { Report } from "../diagnostics/report.js";

export interface CheckOptions {
  /** What paths are relative to. The process's own by default. */
  cwd?: string | undefined;
  /** Refuse a graph whose worst case has more steps than this. */
  maxSteps?: number | undefined;
  /** Refuse a graph whose worst case has more model calls than this, or an unknown number. */
  maxCalls?: number | undefined;
  /** A git ref. Refuse a change since then that would break the threads that its build has saved. */
  against?: string | undefined;
}

export interface BuildOptions extends CheckOptions {
  /** The output folder, `generated` by default. */
  out?: string | undefined;
  /** Write nothing, and only say how each output stands. */
  check?: boolean | undefined;
  /** Write nothing after a warning either. */
  denyWarnings?: boolean | undefined;
}

export interface OutputStatus {
  file: string;
  /** How the file stood before the build. */
  status: "missing" | "changed" | "orphaned" | "current";
}

export interface BuildReport extends Report {
  /** How each output stood before the build. Empty after an error, when nothing is written. */
  outputs: OutputStatus[];
}
