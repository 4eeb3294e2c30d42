// The process that holds the compiler, so that the server can answer while specs are read. It runs none of them.
import fs from "node:fs";
import path from "node:path";
import { loadingOptions } from "../load.js";
import { rulesOf } from "../rules.js";
import { countFindings } from "../terminal/print.js";
import { hasErrors } from "../../diagnostics/diagnostic.js";
import { renderPretty } from "../../diagnostics/pretty.js";
import { atMost, describeCalls, describeWorstCase, plural, shownCalls } from "../../diagnostics/words.js";
import { pictureOf, type Picture, type Cluster } from "../../draw/picture.js";
import { toMarkup } from "../../draw/svg.js";
import { heldTypesOf, type CompiledSpec } from "../../compile.js";
import type { FileResult } from "../../project/incremental.js";
import { shownPath } from "../../diagnostics/report.js";
import { Workspace } from "../../project/workspace.js";
import { serve } from "./child.js";
import { inputForm } from "./forms.js";
import type { Control, Listing, View } from "./page/protocol.js";
import type { Program } from "./program.js";

const cwd = process.cwd();

/** Laying out a larger graph can take minutes, in which no save would be read. */
const MOST_BOXES = 200;

function drawn(picture: Picture): View["picture"] {
  const count = ({ boxes }: Cluster): number =>
    boxes.flatMap(({ inner }) => inner).reduce((sum, inner) => sum + count(inner), boxes.length);
  return count(picture) > MOST_BOXES ? "This graph is too large to draw here. Use graphc draw." : toMarkup(picture);
}

/** Kept warm, so that a save costs only what it touches. */
let workspace: Workspace | undefined;
/** The server starts one check at a time, and asks about a spec only when the last has ended. */
let checked: FileResult[] = [];

/** By the name that the page knows. */
function specNamed(name: string): CompiledSpec & { real: string } {
  const found = checked.find(({ file }) => shownPath(file, cwd) === name);
  if (!found) throw new Error(`${name} is not among the specs`);
  return { ...workspace!.compiled(found.file), real: found.real };
}

function soundSpec(name: string): CompiledSpec & { real: string } {
  const spec = specNamed(name);
  if (!spec.emit) throw new Error(`${name} has an error, so it does not run`);
  return spec;
}

const methods = {
  /** `files` are those that the graphs were read from. */
  async check(paths: string[]): Promise<Listing & { files: string[] }> {
    checked = [];
    checked = await (workspace ??= new Workspace(paths)).specs();
    const specs = checked.map(({ file, report }) => {
      const count = (wanted: string): number => report.diagnostics.filter(({ severity }) => severity === wanted).length;
      return { file: shownPath(file, cwd), errors: count("error"), warnings: count("warning") };
    });
    return { files: workspace.filesRead(), specs };
  },

  view(file: string): View {
    const { analysis, diagnostics, findings } = specNamed(file);
    const { bounds, cost } = (hasErrors(diagnostics) ? undefined : analysis) ?? {};
    const read = (name: string): string | undefined =>
      fs.existsSync(name) ? fs.readFileSync(name, "utf8") : undefined;
    const facts = [
      analysis && plural(analysis.graph.nodes.length, "node"),
      bounds && describeWorstCase(bounds.steps, shownCalls(cost, analysis?.graph.isMetered)),
      countFindings(diagnostics),
    ];
    return {
      summary: facts.filter(Boolean).join(" · "),
      canRun: bounds !== undefined,
      picture: analysis
        ? drawn(pictureOf(analysis.graph, { bounds, cost, diagnostics, findings }))
        : "The shape of this graph cannot be read.",
      diagnostics: diagnostics.map((one) => ({
        severity: one.severity,
        text: renderPretty({ ...one, file: shownPath(one.file, cwd) }, { colour: false, read, longest: 72 }),
      })),
      rules: bounds ? rulesOf(analysis!).map(({ node, text, verdict }) => [node, `${text}: ${verdict}`]) : [],
      visits: Object.entries(bounds?.visits ?? {}).map(([node, count]) => {
        const calls = cost!.byNode[node];
        return [node, atMost(count, "visit") + (calls || calls === null ? `, and ${describeCalls(calls)}` : "")];
      }),
    };
  },

  form(file: string): Control[] {
    const spec = soundSpec(file);
    return inputForm(spec.file, spec.analysis!.graph);
  },

  /** The module is evaluated as if it lay beside its spec. It is never written, so `generated/` is left alone. */
  async program(file: string): Promise<Omit<Program, "context">> {
    const { file: seen, real: spec, emit, analysis } = soundSpec(file);
    const output = path.join(path.dirname(spec), `.graphc-dev-${path.parse(spec).name}.ts`);
    const text = await emit!({ spec, output });
    return { file, spec, output, text, held: heldTypesOf(analysis!.graph), options: await loadingOptions(seen) };
  },
};

export type Checker = typeof methods;

serve(methods);
