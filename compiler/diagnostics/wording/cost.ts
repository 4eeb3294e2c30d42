// Diagnostics about model calls, and the words for why a graph has no number of them.
import path from "node:path";
import type { Uncounted } from "../../graph/effects.js";
import type { OwnedGap, Span } from "../../graph/graph.js";
import { entry } from "../table.js";
import { describeOwner, plural, quote } from "../words.js";

/** One reason why the model calls of a graph have no number. The node of `owner` is named from the outermost graph. */
export interface UnknownCalls {
  cause: Uncounted["cause"] | "visits" | "tasks" | "steps" | "attempts" | "callee" | "overflow";
  owner: OwnedGap["owner"];
  span: Span;
}

interface Cause {
  /** It follows the name of a node or a router. */
  what: string;
  remedy: string;
  /** It lies between attempts, where a node's `calls` does not reach. */
  isOutside?: true;
}

const CAUSES: Record<UnknownCalls["cause"], Cause> = {
  loop: {
    what: "calls a model in a loop or over a list of unknown length",
    remedy: "count the laps up to a constant, or cut the list with slice(0, n)",
  },
  "stop-when": {
    what: "lets the AI SDK take steps with no known bound",
    remedy: "put stepCountIs(n) into `stopWhen`, with a constant whole number from 1",
  },
  batch: { what: "gives a model a batch of unknown length", remedy: "cut the list with slice(0, n)" },
  callback: {
    what: "calls a model in a callback that may run any number of times",
    remedy: "make the call outside the callback",
  },
  tool: {
    what: "has a tool that calls a model, and a model may ask for any number of those",
    remedy: "move the call into a node of its own",
  },
  recursion: { what: "calls a model in a recursive function", remedy: "write it as a loop of constant length" },
  handed: {
    what: "hands a model to code that cannot be followed",
    remedy: "call the model in code of your own",
  },
  "unknown-make": {
    what: "calls a Runnable, an agent or a graph of unknown make",
    remedy: "type it as a model, or build it where the spec can see",
  },
  "not-followed": {
    what: "may call a model in code that is not followed",
    remedy: "call the model from a plain function that a constant holds",
  },
  "input-schema": {
    what: "comes after an `inputSchema` that can call a model any number of times",
    remedy: "make the call in the graph's first node",
  },
  callee: {
    what: "can give `run.call` a graph that calls a model any number of times",
    remedy: "make the `run.call` in a loop of constant length",
  },
  visits: {
    what: "calls a model, and has no bound on its visits",
    remedy: "give the node a limit, such as { max: 10, else: END }",
    isOutside: true,
  },
  tasks: {
    what: "calls a model, and has no bound on its tasks",
    remedy: "give the node a limit, or cut the list that is sent to it with slice(0, n)",
    isOutside: true,
  },
  steps: {
    what: "calls a model after a fan-out, in a graph with no bound on its steps",
    remedy: "give each loop a limit",
    isOutside: true,
  },
  attempts: {
    what: "calls a model, and its `retry.attempts` has no bound",
    remedy: "make `retry.attempts` a constant",
    isOutside: true,
  },
  overflow: {
    what: "adds to more model calls than a number holds exactly",
    remedy: "lower a limit",
    isOutside: true,
  },
};

export function describeUnknownCalls({ cause, owner }: UnknownCalls): string {
  return `${describeOwner(owner)} ${CAUSES[cause].what}`;
}

/** What would give a number. A budget always does, and is named only where nothing nearer would. */
export function remedyFor({ cause, owner }: UnknownCalls): string {
  const { remedy, isOutside } = CAUSES[cause];
  // No budget covers that schema.
  if (cause === "input-schema") return remedy;
  const cap = isOutside || owner.kind === "router" ? "the graph `budget: { calls: n }`" : "the node `calls: n`";
  return `${remedy}; or give ${cap}`;
}

const MOST_NOTES = 5;

/** Words are kept in the cache and shown from any folder, so another file is named from the one with the finding. */
function lineOf({ file, line }: Span, from: Span): string {
  const other = path.relative(path.dirname(from.file), file).split(path.sep).join("/");
  return file === from.file ? `line ${line}` : `line ${line} of ${other}`;
}

export const COST = {
  "too-many-calls": entry(
    "error",
    (d: { graph: string; calls: number | null; most: number; reasons: UnknownCalls[] }, span) => ({
      message: `${quote(d.graph)} can make ${d.calls === null ? "an unknown number of model calls" : plural(d.calls, "model call")}, and the most allowed is ${d.most}`,
      notes: d.reasons.slice(0, MOST_NOTES).map((one) => `${describeUnknownCalls(one)} (${lineOf(one.span, span)})`),
      help:
        d.reasons.length === 1
          ? remedyFor(d.reasons[0]!)
          : d.calls === null
            ? "graphc explain says what would give each a number; or give the graph `budget: { calls: n }`"
            : "lower a limit (graphc explain shows each node's calls), give the graph `budget: { calls: n }`, or raise --max-calls",
    }),
  ),
};
