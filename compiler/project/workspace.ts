// Checks and builds some paths, once or again and again.
import path from "node:path";
import { WORK_TREE, type Fact, type Files } from "./disk/facts.js";
import { Disk } from "./disk/index.js";
import type { Placement } from "../emit/index.js";
import { UsageError } from "../diagnostics/usage-error.js";
import { CacheFile } from "./cache.js";
import type { CheckOptions, CompiledSpec } from "./compile.js";
import { discover, noSpecIn, resolvePaths } from "./discover.js";
import { fromCwd, placementOf } from "./links.js";
import { applyChanges, placeOf, plan, type Change, type Output } from "./outputs.js";
import { fails, joinReports, shownPath, type Report } from "../diagnostics/report.js";
import { styleReader } from "./style.js";
import { ownFacts, toolsKey } from "./tools.js";
import { hasCrashed, Verdicts, type Kept, type Progress, type Verdict } from "./verdicts.js";

export interface BuildOptions extends CheckOptions {
  /** The output folder, `generated` by default. */
  out?: string | undefined;
  /** Write nothing, and only say how each output stands. */
  check?: boolean | undefined;
  /** Write nothing after a warning either. */
  denyWarnings?: boolean | undefined;
}

export interface BuildReport extends Report {
  /** How each output stood before the build. Empty after an error, when nothing is written. */
  outputs: Omit<Change, "text">[];
}

export interface WorkspaceOptions extends BuildOptions {
  /** `"write"` starts afresh, and leaves its results for later runs. */
  cache?: boolean | "write" | undefined;
  files?: Files | undefined;
  /** Takes the place of the error that there is no spec. Even without it, a build may go on to deal with orphans. */
  onEmpty?: ((error: UsageError) => void) | undefined;
  /** Refuse paths with no spec even if they have left orphans. */
  needsSpec?: boolean | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** A sound spec, the place of its module, and what the text hangs on besides the spec. */
interface Placed {
  verdict: Verdict;
  file: string;
  placement: Omit<Placement, "importExtension">;
  key: string | undefined;
}

function specsOf(verdicts: readonly Verdict[]): Verdict[] {
  return verdicts.filter(({ report }) => report);
}

export class Workspace {
  readonly cwd: string;
  readonly paths: string[];
  /** What TypeScript reads. */
  readonly #sources: Disk;
  /** The specs' folders, and whatever the caller's own output depends on. */
  readonly found: Disk;
  /** Prettier reads the work tree whatever `files` is. */
  readonly #settings = new Disk();
  #outputs: Disk;
  readonly #options: WorkspaceOptions;
  readonly #cache: CacheFile<Kept> | undefined;
  readonly #verdicts: Verdicts;
  #isRepeatable = true;

  constructor(paths: string | readonly string[], options: WorkspaceOptions) {
    const { cache, files = WORK_TREE, maxSteps } = options;
    this.#options = options;
    this.#sources = new Disk(files);
    this.found = new Disk(files);
    this.#outputs = new Disk(files);
    // A process's own folder is always a real one, and a caller's must give the same results.
    const cwd = (this.cwd = this.found.real(path.resolve(options.cwd ?? "")));
    this.paths = resolvePaths(paths, options.cwd ?? cwd).map((one) => fromCwd(one, cwd, this.found));
    this.#cache = cache ? new CacheFile(cwd, [this.paths, maxSteps]) : undefined;
    this.#verdicts = new Verdicts(this.#sources, { ...options, cwd }, cache === true ? this.#cache!.read() : undefined);
  }

