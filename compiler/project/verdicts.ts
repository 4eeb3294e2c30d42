// The verdict on each file. Only those that a change can have touched are checked again.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { holds, type Fact } from "./disk/facts.js";
import type { Disk } from "./disk/index.js";
import type { Reading } from "../typescript/program.js";
import type { CacheFile } from "./cache.js";
import type { CompiledSpec, Pending } from "./compile.js";
import type { Candidate } from "./discover.js";
import type { Report } from "../diagnostics/report.js";
import { reportOf } from "./report.js";
import type { Offer } from "./unused.js";

export interface Verdict extends Candidate {
  fingerprint: string;
  /** Its fingerprint does not cover all that it hangs on. */
  needsProject?: boolean | undefined;
  /** Absent for a helper. */
  report: Report | undefined;
  /** Only for a helper. */
  offer?: Offer | undefined;
  /** The warnings of `offer` that stand. They hang on other files, so they are settled again after any change. */
  unused?: Diagnostic[];
  /** The text of its module, and what else that was made from. */
  module?: { key: string; text: string };
}

export interface Kept {
  /** The tools, and the files that were found. */
  key: string;
  /** All that TypeScript asked of the file system. */
  facts: Fact[];
  verdicts: Verdict[];
}

export interface Progress {
  doing: "reading" | "checking" | "writing";
  /** How many specs are done, out of `total`. */
  done: number;
  total: number;
}

export interface VerdictOptions {
  cwd: string;
  maxSteps?: number | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

export function hasCrashed({ report }: Verdict): boolean {
  return report?.diagnostics.some(({ code }) => code === "internal-error") ?? false;
}

export class Verdicts {
  readonly #disk: Disk;
  readonly #options: VerdictOptions;
  #kept: Kept | undefined;
  #reading: Reading | undefined;
  #candidates: readonly Candidate[] = [];
  #pending: Map<string, Pending> | undefined;
  readonly #compiled = new Map<string, CompiledSpec | Offer>();

  constructor(disk: Disk, options: VerdictOptions, kept: Kept | undefined) {
    this.#disk = disk;
    this.#options = options;
    this.#kept = kept;
  }

  /** TypeScript is loaded unless nothing has changed and the kept verdicts `suffice`. */
  async of(
    candidates: readonly Candidate[],
    tools: string,
    suffice: (verdicts: Verdict[]) => Promise<boolean>,
  ): Promise<Verdict[]> {
    const key = JSON.stringify([tools, candidates]);
    const kept = this.#kept;
    this.#candidates = candidates;
    this.#pending = undefined;
    this.#compiled.clear();
    if (candidates.length === 0) {
      this.#kept = undefined;
      return [];
    }
    const isFresh = kept?.key === key && !this.#reading && !kept.verdicts.some(hasCrashed);
    if (isFresh && kept.facts.every((fact) => holds(this.#disk.files, fact)) && (await suffice(kept.verdicts)))
      return kept.verdicts;

    const pending = [...(await this.#load()).values()];
    const [{ fingerprinter }, { unusedFinder }] = await Promise.all([
      import("../typescript/fingerprint.js"),
      import("./unused.js"),
    ]);
    const programs = new Set(pending.map(({ loaded }) => loaded));
    const fingerprints = new Map([...programs].map((loaded) => [loaded, fingerprinter(loaded, this.#disk)]));
    const lasting = kept?.verdicts.filter((one) => !hasCrashed(one) && !one.needsProject);
    const known = new Map(lasting?.map((one) => [one.fingerprint, one]));
    const verdicts = pending.map(({ candidate, loaded }): Verdict => {
      const fingerprint = tools + fingerprints.get(loaded)!(candidate.real) + candidate.file;
      return { report: undefined, ...known.get(fingerprint), ...candidate, fingerprint };
    });
    const stale = verdicts.filter(({ fingerprint }) => !known.has(fingerprint));
    for (const [done, verdict] of stale.entries()) {
      this.#options.onProgress?.({ doing: "checking", done, total: stale.length });
      const result = await this.#check(verdict.file);
      if ("names" in result) verdict.offer = result;
      else {
        verdict.needsProject = result.needsProject;
        verdict.report = reportOf([result], this.#options.cwd);
      }
    }
    const unusedIn = unusedFinder(candidates, this.#options.cwd, this.#reading!);
    for (const verdict of verdicts) if (verdict.offer) verdict.unused = unusedIn(verdict, verdict.offer);
    this.#kept = { key, facts: this.#disk.facts(), verdicts };
    return verdicts;
  }

  /** The whole analysis of a spec, which the cache does not hold. */
  async compiled(file: string): Promise<CompiledSpec | undefined> {
    const result = await this.#check(file);
    return "names" in result ? undefined : result;
  }

  async #check(file: string): Promise<CompiledSpec | Offer> {
    if (!this.#compiled.has(file))
      this.#compiled.set(file, (await this.#load()).get(file)!.check(this.#options.maxSteps));
    return this.#compiled.get(file)!;
  }

  async allCompiled(): Promise<CompiledSpec[]> {
    const specs: CompiledSpec[] = [];
    for (const { file, report } of this.#kept?.verdicts ?? []) if (report) specs.push((await this.compiled(file))!);
    return specs;
  }

  facts(): Fact[] {
    return this.#kept?.facts ?? [];
  }

  save(file: CacheFile<Kept>): void {
    if (this.#kept && this.#reading) file.write(this.#kept);
  }

  async #load(): Promise<Map<string, Pending>> {
    if (this.#pending) return this.#pending;
    this.#options.onProgress?.({ doing: "reading", done: 0, total: this.#candidates.length });
    const [{ load }, { Reading }] = await Promise.all([import("./compile.js"), import("../typescript/program.js")]);
    const pending = load(this.#candidates, (this.#reading ??= new Reading(this.#disk)));
    return (this.#pending = new Map(pending.map((one) => [one.candidate.file, one])));
  }
}
