// Tries a fix on the graph before it is offered, since a limit, an edge or an overwrite can break something else.
import { analysesIn, type Analysis } from "../check/analysis.js";
import { analyse } from "../check/index.js";
import { diagnosticOf, type Finding } from "../diagnostics/messages.js";
import type { Graph, Node, Span } from "../graph/graph.js";

/** The trials of one spec may take about as long as checking this many nodes. */
const BUDGET = 1500;
/** What one trial counts as at least, and what it counts as for a graph with too many states to explore. */
const LEAST = 25;
const UNEXPLORED = 500;

/** It is applied to every graph of the spec, since one piece of source may be in several. */
export type Change = (graph: Graph) => Graph;

export function isSameSpan(a: Span, b: Span): boolean {
  return a.file === b.file && a.line === b.line && a.column === b.column;
}

export function onNode({ span }: Node, change: (node: Node) => Node): Change {
  return (graph) => ({ ...graph, nodes: graph.nodes.map((one) => (isSameSpan(one.span, span) ? change(one) : one)) });
}

function changed(graph: Graph, changes: readonly Change[]): Graph {
  const nodes = graph.nodes.map((node) => ({
    ...node,
    child: node.child && changed(node.child, changes),
    callees: node.callees.map((callee) => ({ ...callee, graph: changed(callee.graph, changes) })),
  }));
  return changes.reduce<Graph>((before, change) => change(before), { ...graph, nodes });
}

function keyOf(found: Finding): string {
  return [found.code, found.file, found.line, found.column, diagnosticOf(found).message].join();
}

export class Trials {
  readonly #analyses: readonly Analysis[];
  #errors: Set<string> | undefined;
  #left = BUDGET;

  constructor(analyses: readonly Analysis[]) {
    this.#analyses = analyses;
  }

  /** What speaks against some changes: the finding, if it stays, and each new error. Nothing once the budget is spent. */
  objections(found: Finding, changes: readonly Change[]): Finding[] | undefined {
    const analyses = this.#analyses;
    const sizes = analyses.map(({ graph, termination }) => {
      const isCutShort = !termination.isExact && termination.unbounded.length > 0;
      return Math.max(graph.nodes.length, isCutShort ? UNEXPLORED : 0);
    });
    if (!analyses[0] || this.#left <= 0) return undefined;
    this.#left -= Math.max(
      LEAST,
      sizes.reduce((sum, size) => sum + size),
    );
    const isError = (one: Finding): boolean => diagnosticOf(one).severity === "error";
    const before = (this.#errors ??= new Set(analyses.flatMap(({ findings }) => findings.filter(isError).map(keyOf))));
    const own = keyOf(found);
    return analysesIn(analyse(changed(analyses[0].graph, changes)))
      .flatMap(({ findings }) => findings)
      .filter((one) => keyOf(one) === own || (isError(one) && !before.has(keyOf(one))));
  }

  mends(found: Finding, ...changes: Change[]): boolean {
    return this.objections(found, changes)?.length === 0;
  }
}
