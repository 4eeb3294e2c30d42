// `graphc audit`: graphc's checks, on LangGraph.js source.
import path from "node:path";
import { tidy, withPaths, type Diagnostic } from "../../diagnostics/diagnostic.js";
import { applyIgnores } from "../../diagnostics/ignores.js";
import type { Finding } from "../../diagnostics/messages.js";
import { shownPath } from "../../diagnostics/report.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { routesOf } from "../../graph/graph.js";
import type { Cost } from "../../graph/proof.js";
import { analyseLangGraph, type LangGraphAnalysis } from "../check/analyse.js";
import { diagnosticOf, finding, type LangGraphFinding } from "../check/messages.js";
import { MENTIONS_BUILDER, readLangGraph, type FoundGraph } from "../read/index.js";
import { callsOf } from "../read/model.js";
import { describeUnread } from "../read/unread.js";
import { auditedAgents } from "./agents.js";
import { applyBaseline, isInside, openBaseline } from "./baseline.js";
import { boundsOf } from "./bounds.js";
import { costOfReadings } from "./cost.js";
import { readSources, workspacesAround } from "./files.js";
import { generalFindings, ownFindings } from "./findings.js";
import type { AuditOptions, AuditReport, AuditSummary, BaselineEntry } from "./report.js";
import { inLangGraphTerms } from "./wording.js";

export interface AuditedGraph extends FoundGraph {
  /** Of what could be read. Absent if that is nothing. */
  analysis: LangGraphAnalysis | undefined;
  /** Those of its checks, as data. */
  findings: (Finding | LangGraphFinding)[];
  diagnostics: Diagnostic[];
  /** Nothing if it is not known what a run may do. */
  countCalls: () => Cost | undefined;
}

/** Checks the LangGraph graphs among some files and folders, and lists the agents. Rejects with a `UsageError` if there is none. */
export async function audit(paths: string | readonly string[] = [], options: AuditOptions = {}): Promise<AuditReport> {
  const cwd = path.resolve(options.cwd ?? "");
  const given = [paths].flat();
  const absolute = (given.length > 0 ? given : ["."]).map((one) => path.resolve(cwd, one));
  const baseline = openBaseline(options, cwd);
  const texts = readSources(absolute, cwd);
  const graphs = graphsIn(texts);
  const summaries = graphs.map((graph) => summaryOf(graph, cwd));
  const agents = auditedAgents(texts, cwd);
  // A hook names the files of a commit, which may well have none; and the last graph of a baseline may have gone.
  const isWithin = ({ file }: BaselineEntry): boolean => absolute.some((one) => isInside(file, one));
  const mayBeNone = baseline?.entries && (absolute.every((one) => texts.has(one)) || baseline.entries.some(isWithin));
  if (graphs.length + agents.length === 0 && !mayBeNone) {
    const where = absolute.map((one) => path.relative(cwd, one) || ".").join(", ");
    const sought = "`new StateGraph(…)`, `createAgent`, `createReactAgent` and `entrypoint`";
    throw new UsageError(`there is no LangGraph graph in ${where}: audit looks for ${sought}`);
  }
  const { diagnostics, ...rest } = baseline
    ? applyBaseline(baseline, { paths: absolute, files: [...texts.keys()], graphs }, cwd)
    : { diagnostics: graphs.flatMap((graph) => graph.diagnostics) };
  return {
    diagnostics: tidy(diagnostics).map((one) => withPaths(one, (file) => shownPath(file, cwd))),
    graphs: summaries,
    ...(agents.length > 0 && { agents }),
    ...rest,
  };
}

/** The analysed graphs among some absolute paths, in the order of the source. Subgraphs are listed too. */
export function auditedGraphs(paths: readonly string[], cwd: string): AuditedGraph[] {
  return graphsIn(readSources(paths, cwd));
}

function graphsIn(texts: Map<string, string>): AuditedGraph[] {
  const files = [...texts].filter(([, text]) => MENTIONS_BUILDER.test(text)).map(([file]) => file);
  if (files.length === 0) return [];
  const { graphs, derive, ignoresIn } = readLangGraph(files, workspacesAround(files));
  const derived = graphs.flatMap((found) => found.derived?.graph ?? []);
  return graphs.map((found) => {
    const {
      analysis,
      findings,
      diagnostics: all,
    } = checked(found, (one) => {
      const own = ownFindings(found, one, { graphs, texts, derive });
      const general = generalFindings(found, one, own, derived);
      const diagnostics = [...general.map(inLangGraphTerms), ...own.map(diagnosticOf)];
      return { findings: [...general, ...own], diagnostics };
    });
    const [unread] = found.gaps;
    if (unread) all.push(diagnosticOf(finding("not-static", unread.span, { graph: found.name, unread })));
    const ignores = [...new Set([found.span, ...all].map(({ file }) => file))].flatMap(ignoresIn);
    const countCalls = (): Cost | undefined =>
      analysis &&
      costOfReadings(
        analysis,
        (found.builder.alike ?? []).map((other) => derive(other)?.graph),
      );
    return { ...found, analysis, findings, countCalls, diagnostics: tidy(applyIgnores(all, ignores)) };
  });
}

function checked(
  found: FoundGraph,
  check: (analysis: LangGraphAnalysis) => Pick<AuditedGraph, "findings" | "diagnostics">,
): Pick<AuditedGraph, "analysis" | "findings" | "diagnostics"> {
  try {
    const analysis = found.derived && analyseLangGraph(found.derived.graph);
    return { analysis, ...(analysis ? check(analysis) : { findings: [], diagnostics: [] }) };
  } catch (error) {
    if (process.env.GRAPHC_DEBUG) throw error;
    found.gaps.push({ cause: "crash", error: String(error), span: found.span });
    return { analysis: undefined, findings: [], diagnostics: [] };
  }
}

export function summaryOf(
  { name, span, builder, gaps, derived, analysis, countCalls }: AuditedGraph,
  cwd: string,
): AuditSummary {
  const nodes = [...new Set(callsOf(builder, "node").map((call) => call.name.text))];
  const isOpen = derived !== undefined && routesOf(derived.graph).some(({ open }) => open);
  const unread = [...new Set([...gaps, ...(isOpen ? [{ cause: "route" } as const] : [])].map(describeUnread))];
  const unknown = { steps: null, visits: Object.fromEntries(nodes.map((node) => [node, null])) };
  return {
    name,
    file: shownPath(span.file, cwd),
    line: span.line,
    nodes,
    bounds: analysis && unread.length === 0 ? boundsOf(analysis) : unknown,
    cost: (unread.length === 0 ? countCalls() : undefined) ?? { calls: null, byNode: unknown.visits },
    complete: unread.length === 0,
    unread,
    opaque: derived?.opaque ?? [],
  };
}
