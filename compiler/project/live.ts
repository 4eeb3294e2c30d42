// A project that is being edited. Its specs are checked one at a time, on demand, and nothing goes into the cache.
import { internalError } from "../check/spec.js";
import { compile, type CompiledSpec, type Helper } from "../compile.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnosticOf } from "../diagnostics/messages.js";
import { UsageError } from "../diagnostics/usage-error.js";
import { memo } from "../graph/collections.js";
import { isInstalled } from "../typescript/files.js";
import { fingerprinter } from "../typescript/fingerprint.js";
import { Sources } from "../typescript/index.js";
import { Programs, type Loaded } from "../typescript/programs.js";
import { discover, type Candidate } from "./discover.js";
import type { Files } from "./disk/dependencies.js";
import { Disk } from "./disk/index.js";
import { locate, type Located } from "./located.js";
import { unusedFinder } from "./unused.js";

/** The project at one moment. It holds a type checker, so keep only the latest. */
export interface Snapshot {
  candidates: Candidate[];
  compile: (candidate: Candidate) => CompiledSpec | Helper;
  /** Those of `graphc check`. It compiles only what a change can have touched. */
  diagnostics: (candidate: Candidate) => Located[];
  isSpec: (candidate: Candidate) => boolean;
  sources: (candidate: Candidate) => Sources;
}

export class LiveProject {
  readonly root: string;
  readonly disk: Disk;
  readonly #programs: Programs;
  /** Plain data by file, since a compiled spec would keep the type checker of its day alive. */
  readonly #verdicts = new Map<string, { key: string; verdict: Located[] | Helper }>();

  /** `root` is a real path. */
  constructor(root: string, files: Files) {
    this.root = root;
    this.disk = new Disk(files);
    this.#programs = new Programs(this.disk);
  }

  /** Of the files as they were at the disk's last `refresh`. Paths that are not there are passed over. */
  snapshot(paths: readonly string[]): Snapshot {
    const { root, disk } = this;
    const present = paths.filter((one) => disk.kind(one) !== "");
    const found = discover(present, root, disk);
    // Other projects keep their tests in a folder named specs.
    const isOurs = found.some(({ file, real }) => disk.text(real)?.includes("graphc") || isInstalled(file, disk));
    const candidates = isOurs ? found : [];
    const loaded = disk.track(() => this.#programs.load(candidates.map(({ file }) => file)));
    for (const file of this.#verdicts.keys()) if (!loaded.has(file)) this.#verdicts.delete(file);

    const compileOne = memo(({ file }: Candidate) => disk.track(() => compileSafely(file, loaded.get(file)!)));
    const fingerprintsIn = memo((one: Loaded) => fingerprinter(one, (file) => disk.digest(file)));
    const unusedIn = unusedFinder(candidates, root, disk, this.#programs);
    const verdictOn = memo((candidate: Candidate): Located[] | Helper => {
      const key = fingerprintsIn(loaded.get(candidate.file)!)(candidate.real);
      const known = this.#verdicts.get(candidate.file);
      if (known?.key === key) return known.verdict;
      const compiled = compileOne(candidate);
      const verdict = compiled.isSpec ? diagnosticsOf(compiled) : compiled;
      // The fingerprint covers only what the spec imports.
      if (!compiled.isSpec || !compiled.needsProject) this.#verdicts.set(candidate.file, { key, verdict });
      return verdict;
    });
    return {
      candidates,
      compile: compileOne,
      diagnostics: memo((candidate) => {
        const verdict = verdictOn(candidate);
        return Array.isArray(verdict)
          ? verdict
          : disk.track(() => unusedIn(candidate, verdict)).map((one) => locate(one));
      }),
      isSpec: (candidate) => Array.isArray(verdictOn(candidate)),
      sources: memo(({ file, real }) => {
        const { program } = loaded.get(file)!;
        return new Sources(program, program.getSourceFile(real)!);
      }),
    };
  }
}

function compileSafely(file: string, loaded: Loaded): CompiledSpec | Helper {
  try {
    return compile(file, loaded);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return { isSpec: true, file, ...internalError(file, error) };
  }
}

function diagnosticsOf({ analysis, findings, diagnostics }: CompiledSpec): Located[] {
  const keyOf = ({ code, file, line, column, message }: Diagnostic): string =>
    [code, file, line, column, message].join();
  const foreign = findings.filter((one) => one.code === "type-error" && one.params.kind === "typescript");
  const keys = new Set(foreign.map((one) => keyOf(diagnosticOf(one))));
  return diagnostics.map((one) => ({ ...locate(one, analysis), isTypeScripts: keys.has(keyOf(one)) }));
}
