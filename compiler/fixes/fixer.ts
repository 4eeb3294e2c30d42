import type { Analysis } from "../check/analysis.js";
import type { Fix } from "../diagnostics/diagnostic.js";
import type { Finding } from "../diagnostics/messages.js";
import type { Graph } from "../graph/graph.js";
import type { Edit } from "../graph/span.js";
import type { Sources } from "../typescript/index.js";
import type { Trials } from "./trials.js";

/** What is known of the spec that a finding is about. */
export interface Setting {
  sources: Sources;
  /** Its graph first, and then those inside that. None if its shape could not be read. */
  analyses: readonly Analysis[];
  /** The graph whose check made the finding. The reader's findings have none. */
  graph: Graph | undefined;
  /** Every finding that the same diagnostic stands for. */
  alike: readonly Finding[];
  trials: Trials;
}

export type Found<C extends Finding["code"]> = Extract<Finding, { code: C }>;

/** The fixes of one finding are alternatives, and the likeliest comes first. */
export type Fixer<C extends Finding["code"]> = (found: Found<C>, setting: Setting) => Fix[];

/** A fix that the user must choose. There is none if one of its parts cannot be written. */
export function choice(title: string, ...parts: (Edit[] | undefined)[]): Fix[] {
  return parts.every((part) => part !== undefined) ? [{ title, safe: false, edits: parts.flat() }] : [];
}

export function safeIf(isPlain: boolean, fixes: Fix[]): Fix[] {
  return fixes.map((fix) => ({ ...fix, safe: isPlain }));
}
