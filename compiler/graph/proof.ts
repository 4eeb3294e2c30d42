// What the checks have proved of a graph, as plain data for the emitter, pictures and reports.
import type { Ahead } from "./changes.js";
import type { Graph, Node, Span } from "./graph.js";

/** The worst case of one call. `null` where there is no bound, or none that a number holds exactly. */
export interface Bounds {
  steps: number | null;
  visits: Record<string, number | null>;
}

/** The most model calls of one call. `null` where that is not known. */
export interface Cost {
  calls: number | null;
  /** Each node's own worst case, with the calls of its routers and of the graphs inside it. */
  byNode: Record<string, number | null>;
}

/** A loop, and the line that ends it. */
export interface Reason {
  cycle: string[];
  why: string;
  span: Span;
}

export interface Proof {
  graph: Graph;
  /** Its nodes, each `graph` node with the outcomes that its child gives it. */
  nodes: readonly Node[];
  bounds: Bounds;
  cost: Cost;
  loops: Reason[];
  /** The joins in the order in which they are released, each with the nodes that can still reach it. */
  joins: { node: string; feeders: string[] }[];
  /** The fields that every run which finishes has written itself. */
  alwaysWritten: string[];
  ahead: Ahead;
  /** Those of the graphs directly inside each node, in the order of `childrenOf`. */
  children: Map<string, Proof[]>;
}
