import fs from "node:fs";
import path from "node:path";
import { hasErrors } from "../diagnostics/diagnostic.js";
import { printable } from "../diagnostics/pretty.js";
import { draw, type Format } from "../draw/index.js";
import { compile } from "../project/compile.js";
import { reasonOf } from "../project/reason.js";
import { reportOf, shownPath } from "../project/report.js";
import { UsageError } from "../usage-error.js";
import { printDiagnostics } from "./print.js";

export interface DrawFlags {
  format: Format;
  out?: string;
}

const EXTENSIONS = { mermaid: ".mmd", dot: ".dot", svg: ".svg" };

export async function drawCommand(given: string, { format, out }: DrawFlags): Promise<number> {
  if (out === undefined && fs.existsSync(given) && fs.statSync(given).isDirectory())
    throw new UsageError(`${given} is a folder; name one spec to draw, or give --out DIR`);
  const cwd = process.cwd();
  const specs = compile([path.resolve(given)], cwd);
  const report = reportOf(specs, cwd);
  printDiagnostics(report.diagnostics, process.stderr);
  for (const { file, output, analysis, diagnostics } of specs) {
    if (!analysis) {
      console.error(`${printable(shownPath(file, cwd))} is not drawn, since its shape cannot be read`);
      continue;
    }
    // With an error, nothing has been proved.
    const bounds = hasErrors(diagnostics) ? undefined : analysis.bounds;
    const text = draw(analysis.graph, format, { bounds, diagnostics });
    if (out === undefined) process.stdout.write(text);
    else write(path.join(out, output.replace(/\.[^.]+$/, EXTENSIONS[format])), text);
  }
  return hasErrors(report.diagnostics) ? 1 : 0;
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
