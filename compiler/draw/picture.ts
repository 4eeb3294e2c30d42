// What a picture shows, whatever its format.
import type { Bounds, Cost } from "../graph/proof.js";
import type { Diagnostic, Severity } from "../diagnostics/diagnostic.js";
import { describeRule } from "../diagnostics/rule-words.js";
import { describeWorstCase, plural, shownCalls } from "../diagnostics/words.js";
import { groupBy } from "../graph/collections.js";
import { effectsOf, hasPause } from "../graph/effects.js";
import { END, START, type Graph, type Node, type Span } from "../graph/graph.js";
import { childrenOf } from "../graph/queries.js";
import { nameOf, rulesIn, type PlacedRule } from "../graph/rules.js";
import { arrowsFrom } from "./arrows.js";
import { markFaults, type AnyFinding } from "./faults.js";
import { legible } from "../diagnostics/legible.js";

export interface Annotations {
  bounds?: Bounds | undefined;
  cost?: Cost | undefined;
  /** Their files must be named as in the graph's own spans. */
  diagnostics?: readonly Diagnostic[] | undefined;
  /** Those behind the diagnostics, which say what nodes each is about. */
  findings?: readonly AnyFinding[] | undefined;
}

export interface Part {
  /** Lines of small text: what is marked on a box, or the label of an arrow. */
  notes: string[];
  fault: Exclude<Severity, "info"> | undefined;
  /** The source that it stands for, by which a diagnostic finds it. */
  spans: Span[];
}

export interface Box extends Part {
  /** Letters and digits only. A name is never used as an id. */
  id: string;
  /** The node's name, after those of the subgraph nodes around it. */
  path: string[];
  label: string;
  kind: "start" | "end" | "missing" | Node["kind"];
  join: boolean;
  pauses: boolean;
  /** Its subgraph, or the graphs that it calls. */
  inner: Cluster[];
}

export interface Arrow extends Part {
  from: Box;
  to: Box;
  conditional: boolean;
  sends: boolean;
}

/** One graph. Its first box is its start. */
export interface Cluster {
  boxes: Box[];
  arrows: Arrow[];
}

export interface Picture extends Cluster {
  title: string;
  /** The most steps and model calls, and the faults that belong to no box or arrow. */
  caption: string[];
}

export function pictureOf(graph: Graph, { bounds, cost, diagnostics = [], findings = [] }: Annotations = {}): Picture {
  let count = 0;
  const clusters: Cluster[] = [];
  const rules = groupBy(rulesIn(graph), ({ around, rule }) => nameOf([...around, ...rule.node]));
  const clusterOf = ({ nodes, start, fields }: Graph, around: string[], startLabel: string): Cluster => {
    const boxes = new Map<string, Box>();
    const add = (name: string, label: string, kind: Box["kind"], rest?: Partial<Box>): Box => {
      const blank = { notes: [], fault: undefined, spans: [], join: false, pauses: false, inner: [] };
      boxes.set(name, { ...blank, id: `n${count++}`, path: [...around, name], label: legible(label), kind, ...rest });
      return boxes.get(name)!;
    };
    const first = add(START, startLabel, "start");
    for (const node of nodes) {
      const path = [...around, node.name];
      const own = rules.get(nameOf(path)) ?? [];
      add(node.name, node.name, node.kind, {
        notes: [
          ...notesOn(node, figureAt(bounds?.visits, path)),
          ...noteOnCalls(figureAt(cost?.byNode, path)),
          ...own.flatMap(notesOnRule),
        ],
        spans: [...spansOf(node), ...own.flatMap(({ rule }) => [rule.span, ...Object.values(rule.spans)])],
        join: node.join,
        pauses: hasPause(node.body),
        inner: childrenOf(node).map((child) => clusterOf(child, path, node.child ? "start" : child.name)),
      });
    }
    const boxOf = (name: string): Box =>
      boxes.get(name) ??
      (name === END ? add(END, "END", "end") : add(name, name, "missing", { fault: "error", notes: ["not a node"] }));
    const arrows = [
      ...arrowsFrom(first, { edge: start, onError: undefined, outcomes: [], limit: undefined }, fields, boxOf),
      ...nodes.flatMap((node) => arrowsFrom(boxOf(node.name), node, fields, boxOf)),
    ];
    clusters.push({ boxes: [...boxes.values()], arrows });
    return clusters.at(-1)!;
  };

  const root = clusterOf(graph, [], "start");
  const unplaced = markFaults(clusters, diagnostics, findings);
  const worstCase = bounds && describeWorstCase(bounds.steps, shownCalls(cost, graph.isMetered));
  const title = legible(graph.name);
  return { ...root, title, caption: [worstCase ? `${title}: ${worstCase}` : title, ...unplaced] };
}

function figureAt(figures: Bounds["visits"] = {}, path: readonly string[]): number | null | undefined {
  return Object.hasOwn(figures, path.join("/")) ? figures[path.join("/")] : undefined;
}

function noteOnCalls(calls: number | null | undefined): string[] {
  if (calls === null) return ["model calls unknown"];
  return calls ? [`≤ ${plural(calls, "model call")}`] : [];
}

function notesOnRule({ rule, around }: PlacedRule): string[] {
  return describeRule(rule, around).map((clause, at) => legible(at === 0 ? `rule: ${clause}` : clause));
}

function notesOn({ kind, join, body, limit, attempts, callees }: Node, visits: number | null | undefined): string[] {
  const marks = [
    kind === "each" && "fan-out",
    callees.length > 0 && "calls",
    join && "join",
    hasPause(body) && "pauses",
    attempts !== 1 && (attempts === null ? "retries" : plural(attempts, "attempt")),
  ];
  const noun = kind === "each" ? "task" : "visit";
  const costs = [
    limit &&
      limit.max < Infinity &&
      `limit ${limit.max.toLocaleString("en-US")}${limit.per ? ` per ${legible(limit.per.node)}` : ""}`,
    visits === null
      ? "no bound"
      : visits !== undefined && visits > 1 && visits !== limit?.max && `≤ ${plural(visits, noun)}`,
  ];
  return [marks.filter(Boolean).join(" · "), ...costs].flatMap((line) => line || []);
}

function spansOf({ span, body, outcomes, limit, callees }: Node): Span[] {
  const parts = [
    body.reads,
    body.mutations,
    effectsOf(body, "pause"),
    outcomes,
    outcomes.flatMap(({ writes }) => writes),
    callees,
  ];
  return [span, ...(limit ? [limit.span] : []), ...parts.flat().map((part) => part.span)];
}
