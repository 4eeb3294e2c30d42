// Tells new findings from those that a project has accepted. An entry names no line, and stands for one finding.
import fs from "node:fs";
import path from "node:path";
import { tidy, withPaths, type Diagnostic } from "../../diagnostics/diagnostic.js";
import { shownPath } from "../../diagnostics/report.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { groupBy } from "../../graph/collections.js";
import type { Span } from "../../graph/graph.js";
import { readBaseline, realPath, writeBaseline } from "./baseline-file.js";
import type { AuditOptions, BaselineEntry, BaselineSummary } from "./report.js";

export interface Baseline {
  file: string;
  shown: string;
  /** Absent if it is yet to be written. */
  entries: BaselineEntry[] | undefined;
  update: AuditOptions["updateBaseline"];
}

/** What one run has looked at, and found. Paths are absolute. */
export interface Audited {
  paths: readonly string[];
  files: readonly string[];
  graphs: readonly { name: string; span: Span; gaps: readonly unknown[]; diagnostics: readonly Diagnostic[] }[];
}

interface Found {
  entry: BaselineEntry;
  diagnostic: Diagnostic;
}

/** Refuses a bad baseline before any time goes into the audit. */
export function openBaseline({ baseline, updateBaseline: update }: AuditOptions, cwd: string): Baseline | undefined {
  if (update !== undefined && update !== "all" && update !== "prune")
    throw new UsageError('updateBaseline must be "all" or "prune"');
  if (baseline === undefined && update === undefined) return undefined;
  if (!baseline) throw new UsageError("name the baseline's file, with --baseline FILE");
  const file = path.resolve(cwd, baseline);
  const shown = shownPath(file, cwd);
  const entries = readBaseline(file, shown);
  if (!entries && update !== "all")
    throw new UsageError(
      `${shown} ${fs.existsSync(file) ? "is empty" : "does not exist"}; write it with --update-baseline`,
    );
  return { file, shown, entries, update };
}

/** Gives the findings that are new, with absolute paths, and writes the file if that was asked for. */
export function applyBaseline(
  { file, shown, entries, update }: Baseline,
  audited: Audited,
  cwd: string,
): { diagnostics: Diagnostic[]; baseline: BaselineSummary } {
  const all = foundIn(audited);
  // A note fails nothing, and so needs no accepting.
  const failing = all.filter(({ diagnostic }) => diagnostic.severity !== "info");
  const { fresh, unmatched } = match(failing, entries ?? []);
  const stale = new Set(unmatched.filter(isJudged(audited, entries ?? [])));
  const added = update === "all" ? fresh.map(({ entry }) => entry) : [];
  if (update && (!entries || added.length + stale.size > 0))
    writeBaseline(file, shown, [...(entries ?? []).filter((entry) => !stale.has(entry)), ...added]);

  const reported = new Set(update === "all" ? [] : fresh);
  const accepted = failing.filter((one) => !reported.has(one));
  const twins = groupBy(accepted, ({ entry }) => keyOf(entry));
  const withTwins = ({ entry, diagnostic }: Found): Diagnostic => {
    const others = (twins.get(keyOf(entry)) ?? []).map(({ diagnostic: at }) => `${shownPath(at.file, cwd)}:${at.line}`);
    const note = `the baseline accepts only ${others.length} like this; the new one may be at ${others.join(" or ")}`;
    return others.length > 0 ? { ...diagnostic, notes: [...(diagnostic.notes ?? []), note] } : diagnostic;
  };
  const notes = all.map(({ diagnostic }) => diagnostic).filter(({ severity }) => severity === "info");
  const home = realPath(cwd);
  return {
    diagnostics: [...notes, ...[...reported].map(withTwins)],
    baseline: {
      file: shown,
      accepted: tidy(accepted.map(({ diagnostic }) => diagnostic)).map((one) =>
        withPaths(one, (at) => shownPath(at, cwd)),
      ),
      stale: update ? [] : [...stale].map((entry) => ({ ...entry, file: shownPath(entry.file, home) })),
      ...(update && { updated: { added: added.length, removed: stale.size } }),
    },
  };
}

/** A finding belongs to its graph, wherever it lies, since it is by its graph's file that it comes to be audited. */
function foundIn({ graphs }: Audited): Found[] {
  const readings = groupBy(graphs, ({ span }) => JSON.stringify(span));
  return [...readings.values()].flatMap((same) => {
    const [file, graph] = [realPath(same[0]!.span.file), same[0]!.name];
    return tidy(same.flatMap(({ diagnostics }) => diagnostics)).map((diagnostic) => {
      const { code, severity, message } = diagnostic;
      return { diagnostic, entry: { file, graph, code, severity, about: aboutOf(diagnostic), message } };
    });
  });
}

/** The names and the code that a message quotes, without what a formatter may change, or else the nodes of its loop. */
function aboutOf({ message, cycle = [] }: Diagnostic): string {
  const bare = (code: string): string => code.replace(/[\s()"'`\\,;]/g, "");
  const quoted = [...message.matchAll(/"((?:[^"\\]|\\.)*)"|`([^`]*)`/g)].map(([, name, code]) => {
    if (name === undefined) return bare(code!);
    // A name that is not known is the start of its source, which is cut at a fixed length.
    return /^<.*>$/.test(name) ? `<${bare(name.slice(1, -1)).slice(0, 20)}>` : name;
  });
  return (quoted.length > 0 ? quoted : cycle.toSorted()).join(", ");
}

/** macOS may spell an accent in a file's name as a letter and a mark. */
function keyOf({ file, graph, code, about }: BaselineEntry): string {
  return JSON.stringify([file, graph, code, about]).normalize();
}

/** An entry for an error covers a warning too, and never the other way round. */
function match(
  found: readonly Found[],
  entries: readonly BaselineEntry[],
): { fresh: Found[]; unmatched: BaselineEntry[] } {
  const spare = groupBy(entries, (entry) => `${entry.severity} ${keyOf(entry)}`);
  const takes = (severity: string, { entry }: Found): boolean => !!spare.get(`${severity} ${keyOf(entry)}`)?.shift();
  const fresh = found.filter((one) => !takes(one.entry.severity, one)).filter((one) => !takes("error", one));
  return { fresh, unmatched: [...spare.values()].flat() };
}

/** Whether this run would have met an entry's finding, were it still there. */
function isJudged(
  { paths, files, graphs }: Audited,
  entries: readonly BaselineEntry[],
): (entry: BaselineEntry) => boolean {
  const read = new Set(files.map(realPath));
  const graphOf = ({ file, graph }: Pick<BaselineEntry, "file" | "graph">): string => JSON.stringify([file, graph]);
  // A graph that could be read in full and now cannot, as when a part of it is outside the paths, has skipped most checks.
  const unread = new Set(
    graphs.flatMap(({ name, span, gaps }) =>
      gaps.length > 0 ? graphOf({ file: realPath(span.file), graph: name }) : [],
    ),
  );
  for (const entry of entries) if (entry.code === "not-static") unread.delete(graphOf(entry));
  return (entry) =>
    read.has(entry.file)
      ? !unread.has(graphOf(entry))
      : !fs.existsSync(entry.file) && paths.some((folder) => isInside(entry.file, folder));
}

export function isInside(file: string, folder: string): boolean {
  return file.startsWith(path.join(realPath(folder), path.sep));
}
