// The process that holds the compiler, so that the server can answer while specs are read. It runs none of them.
import fs from "node:fs";
import path from "node:path";
import { loadingOptions } from "../load.js";
import { countFindings } from "../terminal/print.js";
import { hasErrors } from "../../diagnostics/diagnostic.js";
import { renderPretty } from "../../diagnostics/pretty.js";
import { plural } from "../../diagnostics/words.js";
import { pictureOf, type Picture, type Scope } from "../../draw/picture.js";
import { toMarkup } from "../../draw/svg.js";
import type { CompiledSpec } from "../../compile.js";
import type { FileResult } from "../../project/incremental.js";
import { shownPath } from "../../diagnostics/report.js";
import { Workspace } from "../../project/workspace.js";
import { serve } from "./child.js";
import { formsOf } from "./forms.js";
import type { Forms, Listing, View } from "./page/protocol.js";
import type { Program } from "./runner.js";

const cwd = process.cwd();

/** Laying out a larger graph can take minutes, in which no save would be read. */
const MOST_BOXES = 200;

function drawn(picture: Picture): View["picture"] {
  const count = ({ boxes }: Scope): number =>
    boxes.flatMap(({ inner }) => inner).reduce((sum, inner) => sum + count(inner), boxes.length);
  return count(picture) > MOST_BOXES ? "This graph is too large to draw here. Use graphc draw." : toMarkup(picture);
}

/** The server starts one check at a time, and asks about a spec only when the last has ended. */
class Checks {
  /** Kept warm, so that a save costs only what it touches. */
  #workspace: Workspace | undefined;
  #specs: FileResult[] = [];

  /** `files` are those that the graphs were read from. */
  async check(paths: string[]): Promise<Listing & { files: string[] }> {
    this.#specs = [];
    this.#specs = await (this.#workspace ??= new Workspace(paths)).specs();
    const specs = this.#specs.map(({ file, report }) => {
      const count = (wanted: string): number => report.diagnostics.filter(({ severity }) => severity === wanted).length;
      return { file: shownPath(file, cwd), errors: count("error"), warnings: count("warning") };
    });
    return { files: this.#workspace.filesRead(), specs };
  }

  /** By the name that the page knows. */
  spec(name: string): CompiledSpec & { real: string } {
    const found = this.#specs.find(({ file }) => shownPath(file, cwd) === name);
    if (!found) throw new Error(`${name} is not among the specs`);
    return { ...this.#workspace!.compiled(found.file), real: found.real };
  }

  soundSpec(name: string): CompiledSpec & { real: string } {
    const spec = this.spec(name);
    if (!spec.emit) throw new Error(`${name} has an error, so it does not run`);
    return spec;
  }
}

const checks = new Checks();

const methods = {
  check: (paths: string[]) => checks.check(paths),

  view(file: string): View {
    const { analysis, diagnostics } = checks.spec(file);
    const bounds = hasErrors(diagnostics) ? undefined : analysis?.bounds;
    const most = (count: number | null, noun: string): string =>
      count === null ? `no bound on ${noun}s` : `at most ${plural(count, noun)}`;
    const read = (name: string): string | undefined =>
      fs.existsSync(name) ? fs.readFileSync(name, "utf8") : undefined;
    const facts = [
      analysis && plural(analysis.graph.nodes.length, "node"),
      bounds && most(bounds.steps, "step"),
      countFindings(diagnostics),
    ];
    return {
      summary: facts.filter(Boolean).join(" · "),
      canRun: bounds !== undefined,
      picture: analysis
        ? drawn(pictureOf(analysis.graph, { bounds, diagnostics }))
        : "The shape of this graph cannot be read.",
      diagnostics: diagnostics.map((one) => ({
        severity: one.severity,
        text: renderPretty({ ...one, file: shownPath(one.file, cwd) }, { colour: false, read, longest: 72 }),
      })),
      visits: Object.entries(bounds?.visits ?? {}).map(([node, count]) => [node, most(count, "visit")]),
    };
  },

  forms(file: string): Forms {
    const spec = checks.soundSpec(file);
    return formsOf(spec.file, spec.analysis!.graph);
  },

  /** The module is evaluated as if it lay beside its spec. It is never written, so `generated/` is left alone. */
  async program(file: string): Promise<Omit<Program, "context">> {
    const { file: seen, real: spec, emit } = checks.soundSpec(file);
    const output = path.join(path.dirname(spec), `.graphc-dev-${path.parse(spec).name}.ts`);
    const text = await emit!({ spec, output });
    return { file, spec, output, text, options: await loadingOptions(seen) };
  },
};

export type Checker = typeof methods;

serve(methods);
