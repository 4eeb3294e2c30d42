// Plants one fault at a time in a copy of a repository, and asks audit about it.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Project, ts } from "ts-morph";
import type { Diagnostic } from "../../compiler/diagnostics/diagnostic.js";
import { UsageError } from "../../compiler/diagnostics/usage-error.js";
import { audit } from "../../compiler/langgraph/audit/index.js";
import { applied } from "./edits.js";
import { KINDS } from "./kinds.js";
import { chance, choose, type Plant } from "./places.js";
import { sketchesIn, type Sketch } from "./sketch.js";

export interface Trial {
  /** The repository, file and line of the graph. */
  graph: string;
  kind: string;
  about: string;
  adds: boolean;
  found: boolean;
  /** Where the source was changed, and to what. */
  edits: string[];
  /** Every finding that the plant brought. */
  fresh: string[];
}

const SKIPPED = /(^|\/)(node_modules|dist|\.git|__tests__|tests?)(\/|$)|\.(test|spec|d)\.\w+$/;

/** The graphs of a folder, apart from those in tests. */
export function* graphsIn(folder: string): Generator<Sketch> {
  const projects = new Map<string | undefined, Project>();
  const files = fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.[cm]?tsx?$/.test(name) && !SKIPPED.test(name))
    .map((name) => path.join(folder, name))
    .filter((file) => fs.lstatSync(file).isFile() && fs.readFileSync(file, "utf8").includes("StateGraph"));
  for (const file of files.sort()) {
    const config = ts.findConfigFile(file, (one) => one.startsWith(folder) && fs.existsSync(one));
    const project = projects.get(config) ?? projectFor(config);
    projects.set(config, project);
    yield* sketchesIn(project.addSourceFileAtPath(file));
  }
}

function projectFor(config: string | undefined): Project {
  const compilerOptions = {
    noLib: true,
    types: [],
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  };
  return new Project({
    compilerOptions,
    ...(config && { tsConfigFilePath: config }),
    skipAddingFilesFromTsConfig: true,
  });
}

function plantIn(graph: Sketch, kind: string): Plant | undefined {
  return choose(graph, kind, KINDS[kind]!.plants(graph));
}

export interface Choice {
  wanted: (graph: string, kind: string) => boolean;
  /** Once a graph has had this much CPU time of this process, it gets no more plants. Its kinds come in a shuffled order. */
  seconds?: number;
}

export async function* trialsIn(repository: string, { wanted, seconds = Infinity }: Choice): AsyncGenerator<Trial> {
  const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "graphc-recall-")));
  try {
    // A link is left out, since a plant would be written through it.
    const filter = (file: string): boolean =>
      !/\/(node_modules|\.git)$/.test(file) && !fs.lstatSync(file).isSymbolicLink();
    fs.cpSync(fs.realpathSync(repository), cwd, { recursive: true, filter });
    for (const sketch of graphsIn(cwd)) {
      const file = sketch.site.getSourceFile().getFilePath();
      const graph = `${path.basename(repository)}/${path.relative(cwd, file)}:${sketch.site.getStartLineNumber()}`;
      const plants = Object.keys(KINDS)
        .sort((a, b) => chance(graph, a) - chance(graph, b))
        .flatMap((kind) => {
          const plant = wanted(graph, kind) ? plantIn(sketch, kind) : undefined;
          return plant ? { kind, code: KINDS[kind]!.code ?? kind, plant } : [];
        });
      const known = new Set(plants.length > 0 ? (await findings(file, cwd)).map(describe) : []);
      const started = process.cpuUsage();
      for (const { kind, code, plant } of plants) {
        if (process.cpuUsage(started).user > seconds * 1e6) break;
        const fresh = (await whilePlanted(plant, () => findings(file, cwd))).filter((one) => !known.has(describe(one)));
        const found = fresh.some((one) => one.code === code && one.severity !== "info" && concerns(one, plant));
        const edits = plant.edits.map(
          (edit) =>
            `${path.relative(cwd, edit.file.getFilePath())}:${edit.file.getLineAndColumnAtPos(edit.start).line} ${edit.text}`,
        );
        yield { graph, kind, about: plant.about, adds: plant.adds === true, found, edits, fresh: fresh.map(describe) };
      }
    }
  } finally {
    fs.rmSync(cwd, { recursive: true, force: true });
  }
}

async function whilePlanted<T>({ edits }: Plant, work: () => Promise<T>): Promise<T> {
  const texts = applied(edits);
  const originals = [...texts.keys()].map((file) => [file, fs.readFileSync(file)] as const);
  for (const [file, text] of texts) fs.writeFileSync(file, text);
  try {
    return await work();
  } finally {
    for (const [file, bytes] of originals) fs.writeFileSync(file, bytes);
  }
}

async function findings(file: string, cwd: string): Promise<Diagnostic[]> {
  try {
    return (await audit(file, { cwd })).diagnostics;
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}

function describe({ severity, code, file, line, message }: Diagnostic): string {
  return `${severity} ${code} ${file}:${line} ${message}`;
}

/** It names the planted node, field or label. */
function concerns({ message, cycle = [] }: Diagnostic, { about, loop = [] }: Plant): boolean {
  return [about, ...loop].some((name) => message.includes(`"${name}"`) || cycle.includes(name));
}
