// What a worker and a client know of a generated graph.
import { createHash } from "node:crypto";
import type { Parts } from "../process/define.js";
import type { Machine } from "../../engine/machine.js";
import { GraphError, show } from "../../dsl/errors.js";
import type { Options } from "../../threads/graph.js";

/** The default export of any generated module. */
export interface AnyGraph {
  readonly name: string;
  invoke(input: never, options: never): Promise<object>;
}

interface NodeSpec {
  graph?: { nodes: Record<string, NodeSpec> };
  retry?: unknown;
  timeout?: unknown;
}

export interface Known {
  machine: Machine;
  preset: Options;
  /** Two builds with the same shape can work on one call. */
  shape: string;
  /** Whether a node is a subgraph whose own tasks spread over the workers. */
  spreads(path: readonly string[], node: string): boolean;
}

function outline({ fields, nodes, subgraphs = {} }: Machine): unknown {
  const sorted = <T>(object: Readonly<Record<string, T>>): [string, T][] =>
    Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1));
  return [sorted(fields), sorted(nodes), sorted(subgraphs).map(([, inner]) => outline(inner))];
}

export function know(graph: unknown): Known {
  const parts = (graph as { "~parts"?: Parts } | undefined)?.["~parts"];
  if (!parts)
    throw new GraphError("invalid-input", `Expected the default export of a generated module, and got ${show(graph)}`);
  const [load, spec, preset] = parts;
  const machine = load();
  return {
    machine,
    preset,
    shape: createHash("sha256")
      .update(JSON.stringify(outline(machine)))
      .digest("base64url"),
    spreads(path, node) {
      const {
        graph: inner,
        retry,
        timeout,
      } = [...path, node].reduce((outer, name) => outer.graph!.nodes[name]!, { graph: spec } as NodeSpec);
      // A timer and a count of attempts need one process to live in.
      return inner !== undefined && retry === undefined && timeout === undefined;
    },
  };
}
