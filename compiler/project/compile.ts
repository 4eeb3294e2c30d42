// Reads and checks a set of specs.
import type { Analysis } from "../check/index.js";
import { checkHelper, checkSpec, internalError } from "../check/spec.js";
import { groupBy } from "../graph/collections.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Placement } from "../emit/index.js";
import { findConfig, forgetConfigs, loadProgram, Reading, type Loaded } from "../typescript/program.js";
import { LIBRARIES } from "../integrations/index.js";
import { readSpecFile } from "../read/spec/index.js";
import { UsageError } from "../diagnostics/usage-error.js";
import { discover, noSpecIn, type Candidate } from "./discover.js";
import { unusedFinder, type Offer } from "./unused.js";

export { resolvePaths } from "./discover.js";

export interface CompiledSpec extends Candidate {
  tsconfig: string | undefined;
  importExtension: Placement["importExtension"];
  /** Its verdict hangs on files that it does not import. */
  needsProject: boolean;
  /** Absent when the spec's shape could not be read. */
  analysis: Analysis | undefined;
  diagnostics: Diagnostic[];
}

export interface CheckOptions {
  /** What paths are relative to. The process's own by default. */
  cwd?: string | undefined;
  /** Refuse a graph whose worst case has more steps than this. */
  maxSteps?: number | undefined;
}

/** A file that may be a spec, in the program that it shares with the others of its tsconfig. */
export interface Pending {
  candidate: Candidate;
  loaded: Loaded;
  /** An `Offer` if the file is a helper. */
  check: (maxSteps: number | undefined) => CompiledSpec | Offer;
}

/** Every spec among some absolute paths. One that is broken does not stop the others. */
export function compile(paths: readonly string[], cwd: string, { maxSteps }: CheckOptions = {}): CompiledSpec[] {
  const [candidates, reading] = [discover(paths, cwd), new Reading()];
  const results = load(candidates, reading).map(({ check }) => check(maxSteps));
  const specs = results.filter((one) => "file" in one);
  if (specs.length > 0) return specs;
  const unusedIn = unusedFinder(candidates, cwd, reading);
  throw noSpecIn(
    paths,
    cwd,
    candidates.flatMap((one, at) => unusedIn(one, results[at] as Offer)),
  );
}

export function load(all: readonly Candidate[], reading: Reading): Pending[] {
  forgetConfigs();
  reading.configs.clear();
  return [...groupBy(all, ({ file }) => findConfig(file, reading))].flatMap(([tsconfig, candidates]) => {
    const files = candidates.map(({ file }) => file);
    const loaded = loadProgram(files, tsconfig, reading);
    return candidates.map((candidate): Pending => ({
      candidate,
      loaded,
      check(maxSteps) {
        const first = checkFile(loaded, candidate, maxSteps);
        if ("names" in first) return first;
        // Only an error is worth reading the rest of the project for, since then any edit there undoes the cache.
        const needsProject = first.diagnostics.some(({ code }) => code === "type-error");
        const wider = needsProject ? loaded.withGlobals() : undefined;
        const checked = wider ? checkFile(wider, candidate, maxSteps) : first;
        return "names" in checked
          ? checked
          : { ...candidate, tsconfig, importExtension: loaded.importExtension, needsProject, ...checked };
      },
    }));
  });
}

function checkFile(
  loaded: Loaded,
  { file, real }: Candidate,
  maxSteps: number | undefined,
): Pick<CompiledSpec, "analysis" | "diagnostics"> | Offer {
  try {
    const spec = readSpecFile(loaded, file, real, LIBRARIES);
    if (spec.isSpec) return checkSpec(spec, maxSteps);
    const { named = [], ignores } = spec;
    return { names: named.map(({ name }) => name), warnings: checkHelper(named, ignores) };
  } catch (error) {
    if (error instanceof UsageError || process.env.GRAPHC_DEBUG) throw error;
    return { analysis: undefined, diagnostics: [internalError(file, error)] };
  }
}
