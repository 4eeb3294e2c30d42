// GRAPHC_RUNS is the number of random graphs, and GRAPHC_SEED picks other ones.
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { memoryCheckpointer, memoryStore, resume } from "graphc";
import { beforeAll, expect } from "vitest";
import library from "../../specs/support/local-library.js";
import scriptedContext from "../../specs/support/scripted-context.js";
import { collect } from "../runtime/support.js";
import { buildGraphs, ROOT } from "../support/project.js";
import { mix, randomGraph, specOf } from "../support/random-graphs.js";
import { hasServers, openSite, test, type Site } from "./support.js";

const documents = ["b a b", "c b", "a"].map((text) => ({ title: text, text }));
/** The input of each example, and then its answers. */
const EXAMPLES: Record<string, [object, ...unknown[]]> = {
  assistant: [{ messages: "My drink is green tea." }],
  "map-reduce": [{ documents }],
  "piggy-bank": [{ goal: 1000 }, 300, 400, 500],
  retrieval: [{ question: "What does a joim wait for, every brnch?" }, true],
  "review-chain": [{ messages: "sort" }],
  "review-loop": [{ messages: ["sort"] }],
  sales: [{}],
  shell: [{ messages: "go" }, true],
  "state-tour": [{}],
  supervisor: [{ messages: "How warm is it in Lisbon?" }],
  "support-desk": [{ messages: "Please refund B200" }, false],
  team: [{ file: path.join(ROOT, "specs/inputs/problems.jsonl"), taskId: "Example/1" }],
  "weather-agent": [{ messages: "How is it in Seoul and Atlantis?" }],
  weather: [{ messages: "How is it in Seoul and Atlantis?" }],
};
const examples: Record<string, any> = {};
for (const file of fs.readdirSync(path.join(ROOT, "generated")))
  examples[path.parse(file).name] = (await import(path.join(ROOT, "generated", file))).default;

const runs = Number(process.env.GRAPHC_RUNS ?? 12);
const random = fc.sample(randomGraph, { seed: Number(process.env.GRAPHC_SEED ?? 1), numRuns: runs, unbiased: true });
const { graphs } = await buildGraphs(Object.fromEntries(random.map((graph, n) => [`g${n}`, specOf(graph)])));

const agents = { ...(await scriptedContext()), tools: async () => [] };
const contextOf = (graph: string) =>
  graph === "retrieval" ? library : graph in examples ? agents : { mix, visit: async () => {} };

let site: Site;
beforeAll(async () => {
  if (!hasServers) return;
  site = await openSite();
  const context = ({ graph }: any) => contextOf(graph);
  await site.startWorker({ ...examples, ...graphs }, { context, store: memoryStore() });
});

const UNSTEADY = ["toolCallId", "id", "tool_call_id", "messageId", "task", "checkpoint"];

/** Ids are random, pytest says how long it took, and a message that has been saved lists its keys in another order. */
function steady(value: any): any {
  if (typeof value === "string") return value.replaceAll(/ in [\d.]+s|\/\S*graphc-\S*|0x[\da-f]+/g, "");
  if (typeof value !== "object" || value === null) return value;
  if (Symbol.iterator in value) return [...value].map(steady);
  const keys = Object.keys(value).filter((key) => !UNSTEADY.includes(key) && !key.startsWith("lc_"));
  return Object.fromEntries(keys.sort().map((key) => [key, steady(value[key])]));
}

/** The tasks of a step finish in any order. */
const sorted = (events: unknown[]) => events.map((event) => JSON.stringify(steady(event))).sort();

/** The hosts number their checkpoints apart, so a parent is given as its place in the history. */
async function historyOf(graph: any) {
  const history: any[] = await collect(graph.getStateHistory());
  const ids = history.map(({ checkpoint }) => checkpoint);
  return steady(history.map((one) => ({ ...one, parent: ids.indexOf(one.parent) })));
}

async function compare(graph: any, inputs: unknown[], options = {}) {
  const { remote, thread } = site.open(graph);
  const context = contextOf(graph.name);
  const local = graph.with({ thread, checkpointer: memoryCheckpointer(), store: memoryStore(), context });
  for (const input of inputs) {
    const [away, here] = [await collect(remote.stream(input, options)), await collect(local.stream(input, options))];
    expect(steady(away.at(-1))).toEqual(steady(here.at(-1)));
    expect(sorted(away)).toEqual(sorted(here));
    const steps = away.filter((event) => event.path.length === 0).map(({ step }) => step);
    expect(steps).toEqual(steps.toSorted((a, b) => a - b));
  }
  expect((await remote.getState()).status).toBe("done");
  expect(await historyOf(remote)).toEqual(await historyOf(local));
}

test.each(Object.keys(examples))("%s gives the same events, result and checkpoints as in process", (name) => {
  const [input, ...answers] = EXAMPLES[name]!;
  return compare(examples[name], [input, ...answers.map(resume)]);
});

test.each([...random.keys()])("so does random graph %i", (n) =>
  compare(graphs[`g${n}`], [random[n]!.input], { concurrency: random[n]!.concurrency }),
);

test("a call with no thread leaves none behind", async () => {
  const before = await site.checkpointer.listThreads();
  const result = await site.client.graph(examples["map-reduce"]).invoke({ documents });
  expect(result).toEqual(await examples["map-reduce"].invoke({ documents }));
  expect(await site.checkpointer.listThreads()).toEqual(before);
});
