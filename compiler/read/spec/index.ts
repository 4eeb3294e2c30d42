// Reads a spec file. Nothing in it is run.
import path from "node:path";
import { finding, type Finding } from "../../diagnostics/messages.js";
import type { Graph, Ignore } from "../../graph/graph.js";
import { isVague, propertyType, Sources, spanOf, type Type, type TypeScriptError } from "../../typescript/index.js";
import { Evaluator, loadModules, valueOfSymbol, type ModelLibrary, type Value } from "../evaluate/index.js";
import { readIgnores } from "./ignores.js";
import type { Loaded } from "../../typescript/programs.js";
import { withHiddenModels } from "./budget.js";
import { withoutConsequences } from "./consequences.js";
import { readGraph } from "./graph.js";
import { namedGraphs, type NamedGraph } from "./named.js";
import { Reader } from "./reader.js";
import { missingNames, missingProperties, semanticErrors, syntaxErrors, withTypeErrors } from "./type-errors.js";

export interface SpecFile {
  /** Whether the file is, or may be meant as, a spec. Otherwise it is a helper. */
  isSpec: boolean;
  /** Absent when the shape could not be read in full. */
  graph: Graph | undefined;
  ignores: Ignore[];
  /** The graphs that a helper exports. */
  named?: NamedGraph[];
  /** Everything that is wrong with the file, given what the checks have found in its graph. */
  findings: (found: readonly Finding[]) => Finding[];
}

/** The graph is named after `fileName`, which may be a link to `real`. */
export function readSpecFile(
  loaded: Loaded,
  fileName: string,
  real: string,
  libraries: readonly ModelLibrary[],
): SpecFile {
  const file = loaded.program.getSourceFile(real)!;
  const sources = new Sources(loaded.program, file);
  const only = (isSpec: boolean, findings: Finding[]): SpecFile => ({
    isSpec,
    graph: undefined,
    ignores: [],
    findings: () => findings,
  });
  const helper = (): SpecFile => ({
    ...only(false, []),
    named: namedGraphs(sources.checker, file),
    ignores: readIgnores(file),
  });
  const broken = syntaxErrors(loaded, sources);
  if (broken.length > 0) return only(true, broken);

  const { checker } = sources;
  const module = checker.getSymbolAtLocation(file);
  const exported = checker.exportsOf(module).find(({ name }) => name === "default");
  if (!exported) return helper();
  const symbol = checker.targetOf(exported);
  const site = exported.declarations?.[0] ?? file;
  const ev = new Evaluator(sources, libraries);
  loadModules(ev);
  const value = valueOfSymbol(ev, symbol, site);
  if (value.kind !== "spec") {
    const type = checker.getTypeOfSymbol(symbol);
    const hiding = isVague(type) ? errorsHidingGraph(sources, semanticErrors(loaded, sources)) : [];
    if (hiding.length > 0) return only(true, hiding);
    if (!propertyType(checker, propertyType(checker, type, "~types"), "output")) return helper();
    return only(true, [finding("not-static", spanOf(site), { kind: "computed", part: "export" })]);
  }

  const { reader, graph } = readSettled(ev, value, path.parse(fileName).name, () => checker.getTypeOfSymbol(symbol));
  if (reader.isCircular || reader.isTooLarge) return only(true, reader.findings);
  for (const call of libraries.flatMap(
    (one) => one.foreignInterrupts?.(sources, symbol.valueDeclaration ?? site) ?? [],
  ))
    reader.report(finding("foreign-interrupt", spanOf(call), undefined));
  const installed = (): ModelLibrary | undefined =>
    libraries.find((one) => one.metersUnasked && loaded.hasPackage(one.package, real));
  const errors = semanticErrors(loaded, sources);
  const missing = missingNames(errors);
  if (missing.length > 0) return only(true, missing);
  return {
    isSpec: true,
    graph: graph && !reader.isBroken ? withHiddenModels(graph, installed) : undefined,
    ignores: sources.files.flatMap(readIgnores),
    findings: (found) => {
      const all = withTypeErrors([...reader.findings, ...found], errors, reader.claims);
      return withoutConsequences(all, missingProperties(errors), reader.claims, graph);
    },
  };
}

/** "Implicitly has type 'any'", which follows for every node and router of a graph that has lost its type. */
const ECHOES = new Set([7006, 7031]);

/** A typo such as `S.grap(…)` leaves a default export with no type. Taken for a helper, it would pass and lose its module. */
function errorsHidingGraph(sources: Sources, errors: readonly TypeScriptError[]): Finding[] {
  const missing = missingNames(errors);
  const usesGraphc = sources.files.some((one) => sources.importsOf(one).some((used) => sources.isGraphc(used.module)));
  if (missing.length > 0 || !usesGraphc) return missing;
  const causes = errors.filter(({ code }) => !ECHOES.has(code));
  return withTypeErrors([], causes, []);
}

/** Reads again while the reading is stale, or the graph turns out to run under another library. */
function readSettled(
  ev: Evaluator,
  spec: Value & { kind: "spec" },
  name: string,
  type: () => Type,
): { reader: Reader; graph: Graph | undefined } {
  const reader = new Reader(ev);
  const { modelLibrary: first } = ev;
  const graph = reader.attempt(() => readGraph(reader, spec, name, type).graph);
  const isUnderAnother = first !== undefined && first !== ev.modelLibrary;
  return reader.isStale || isUnderAnother ? readSettled(ev, spec, name, type) : { reader, graph };
}
