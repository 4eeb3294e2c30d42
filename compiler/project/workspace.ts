// Checks and builds some paths, once or again and again.
import path from "node:path";
import type { CompiledSpec } from "../compile.js";
import { hasErrors, type Diagnostic } from "../diagnostics/diagnostic.js";
import { fails, joinReports, shownPath, type Report } from "../diagnostics/report.js";
import { UsageError } from "../diagnostics/usage-error.js";
import { sourceOf } from "../graph/header.js";
import { isWithin } from "../typescript/files.js";
import { Cache } from "./cache.js";
import { discover, isSource, noSpecIn, resolvePaths, type Candidate } from "./discover.js";
import type { Commit } from "./disk/committed.js";
import { isUnchanged, type Dependency, type Files } from "./disk/dependencies.js";
import { Disk } from "./disk/index.js";
import { hasCrashed, IncrementalCompiler, type FileResult, type Progress } from "./incremental.js";
import { fromCwd, placementOf } from "./links.js";
import type { BuildOptions, BuildReport, CheckOptions } from "./options.js";
import { applyChanges, existingOutput, plan, type Output } from "./outputs.js";
import { styleReader } from "./style.js";
import { ownCode } from "./toolchain.js";

export interface WorkspaceOptions extends BuildOptions {
  /** `"write"` starts afresh, and leaves its results for later runs. */
  cache?: boolean | "write" | undefined;
  files?: Files | undefined;
  /** Takes the place of the error that there is no spec. Even without it, a build may go on to deal with orphans. */
  onEmpty?: ((error: UsageError) => void) | undefined;
  /** Refuse to build paths with no spec even if they have left orphans. */
  needsSpec?: boolean | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

interface Checked {
  specs: FileResult[];
  report: Report;
  /** Set if the paths hold no spec. */
  noSpec?: UsageError;
  /** They are graphs that other files use. A hook names the files that have changed, so that is no mistake. */
  areHelpers?: boolean;
}

export class Workspace {
  readonly cwd: string;
  readonly paths: string[];
  readonly disk: Disk;
  /** Prettier's settings that are code, with what each exports. They count among the `dependencies`. */
  readonly scripts = new Map<string, string>();
  readonly #options: WorkspaceOptions;
  readonly #cache: Cache;
  readonly #compiler: IncrementalCompiler;
  #isRepeatable = true;

  constructor(paths: string | readonly string[], options: WorkspaceOptions = {}) {
    this.#options = options;
    this.disk = new Disk(options.files);
    // A process's own folder is always a real one, and a caller's must give the same results.
    const cwd = (this.cwd = this.disk.real(path.resolve(options.cwd ?? "")));
    this.paths = resolvePaths(paths, options.cwd ?? cwd).map((one) => fromCwd(one, cwd, this.disk));
    // As text, since JSON does not tell `Infinity` from a ceiling that is not set.
    this.#cache = new Cache(cwd, [this.paths, String(options.maxSteps), String(options.maxCalls)], options.files);
    if (options.cache === true) this.#cache.load();
    this.#compiler = new IncrementalCompiler(this.disk, this.#cache, { ...options, cwd });
  }

  async check(): Promise<Report> {
    const checked = await this.#check(false);
    this.#requireSpec(checked);
    return checked.report;
  }

