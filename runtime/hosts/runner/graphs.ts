import { invalidInput, show } from "../../dsl/errors.js";
import type { Machine } from "../../engine/machine.js";
import type { Codec } from "../../saving/codec.js";
import type { Graph, Options } from "../../threads/graph.js";
import type { Parts } from "../process/define.js";

/** The default export of any generated module. */
export interface AnyGraph {
  readonly name: string;
  invoke(input: never, options: never): Promise<object>;
}

export interface HostedGraph {
  graph: Graph;
  machine: Machine;
  /** What `with` has set. */
  preset: Options;
  /** The graph's own, since it may be on another copy of graphc than this. */
  call: Parts[3];
  codec: Codec;
}

export function partsOf(graph: unknown): Parts {
  const parts = (graph as { "~parts"?: Parts } | undefined)?.["~parts"];
  if (!parts) throw invalidInput(`Expected the default export of a generated module, and got ${show(graph)}`);
  return parts;
}

export function hostedGraph(graph: AnyGraph, codec: Codec): HostedGraph {
  const [load, , preset, call] = partsOf(graph);
  const machine = load();
  return { graph: graph as Graph, machine, preset, call, codec: codec.with(machine.adapter?.classes) };
}
