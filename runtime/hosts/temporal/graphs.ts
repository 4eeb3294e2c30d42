// What a worker and a client know of a generated graph.
import { createHash } from "node:crypto";
import type { Machine } from "../../engine/machine.js";
import type { Options } from "../../threads/graph.js";
import { partsOf } from "../runner/graphs.js";

interface NodeSpec {
  graph?: { nodes: Record<string, NodeSpec> };
  retry?: unknown;
  timeout?: unknown;
  calls?: unknown;
}

export interface LoadedGraph {
  machine: Machine;
  preset: Options;
  /** Two builds with the same shape can work on one call. */
  shape: string;
  isMetered: boolean;
  /** Whether a node is a subgraph whose own tasks spread over the workers. */
  splits: (path: readonly string[], node: string) => boolean;
}

/** Follows the shape of a call that needs a meter. A worker of an earlier release finds no such graph, and refuses. */
export const METERED = " metered";

/** The same for a call that a server has queued, whose context depends on its user. It comes after `METERED`. */
export const SERVED = " served";

/** A worker with other rules, or of another version, must not take part in a call. */
function outline({ fields, nodes, subgraphs = {}, rules, migrate }: Machine): unknown {
  const sorted = <T>(object: Readonly<Record<string, T>>): [string, T][] =>
    Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1));
  const parts = [sorted(fields), sorted(nodes), sorted(subgraphs).map(([, inner]) => outline(inner))];
  return rules || migrate?.version ? [...parts, rules?.shapes.toSorted(), migrate?.version ?? 0] : parts;
}

export function loadGraph(graph: unknown): LoadedGraph {
  const [load, spec, preset] = partsOf(graph);
  const machine = load();
  return {
    machine,
    preset,
    shape: createHash("sha256")
      .update(JSON.stringify(outline(machine)))
      .digest("base64url"),
    isMetered: machine.meter?.open !== undefined,
    splits(path, name) {
      const node = [...path, name].reduce((outer, inner) => outer.graph!.nodes[inner]!, { graph: spec } as NodeSpec);
      // A timer, and a count of attempts or of one attempt's model calls, need one process to live in.
      return node.graph !== undefined && (node.retry ?? node.timeout ?? node.calls) === undefined;
    },
  };
}
