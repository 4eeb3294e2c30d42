import type { Finding } from "../diagnostics/messages.js";
import { uniqueBy } from "../graph/collections.js";
import type { Graph } from "../graph/graph.js";
import type { Bounds } from "../graph/proof.js";
import type { Termination } from "./bounds/index.js";
import type { DataFlow } from "./model/data-flow.js";
import type { Costs } from "./cost/index.js";
import type { Flow } from "./model/flow.js";
import type { Runs } from "./model/runs.js";

/** What is known of one graph. Every check is given this. */
export interface Analysis extends Costs {
  graph: Graph;
  bounds: Bounds;
  /** The graph as places, and the moves between them. */
  flow: Flow;
  /** What can happen in one step and across steps, for the checks on races and reads. */
  runs: Runs;
  termination: Termination;
  dataFlow: DataFlow;
  /** The analyses of the graphs directly inside each node, in the order of `childrenOf`. */
  children: Map<string, Analysis[]>;
  /** Those of this graph alone. A check sees what the checks before it have found. */
  findings: Finding[];
}

export type Check = (analysis: Analysis) => Finding[];

/** An analysis, and those of the graphs inside it at any depth. */
export function analysesIn(analysis: Analysis): Analysis[] {
  return [analysis, ...[...analysis.children.values()].flat().flatMap(analysesIn)];
}

const BREAKS: Finding["code"][] = ["unknown-node", "send-payload", "open-route", "route-mismatch", "dead-end"];

/** Whether every edge is known to lead where it was meant to. If not, what runs before what proves no fault. */
export function isWhole({ findings }: Analysis): boolean {
  return !findings.some(({ code }) => BREAKS.includes(code));
}

/** A helper's fault is one fault, however many nodes call it. */
export function oncePerPlace(findings: readonly Finding[]): Finding[] {
  return uniqueBy(findings, ({ file, line, column }) => `${file}:${line}:${column}`);
}
