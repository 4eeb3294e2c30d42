// Holds `cost` against the real machine: random specs with model calls in every position run with a model that counts.
// GRAPHC_RUNS sets the number of specs, GRAPHC_SEED picks others, and GRAPHC_FAILURES names a folder for those that fail.
import { beforeAll, expect, test } from "vitest";
import { buildGraphs, writeFiles } from "../support/project.js";
import { costlySpec, type CostlySpec } from "../support/random-specs/costly.js";
import { HELPERS } from "../support/random-specs/model-calls.js";
import { dearestRun } from "./dearest-run.js";
import { withoutStacks } from "./runs.js";

const SPECS = Number(process.env.GRAPHC_RUNS ?? 40);
const SEED = Number(process.env.GRAPHC_SEED ?? 1);
const FAILURES = process.env.GRAPHC_FAILURES;
const BATCH = 50;

const PROPERTIES = {
  calls: "no call passes cost.calls",
  byNode: "no call passes a node's figure",
  unknown: "every spec has a figure",
  failure: "no run fails in a way that its spec does not ask for",
};
const faults: Record<string, string[]> = {};
const tally = { runs: 0, complete: 0, small: 0, reached: 0 };
const byForm: Record<string, { small: number; reached: number }> = {};

async function trySpec(name: string, spec: CostlySpec, graph: any, { calls, byNode }: any) {
  const blame = (property: string, what: string | false | undefined) => {
    if (!what) return;
    const report = `// ${name}: ${what}\n${spec.source}`;
    (faults[property] ??= []).push(report);
    if (FAILURES) writeFiles(FAILURES, { [`${property}/${name}.ts`]: report });
  };
  const { counts, failure, isComplete, runs } = await withoutStacks(() =>
    dearestRun(graph, spec.needsThread, { calls, byNode }),
  );
  blame("unknown", calls === null && "no figure");
  blame("failure", failure);
  for (const [node, { count, choices }] of calls === null ? [] : counts) {
    const figure = node === "" ? calls : byNode[node];
    blame(node === "" ? "calls" : "byNode", !(count <= figure) && `${node} ${count} > ${figure}, with ${choices}`);
  }
  tally.runs += runs;
  tally.complete += Number(isComplete);
  if (spec.nodes >= 20) return;
  const most = counts.get("")?.count ?? 0;
  const found = JSON.stringify([...counts].map(([node, { count }]) => `${node} ${count}/${byNode[node] ?? calls}`));
  blame("unreached", most !== calls && `the dearest ${isComplete ? "run" : "that was found"} has ${found}`);
  for (const row of [tally, ...spec.forms.map((form) => (byForm[form] ??= { small: 0, reached: 0 }))]) {
    row.small++;
    row.reached += Number(most === calls);
  }
}

beforeAll(
  async () => {
    for (let from = 0; from < SPECS; from += BATCH) {
      const indices = Array.from({ length: Math.min(BATCH, SPECS - from) }, (_, at) => from + at);
      const specs = new Map(indices.map((index) => [`s${SEED}-${index}`, costlySpec(SEED, index)]));
      const sources = Object.fromEntries([...specs].map(([name, { source }]) => [name, source]));
      const { graphs, report } = await buildGraphs(sources, {
        "helpers.ts": HELPERS,
        ".prettierrc": '{ "rangeEnd": 0 }',
      });
      expect(report.graphs).toHaveLength(specs.size);
      for (const { name, cost } of report.graphs) await trySpec(name, specs.get(name)!, graphs[name], cost);
    }
    const counted = Object.fromEntries(Object.entries(faults).map(([property, { length }]) => [property, length]));
    console.log({ seed: SEED, specs: SPECS, ...tally, ...counted });
    console.table(Object.fromEntries(Object.entries(byForm).sort(([a], [b]) => a.localeCompare(b))));
  },
  120_000 + SPECS * 3000,
);

const shortest = (property: string) => faults[property]?.toSorted((a, b) => a.length - b.length)[0];

test.each(Object.entries(PROPERTIES))("%s: %s", (property) => expect(shortest(property)).toBeUndefined());

test("a run reaches cost.calls for 95% of the specs under 20 nodes", () => {
  expect(tally.small).toBeGreaterThan(SPECS * 0.8);
  expect(tally.reached, shortest("unreached")).toBeGreaterThanOrEqual(tally.small * 0.95);
});
