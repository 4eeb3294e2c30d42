// Reads a graph's `migrate`. No proof rests on it, so any part may be a run-time value.
import type { Migration } from "../../graph/changes.js";
import type { Graph } from "../../graph/graph.js";
import { spanOf } from "../../typescript/index.js";
import { printed } from "../../typescript/printed.js";
import { isLeftOut, NEVER, type Value } from "../evaluate/index.js";
import type { GraphEnv } from "./graph.js";
import { keepTypes } from "./graph-types.js";
import { entryOf, valueNode, type Part, type Reader } from "./reader.js";
import { savedTypesOf } from "./saved-types.js";

/** It also keeps the graph's types at hand, for `typesOf`. */
export function readMigration(env: GraphEnv, graph: Graph, part: Part | undefined): Migration | undefined {
  const entries = part && entriesOf(part.value);
  const types = keepTypes(env, graph, entries?.get("state"));
  if (!part) return undefined;
  const [version, nodes, state] = ["version", "nodes", "state"].map((key) => entries?.get(key));
  const migration: Migration = entries
    ? {
        span: spanOf(part.key),
        version: version && versionOf(env.reader, version),
        nodes: nodes ? namesOf(nodes.value) : [],
        state: state && textOf(state.value),
      }
    : { span: spanOf(part.key), version: null, nodes: null, state: null };
  return migration.version === undefined ? migration : { ...migration, savedTypes: savedTypesOf(graph, types) };
}

/** Nothing unless all its keys are known. */
function entriesOf(value: Value): Map<string, Part> | undefined {
  if (value.kind !== "object" || value.unstable || value.open !== NEVER) return undefined;
  const given = [...value.properties].filter(([, property]) => !isLeftOut(property.value));
  if (given.some(([, { getter }]) => getter)) return undefined;
  return new Map(given.map(([name, { value, node, type }]) => [name, { value, node: entryOf(node), key: node, type }]));
}

function versionOf(reader: Reader, part: Part): number | null {
  const { value } = part;
  if (value.kind !== "constant") return null;
  if (typeof value.value === "number" && Number.isSafeInteger(value.value) && value.value >= 0) return value.value;
  reader.claim(part.node);
  return reader.invalid(valueNode(part), { kind: "range", setting: "version" });
}

function namesOf(value: Value): Migration["nodes"] {
  const entries = entriesOf(value);
  const names = [...(entries ?? [])].flatMap(([old, { value: now }]): [string, string][] =>
    now.kind === "constant" ? [[old, String(now.value)]] : [],
  );
  return names.length === entries?.size ? names : null;
}

function textOf(fn: Value): string | null {
  if (fn.kind !== "function") return null;
  return printed(fn.node).replace(/,? ?([)\]}])/g, "$1");
}
