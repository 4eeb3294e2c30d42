// `graphc audit`: graphc's checks, on LangGraph.js source.
import path from "node:path";
import { applyIgnores } from "../../check/ignores.js";
import { analyse, type Analysis } from "../../check/index.js";
import { tidy, type Diagnostic } from "../../diagnostics/diagnostic.js";
import { routesOf } from "../../graph/graph.js";
import { shownPath, type GraphSummary, type Report } from "../../diagnostics/report.js";
import { MENTIONS_BUILDER, readLangGraph, type FoundGraph } from "../read/index.js";
import { callsOf } from "../read/model.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { boundsOf } from "./bounds.js";
import { readSources, workspacesAround } from "./files.js";
import { judge } from "./judge.js";
import { checkUnset } from "./unset.js";
import { aboutGap } from "./wording.js";

export interface AuditOptions {
  /** What paths are relative to. The process's own by default. */
  cwd?: string | undefined;
}

export interface AuditedGraph extends FoundGraph {
  /** Of what could be read. Absent if that is nothing. */
  analysis: Analysis | undefined;
  diagnostics: Diagnostic[];
}

export interface AuditSummary extends GraphSummary {
  line: number;
  /** Whether all of its nodes and edges are known. */
  complete: boolean;
  /** Why it is not complete. */
  unread: string[];
  /** The nodes whose result could not be followed. */
  opaque: string[];
}

export interface AuditReport extends Report {
  /** Every graph that was found, with findings or not. */
  graphs: AuditSummary[];
}

/** Checks the LangGraph graphs among some files and folders. Rejects with a `UsageError` if there is none. */
export async function audit(paths: string | readonly string[] = [], options: AuditOptions = {}): Promise<AuditReport> {
  const cwd = path.resolve(options.cwd ?? "");
  const given = [paths].flat();
  const absolute = (given.length > 0 ? given : ["."]).map((one) => path.resolve(cwd, one));
  const graphs = auditedGraphs(absolute, cwd);
  if (graphs.length === 0) {
    const where = absolute.map((one) => path.relative(cwd, one) || ".").join(", ");
    throw new UsageError(`there is no LangGraph graph in ${where}: audit looks for \`new StateGraph(…)\``);
  }
  return {
    diagnostics: tidy(graphs.flatMap(({ diagnostics }) => diagnostics)).map((one) => ({
      ...one,
      file: shownPath(one.file, cwd),
    })),
    graphs: graphs.map((graph) => summaryOf(graph, cwd)),
  };
}

/** The analysed graphs among some absolute paths, in the order of the source. Subgraphs are listed too. */
export function auditedGraphs(paths: readonly string[], cwd: string): AuditedGraph[] {
  const texts = readSources(paths, cwd);
  const files = [...texts].filter(([, text]) => MENTIONS_BUILDER.test(text)).map(([file]) => file);
  if (files.length === 0) return [];
  const { graphs, ignoresIn } = readLangGraph(files, workspacesAround(files));
  const derived = graphs.flatMap((found) => found.derived?.graph ?? []);
  return graphs.map((found) => {
    const parents = graphs.filter(({ builder }) =>
      callsOf(builder, "node").some(({ subgraph }) => subgraph?.site === found.builder.site),
    );
    const handedIn = new Set(parents.flatMap(({ builder }) => builder.state.channels.map(({ name }) => name)));
    const { analysis, diagnostics } = checked(found, (one) => [
      ...judge(found, one, derived),
      ...(found.gaps.length === 0 ? checkUnset(one, handedIn, texts) : []),
    ]);
    const all = [...diagnostics, ...found.gaps.slice(0, 1).map((gap) => aboutGap(found.name, gap))];
    const ignores = [...new Set([found.span, ...all].map(({ file }) => file))].flatMap(ignoresIn);
    return { ...found, analysis, diagnostics: tidy(applyIgnores(all, ignores)) };
  });
}

function checked(
  found: FoundGraph,
  findingsOf: (analysis: Analysis) => Diagnostic[],
): Pick<AuditedGraph, "analysis" | "diagnostics"> {
  try {
    const analysis = found.derived && analyse(found.derived.graph);
    return { analysis, diagnostics: analysis ? findingsOf(analysis) : [] };
  } catch (error) {
    if (process.env.GRAPHC_DEBUG) throw error;
    found.gaps.push({ problem: `graphc failed on it (${String(error)})`, span: found.span });
    return { analysis: undefined, diagnostics: [] };
  }
}

export function summaryOf({ name, span, builder, gaps, derived, analysis }: AuditedGraph, cwd: string): AuditSummary {
  const nodes = [...new Set(callsOf(builder, "node").map((call) => call.name.text))];
  const isOpen = derived !== undefined && routesOf(derived.graph).some(({ open }) => open);
  const unread = [
    ...new Set(gaps.map(({ problem }) => problem)),
    ...(isOpen ? ["a route is known only at run time"] : []),
  ];
  const unknown = { steps: null, visits: Object.fromEntries(nodes.map((node) => [node, null])) };
  return {
    name,
    file: shownPath(span.file, cwd),
    line: span.line,
    nodes,
    bounds: analysis && unread.length === 0 ? boundsOf(analysis) : unknown,
    complete: unread.length === 0,
    unread,
    opaque: derived?.opaque ?? [],
  };
}
