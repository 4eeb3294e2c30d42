// Reads a graph's `migrate`. No proof rests on it, so any part may be a run-time value.
import type { Migration } from "../../graph/changes.js";
import type { Graph } from "../../graph/graph.js";
import { spanOf } from "../../typescript/index.js";
import type { GraphEnv } from "./graph.js";
import type { Part } from "./reader.js";

export function readMigration(_env: GraphEnv, _graph: Graph, part: Part | undefined): Migration | undefined {
  return part && { span: spanOf(part.key), version: null, nodes: null, state: null };
}
