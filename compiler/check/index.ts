// Runs every check on a graph and on the graphs inside it.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { childrenOf, type Graph, type Node } from "../graph/graph.js";
import type { Bounds } from "../graph/proof.js";
import { terminationOf, type Termination } from "./bounds/index.js";
import { times } from "./bounds/polynomial.js";
import { checkConflicts } from "./conflicts.js";
import { checkDeadEnds, checkExits } from "./exits.js";
import { checkFanOuts } from "./fan-outs.js";
import { withGaps } from "./gaps.js";
import { entriesInto } from "./handed-in.js";
import { Flow } from "./model/flow.js";
import { runsOf } from "./model/runs.js";
import { AS_ROOT, type Entry } from "./model/starts.js";
import { checkNames } from "./names.js";
import { checkReachability } from "./reachability.js";
import { checkReads, dataFlowOf, type DataFlow } from "./reads.js";
import { checkRunsTwice } from "./runs-twice.js";
import { checkSaveable } from "./saveable.js";
import { summarise } from "./subgraphs.js";
import { checkTermination } from "./termination.js";
import {
  checkCaughtPauses,
  checkEchoes,
  checkEmptyWrites,
  checkMutations,
  checkQuestions,
  checkRouterPauses,
} from "./writes.js";

export type { Bounds };

export interface Analysis {
  graph: Graph;
  bounds: Bounds;
  flow: Flow;
  termination: Termination;
  dataFlow: DataFlow;
  /** The analyses of the graphs directly inside each node, in the order of `childrenOf`. */
  children: Map<string, Analysis[]>;
  diagnostics: Diagnostic[];
}

export interface AnalysisOptions {
  /** Whether a field that a parent graph hands in is set is the parent's affair. */
  entry?: Entry;
  /** `false` leaves the bounds to the polynomial analysis alone, as on a graph too large to explore. */
  explore?: boolean;
}

export function analyse(graph: Graph, { entry = AS_ROOT, explore = true }: AnalysisOptions = {}): Analysis {
  const inner = (node: Node): Analysis[] =>
    entriesInto(graph, node, entry).map((inside, at) => analyse(childrenOf(node)[at]!, { explore, entry: inside }));
  const children = new Map(graph.nodes.map((node) => [node.name, inner(node)]));
  // In LangGraph a subgraph returns its whole state, which the reader has already put down as the node's writes.
  const nodes = graph.nodes.map((node) =>
    node.child && !graph.langGraph ? summarise(graph, node, children.get(node.name)![0]!) : node,
  );
  const flow = new Flow({ ...graph, nodes }, entry);
  const runs = runsOf(flow);
  const termination = terminationOf(flow, { explore });
  const dataFlow = dataFlowOf(runs);

  const names = checkNames(graph);
  const deadEnds = checkDeadEnds(flow);
  const isWhole = names.length + deadEnds.length === 0;
  const own = [
    ...names,
    ...deadEnds,
    ...checkReachability(flow),
    ...checkExits(flow),
    ...checkTermination(flow, termination),
    ...checkFanOuts(flow),
    ...checkConflicts(runs),
    ...(isWhole
      ? [...checkRunsTwice(runs), ...checkReads(dataFlow.earlyReads.filter(({ field }) => !entry.values.has(field)))]
      : []),
    ...checkSaveable(graph),
    ...checkEchoes(graph),
    ...checkMutations(graph),
    ...checkEmptyWrites(graph),
    ...checkCaughtPauses(graph),
    ...checkQuestions(graph),
    // A loop that relies on such a pause is reported with it, and LangGraph's routers can pause.
    ...(termination.unbounded.length > 0 || graph.langGraph ? [] : checkRouterPauses(graph)),
  ];
  const diagnostics = [...withGaps(graph, own), ...[...children.values()].flat().flatMap((child) => child.diagnostics)];
  return { graph, flow, termination, dataFlow, bounds: boundsOf(graph, termination, children), children, diagnostics };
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
