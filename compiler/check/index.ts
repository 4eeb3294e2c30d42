// Runs every check on a graph and on the graphs inside it.
import type { Graph, Node } from "../graph/graph.js";
import { childrenOf } from "../graph/queries.js";
import type { Bounds } from "../graph/proof.js";
import type { Analysis, Check } from "./analysis.js";
import { terminationOf, type Termination } from "./bounds/index.js";
import { times } from "./bounds/polynomial.js";
import { checkConflicts } from "./conflicts.js";
import { costsOf } from "./cost/index.js";
import { checkDeadEnds, checkExits } from "./exits.js";
import { checkFanOuts } from "./fan-outs.js";
import { checkEchoes, checkEmptyWrites, checkMutations, checkReads, checkSaveable } from "./fields.js";
import { withGaps } from "./gaps.js";
import { checkMigration } from "./migration.js";
import { dataFlowOf } from "./model/data-flow.js";
import { entriesInto } from "./model/entries.js";
import { Flow } from "./model/flow.js";
import { runsOf } from "./model/runs.js";
import { AS_ROOT } from "./model/starts.js";
import { checkNames } from "./names.js";
import { checkOnces } from "./onces.js";
import { checkCaughtPauses, checkQuestions, checkRouterPauses } from "./pauses.js";
import { checkReachability } from "./reachability.js";
import { checkRules } from "./rules.js";
import { checkRunsTwice } from "./runs-twice.js";
import { summarise } from "./subgraphs.js";
import { checkTermination } from "./termination.js";

export type { Analysis, Bounds };

export const CHECKS: readonly Check[] = [
  checkNames,
  checkDeadEnds,
  checkReachability,
  checkExits,
  checkTermination,
  checkFanOuts,
  checkConflicts,
  checkRunsTwice,
  checkReads,
  checkSaveable,
  checkEchoes,
  checkMutations,
  checkEmptyWrites,
  checkCaughtPauses,
  checkOnces,
  checkQuestions,
  checkRouterPauses,
  checkRules,
  checkMigration,
];

export interface AnalysisOptions {
  /** `false` leaves the bounds to the polynomial analysis alone, as on a graph too large to explore. */
  explore?: boolean;
  /** The moves that a run can make. */
  model?: typeof Flow;
  checks?: readonly Check[];
}

export function analyse(graph: Graph, options: AnalysisOptions = {}, entry = AS_ROOT): Analysis {
  const { explore = true, model = Flow, checks = CHECKS } = options;
  const inner = (node: Node): Analysis[] =>
    entriesInto(graph, node, entry).map((inside, at) => analyse(childrenOf(node)[at]!, options, inside));
  const children = new Map(graph.nodes.map((node) => [node.name, inner(node)]));
  const nodes = graph.nodes.map((node) =>
    node.child && node.outcomes.length === 0 ? summarise(graph, node, children.get(node.name)![0]!) : node,
  );
  const flow = new model({ ...graph, nodes }, entry);
  const runs = runsOf(flow);
  const termination = terminationOf(flow, { explore });
  const bounds = boundsOf(graph, termination, children);
  const analysis: Analysis = {
    graph,
    bounds,
    ...costsOf(flow, termination, (node) => children.get(node)!),
    flow,
    runs,
    termination,
    dataFlow: dataFlowOf(runs),
    children,
    findings: [],
  };
  for (const check of checks) analysis.findings.push(...withGaps(graph, check(analysis)));
  return analysis;
}

function boundsOf({ nodes }: Graph, { steps, visits }: Termination, children: Analysis["children"]): Bounds {
  const counts = new Map<string, number>();
  const add = (name: string, count: number): void => void counts.set(name, (counts.get(name) ?? 0) + count);
  nodes.forEach(({ name, child, callees }, index) => {
    add(name, visits[index]!);
    children.get(name)!.forEach(({ bounds }, at) => {
      const entries = times(visits[index]!, child ? 1 : callees[at]!.most);
      for (const [inner, count] of Object.entries(bounds.visits))
        add(`${name}/${inner}`, times(entries, count ?? Infinity));
    });
  });
  const exact = (count: number): number | null => (Number.isSafeInteger(count) ? count : null);
  return { steps: exact(steps), visits: Object.fromEntries([...counts].map(([name, count]) => [name, exact(count)])) };
}
