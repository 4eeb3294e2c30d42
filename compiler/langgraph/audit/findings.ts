// A graph's findings: those of LangGraph's own checks, and those of the general checks that hold under its rules.
import { place, RUN } from "../../check/model/places.js";
import { nearest } from "../../diagnostics/words.js";
import type { Code, Finding } from "../../diagnostics/messages.js";
import { lazy, uniqueBy } from "../../graph/collections.js";
import { END, type Graph, type Node, type Span } from "../../graph/graph.js";
import { gotosOf } from "../../graph/queries.js";
import { analyseLangGraph, type LangGraphAnalysis } from "../check/analyse.js";
import { checkClears } from "../check/clears.js";
import { checkToolLoops, mayLeave } from "../check/closed-loops.js";
import { checkEdgesBesideRetries } from "../check/edge-beside-retry.js";
import { checkGotosBesideEdges } from "../check/goto-and-edge.js";
import { checkLostResults } from "../check/lost-results.js";
import type { LangGraphFinding } from "../check/messages.js";
import { checkNeverSelected } from "../check/never-selected.js";
import { checkPayloads } from "../check/payloads.js";
import { checkPlainEchoes } from "../check/plain-echoes.js";
import { checkRelayedLabels } from "../check/relayed-labels.js";
import { checkSettings } from "../check/settings.js";
import { checkStarvedJoins } from "../check/starved-joins.js";
import { checkSubgraphEchoes } from "../check/subgraph-echoes.js";
import { checkUnset } from "../check/unset.js";
import { checkLoops } from "../check/written-bounds.js";
import type { FoundGraph, LangGraphProject } from "../read/index.js";
import { callsOf, writesIn } from "../read/model.js";
import type { Unread } from "../read/unread.js";
import type { Texts } from "./files.js";
import { isMovedAnywhere } from "./movers.js";

