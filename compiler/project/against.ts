// `--against`: compares each spec with itself at a git ref.
import path from "node:path";
import { compareGraphs } from "../changes/index.js";
import { compile, type CompiledSpec } from "../compile.js";
import { hasErrors, type Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnosticOf, finding, type Finding } from "../diagnostics/messages.js";
import { shownPath } from "../diagnostics/report.js";
import { UsageError } from "../diagnostics/usage-error.js";
import type { Breakage } from "../diagnostics/wording/changes.js";
import { lazy, memo } from "../graph/collections.js";
import type { Graph, Span } from "../graph/graph.js";
import { typesOf } from "../read/spec/graph-types.js";
import { fingerprinter } from "../typescript/fingerprint.js";
import { Programs, type Loaded } from "../typescript/programs.js";
import type { Disk } from "./disk/index.js";
import type { FileResult } from "./incremental.js";
import { silenced } from "./silenced.js";

export interface Against {
  ref: string;
  cwd: string;
  /** The files at the ref, and as they are checked. */
  before: Disk;
  disk: Disk;
  specs: readonly FileResult[];
  /** The files of the ref that may be specs there and are none now: within the paths that are checked, and outside them. */
  gone: readonly string[];
  goneElsewhere: readonly string[];
  compiled: (file: string) => CompiledSpec;
}

/** The share of their names that two graphs must have in common, to be taken for one spec that was renamed. */
const LEAST_LIKENESS = 1 / 3;

/** The findings of each spec, by its file. */
export function breaksSince(against: Against): Map<string, Diagnostic[]> {
  const programs = new Programs(against.before);
  try {
    return compare(against, programs);
  } finally {
    programs.close();
  }
}

function compare(against: Against, programs: Programs): Map<string, Diagnostic[]> {
  const { ref, cwd, before, disk, specs, gone, compiled } = against;
  const existing = specs.filter(({ file }) => before.kind(file) === "file");
  const others = existing.length < specs.length ? [...gone, ...against.goneElsewhere] : gone;
  const about = (span: Span, breakage: Breakage): Finding =>
    finding("breaks-threads", span, { breakage, ref, version: 0, isRaised: false, hadState: false, isInDoubt: false });
  let loaded: Map<string, Loaded>;
  try {
    loaded = programs.load([...existing.map(({ file }) => file), ...others]);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const breakage = { kind: "not-compared", reason: error.message, isPartly: false } as const;
    return new Map(existing.map(({ file, real }) => [file, [diagnosticOf(about(startOf(real), breakage))]]));
  }
  const fingerprintsIn = memo((one: Loaded) => fingerprinter(one, (file) => before.digest(file)));
  const oldSpec = memo((file: string): CompiledSpec | undefined => {
    const result = loaded.has(file) ? compile(file, loaded.get(file)!, { withoutFixes: true }) : undefined;
    return result?.isSpec ? result : undefined;
  });
  const isSame = ({ file, key }: FileResult): boolean =>
    loaded.has(file) && key.endsWith(fingerprintsIn(loaded.get(file)!)(before.real(file)));

  // A spec with errors of its own has failed the check already.
  const changed = specs.filter((spec) => !isSame(spec) && compiled(spec.file).analysis);
  const unclaimed = lazy(() => new Set(others.flatMap((file) => oldSpec(file) ?? [])));
  const renamed = pairUp(
    changed.filter(({ file }) => !oldSpec(file)).map(({ file }) => compiled(file)),
    unclaimed,
  );
  const found = new Map<string, Diagnostic[]>();
  for (const { file } of changed) {
    const [old, now] = [oldSpec(file) ?? renamed.get(file), compiled(file)];
    if (!old || hasErrors(now.diagnostics)) continue;
    const findings = old.analysis ? compareGraphs(old.analysis, now.analysis!, typesOf, ref) : [];
    const fault = old.diagnostics.find(({ severity }) => severity === "error");
    if (fault) {
      const reason = `${shownPath(fault.file, cwd)}:${fault.line}: ${fault.message}`;
      findings.push(
        about(now.analysis!.graph.span, { kind: "not-compared", reason, isPartly: old.analysis !== undefined }),
      );
    }
    const earlierText = (at: string): string | undefined => before.text(at === disk.real(file) ? old.file : at);
    found.set(
      file,
      silenced(findings, (at) => disk.text(at), earlierText),
    );
  }
  for (const old of gone.flatMap((file) => oldSpec(file) ?? []).filter((one) => unclaimed().has(one)))
    found.set(old.file, [diagnosticOf(about(startOf(old.file), { kind: "spec-gone" }))]);
  return found;
}

function startOf(file: string): Span {
  return { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
}

/** A thread opens under a graph of any name, so a new spec is compared with the one that is gone and most like it. */
function pairUp(added: readonly CompiledSpec[], unclaimed: () => Set<CompiledSpec>): Map<string, CompiledSpec> {
  const pairs = added.flatMap((now) => [...unclaimed()].map((old) => ({ old, now, likeness: likenessOf(old, now) })));
  const renamed = new Map<string, CompiledSpec>();
  for (const { old, now, likeness } of pairs.sort((a, b) => b.likeness - a.likeness))
    if (likeness >= LEAST_LIKENESS && !renamed.has(now.file) && unclaimed().delete(old)) renamed.set(now.file, old);
  return renamed;
}

function likenessOf(old: CompiledSpec, now: CompiledSpec): number {
  const namesOf = (graph: Graph | undefined): string[] => [
    ...(graph?.nodes ?? []).map(({ name }) => `node ${name}`),
    ...(graph?.fields ?? []).map(({ name }) => `field ${name}`),
  ];
  const names = [...namesOf(old.analysis?.graph), ...namesOf(now.analysis?.graph)];
  const all = new Set(names).size;
  return (names.length - all) / (all || 1) + Number(path.parse(old.file).name === path.parse(now.file).name);
}
