// The node at a cursor, and all its mentions across the workspace.
import type { Analysis } from "../../../check/analysis.js";
import type { CompiledSpec } from "../../../compile.js";
import { uniqueBy } from "../../../graph/collections.js";
import { sourceOf } from "../../../graph/header.js";
import type { Span } from "../../../graph/span.js";
import { sourcesIn } from "../../../project/discover.js";
import { Disk } from "../../../project/disk/index.js";
import { unsavedFiles } from "../../../project/disk/unsaved.js";
import { importFinder } from "../../../typescript/imported-files.js";
import { Programs } from "../../../typescript/programs.js";
import { looksLikeSpec, type Spec } from "../projects.js";
import type { Session } from "../session.js";
import { namesIn, type Mention, type Names } from "./mentions.js";
import { holds, keyOf } from "./places.js";

/** A helper may have a hundred users, and reading them all would hold up the next edit. */
const MOST_USERS = 8;

export interface ReadSpec extends Spec {
  compiled: CompiledSpec;
  analysis: Analysis;
}

/** The file itself if it is a spec, or else some of the specs that use it. One whose shape cannot be read is left out. */
export function* specsFor(session: Session, real: string): Generator<ReadSpec> {
  let users = 0;
  for (const spec of session.specsWith(real)) {
    const compiled = spec.snapshot.compile(spec.candidate);
    if (!compiled.isSpec) continue;
    if (compiled.analysis) yield { ...spec, compiled, analysis: compiled.analysis };
    if (spec.candidate.real === real || ++users === MOST_USERS) return;
  }
}

export function namesOf({ analysis, snapshot, candidate }: ReadSpec): Names {
  return namesIn(analysis.graph, snapshot.sources(candidate));
}

/** They are several where graphs share the code. */
export function mentionsAt(session: Session, cursor: Span): { spec: ReadSpec; mention: Mention }[] {
  const isAt = ({ span, token }: Mention): boolean => token !== undefined && holds(span, cursor);
  const isOnQuote = ({ span, token }: Mention): boolean =>
    token !== undefined &&
    /^["'`]/.test(token.getText()) &&
    holds({ ...span, column: span.column - 1, endColumn: span.endColumn + 1 }, cursor);
  return [...specsFor(session, cursor.file)].flatMap((spec) => {
    const { mentions } = namesOf(spec);
    const found = mentions.filter(mentions.some(isAt) ? isAt : isOnQuote);
    return uniqueBy(found, ({ id }) => id).map((mention) => ({ spec, mention }));
  });
}

/**
 * Does some work with every spec of the workspace that imports one of some files, or is one. Those in other packages and
 * outside the folders of specs count too, so they are opened for the while.
 */
export function withUsers<T>(session: Session, files: ReadonlySet<string>, work: (users: () => Spec[]) => T): T {
  const { texts } = session.documents;
  const disk = new Disk(unsavedFiles(() => texts));
  const importsOf = importFinder(new Programs(disk));
  const uses = (real: string): boolean => importsOf(real).some((file) => files.has(file));
  const specs = (): Spec[] => session.projects.flatMap((project) => project.specs());
  const loaded = new Set(specs().map(({ candidate }) => candidate.real));
  const folders = new Set([
    ...session.folders.map((one) => disk.real(one)),
    ...session.projects.map(({ live }) => live.root),
  ]);
  const others = [...folders]
    .flatMap((folder) => sourcesIn(folder, disk, true))
    .map((file): [string, string] => [disk.real(file), disk.text(file) ?? ""])
    .filter(([real, text]) => !loaded.has(real) && looksLikeSpec(text) && sourceOf(text) === undefined && uses(real));
  const users = (): Spec[] => specs().filter(({ candidate }) => uses(candidate.real));
  return others.length > 0 ? session.suppose(new Map(others), () => work(users)) : work(users);
}

export function referencesTo(session: Session, { id, graph, node }: Mention): Mention[] {
  const found = withUsers(session, new Set([graph.span.file, node.span.file]), (users) =>
    users().flatMap((spec) => {
      const compiled = spec.snapshot.compile(spec.candidate);
      if (!compiled.isSpec || !compiled.analysis) return [];
      return namesOf({ ...spec, compiled, analysis: compiled.analysis }).mentions.filter((one) => one.id === id);
    }),
  );
  return uniqueBy(found, ({ span }) => keyOf(span));
}
