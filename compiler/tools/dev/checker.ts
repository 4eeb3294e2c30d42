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
import { proofOf } from "../../check/proof.js";
import { emit } from "../../emit/index.js";
import type { CompiledSpec } from "../../project/compile.js";
import { shownPath } from "../../diagnostics/report.js";
import { Workspace } from "../../project/workspace.js";
import { serve } from "./child.js";
import { formsOf } from "./forms.js";
import type { Forms, Listing, View } from "./page/protocol.js";
import type { Program } from "./runner.js";

const cwd = process.cwd();
/** Kept warm, so that a save costs only what it touches. */
let workspace: Workspace | undefined;
/** The path of each spec, by the name that the page knows. */
let specs = new Map<string, string>();
let queue: Promise<unknown> = Promise.resolve();

/** An analysis that began before a check must not end after it. */
function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

function specOf(file: string): Promise<CompiledSpec> {
  return inTurn(() => {
    const spec = specs.get(file);
    if (spec === undefined) throw new Error(`${file} is not among the specs`);
    return workspace!.compiledOf(spec);
  });
}

async function soundSpecOf(file: string): Promise<CompiledSpec & { analysis: object }> {
  const { analysis, ...spec } = await specOf(file);
  if (!analysis || hasErrors(spec.diagnostics)) throw new Error(`${file} has an error, so it does not run`);
  return { ...spec, analysis };
}

/** Laying out a larger graph can take minutes, in which no save would be read. */
const MOST_BOXES = 200;

function drawn(picture: Picture): View["picture"] {
  const count = ({ boxes }: Scope): number =>
    boxes.flatMap(({ inner }) => inner).reduce((sum, inner) => sum + count(inner), boxes.length);
  return count(picture) > MOST_BOXES ? "This graph is too large to draw here. Use graphc draw." : toMarkup(picture);
}

const methods = {
  /** `files` are those that the graphs were read from. */
  check: (paths: string[]): Promise<Listing & { files: string[] }> =>
    inTurn(async () => {
      specs = new Map();
      const verdicts = await (workspace ??= new Workspace(paths, { cwd })).verdicts();
      specs = new Map(verdicts.map(({ file }) => [shownPath(file, cwd), file]));
      return {
        files: workspace.filesRead(),
        specs: verdicts.map(({ file, report }) => {
          const count = (wanted: string): number =>
            report!.diagnostics.filter(({ severity }) => severity === wanted).length;
          return { file: shownPath(file, cwd), errors: count("error"), warnings: count("warning") };
        }),
      };
    }),

  async view(file: string): Promise<View> {
    const { analysis, diagnostics } = await specOf(file);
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

  async forms(file: string): Promise<Forms> {
    const spec = await soundSpecOf(file);
    return formsOf(spec.file, spec.analysis.graph);
  },

  /** The module is evaluated as if it lay beside its spec. It is never written, so `generated/` is left alone. */
  async program(file: string): Promise<Omit<Program, "context">> {
    const { file: seen, real: spec, analysis, importExtension } = await soundSpecOf(file);
    const output = path.join(path.dirname(spec), `.graphc-dev-${path.parse(spec).name}.ts`);
    const text = await emit(proofOf(analysis), { spec, output, importExtension });
    return { file, spec, output, text, options: await loadingOptions(seen) };
  },
};

export type Checker = typeof methods;

serve(methods);
