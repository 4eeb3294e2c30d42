// Finds the nodes that a diagnostic names in its `cycle` and `path`.
import type { CompiledSpec } from "../compile.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { analysesIn } from "../check/analysis.js";
import type { Graph, Span } from "../graph/graph.js";
import { childrenOf } from "../graph/queries.js";

export interface Located extends Diagnostic {
  /** Where those nodes are declared. */
  places: ReadonlyMap<string, Span>;
  /** It is an error of TypeScript's own, which an editor shows without graphc. */
  isTypeScripts?: boolean;
}

export function locate(diagnostic: Diagnostic, analysis?: CompiledSpec["analysis"]): Located {
  const { code, file, line, column, cycle = [], path = [] } = diagnostic;
  const names = [...cycle, ...path];
  if (!analysis || names.length === 0) return { ...diagnostic, places: new Map() };
  // A subgraph may have a node of the same name as its parent has.
  const { graph } =
    analysesIn(analysis).find(({ findings }) =>
      findings.some((one) => one.code === code && one.file === file && one.line === line && one.column === column),
    ) ?? analysis;
  return { ...diagnostic, places: new Map(names.flatMap((name) => spansOf(graph, name).map((span) => [name, span]))) };
}

function spansOf({ nodes }: Graph, name: string): Span[] {
  const own = nodes.find((node) => node.name === name);
  if (own) return [own.span];
  return nodes
    .filter((node) => name.startsWith(`${node.name}/`))
    .flatMap((node) => childrenOf(node).flatMap((child) => spansOf(child, name.slice(node.name.length + 1))));
}
