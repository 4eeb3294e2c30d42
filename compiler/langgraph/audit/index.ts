// `graphc audit`: graphc's checks, on LangGraph.js source.
import path from "node:path";
import { tidy, withPaths, type Diagnostic } from "../../diagnostics/diagnostic.js";
import { applyIgnores } from "../../diagnostics/ignores.js";
import type { Finding } from "../../diagnostics/messages.js";
import { shownPath } from "../../diagnostics/report.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { routesOf } from "../../graph/queries.js";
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
import { doubted, doubtOfGeneral, doubtOfOwn } from "./doubts/index.js";
import { callersIn, packageReader, readSources, workspacesAround, type Texts } from "./files.js";
import { aboveOf, generalFindings, ownFindings } from "./findings.js";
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

type Verdict = Pick<AuditedGraph, "findings" | "diagnostics">;

const WHATEVER_THE_CALLER = ["unbounded-loop", "unused-route", "open-route"];

/** Checks the LangGraph graphs among some files and folders, and lists the agents. Rejects with a `UsageError` if there is none. */
export async function audit(paths: string | readonly string[] = [], options: AuditOptions = {}): Promise<AuditReport> {
  const cwd = path.resolve(options.cwd ?? "");
  const given = [paths].flat();
  const absolute = (given.length > 0 ? given : ["."]).map((one) => path.resolve(cwd, one));
  const baseline = openBaseline(options, cwd);
  const built: string[] = [];
  const texts = readSources(absolute, cwd, (file) => built.push(shownPath(file, cwd)));
  const graphs = graphsIn(texts);
  const summaries = graphs.map((graph) => summaryOf(graph, cwd));
  const agents = auditedAgents(texts, cwd);
  // A hook names the files of a commit, which may well have none; and the last graph of a baseline may have gone.
  const isWithin = ({ file }: BaselineEntry): boolean => absolute.some((one) => isInside(file, one));
  const mayBeNone = baseline?.entries && (absolute.every((one) => texts.has(one)) || baseline.entries.some(isWithin));
  if (graphs.length + agents.length === 0 && !mayBeNone) {
    const where = absolute.map((one) => path.relative(cwd, one) || ".").join(", ");
    const sought = "`new StateGraph(…)`, `createAgent`, `createReactAgent` and `entrypoint`";
    const aside =
      built.length > 0 ? `; it skipped ${built[0]} as built output, and reads such a file if it is named` : "";
    throw new UsageError(`there is no LangGraph graph in ${where}: audit looks for ${sought}${aside}`);
  }
  const { diagnostics, ...rest } = baseline
    ? applyBaseline(baseline, { paths: absolute, files: [...texts.keys()], graphs }, cwd)
    : { diagnostics: graphs.flatMap((graph) => graph.diagnostics) };
  return {
    diagnostics: tidy(diagnostics).map((one) => withPaths(one, (file) => shownPath(file, cwd))),
    graphs: summaries,
    ...(agents.length > 0 && { agents }),
    ...(built.length > 0 && { skipped: built }),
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
  const { graphs, ev, derive, ignoresIn } = readLangGraph(files, workspacesAround(files));
  const allTexts = (): Map<string, string> =>
    new Map([
      ...ev.sources.program.codeFiles().map(({ fileName, text }) => [path.resolve(fileName), text] as const),
      ...texts,
    ]);
  const derived = graphs.flatMap((found) => found.derived?.graph ?? []);
  const around = packageReader();
  const judge = (found: FoundGraph, one: LangGraphAnalysis, seen: Texts): Verdict => {
    const own = ownFindings(found, one, { graphs, texts: seen, allTexts, around, derive });
    const general = generalFindings(found, one, own, derived);
    const { handedIn } = aboveOf(found, graphs);
    const scene = { ...one, builder: found.builder, ev, texts: seen, handedIn, isWhole: found.gaps.length === 0 };
    const diagnostics = [
      ...general.map((each) => doubted(scene, inLangGraphTerms(each), doubtOfGeneral(scene, each))),
      ...own.map((each) => doubted(scene, diagnosticOf(each), doubtOfOwn(scene, each))),
    ];
    return { findings: [...general, ...own], diagnostics };
  };
  /** A finding may hang on a caller in a file that was not named, as in a hook, so the package is then searched for callers. */
  const judgeInPackage = (found: FoundGraph, one: LangGraphAnalysis): Verdict => {
    const verdict = judge(found, one, texts);
    if (verdict.findings.every(({ code }) => WHATEVER_THE_CALLER.includes(code))) return verdict;
    const seen = new Map([...callersIn(around(found.span.file) ?? texts, found.span.file), ...texts]);
    return seen.size > texts.size ? judge(found, one, seen) : verdict;
  };
  return graphs.map((found) => {
    const { analysis, findings, diagnostics: all } = checked(found, (one) => judgeInPackage(found, one));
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
  check: (analysis: LangGraphAnalysis) => Verdict,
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
