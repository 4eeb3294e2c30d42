// What a variable holds when a run starts, and what it can hold at any time.
import type { Transfer, Graph, Variable } from "../../graph/graph.js";
import { initialOf, isInterval, NON_NEGATIVE, type Interval, type Known } from "./abstract.js";

/** How a graph comes to run. */
export interface Entry {
  /** A `root` runs again and again on one thread. A `subgraph` keeps only what it shares, and a `call` nothing. */
  kind: "root" | "subgraph" | "call";
  /** The variables that the graph around it hands in, with what is known of their values. */
  values: ReadonlyMap<string, Known>;
}

export const AS_ROOT: Entry = { kind: "root", values: new Map() };

/** Whether an input can set a variable. With no `input` list it can, but is `unlisted`, and a counter is taken not to be given. */
export function inputTo(graph: Graph, entry: Entry, { kind, owner }: Variable): "no" | "listed" | "unlisted" {
  if (kind === "visits" || kind === "steps" || (entry.kind !== "root" && !graph.hasInputSchema)) return "no";
  // A new run also closes the tool calls that the last one left open.
  if (graph.fields.some((field) => field.name === owner && field.kind === "messages")) return "listed";
  return graph.input ? (graph.input.includes(owner) ? "listed" : "no") : "unlisted";
}

/** When the first run starts, before any input. */
export function startOf(entry: Entry, variable: Variable): Known {
  return asKind(variable, entry.values.has(variable.name) ? entry.values.get(variable.name) : initialOf(variable));
}

/** A length is a number from 0, whatever else is known. */
export function asKind({ kind }: Variable, value: Known): Known {
  if (kind === "value") return value;
  return isInterval(value) ? { low: Math.max(0, value.low), high: Math.max(0, value.high) } : NON_NEGATIVE;
}

/** No value yet: any write widens it to just what is written. */
export const UNSET: Interval = { low: Infinity, high: -Infinity };

/** A range that holds a number after any series of some transfers. */
export function rangeAfter(start: Known, transfers: readonly Transfer[]): Known {
  if (!isInterval(start)) return undefined;
  let { low, high } = start;
  for (const transfer of transfers) {
    if (transfer.kind !== "move" || (transfer.scale !== 0 && transfer.scale !== 1)) return undefined;
    const { scale, min, max } = transfer;
    low = scale === 0 ? Math.min(low, min) : min < 0 ? -Infinity : low;
    high = scale === 0 ? Math.max(high, max) : max > 0 ? Infinity : high;
  }
  return low < Infinity && high > -Infinity ? { low, high } : undefined;
}