/** A call of `updateState`, or a `Command` that resumes a run with an update. */
const EDITS_STATE = /\.(bulkU|u)pdateState\(|\{[^{}]*\bresume\b[^{}]*\bupdate\b|\bupdate:[^;]{0,200}\bresume:/;

/** With only these, the function of every node has been seen, though not its name or its place. */
const OF_SHAPE: Unread["cause"][] = ["name", "loop", "conditional", "path-map"];

/** These rest on one function, so they hold even where the shape is not known. */
const LOCAL: Code[] = ["unknown-field", "state-echo", "state-mutation", "caught-interrupt"];
const STRUCTURAL: Code[] = [
  "unknown-node",
  "unreachable-node",
  "no-exit",
  "open-route",
  "route-mismatch",
  "unused-route",
  "write-conflict",
  "runs-twice",
];

/** What the checks of one graph need to know of the project around it. */
export interface Project {
  graphs: readonly FoundGraph[];
  /** The text of each source file. */
  texts: Texts;
  /** Those, and the text of each file that they import. */
  allTexts: () => Texts;
  /** The sources of the package that holds a file. */
  around: (file: string) => Texts | undefined;
  derive: LangGraphProject["derive"];
}

/** The graphs that have a graph as a node, and their channels. */
export function aboveOf(
  { builder }: FoundGraph,
  graphs: readonly FoundGraph[],
): { parents: FoundGraph[]; handedIn: Set<string> } {
  const parents = graphs.filter((other) =>
    callsOf(other.builder, "node").some(({ subgraph }) => subgraph?.site === builder.site),
  );
  return {
    parents,
    handedIn: new Set(parents.flatMap(({ builder: { state } }) => state.channels.map(({ name }) => name))),
  };
}

/** The findings of LangGraph's own checks. */
export function ownFindings(found: FoundGraph, analysis: LangGraphAnalysis, project: Project): LangGraphFinding[] {
  const { builder, gaps } = found;
  const { graphs, texts } = project;
  const { parents, handedIn } = aboveOf(found, graphs);
  const above = parents.flatMap(({ derived }) => derived?.graph ?? []);
  if (gaps.length > 0) {
    const hasAllNodes = gaps.every(({ cause }) => OF_SHAPE.includes(cause));
    return [
      ...checkPayloads(analysis),
      ...checkPlainEchoes(analysis),
      ...(hasAllNodes ? checkUnset(analysis, handedIn, above, texts, false) : []),
    ];
  }
  const byId = builder.state.channels.filter(({ reducer }) => reducer === "messages").map(({ name }) => name);
  const hasThreads = callsOf(builder, "compile").some(({ options }) => options.has("checkpointer"));
  const labels = checkRelayedLabels(
    analysis,
    graphs.flatMap(({ derived }) => derived?.graph ?? []),
  );
  // A misspelt label is one mistake with the node that it was meant to select.
  const isMisspelt = [...labels, ...analysis.findings].some(({ code }) => /^(route-mismatch|unknown-node)$/.test(code));
  return [
    ...checkGotosBesideEdges(analysis),
    ...checkEdgesBesideRetries(analysis),
    ...checkStarvedJoins(analysis),
    ...checkPlainEchoes(analysis),
    ...checkSubgraphEchoes(analysis.flow, byId),
    ...checkLoops(analysis, (field) => isMovedAnywhere(field, project.allTexts(), project.around(found.span.file))),
    ...checkToolLoops(analysis),
    ...checkUnset(analysis, handedIn, above, texts),
    ...checkSettings(analysis, texts),
    ...checkLostResults(analysis),
    ...checkPayloads(analysis),
    ...checkClears(analysis, (field) => hasThreads || handedIn.has(field)),
    ...labels,
    ...(isMisspelt ? [] : neverSelected(found, analysis, project)),
  ];
}

/** A function that builds the graph may be told what its nodes write, so a node is lost only if it is for every caller. */
function neverSelected({ builder }: FoundGraph, analysis: LangGraphAnalysis, project: Project): LangGraphFinding[] {
  /** Whether a run can stop between a write of a channel and the end of the step that a node's router starts. */
  const mayStop = (field: string, from: string): boolean => {
    const node = analysis.graph.nodes.find(({ name }) => name === from);
    const targets = node?.edge?.choices.flatMap(({ route }) => route.targets.map((target) => target.node)) ?? [];
    const isOwn = node?.outcomes.every(({ writes }) => writes.some((write) => write.field === field));
    return callsOf(builder, "compile").some(
      ({ options, mayStopAt }) =>
        (options.has("interruptBefore") || options.has("interruptAfter")) &&
        (!isOwn || !mayStopAt || [from, "*", ...targets].some((name) => mayStopAt.includes(name))),
    );
  };
  const editors = lazy(() => [...project.texts.values()].filter((text) => EDITS_STATE.test(text)));
  const isEdited = (field: string, from: string): boolean =>
    mayStop(field, from) || editors().some((text) => text.includes(field));
  let lost = checkNeverSelected(analysis, isEdited);
  for (const other of builder.alike ?? []) {
    const graph = lost.length > 0 ? project.derive(other)?.graph : undefined;
    const theirs = graph ? checkNeverSelected(analyseLangGraph(graph, []), isEdited) : [];
    lost = lost.filter((one) => theirs.some((same) => isAt(one)({ span: same })));
  }
  return lost;
}

/** `own` are the findings of LangGraph's own checks, and `all` are the project's graphs. */
export function generalFindings(
  { derived, gaps }: FoundGraph,
  analysis: LangGraphAnalysis,
  own: readonly LangGraphFinding[],
  all: readonly Graph[],
): Finding[] {
  const codes = new Set(gaps.length > 0 ? LOCAL : [...LOCAL, ...STRUCTURAL]);
  // A second branch that nobody meant, or an edge from a misspelt node, is one mistake with all that comes of it.
  const defeated = own.flatMap((one) => (one.code === "goto-and-edge" ? one.params : []));
  const forks = ({ node, edge }: (typeof defeated)[number]): boolean =>
    gotosOf(analysis.graph.nodes.find(({ name }) => name === node)!).some(({ targets }) =>
      targets.some((target) => target.node !== END && !edge.includes(target.node)),
    );
  if (defeated.some(forks)) for (const code of ["runs-twice", "write-conflict"] as const) codes.delete(code);
  const causes = own.flatMap((one) =>
    one.code === "goto-and-edge" || one.code === "starved-join" ? one.params.node : [],
  );
  const isConsequence = (found: Finding): boolean =>
    found.code === "no-exit" && causes.some((node) => found.params.cycle.includes(node));
  if ([...derived!.findings, ...own].some(({ code }) => code === "unknown-node")) codes.delete("unreachable-node");
  const kept = [...analysis.findings, ...derived!.findings].filter(
    (found) =>
      (codes.has(found.code) || isSlip(found, analysis.graph)) &&
      !isConsequence(found) &&
      holds(found, analysis) &&
      !suitsAnother(found, analysis.graph, all),
  );
  return uniqueBy(kept, (found) => (found.code === "unknown-node" ? found.params.name : found));
}

/** Even where some nodes are not known, a name that is almost that of a known one is a slip. A number may tell two apart. */
function isSlip(found: Finding, { nodes }: Graph): boolean {
  if (found.code !== "unknown-node" || /^<|\d/.test(found.params.name)) return false;
  const { name } = found.params;
  const meant = nearest(
    name,
    nodes.map((node) => node.name),
  );
  return meant !== undefined && name.length > 4 && isOneEditApart(name, meant);
}

function isOneEditApart(a: string, b: string): boolean {
  const shorter = (word: string): string[] => [
    word,
    ...word.split("").map((_, at) => word.slice(0, at) + word.slice(at + 1)),
  ];
  return shorter(a).includes(b) || shorter(b).includes(a) || a.toLowerCase() === b.toLowerCase();
}

function isAt({ file, line, column }: Span): (thing: { span: Span }) => boolean {
  return ({ span }) => span.file === file && span.line === line && span.column === column;
}

/** A node that serves several graphs may name a key or a target that only some of them have. */
function suitsAnother(found: Finding, own: Graph, all: readonly Graph[]): boolean {
  if (found.code !== "unknown-field" && found.code !== "unknown-node") return false;
  const isHere = isAt(found);
  const suits = ({ nodes }: Graph): boolean =>
    nodes
      .flatMap(({ outcomes }) => outcomes)
      .some(
        ({ writes, goto }) =>
          writes.some(isHere) ||
          goto?.targets.some((target) => isHere(target) && nodes.some(({ name }) => name === target.node)),
      );
  return all.some((graph) => graph !== own && suits(graph));
}

function holds(found: Finding, { graph, flow }: LangGraphAnalysis): boolean {
  const isHere = isAt(found);
  const writes = (node: Node, name: string): boolean => writesIn(node).some(({ field }) => field === name);
  switch (found.code) {
    case "no-exit": {
      const regionOf = (name: string): unknown => flow.regionOf.get(place(flow.index(name)!, RUN));
      const region = regionOf(found.params.cycle[0]!);
      return !graph.nodes.some((node) => regionOf(node.name) === region && mayLeave(node));
    }
    case "unknown-node":
      // LangGraph adds a node of its own for each `errorHandler`.
      return !graph.nodes.some(({ name, onError }) => onError && found.params.name === `__error_handler__${name}`);
    case "runs-twice":
      // A list of labels that is made from data, such as one for each tool call, is no sure fork.
      return flow.liveMoves().some(({ to }) => to.filter(({ count, send }) => count === "one" || send).length > 1);
    case "state-mutation": {
      // A reducer runs twice only for a node with a router.
      const reduced = graph.fields.find(({ mutations }) => mutations.some(isHere));
      if (reduced)
        return graph.nodes.some((node) => node.edge && node.edge.kind !== "fixed" && writes(node, reduced.name));
      // To change a channel and then return it works.
      return graph.nodes.every(
        ({ body, onError, lostChanges }) =>
          ![body, onError?.body].some((one) => one?.mutations.some(isHere)) ||
          lostChanges?.some((span) => isHere({ span })),
      );
    }
    default:
      return true;
  }
}
