// Reads a spec, checks it, and emits its module.
import { proofOf } from "./check/proof.js";
import { checkHelper, checkSpec, internalError, type Ceilings, type CheckedSpec } from "./check/spec.js";
import { hasErrors, type Diagnostic } from "./diagnostics/diagnostic.js";
import { UsageError } from "./diagnostics/usage-error.js";
import type { Placement } from "./emit/index.js";
import { withFixes } from "./fixes/index.js";
import type { HeldTypes } from "./graph/accepts.js";
import type { Graph } from "./graph/graph.js";
import { shorten } from "./graph/short-types.js";
import { LIBRARIES } from "./integrations/index.js";
import { typesOf } from "./read/spec/graph-types.js";
import { readSpecFile } from "./read/spec/index.js";
import type { Loaded } from "./typescript/programs.js";

export interface CompiledSpec extends CheckedSpec {
  isSpec: true;
  file: string;
  /** The text of its module. Absent after an error. */
  emit?: (placement: Omit<Placement, "importExtension">) => Promise<string>;
  /** The result depends on files that the spec does not import. */
  needsProject?: boolean;
}

/** A file that is no spec. Its warnings stand only if no other file imports one of its graphs. */
export interface Helper {
  isSpec: false;
  graphs: string[];
  warnings: Diagnostic[];
}

export interface CompileOptions extends Ceilings {
  /** Nobody will be offered its fixes, so none is looked for. */
  withoutFixes?: boolean | undefined;
}

/** `file` is one of those that `loaded` was made for. */
export function compile(file: string, loaded: Loaded, options: CompileOptions = {}): CompiledSpec | Helper {
  const first = runPhases(file, loaded, options);
  // Only a type error is worth reading the rest of the project for, since then any edit there undoes the cache.
  if (!first.isSpec || !first.diagnostics.some(({ code }) => code === "type-error")) return first;
  const wider = loaded.withGlobals();
  const result = wider ? runPhases(file, wider, options) : first;
  return result.isSpec ? { ...result, needsProject: true } : result;
}

function runPhases(file: string, loaded: Loaded, options: CompileOptions): CompiledSpec | Helper {
  try {
    const real = loaded.realPath(file);
    const read = readSpecFile(loaded, file, real, LIBRARIES);
    if (!read.isSpec) {
      const helper = checkHelper(read);
      return { isSpec: false, graphs: helper.graphs, warnings: withFixes(helper, loaded.program, real) };
    }

    const checked = checkSpec(read, options);
    if (!options.withoutFixes) checked.diagnostics = withFixes(checked, loaded.program, real);
    const { analysis, diagnostics } = checked;
    if (!analysis || hasErrors(diagnostics)) return { isSpec: true, file, ...checked };

    const emit: CompiledSpec["emit"] = async (placement) => {
      // The emitter brings Prettier with it, which a check has no use for.
      const emitter = await import("./emit/index.js");
      return emitter.emit(proofOf(analysis), { ...placement, importExtension: loaded.importExtension }, typesOf);
    };
    return { isSpec: true, file, ...checked, emit };
  } catch (error) {
    if (error instanceof UsageError || process.env.GRAPHC_DEBUG) throw error;
    return { isSpec: true, file, ...internalError(file, error) };
  }
}

/** What each field of a compiled graph holds, but for its messages. */
export function heldTypesOf(graph: Graph): HeldTypes {
  const names = graph.fields.filter(({ kind }) => kind !== "messages").map(({ name }) => name);
  const { types, shared } = shorten(names.map((name) => typesOf(graph).holds(name)?.values ?? "any"));
  return { fields: Object.fromEntries(names.map((name, at) => [name, types[at]!])), shared };
}
