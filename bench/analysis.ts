// How long the checks take on large graphs. Reading is left out, since that is mostly TypeScript's time.
import { deepStrictEqual } from "node:assert";
import fs from "node:fs";
import path from "node:path";
import { analyse } from "../compiler/check/index.js";
import { compileSpecs } from "../compiler/project/workspace.js";
import { inFolder, median } from "./measure.js";
import { makeProject } from "./processes.js";
import { goal, table } from "./tables.js";

/** A spec's parts as source, with its true worst case. */
class Sample {
  readonly fields = ["log: append<number>()", "answer: value<string>()"];
  readonly nodes: string[] = [];
  readonly edges: string[] = [];
  readonly visits: Record<string, number> = {};
  steps = 0;

  add(name: string, node: string, edge: string, visits: number): void {
    this.nodes.push(`${name}: ${node}`);
    this.edges.push(`${name}: ${edge}`);
    this.visits[name] = visits;
  }

  source(): string {
    return `import { append, END, state, sum, value } from "graphc";
const S = state({ ${this.fields.join(", ")} }).context<{ coin(): boolean }>();
export default S.graph({
  start: "n0",
  nodes: { ${this.nodes.join(",\n")} },
  edges: { ${this.edges.join(",\n")} },
});`;
  }
}

const WORK = "() => ({ log: [1] })";
const ANSWER = '() => ({ answer: "a" })';
const JOIN = "{ join: true, run: (s) => ({ answer: s.answer.trim() }) }";

function either(yes: string, no: string): string {
  return `(_, run) => (run.context.coin() ? ${yes} : ${no})`;
}

/** Stages of ten nodes: a loop with a counter, a loop with a limit, a choice, and two uneven branches with a join. */
export function mixed(size: number): Sample {
  const sample = new Sample();
  for (let base = 0; base < size; base += 10) {
    const to = (offset: number): string => (base + offset < size ? `"n${base + offset}"` : "END");
    const stage: [string, string, number][] = [
      [`() => ({ k${base}: 1 })`, to(1), 3],
      [WORK, `(s) => (s.k${base} < 3 ? ${to(0)} : ${to(2)})`, 3],
      [`{ run: ${WORK}, limit: { max: 2, else: ${to(3)} } }`, either(to(2), to(3)), 2],
      [WORK, either(to(4), to(5)), 1],
      [ANSWER, to(5), 1],
      [WORK, `[${to(6)}, ${to(7)}]`, 1],
      [ANSWER, to(9), 1],
      [WORK, to(8), 1],
      [ANSWER, to(9), 1],
      [JOIN, to(10), 1],
    ];
    stage.forEach((parts, offset) => sample.add(`n${base + offset}`, ...parts));
    sample.fields.push(`k${base}: sum()`);
    sample.steps += 14;
  }
  return sample;
}

/** Half of the branches loop on a counter, and half on a limit. */
function parallelLoops(branches: number): Sample {
  const sample = new Sample();
  sample.add("n0", ANSWER, JSON.stringify(Array.from({ length: branches }, (_, at) => `a${at}`)), 1);
  for (let at = 0; at < branches; at++) {
    const counts = at % 2 === 0;
    if (counts) sample.fields.push(`k${at}: sum()`);
    const first = counts ? `() => ({ k${at}: 1 })` : `{ run: ${WORK}, limit: { max: 3, else: "meet" } }`;
    const again = `(s, run) => (${counts ? `s.k${at} < 3 && ` : ""}run.context.coin() ? "a${at}" : "meet")`;
    sample.add(`a${at}`, first, `"b${at}"`, 3);
    sample.add(`b${at}`, WORK, again, 3);
  }
  sample.add("meet", JOIN, "END", 1);
  sample.steps = 8;
  return sample;
}

function oneLoop(size: number): Sample {
  const sample = new Sample();
  sample.fields.push("laps: sum()");
  sample.add("n0", '() => ({ laps: 1, answer: "a" })', '"n1"', 5);
  for (let at = 1; at < size - 1; at++) {
    const skips = at % 5 === 0 && at + 2 < size;
    sample.add(`n${at}`, WORK, skips ? either(`"n${at + 1}"`, `"n${at + 2}"`) : `"n${at + 1}"`, 5);
  }
  sample.add(`n${size - 1}`, "(s) => ({ answer: s.answer.trim() })", '(s) => (s.laps < 5 ? "n0" : END)', 5);
  sample.steps = size * 5;
  return sample;
}

/** The last stage leads back to the first. */
function forksAndJoins(stages: number, laps: number): Sample {
  const sample = new Sample();
  sample.fields.push("laps: sum()");
  const last = `(s) => (s.laps < ${laps} ? "n0" : END)`;
  for (let at = 0; at < stages; at++) {
    sample.add(`n${at}`, at === 0 ? "() => ({ laps: 1 })" : WORK, `["a${at}", "b${at}"]`, laps);
    sample.add(`a${at}`, ANSWER, `"j${at}"`, laps);
    sample.add(`b${at}`, WORK, `"j${at}"`, laps);
    sample.add(`j${at}`, JOIN, at + 1 < stages ? `"n${at + 1}"` : last, laps);
  }
  sample.steps = stages * 3 * laps;
  return sample;
}

async function milliseconds(folder: string, what: string, sample: Sample): Promise<number> {
  const file = path.join(folder, "spec.ts");
  fs.writeFileSync(file, sample.source());
  const [spec] = await compileSpecs(file, { cwd: folder });
  deepStrictEqual(spec!.diagnostics, [], `${what}: a correct spec has diagnostics`);
  const { graph, bounds } = spec!.analysis!;
  deepStrictEqual(bounds, { steps: sample.steps, visits: sample.visits }, `${what}: the bounds are not the true ones`);
  return median(
    Array.from({ length: 3 }, () => {
      const start = performance.now();
      analyse(graph);
      return performance.now() - start;
    }),
  );
}

export async function analysis(): Promise<void> {
  const samples: Record<string, Sample> = {
    "1,000 nodes in loops, forks and joins": mixed(1000),
    "30 parallel looping branches": parallelLoops(30),
    "1,000 nodes in one loop": oneLoop(1000),
    "250 forks and joins in one loop": forksAndJoins(250, 3),
  };
  return inFolder(async (folder) => {
    makeProject(folder);
    const rows = [["The checks alone, of", "Milliseconds"]];
    for (const [what, sample] of Object.entries(samples))
      rows.push([what, goal({ what: "", value: await milliseconds(folder, what, sample), atMost: 1000 })]);
    await table("analysis", rows);
  });
}
