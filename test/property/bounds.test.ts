// Holds the proofs against the real machine: random specs are compiled, and run with every sequence of choices.
// GRAPHC_RUNS sets the number of specs, and GRAPHC_SEED picks others.
import path from "node:path";
import { transformSync } from "esbuild";
import { overwrite } from "graphc";
import { beforeAll, expect, test } from "vitest";
import { analyse } from "../../dist/compiler/check/index.js";
import { emit } from "../../dist/compiler/emit/index.js";
import { compile } from "../../dist/compiler/project/compile.js";
import { importFrom, makeProject, specFiles, writeFiles } from "../support/project.js";
import { randomSpecs, type Probe } from "../support/random-specs.js";

const SPECS = Number(process.env.GRAPHC_RUNS ?? 100);
const SEED = Number(process.env.GRAPHC_SEED ?? 1);
const BATCH = 250;
/** For one starting state. Past half of these, the sequences are spread at random instead of taken in order. */
const MOST_SEQUENCES = 120;
const MOST_STARTS = 6;
/** A run is cut off after this many tasks. */
const RUNAWAY = 400;

const tally = { generated: 0, accepted: 0, run: 0, runs: 0, capped: 0, cutOff: 0, complete: 0 };
const exact = { steps: 0, stepsAndVisits: 0, polynomialSteps: 0 };
const met = { conflicts: 0, unsetReads: 0 };
const faults = {
  generator: [] as string[],
  bound: [] as string[],
  polynomial: [] as string[],
  conflict: [] as string[],
  read: [] as string[],
  falseError: [] as string[],
};

/** The worst that the runs of one spec have done. */
class Worst {
  steps = 0;
  visits: Record<string, number> = {};
  conflict = false;
  unsetRead = false;
  /** A first run has finished with no failure, conflict or unset read. */
  clean = false;
  capped = false;
  cutOff = false;
  /** The states that a run can leave behind, by their JSON. */
  starts = new Map<string, Record<string, unknown>>([["{}", {}]]);
}

async function runOnce(graph: any, start: object, pick: Probe["pick"], worst: Worst, outputsText: boolean) {
  const visits: Record<string, number> = {};
  const runaway = new AbortController();
  let [tasks, isClean] = [0, Object.keys(start).length === 0];
  const context: Probe = {
    pick,
    visit(node, step = 0) {
      visits[node] = (visits[node] ?? 0) + 1;
      worst.visits[node] = Math.max(worst.visits[node] ?? 0, visits[node]);
      worst.steps = Math.max(worst.steps, step);
      if (++tasks > RUNAWAY) runaway.abort();
    },
    see(text) {
      if (text === undefined) [worst.unsetRead, isClean] = [true, false];
    },
    fail() {
      isClean = false;
      return new Error("chosen");
    },
  };
  const input = Object.fromEntries(Object.entries(start).map(([field, value]) => [field, overwrite(value)]));
  const state = { ...start };
  tally.runs++;
  try {
    for await (const event of graph.stream(input, { context, signal: runaway.signal })) {
      if (event.path.length > 0) continue;
      if (event.type === "done" && outputsText) context.see(event.output.text);
      // A subgraph has no function of its own to report its visit.
      if (event.type === "update" && Object.hasOwn(visits, `${event.node}/inner`))
        context.visit(event.node, event.step);
      if (event.type !== "state") continue;
      const { note: _, ...left } = Object.assign(state, event.state);
      worst.starts.set(JSON.stringify(left, Object.keys(left).sort()), left);
    }
    worst.clean ||= isClean;
  } catch (error: any) {
    if (error.code === "aborted") worst.cutOff = true;
    else if (error.code === "invalid-update" && error.message.includes("in the same step")) worst.conflict = true;
    else if (error.code !== "limit" || error.message.includes("proved")) throw error;
  }
}

/** Calls `run` with each sequence of choices, and returns whether it got through them all. */
async function everySequence(run: (pick: Probe["pick"]) => Promise<void>) {
  const choices: { taken: number; options: number }[] = [];
  for (let count = 0; count < MOST_SEQUENCES / 2; count++) {
    let at = 0;
    await run((options) => (choices[at++] ??= { taken: 0, options }).taken);
    while (choices.length > 0 && ++choices.at(-1)!.taken === choices.at(-1)!.options) choices.pop();
    if (choices.length === 0) return true;
  }
  let random = SEED;
  for (let count = 0; count < MOST_SEQUENCES / 2; count++)
    await run((options) => ((random = (Math.imul(random, 1664525) + 1013904223) >>> 0) >>> 16) % options);
  return false;
}

async function worstOf(graph: any, outputsText: boolean) {
  const worst = new Worst();
  const tried = new Set<string>();
  while (tried.size < MOST_STARTS && !worst.cutOff) {
    // The newest states are the furthest from the initial one, and the oldest are the nearest.
    const untried = [...worst.starts.keys()].filter((key) => !tried.has(key));
    const key = untried.at(tried.size % 2 === 0 ? 0 : -1);
    if (key === undefined) break;
    tried.add(key);
    const start = worst.starts.get(key)!;
    if (!(await everySequence((pick) => runOnce(graph, start, pick, worst, outputsText)))) worst.capped = true;
  }
  return worst;
}

