// A typo such as `S.grap(…)` leaves a default export with no type. Taken for a helper, it would pass and lose its module.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Loaded } from "../read/program.js";
import { Sources } from "../read/sources.js";
import { semanticErrors, withTypeErrors } from "../read/spec/type-errors.js";
import { isVague } from "../read/types.js";

/** "Implicitly has type 'any'", which follows for every node and router of the graph. */
const ECHOES = new Set([7006, 7031]);

/** The type errors that may hide a graph in a file that shows none. */
export function errorsHidingGraph(loaded: Loaded, fileName: string): Diagnostic[] {
  const file = loaded.program.getSourceFile(fileName)!;
  const sources = new Sources(loaded.program, file);
  const { checker } = sources;
  const module = checker.getSymbolAtLocation(file);
  const exported = module && checker.tryGetMemberInModuleExports("default", module);
  const usesGraphc = sources.files.some((one) => sources.importsOf(one).some((used) => sources.isGraphc(used.module)));
  if (!exported || !usesGraphc || !isVague(checker.getTypeOfSymbol(exported))) return [];
  const causes = semanticErrors(loaded, sources).filter(({ code }) => !ECHOES.has(code));
  return withTypeErrors([], causes, []);
}
