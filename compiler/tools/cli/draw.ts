import fs from "node:fs";
import path from "node:path";
import type { Analysis, Bounds } from "../../check/index.js";
import { hasErrors, tidy, type Diagnostic } from "../../diagnostics/diagnostic.js";
import { printable } from "../../diagnostics/pretty.js";
import { listOf } from "../../diagnostics/words.js";
import { draw, type Format } from "../../draw/index.js";
import { childrenOf, type Span } from "../../graph/graph.js";
import { compileSpecs } from "../../project/workspace.js";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { shownPath } from "../../diagnostics/report.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { printDiagnostics } from "../terminal/print.js";

export interface DrawFlags {
  format: Format;
  out?: string;
  graph?: string;
}

const EXTENSIONS = { mermaid: ".mmd", dot: ".dot", svg: ".svg" };

/** One graph to draw. `stem` names its file under `--out`. */
interface Subject {
  name: string;
  stem: string;
  analysis: Analysis | undefined;
  bounds: Bounds | undefined;
  diagnostics: Diagnostic[];
}

export async function drawCommand(given: string, { format, out, graph }: DrawFlags): Promise<number> {
  const kind = fs.existsSync(given) ? fs.statSync(given) : undefined;
  if (out === undefined && kind?.isDirectory())
    throw new UsageError(`${given} is a folder; name one spec to draw, or give --out DIR`);
  if (out === "") throw new UsageError("--out is empty; name a folder");
  if (out !== undefined && /\.(svg|dot|gv|mmd|png)$/i.test(out) && !fs.existsSync(out))
    throw new UsageError(`--out names a folder; to write one picture, end the command with > ${out}`);
  const cwd = process.cwd();
  const found = await (kind?.isFile() && isLangGraph(given)
    ? langGraphs(given, cwd, !graph && !out)
    : specs(given, cwd));
  const subjects = found.filter(({ name }) => name === (graph ?? name));
  if (subjects.length === 0 || (subjects.length > 1 && out === undefined)) {
    const names = listOf(found.map(({ name }) => name));
    throw new UsageError(`${given} has ${names}; choose one with --graph NAME, or give --out DIR`);
  }
  const all = tidy(subjects.flatMap(({ diagnostics }) => diagnostics));
  printDiagnostics(
    all.map((one) => ({ ...one, file: shownPath(one.file, cwd) })),
    process.stderr,
  );
  for (const { name, stem, analysis, bounds, diagnostics } of subjects) {
    if (!analysis) {
      console.error(`${printable(name)} is not drawn, since its shape cannot be read`);
      continue;
    }
    // With an error, nothing has been proved.
    const text = draw(analysis.graph, format, { bounds: hasErrors(diagnostics) ? undefined : bounds, diagnostics });
    if (out === undefined) process.stdout.write(text);
    else write(path.join(out, stem + EXTENSIONS[format]), text);
  }
  return hasErrors(all) || subjects.some(({ analysis }) => !analysis) ? 1 : 0;
}

async function specs(given: string, cwd: string): Promise<Subject[]> {
  return (await compileSpecs(given)).map(({ file, output, analysis, diagnostics }) => ({
    name: analysis?.graph.name ?? shownPath(file, cwd),
    stem: output.replace(/\.[^.]+$/, ""),
    analysis,
    bounds: analysis?.bounds,
    diagnostics,
  }));
}

function isLangGraph(file: string): boolean {
  const text = fs.readFileSync(file, "utf8");
  return /\b(State|Message)Graph\b/.test(text) && !/from\s*["']graphc["'/]/.test(text);
}

/** With `outermost`, a graph that is a box in another's picture is left out. */
async function langGraphs(file: string, cwd: string, outermost: boolean): Promise<Subject[]> {
  const { auditedGraphs, summaryOf } = await import("../../langgraph/audit/index.js");
  const graphs = auditedGraphs([path.resolve(file)], cwd);
  if (graphs.length === 0) throw new UsageError(`there is neither a spec nor a LangGraph graph in ${file}`);
  const inner = graphs.flatMap(({ analysis }) => analysis?.graph.nodes.flatMap(childrenOf) ?? []);
  const isInner = ({ file: home, line, column }: Span): boolean =>
    inner.some(({ span }) => span.file === home && span.line === line && span.column === column);
  const shown = graphs.filter(({ analysis }) => !(outermost && analysis && isInner(analysis.graph.span)));
  return shown.map((found, index) => {
    const { complete, bounds } = summaryOf(found, cwd);
    const name =
      shown.filter((other) => other.name === found.name).length > 1 ? `${found.name}-${index + 1}` : found.name;
    const stem = name.replace(/[^\p{L}\p{N}_-]+/gu, "-");
    return {
      name,
      stem,
      analysis: found.analysis,
      bounds: complete ? bounds : undefined,
      diagnostics: found.diagnostics,
    };
  });
}

function write(file: string, text: string): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  } catch (error) {
    throw new UsageError(`${file} cannot be written: ${reasonOf(error)}`);
  }
  console.log(`wrote ${printable(file)}`);
}