/** The generated machine, with no bound to enforce. */
async function unenforced(folder: string, { file, analysis, importExtension }: any, source: string) {
  const name = path.basename(file, ".ts");
  const text = await emit(analysis, { spec: file, output: path.join(folder, `generated/${name}.ts`), importExtension });
  const loose = text.replaceAll(/(bounds(?: =|:)) \{\s*steps:[^}]*\},?\s*\}/g, "$1 { steps: null, visits: {} }");
  expect(loose).not.toMatch(/steps: \d/);
  writeFiles(folder, {
    [`generated/${name}.js`]: transformSync(loose, { loader: "ts" }).code,
    [`specs/${name}.js`]: transformSync(source, { loader: "ts" }).code,
  });
  return (await importFrom(folder, `generated/${name}.js`)).default;
}

function excess(worst: Worst, { steps, visits }: any) {
  return [["steps", worst.steps, steps], ...Object.entries(worst.visits).map(([node, n]) => [node, n, visits[node]])]
    .filter(([, real, bound]) => bound !== null && !(real <= bound))
    .map(([what, real, bound]) => `${what}: ${real} > ${bound}`)
    .join(", ");
}

async function trySpec(folder: string, spec: any, source: string) {
  const blame = (kind: keyof typeof faults, what: string) =>
    faults[kind].push(`${path.basename(spec.file)}, ${what}\n${source}`);
  const errors: string[] = spec.diagnostics.filter((one: any) => one.severity === "error").map((one: any) => one.code);
  const has = (code: string) => spec.diagnostics.some((one: any) => one.code === code);
  const unrunnable = errors.filter((code) => code !== "write-conflict" && code !== "read-before-write");
  const unexpected = unrunnable.filter((code) => !["unbounded-loop", "no-exit", "unreachable-node"].includes(code));
  if (unexpected.length > 0) blame("generator", JSON.stringify(spec.diagnostics.map((one: any) => one.message)));
  if (errors.length === 0) tally.accepted++;
  // A graph that is refused only for a race or a read is run too, to see that the error is true.
  if (unrunnable.length > 0) return;

  const { bounds, graph } = spec.analysis;
  const polynomial = analyse(graph, { explore: false }).bounds;
  const worst = await worstOf(await unenforced(folder, spec, source), graph.output !== undefined);
  if (excess(worst, bounds)) blame("bound", excess(worst, bounds));
  if (bounds.steps === null) blame("bound", "accepted with no bound on its steps");
  if (excess(worst, polynomial)) blame("polynomial", excess(worst, polynomial));
  if (worst.conflict && !has("write-conflict")) blame("conflict", "met a conflict");
  if (worst.unsetRead && !has("read-before-write")) blame("read", "read an unset field");
  if (errors.length > 0 && worst.clean) blame("falseError", `${errors.join()} is an error, but a run avoids it`);

  tally.run++;
  tally.capped += Number(worst.capped);
  tally.cutOff += Number(worst.cutOff);
  met.conflicts += Number(worst.conflict);
  met.unsetReads += Number(worst.unsetRead);
  if (worst.capped || worst.cutOff) return;
  // One conflict ends a run, and so can hide any fault behind it.
  if (errors.includes("write-conflict") && !worst.conflict) blame("falseError", "no run meets a conflict");
  if (errors.includes("read-before-write") && !worst.unsetRead && !worst.conflict)
    blame("falseError", "no run reads an unset field");
  if (errors.length > 0) return;
  tally.complete++;
  exact.steps += Number(worst.steps === bounds.steps);
  exact.polynomialSteps += Number(worst.steps === polynomial.steps);
  exact.stepsAndVisits += Number(
    worst.steps === bounds.steps && Object.entries(bounds.visits).every(([node, n]) => (worst.visits[node] ?? 0) === n),
  );
}

beforeAll(
  async () => {
    const sources = randomSpecs(SPECS, SEED);
    for (let from = 0; from < SPECS; from += BATCH) {
      const batch = sources.slice(from, from + BATCH).map((source, at) => [`s${from + at}`, source]);
      const files = specFiles(Object.fromEntries(batch));
      const folder = makeProject(files);
      for (const spec of compile([path.join(folder, "specs")], folder)) {
        tally.generated++;
        await trySpec(folder, spec, files[`specs/${path.basename(spec.file)}`]!);
      }
    }
    const violations = Object.fromEntries(Object.entries(faults).map(([kind, all]) => [kind, all.length]));
    console.log({ seed: SEED, ...tally, met, "exact, of the complete": exact, violations });
  },
  120_000 + SPECS * 1000,
);

/** The shortest few, since a batch cannot be shrunk. */
function expectNone(found: string[]) {
  const shortest = found.toSorted((a, b) => a.length - b.length).slice(0, 3);
  if (found.length > 0) expect.fail(`${found.length} of ${SPECS} specs, such as:\n\n${shortest.join("\n")}`);
}

test("the specs are well formed, and enough of them are accepted to mean something", () => {
  expectNone(faults.generator);
  expect(tally.generated).toBe(SPECS);
  expect(tally.accepted).toBeGreaterThan(SPECS / 4);
});
test("no run passes the printed bounds", () => expectNone(faults.bound));
test("no run passes the polynomial bounds", () => expectNone(faults.polynomial));
test("no run meets a conflict that was not reported", () => expectNone(faults.conflict));
test("no run reads an unset field that was not reported", () => expectNone(faults.read));
test("a race or read is an error only if some run shows it and none avoids it", () => expectNone(faults.falseError));
test("most bounds are exact", () => expect(exact.steps).toBeGreaterThan(tally.complete * 0.7));