  async build(): Promise<BuildReport> {
    const { cwd, paths, disk } = this;
    const { out = "generated", check, denyWarnings } = this.#options;
    // It is most likely a variable that is not set, and every module would move.
    if (out === "") throw new UsageError("--out is empty; name a folder");
    const folder = fromCwd(path.resolve(this.#options.cwd ?? cwd, out), cwd, disk);
    // Only a module that the cache lacks can call for a second round.
    for (let mustLoad = false; ; mustLoad = true) {
      const checked = await this.#check(mustLoad);
      if (checked.noSpec && this.#options.needsSpec) throw checked.noSpec;
      if (fails(checked.report.diagnostics, denyWarnings)) return { ...checked.report, outputs: [] };
      const outputs = await this.#modules(checked.specs, folder);
      if (!outputs) continue;
      const changes = plan(outputs, paths, folder, cwd, disk);
      // The last spec to go still leaves an orphan.
      if (changes.length === 0) this.#requireSpec(checked);
      if (!check && changes.some(({ status }) => status !== "current")) {
        this.#isRepeatable = false;
        applyChanges(changes, folder, cwd, disk);
      }
      const statuses = changes.map(({ file, status }) => ({ file: shownPath(file, cwd), status }));
      return { ...checked.report, outputs: statuses };
    }
  }

  /** Checks the specs, each of which can then be `compiled`. Rejects if there is none. */
  async specs(): Promise<FileResult[]> {
    const { specs, noSpec } = await this.#check(true);
    if (noSpec) throw noSpec;
    return specs;
  }

  /** The whole analysis of a spec, after `specs` or after any call with no cache. */
  compiled(file: string): CompiledSpec {
    return this.#compiler.compile!(file) as CompiledSpec;
  }

  /** Takes in what other processes have cached since. */
  load(): void {
    if (this.#options.cache === true) this.#cache.load();
  }

  save(): void {
    if (this.#options.cache) this.#cache.save();
  }

  /** Saves, and frees what TypeScript holds. Nothing that was `compiled` can be emitted afterwards. */
  close(): void {
    this.save();
    this.#compiler.close();
  }

  /** While these are unchanged, the last call would give the same result. Nothing if it wrote, or if that is unknown. */
  dependencies(): Dependency[] | undefined {
    return this.#isRepeatable ? [...this.disk.dependencies(), ...this.#compiler.dependencies, ...ownCode()] : undefined;
  }

  filesRead(): string[] {
    const read = this.disk.dependencies().filter(([query, , answer]) => query === "content" && !answer.startsWith("!"));
    return read.map(([, file]) => path.resolve(file));
  }

  #requireSpec({ noSpec, areHelpers }: Checked): void {
    if (!noSpec || areHelpers) return;
    if (!this.#options.onEmpty) throw noSpec;
    this.#options.onEmpty(noSpec);
  }

  async #check(mustLoad: boolean): Promise<Checked> {
    const { cwd, paths, disk } = this;
    const { against } = this.#options;
    // A ref that is not there is refused before any work.
    const commit = against === undefined ? undefined : (await import("./disk/committed.js")).commitAt(against, cwd);
    // The ref may move, and no file tells of that.
    this.#isRepeatable &&= against === undefined;
    disk.refresh();
    let candidates;
    try {
      candidates = discover(paths, cwd, disk);
    } catch (error) {
      // Git removes a folder with its last file.
      if (paths.some((given) => disk.kind(given) !== "")) throw error;
      return { specs: [], report: { diagnostics: [], graphs: [] }, noSpec: error as UsageError };
    }
    const files = await this.#compiler.check(candidates, mustLoad);
    const specs = files.filter(({ kind }) => kind === "spec");
    const breaks = commit && (await this.#breaksSince(commit, candidates, specs));
    const reports = files.map(({ file, report: own }) =>
      hasErrors(breaks?.get(file) ?? []) ? { ...own, graphs: [] } : own,
    );
    const report = joinReports([...reports, { diagnostics: [...(breaks?.values() ?? [])].flat(), graphs: [] }], cwd);
    if (hasCrashed(report)) this.#isRepeatable = false;
    if (specs.length > 0) return { specs, report };
    const hasGraphs = files.some(({ file, kind }) => kind === "helper with graphs" && paths.includes(file));
    const unused = report.diagnostics.filter(({ code }) => code !== "breaks-threads");
    const areHelpers = hasGraphs && unused.length === 0;
    return { specs, report, noSpec: noSpecIn(paths, cwd, unused), areHelpers };
  }

  async #breaksSince(commit: Commit, candidates: Candidate[], specs: FileResult[]): Promise<Map<string, Diagnostic[]>> {
    const { cwd, paths, disk } = this;
    const read = [...disk.dependencies(), ...this.#compiler.dependencies];
    if (read.every((one) => isUnchanged(commit.files, [...one]))) return new Map();
    if (!this.#compiler.compile) await this.#compiler.check(candidates, true);
    const before = new Disk(commit.files);
    const known = new Set(specs.flatMap(({ file, real }) => [file, real]));
    const isChecked = (file: string): boolean => paths.some((given) => isWithin(disk.real(given), file));
    const gone = commit.paths
      .filter((file) => isSource(file) && !known.has(file) && (isChecked(file) || disk.kind(file) === ""))
      .filter((file) => /\bdefault\b/.test(before.text(file) ?? "") && sourceOf(before.text(file)!) === undefined);
    return (await import("./against.js")).breaksSince({
      ref: this.#options.against!,
      cwd,
      before,
      disk,
      specs,
      gone: gone.filter(isChecked),
      goneElsewhere: gone.filter((file) => !isChecked(file) && before.text(file)!.includes("graphc")),
      compiled: (file) => this.compiled(file),
    });
  }

  /** Nothing if one must be emitted, and TypeScript has not been loaded. */
  async #modules(specs: readonly FileResult[], folder: string): Promise<Output[] | undefined> {
    const styleOf = styleReader(this.disk.workTree, this.#cache, this.scripts);
    const modules = [];
    for (const { file: spec, output, key } of specs) {
      // A file named on its own does not say which folder the outputs mirror, so its module must not move.
      const old = this.paths.includes(spec) ? existingOutput(spec, output, folder, this.disk) : undefined;
      const file = old ?? path.join(folder, output);
      const style = await styleOf(spec, file);
      this.#isRepeatable &&= style.isComplete;
      const placement = placementOf(spec, file, folder, this.cwd, this.disk);
      const entry = this.#cache.entry<string>("module", JSON.stringify([key, style.key, placement]), spec);
      modules.push({ file, spec, placement, style, entry, text: entry.get()?.value ?? "" });
    }
    const stale = modules.filter(({ text }) => text === "");
    if (stale.length > 0 && !this.#compiler.compile) return undefined;
    for (const [done, module] of stale.entries()) {
      this.#options.onProgress?.({ doing: "writing", done, total: stale.length });
      module.text = await this.compiled(module.spec).emit!(module.placement);
      if (module.style.key !== undefined && module.style.isCurrent()) module.entry.set(module.text);
    }
    return modules;
  }
}

/** Every spec among some paths, with its analysis. One that is broken does not stop the others. */
export async function compileSpecs(
  paths: string | readonly string[],
  options?: CheckOptions,
): Promise<(Candidate & CompiledSpec)[]> {
  const workspace = new Workspace(paths, options);
  return (await workspace.specs()).map(({ file, real, output }) => ({ real, output, ...workspace.compiled(file) }));
}
