// Plants one fault at a time in a copy of a repository, and asks audit about it.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Project, ts } from "ts-morph";
import { audit, UsageError, type Diagnostic } from "graphc/compiler";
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

const SKIPPED = /(^|\/)(node_modules|dist|\.[^/]+|__tests__|tests?)(\/|$)|\.(test|spec|d)\.\w+$/;

/** The graphs of a folder, apart from those in tests and in the folders that audit skips. */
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
  /** Once a graph's audits have had this much CPU time of this process, it gets no more plants. */
  seconds?: number;
  /** Hears of a graph that gets no plant, since its audit as it is takes over three times that. */
  onTooSlow?: (graph: string) => void;
}

export async function* trialsIn(
  repository: string,
  { wanted, seconds = Infinity, onTooSlow }: Choice,
): AsyncGenerator<Trial> {
  const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "graphc-recall-")));
  try {
    // A link is left out, since a plant would be written through it.
    const filter = (file: string): boolean =>
      !/\/(node_modules|\.git)$/.test(file) && !fs.lstatSync(file).isSymbolicLink();
    fs.cpSync(fs.realpathSync(repository), cwd, { recursive: true, filter });
    const plain = new Map<string, Set<string>>();
    const slow = new Set<string>();
    for (const sketch of graphsIn(cwd)) {
      const file = sketch.site.getSourceFile().getFilePath();
      const graph = `${path.basename(repository)}/${path.relative(cwd, file)}:${sketch.site.getStartLineNumber()}`;
      const kinds = Object.keys(KINDS)
        .filter((kind) => wanted(graph, kind))
        .sort((a, b) => Number(!KINDS[a]!.isRare) - Number(!KINDS[b]!.isRare) || chance(graph, a) - chance(graph, b));
      let known: Set<string> | undefined;
      const started = process.cpuUsage();
      const spent = (): number => process.cpuUsage(started).user / 1e6;
      for (const kind of kinds) {
        if (known && spent() > seconds) break;
        const plant = plantIn(sketch, kind);
        if (!plant) continue;
        const code = KINDS[kind]!.code ?? kind;
        const before = known ?? plain.get(file) ?? new Set((await findings(file, cwd)).map(describe));
        plain.set(file, before);
        if (!known && spent() > 3 * seconds) slow.add(file);
        known = before;
        if (slow.has(file)) {
          onTooSlow?.(graph);
          break;
        }
        const fresh = (await whilePlanted(plant, () => findings(file, cwd))).filter(
          (one) => !before.has(describe(one)),
        );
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
