import { hasErrors } from "../../diagnostics/diagnostic.js";
import { printable } from "../../diagnostics/printable.js";
import { importGraph, type ImportOptions } from "../../langgraph/import/index.js";
import { countFindings, describeGraph, printDiagnostics } from "../terminal/print.js";

export async function importCommand(file: string, flags: ImportOptions): Promise<number> {
  const { files, notes, diagnostics, graphs } = await importGraph(file, flags);
  const lines = [
    ...files.map((written) => `wrote ${written}`),
    "",
    ...notes.map((note) => `${note.file}:${note.line} ${note.kind}: ${note.message}`),
    "",
  ];
  for (const line of lines) console.log(printable(line));
  printDiagnostics(diagnostics);
  for (const graph of graphs) console.log(describeGraph(graph));
  const fails = hasErrors(diagnostics);
  const count = diagnostics.length > 0 ? `: ${countFindings(diagnostics)}` : "";
  console.log(printable(`${files[0]} ${fails ? "does not pass check yet" : "passes check"}${count}`));
  return Number(fails);
}
