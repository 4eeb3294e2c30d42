// Compiles only the files that a change can have touched, and loads TypeScript only if there has been a change.
import path from "node:path";
import type { Ceilings } from "../check/spec.js";
import type { CompiledSpec, Helper } from "../compile.js";
import { reportOf, type Report } from "../diagnostics/report.js";
import { groupBy, memo } from "../graph/collections.js";
import type { Loaded, Programs } from "../typescript/programs.js";
import type { Cache } from "./cache.js";
import type { Candidate } from "./discover.js";
import { digest, type Dependency } from "./disk/dependencies.js";
import type { Disk } from "./disk/index.js";
import { toolchainKey } from "./toolchain.js";

export interface FileResult extends Candidate {
  /** Changes with all that a spec's result depends on. */
  key: string;
  kind: "spec" | "helper" | "helper with graphs";
  report: Report;
}

export interface Progress {
  doing: "reading" | "checking" | "writing";
  /** How many specs are done, out of `total`. */
  done: number;
  total: number;
}

interface IncrementalOptions extends Ceilings {
  cwd: string;
  onProgress?: ((progress: Progress) => void) | undefined;
}

export function hasCrashed({ diagnostics }: Report): boolean {
  return diagnostics.some(({ code }) => code === "internal-error");
}

export class IncrementalCompiler {
  /** What TypeScript has read for the last check, in this process or an earlier one. */
  dependencies: Dependency[] = [];
  /** Compiles a file of the last check, if that has loaded TypeScript. */
  compile: ((file: string) => CompiledSpec | Helper) | undefined;
  readonly #disk: Disk;
  readonly #cache: Cache;
  readonly #options: IncrementalOptions;
  #programs: Programs | undefined;

  constructor(disk: Disk, cache: Cache, options: IncrementalOptions) {
    this.#disk = disk;
    this.#cache = cache;
    this.#options = options;
  }

  /** With `mustLoad`, it loads TypeScript even if nothing has changed. */
  async check(candidates: readonly Candidate[], mustLoad: boolean): Promise<FileResult[]> {
    if (candidates.length === 0) return [];
    const folders = candidates.flatMap(({ file, real }) => [path.dirname(file), path.dirname(real)]);
    const toolchain = toolchainKey([this.#options.cwd, ...folders], this.#disk.workTree);
    const entry = this.#cache.entry<FileResult[]>("results", digest(toolchain + JSON.stringify(candidates)));
    const cached = mustLoad || this.#programs ? undefined : entry.get();
    const results = cached?.value ?? (await this.#checkChanged(candidates, toolchain));
    this.dependencies = cached?.dependencies ?? this.#disk.dependencies("tracked");
    if (!cached && !results.some(({ report }) => hasCrashed(report))) entry.set(results, this.dependencies);
    return results;
  }

  close(): void {
    this.#programs?.close();
  }

  async #checkChanged(candidates: readonly Candidate[], toolchain: string): Promise<FileResult[]> {
    const [disk, options] = [this.#disk, this.#options];
    const { cwd, onProgress } = options;
    onProgress?.({ doing: "reading", done: 0, total: candidates.length });
    const [{ compile }, { Programs }, { fingerprinter }, { unusedFinder }] = await Promise.all([
      import("../compile.js"),
      import("../typescript/programs.js"),
      import("../typescript/fingerprint.js"),
      import("./unused.js"),
    ]);
    const programs = (this.#programs ??= new Programs(disk));
    return disk.track(() => {
      const loaded = programs.load(candidates.map(({ file }) => file));
      const compileFile = memo((file: string) => disk.track(() => compile(file, loaded.get(file)!, options)));
      this.compile = compileFile;
      this.#cache.retain(new Set(loaded.keys()));
      const fingerprintsIn = memo((one: Loaded) => fingerprinter(one, (file) => disk.digest(file)));
      const files = candidates.map((candidate) => {
        const key = toolchain + fingerprintsIn(loaded.get(candidate.file)!)(candidate.real);
        const entry = this.#cache.entry<Report | Helper>("check", key, candidate.file);
        return { candidate, key, entry, value: entry.get()?.value };
      });
      const stale = files.filter(({ value }) => !value);
      for (const [one, group] of groupBy(stale, ({ candidate }) => loaded.get(candidate.file)!))
        one.asConfigured().lookAhead(group.map(({ candidate }) => candidate.real));
      for (const [done, one] of stale.entries()) {
        onProgress?.({ doing: "checking", done, total: stale.length });
        const compiled = compileFile(one.candidate.file);
        one.value = compiled.isSpec ? reportOf([compiled], cwd) : compiled;
        // The fingerprint covers only what the spec imports.
        if (compiled.isSpec && compiled.needsProject) one.key += digest(JSON.stringify(disk.dependencies("tracked")));
        else if ("warnings" in one.value || !hasCrashed(one.value)) one.entry.set(one.value);
      }
      // A helper's warnings depend on other files, so they are settled again after any change.
      const unusedIn = unusedFinder(candidates, cwd, disk, programs);
      return files.map(({ candidate, key, value }): FileResult => {
        if (!("warnings" in value!)) return { ...candidate, key, kind: "spec", report: value! };
        const report = { diagnostics: unusedIn(candidate, value), graphs: [] };
        return { ...candidate, key, kind: value.graphs.length > 0 ? "helper with graphs" : "helper", report };
      });
    });
  }
}