  async check(): Promise<Report> {
    const { verdicts, absence } = await this.#read(async () => true);
    if (absence && !this.#areHelpers(verdicts)) this.#noSpec(absence);
    return this.#report(verdicts);
  }

  async build(): Promise<BuildReport> {
    const { cwd, paths } = this;
    const { out = "generated", check, denyWarnings, onProgress } = this.#options;
    // It is most likely a variable that is not set, and every module would move.
    if (out === "") throw new UsageError("--out is empty; name a folder");
    const folder = fromCwd(path.resolve(this.#options.cwd ?? cwd, out), cwd, this.found);
    const isRefused = (verdicts: Verdict[]): boolean => fails(this.#report(verdicts).diagnostics, denyWarnings);
    const isStale = ({ verdict, key }: Placed): boolean => key === undefined || verdict.module?.key !== key;
    const { verdicts, absence } = await this.#read(
      async (kept) => isRefused(kept) || !(await this.#place(kept, folder)).some(isStale),
    );
    if (absence && this.#options.needsSpec) throw absence;
    const report = this.#report(verdicts);
    if (isRefused(verdicts)) return { ...report, outputs: [] };

    const placed = await this.#place(verdicts, folder);
    const stale = placed.filter(isStale);
    for (const [done, { verdict, placement, key = "" }] of stale.entries()) {
      onProgress?.({ doing: "writing", done, total: stale.length });
      const [{ emit }, { proofOf }] = await Promise.all([import("../emit/index.js"), import("../check/proof.js")]);
      const { analysis, importExtension } = (await this.#verdicts.compiled(verdict.file))!;
      verdict.module = { key, text: await emit(proofOf(analysis!), { ...placement, importExtension }) };
    }
    // Prettier reads its settings for itself, and may have met newer ones.
    if (stale.length > 0 && !this.#settings.isCurrent()) for (const { verdict } of stale) verdict.module!.key = "";
    const outputs = placed.map(({ verdict, file }): Output => ({
      file,
      spec: verdict.file,
      text: verdict.module!.text,
    }));
    const changes = plan(outputs, paths, folder, cwd, this.#outputs);
    // The last spec to go still leaves an orphan.
    if (absence && changes.length === 0 && !this.#areHelpers(verdicts)) this.#noSpec(absence);
    if (!check && changes.some(({ status }) => status !== "current")) {
      this.#isRepeatable = false;
      applyChanges(changes, folder, cwd, this.#outputs);
      this.#outputs = new Disk(this.#outputs.files);
      for (const { file } of outputs) this.#outputs.digest(file);
    }
    return { ...report, outputs: changes.map(({ file, status }) => ({ file: shownPath(file, cwd), status })) };
  }

  /** The verdict on each spec, where `check` joins them. */
  async verdicts(): Promise<Verdict[]> {
    const { verdicts, absence } = await this.#read(async () => true);
    if (absence) this.#noSpec(absence);
    return specsOf(verdicts);
  }

  /** One of the specs of the last call, which must have ended. */
  async compiledOf(file: string): Promise<CompiledSpec> {
    return (await this.#verdicts.compiled(file))!;
  }

  /** The specs of the last check or build, with their analyses. */
  compiled(): Promise<CompiledSpec[]> {
    return this.#verdicts.allCompiled();
  }

  save(): void {
    if (this.#cache) this.#verdicts.save(this.#cache);
  }

  /** While these hold, the last call would give the same result. Nothing if it wrote, or if that cannot be known. */
  facts(): Fact[] | undefined {
    if (!this.#isRepeatable) return undefined;
    const all = [this.found.facts(), this.#outputs.facts(), this.#settings.facts(), this.#verdicts.facts(), ownFacts()];
    return all.flat();
  }

  /** The files that the last call has read. */
  filesRead(): string[] {
    return [...this.#sources.facts(), ...this.#settings.facts()]
      .filter(([question, , answer]) => question === "content" && !answer.startsWith("!"))
      .map(([, file]) => path.resolve(file));
  }

  hasChanged(): boolean {
    return !this.#disks().every((disk) => disk.isCurrent());
  }

  /** A hook names the files that have changed, and a graph for other specs is no mistake even with none of them. */
  #areHelpers(verdicts: readonly Verdict[]): boolean {
    const isOffered = ({ file, offer }: Verdict): boolean => this.paths.includes(file) && offer!.names.length > 0;
    return verdicts.some(isOffered) && verdicts.every(({ unused }) => !unused?.length);
  }

  #noSpec(error: UsageError): void {
    if (!this.#options.onEmpty) throw error;
    this.#options.onEmpty(error);
  }

  #disks(): Disk[] {
    return [this.found, this.#settings, this.#outputs, this.#sources];
  }

  async #read(suffice: (kept: Verdict[]) => Promise<boolean>): Promise<{ verdicts: Verdict[]; absence?: UsageError }> {
    const { cwd, paths, found } = this;
    for (const disk of this.#disks()) disk.refresh();
    let candidates;
    try {
      candidates = discover(paths, cwd, found);
    } catch (error) {
      // Git removes a folder with its last file.
      if (paths.some((given) => found.kind(given) !== "")) throw error;
      return { verdicts: [], absence: error as UsageError };
    }
    const folders = [cwd, ...candidates.flatMap(({ file, real }) => [path.dirname(file), path.dirname(real)])];
    const tools = toolsKey(folders, this.#settings);
    const verdicts = await this.#verdicts.of(candidates, tools, suffice);
    if (verdicts.some(hasCrashed)) this.#isRepeatable = false;
    if (specsOf(verdicts).length > 0) return { verdicts };
    return { verdicts, absence: noSpecIn(paths, cwd, this.#report(verdicts).diagnostics) };
  }

  #report(verdicts: readonly Verdict[]): Report {
    return joinReports(
      verdicts.map(({ report, unused = [] }) => report ?? { diagnostics: unused, graphs: [] }),
      this.cwd,
    );
  }

  async #place(verdicts: readonly Verdict[], folder: string): Promise<Placed[]> {
    const styleOf = styleReader(this.#settings);
    const placed: Placed[] = [];
    for (const verdict of specsOf(verdicts)) {
      const { file: spec, output } = verdict;
      // A file named on its own does not say which folder the outputs mirror, so its module must not move.
      const old = this.paths.includes(spec) ? placeOf(spec, output, folder, this.#outputs) : undefined;
      const file = old ?? path.join(folder, output);
      const { key, isSettled } = await styleOf(file);
      this.#isRepeatable &&= isSettled;
      const placement = placementOf(spec, file, folder, this.cwd, this.#outputs);
      placed.push({ verdict, file, placement, key: key && key + JSON.stringify(placement) });
    }
    return placed;
  }
}
