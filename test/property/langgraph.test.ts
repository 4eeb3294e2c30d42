// GRAPHC_RUNS is the number of graphs, and GRAPHC_SEED picks other ones.
import fs from "node:fs";
import path from "node:path";
import { setImmediate as turn } from "node:timers/promises";
import fc from "fast-check";
import { build } from "graphc/compiler";
import { expect, test } from "vitest";
import { importFrom, makeProject, specFiles, stripTypes, writeFiles } from "../support/project.js";
import { langGraphOf, mix, randomGraph, specOf, type RandomGraph } from "../support/random-graphs.js";

const RUNS = Number(process.env.GRAPHC_RUNS ?? 20);
const SEED = Number(process.env.GRAPHC_SEED ?? 1);
const BATCH = 100;

function recorder({ delays }: RandomGraph) {
  const steps: string[][] = [];
  let tasks = 0;
  return {
    steps: () => steps.map((nodes) => nodes.toSorted()),
    visit: async (node: string, step: number) => {
      (steps[step - 1] ??= []).push(node);
      for (let turns = delays[tasks++ % delays.length]!; turns > 0; turns--) await turn();
    },
  };
}

const all = fc.sample(randomGraph, { seed: SEED, numRuns: RUNS, unbiased: true });
const folder = makeProject();

test("GRAPHC_RUNS is a number of graphs", () => expect(RUNS).toBeGreaterThan(0));

for (let first = 0; first < RUNS; first += BATCH) {
  const batch = all.slice(first, first + BATCH).map((graph, n) => ({ graph, name: `g${first + n}` }));

  test(`graphs ${first} to ${first + batch.length - 1} of seed ${SEED} run as they do in LangGraph`, async () => {
    for (const old of ["specs", "generated"]) fs.rmSync(path.join(folder, old), { recursive: true, force: true });
    const specs = Object.fromEntries(batch.map(({ graph, name }) => [name, specOf(graph)]));
    writeFiles(folder, specFiles(specs));
    const { diagnostics } = await build("specs", { cwd: folder });
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    expect(
      errors.map(({ file, code, message }) => `${file} ${code}: ${message}\n${specs[path.parse(file).name]}`),
    ).toEqual([]);
    stripTypes(folder);

    for (const { graph, name } of batch) {
      const [ours, theirs] = [recorder(graph), recorder(graph)];
      const { default: compiled } = await importFrom(folder, `generated/${name}.js`);
      const options = { context: { visit: ours.visit, mix }, concurrency: graph.concurrency };
      const state = await compiled.invoke(graph.input, options).catch((error: unknown) => error);
      const expected = await langGraphOf(graph, theirs.visit).invoke(graph.input, { recursionLimit: 10_000 });
      expect
        .soft({ state, steps: ours.steps() }, `${name}\n${specs[name]}`)
        .toEqual({ state: expected, steps: theirs.steps() });
    }
  });
}
