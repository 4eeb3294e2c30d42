// Which project an open file belongs to, and the specs that bear on it.
import path from "node:path";
import { UsageError } from "../../diagnostics/usage-error.js";
import { lazy } from "../../graph/collections.js";
import { isSource, resolvePaths, type Candidate } from "../../project/discover.js";
import { WORK_TREE, type Dependency } from "../../project/disk/dependencies.js";
import type { LiveProject, Snapshot } from "../../project/live.js";
import { watchFiles, type Watcher } from "../../project/watch.js";
import { isWithin, upFrom } from "../../typescript/files.js";
import { realOf, type OpenFile } from "./documents.js";

/** A file that may be a spec, in its project as that is now. */
export interface Spec {
  project: Project;
  snapshot: Snapshot;
  candidate: Candidate;
}

export function packageAround(folder: string): string | undefined {
  return upFrom(folder).find((one) => WORK_TREE.kind(path.join(one, "package.json")) === "file");
}

/** Where `graphc check` would be run for a file, as the editor names that folder. */
export function rootFor(file: string, paths: readonly string[]): string {
  const folders = upFrom(path.dirname(file));
  const home = packageAround(folders[0]!);
  const inside = home === undefined ? folders : folders.slice(0, folders.indexOf(home) + 1);
  const specsOf = (folder: string): string[] => resolvePaths(paths, folder);
  return (
    inside.findLast((folder) => specsOf(folder).some((one) => isWithin(one, file))) ??
    inside.find((folder) => specsOf(folder).some((one) => WORK_TREE.kind(one) !== "")) ??
    home ??
    folders[0]!
  );
}

/** Whether a file outside the folders of specs is worth loading the compiler for. */
export function looksLikeSpec(text: string): boolean {
  return /\b(export|as)\s+default\b|\{\s*default\s*\}/.test(text) && /["']graphc["'/]|\.graph\s*[(<]/.test(text);
}

export class Project {
  readonly live: LiveProject;
  /** The folders of its specs. */
  readonly paths: string[];
  /** Or why the project cannot be loaded. */
  snapshot!: () => Snapshot | UsageError;
  /** The open files that are to be checked. */
  open: string[] = [];
  readonly #watcher: Watcher;

  constructor(live: LiveProject, paths: readonly string[], onChange: () => void) {
    this.live = live;
    this.paths = resolvePaths(paths, live.root);
    this.#watcher = watchFiles(this.paths, { quietMs: 10, onChange });
  }

  /** Takes in what has changed. The work is left until a snapshot is asked for. */
  update(open: readonly OpenFile[], seenRoot: (file: string) => string): void {
    const { live, paths } = this;
    const isListed = (file: string): boolean => paths.some((one) => isWithin(one, file));
    this.open = open
      .map((one) => ({ ...one, file: path.join(live.root, path.relative(seenRoot(one.file), one.file)) }))
      .filter(({ file, document }) => isSource(file) && (isListed(file) || looksLikeSpec(document.getText())))
      .map(({ file }) => file);
    const others = this.open.filter((file) => !isListed(file)).sort();
    this.snapshot = lazy(() => {
      live.disk.refresh();
      try {
        return live.snapshot([...paths, ...others]);
      } catch (error) {
        if (error instanceof UsageError) return error;
        throw error;
      }
    });
  }

  /** None if it cannot be loaded. */
  specs(): Spec[] {
    const snapshot = this.snapshot();
    if (snapshot instanceof UsageError) return [];
    return snapshot.candidates.map((candidate) => ({ project: this, snapshot, candidate }));
  }

  /** Whether what `graphc check` finds here can depend on a file. */
  reads(real: string): boolean {
    const isListed = ({ candidate }: Spec): boolean => this.paths.some((one) => isWithin(one, candidate.file));
    const isIt = ([query, file]: Dependency): boolean => query === "content" && path.resolve(file) === real;
    return this.specs().some(isListed) && this.live.disk.dependencies().some(isIt);
  }

  /** Follows all that has been read, wherever it lies. */
  watch(): void {
    const read = this.live.disk.dependencies().filter(([query, , answer]) => query === "content" && answer[0] !== "!");
    this.#watcher.add(read.map(([, file]) => path.resolve(file)));
  }

  close(): Promise<void> {
    return this.#watcher.close();
  }
}

/** The real paths of a spec and of the project's files that it imports. */
export function filesOf({ snapshot, candidate }: Spec): string[] {
  return snapshot.sources(candidate).files.map(({ fileName }) => path.resolve(fileName));
}

export function realRootFor(file: string, paths: readonly string[]): string {
  return realOf(rootFor(file, paths));
}
