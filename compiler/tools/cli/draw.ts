import fs from "node:fs";
import path from "node:path";
import type { Analysis } from "../../check/index.js";
import { hasErrors, tidy, type Diagnostic } from "../../diagnostics/diagnostic.js";
import { printable } from "../../diagnostics/pretty.js";
import { listOf } from "../../diagnostics/words.js";
import { draw, type PictureFormat } from "../../draw/index.js";
import type { Annotations } from "../../draw/picture.js";
import type { Span } from "../../graph/graph.js";
import { childrenOf } from "../../graph/queries.js";
import { compileSpecs } from "../../project/workspace.js";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { shownPath } from "../../diagnostics/report.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { printDiagnostics } from "../terminal/print.js";

export interface DrawFlags {
  format: PictureFormat;
  out?: string;
  graph?: string;
}

const EXTENSIONS = { mermaid: ".mmd", dot: ".dot", svg: ".svg" };

/** One graph to draw. `stem` names its file under `--out`. */
interface Drawing extends Annotations {
  name: string;
  stem: string;
  analysis?: Analysis | undefined;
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
  const drawings = found.filter(({ name }) => name === (graph ?? name));
  if (drawings.length === 0 || (drawings.length > 1 && out === undefined)) {
    const names = listOf(found.map(({ name }) => name));
    throw new UsageError(`${given} has ${names}; choose one with --graph NAME, or give --out DIR`);
  }
  const all = tidy(drawings.flatMap(({ diagnostics }) => diagnostics));
  printDiagnostics(
    all.map((one) => ({ ...one, file: shownPath(one.file, cwd) })),
    process.stderr,
  );
  for (const { name, stem, analysis, bounds, cost, diagnostics, findings } of drawings) {
    if (!analysis) {
      console.error(`${printable(name)} is not drawn, since its shape cannot be read`);
      continue;
    }
    // With an error, nothing has been proved.
    const proved = hasErrors(diagnostics) ? {} : { bounds, cost };
    const text = draw(analysis.graph, format, { ...proved, diagnostics, findings });
    if (out === undefined) process.stdout.write(text);
    else write(path.join(out, stem + EXTENSIONS[format]), text);
  }
  return hasErrors(all) || drawings.some(({ analysis }) => !analysis) ? 1 : 0;
}

async function specs(given: string, cwd: string): Promise<Drawing[]> {
  return (await compileSpecs(given)).map((spec) => ({
    ...spec,
    name: spec.analysis?.graph.name ?? shownPath(spec.file, cwd),
    stem: spec.output.replace(/\.[^.]+$/, ""),
    bounds: spec.analysis?.bounds,
    cost: spec.analysis?.cost,
  }));
}

function isLangGraph(file: string): boolean {
  const text = fs.readFileSync(file, "utf8");
  return /\b(State|Message)Graph\b/.test(text) && !/from\s*["']graphc["'/]/.test(text);
}

/** With `outermost`, a graph that is a box in another's picture is left out. */
async function langGraphs(file: string, cwd: string, outermost: boolean): Promise<Drawing[]> {
  const { auditedGraphs, summaryOf } = await import("../../langgraph/audit/index.js");
  const graphs = auditedGraphs([path.resolve(file)], cwd);
  if (graphs.length === 0) throw new UsageError(`there is neither a spec nor a LangGraph graph in ${file}`);
  const inner = graphs.flatMap(({ analysis }) => analysis?.graph.nodes.flatMap(childrenOf) ?? []);
  const isInner = ({ file: home, line, column }: Span): boolean =>
    inner.some(({ span }) => span.file === home && span.line === line && span.column === column);
  const shown = graphs.filter(({ analysis }) => !(outermost && analysis && isInner(analysis.graph.span)));
  return shown.map((found, index) => {
    const { complete, bounds, cost } = summaryOf(found, cwd);
    const name =
      shown.filter((other) => other.name === found.name).length > 1 ? `${found.name}-${index + 1}` : found.name;
    const stem = name.replace(/[^\p{L}\p{N}_-]+/gu, "-");
    return { ...found, name, stem, ...(complete && { bounds, cost }) };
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
