// `graphc import`: a LangGraph.js graph as a spec.
import path from "node:path";
import { readSources, workspacesAround } from "../audit/files.js";
import { listOf, quote } from "../../diagnostics/words.js";
import { shownPath, type Report } from "../../diagnostics/report.js";
import { readLangGraph, type LangGraphProject } from "../read/index.js";
import { liveFiles } from "../../typescript/files.js";
import { findConfig } from "../../typescript/programs.js";
import { describeUnread } from "../read/unread.js";
import { candidatesIn, outermost, translator, type Candidate } from "../translate/index.js";
import type { ImportNote } from "../translate/model.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { mend } from "./mend.js";
import { fileName, destinationOf } from "./places.js";
import { writeNew } from "./write.js";

export interface ImportOptions {
  /** What paths are relative to. The process's own by default. */
  cwd?: string | undefined;
  /** The spec's file, or its folder. `specs` by default. */
  out?: string | undefined;
  /** The name or the line of the graph, where the file has several. */
  graph?: string | undefined;
}

/** With what `check` says of the specs. */
export interface ImportReport extends Report {
  /** The files that were written, the spec first. */
  files: string[];
  notes: ImportNote[];
}

/** Rejects with a `UsageError`, and writes nothing, if there is no one graph to import or a file is in the way. */
export async function importGraph(given: string, options: ImportOptions = {}): Promise<ImportReport> {
  const cwd = path.resolve(options.cwd ?? "");
  const file = path.resolve(cwd, given);
  const shown = shownPath(file, cwd) || ".";
  if (liveFiles().kind(file) === "folder")
    throw new UsageError(
      `${shown} is a folder; import takes one file, and graphc audit lists the files that have graphs`,
    );
  readSources([file], cwd);
  const project = readLangGraph([file], workspacesAround([file]));
  const graph = pick(project, file, options.graph, shown);
  const [gap] = graph.gaps;
  if (gap)
    throw new UsageError(
      `${shownPath(gap.span.file, cwd)}:${gap.span.line}: ${quote(graph.name)} cannot be imported: ${describeUnread(gap)}`,
    );
  if ("state" in graph.source && graph.source.state.keyless)
    throw new UsageError(
      `${shown}:${graph.span.line}: a MessageGraph cannot be imported; make it a StateGraph of MessagesAnnotation first`,
    );

  const { name, dir } = path.parse(file);
  const stem = options.graph === undefined ? (name === "index" ? path.basename(dir) : name) : graph.name;
  const place = destinationOf(path.resolve(cwd, options.out ?? "specs"), fileName(stem));
  const { files, notes, report } = await mend(translator(project, graph, cwd), place, cwd);
  writeNew(files, cwd);
  const [spec = file] = files.keys();
  const config = findConfig(file);
  if (config !== undefined && config !== findConfig(spec)) {
    const message = `this file is compiled with ${shownPath(config, cwd)}, and the spec is not; --out can put it where that applies`;
    notes.push({ kind: "decide", file, line: graph.span.line, message });
  }
  return {
    ...report,
    files: [...files.keys()].map((one) => shownPath(one, cwd)),
    notes: notes
      .map((note) => ({ ...note, file: shownPath(note.file, cwd) }))
      .sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1)),
  };
}

function pick(project: LangGraphProject, file: string, wanted: string | undefined, shown: string): Candidate {
  const graphs = candidatesIn(project, file);
  if (graphs.length === 0)
    throw new UsageError(
      `there is no LangGraph graph in ${shown}: import looks for \`new StateGraph(…)\`, createAgent and createReactAgent`,
    );
  const found =
    wanted === undefined
      ? outermost(project, graphs)
      : graphs.filter(({ name, span }) => [name, String(span.line)].includes(wanted));
  if (found.length === 1) return found[0]!;
  if (found.length > 1 && found.every(({ site }) => site === found[0]!.site))
    throw new UsageError(
      `${shown}:${found[0]!.span.line}: the callers of this code build different graphs, so it is no one spec`,
    );
  const names = graphs.map(({ name, span }) =>
    graphs.filter((one) => one.name === name).length > 1 ? String(span.line) : name,
  );
  const problem = found.length > 1 ? "has several graphs" : `has no graph ${quote(wanted ?? "")}`;
  throw new UsageError(`${shown} ${problem}; choose by name or line with --graph: ${listOf(names, "or")}`);
}
