// The figures for recall count only if a plant is a fault. So every plant that these programs have a place for is run on LangGraph.
import fs from "node:fs";
import path from "node:path";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { applied } from "../../bench/recall/edits.js";
import { KINDS } from "../../bench/recall/kinds.js";
import { graphsIn, trialsIn } from "../../bench/recall/trials.js";
import { importFrom, makeProject, temporaryFolder, writeFiles } from "../support/project.js";

const LIST = "{ reducer: (a, b) => a.concat(b), default: () => [] }";
const STATE = `Annotation.Root({ topic: Annotation<string>, status: Annotation<string>, log: Annotation<string[]>(${LIST}),
  tries: Annotation<number>({ reducer: (_, next) => next, default: () => 0 }) })`;
const program = (chain: string, state = STATE) => `
import { Annotation, END, interrupt, MemorySaver, Send, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { z } from "zod";
const State = ${state};
export const graph = new StateGraph(State)${chain}.compile({ checkpointer: new MemorySaver() });`;
const line = (log: (word: string) => string) => `
  .addNode("plan", () => ({ status: "planned", ${log("plan")} }))
  .addNode("write", ({ topic }) => (topic.length > 4 ? { status: "long" } : { status: "short" }))
  .addNode("check", (state) => { return { status: "checked", ${log("check")} }; })
  .addEdge(START, "plan").addEdge("plan", "write").addEdge("write", "check").addEdge("check", END)`;
const PLAIN = line(() => "");
const ZOD = "{ topic: z.string(), status: z.string().optional() }";
const loop = (write: string, test: string) => `
  .addNode("draft", () => ({ status: "drafted" })).addNode("review", (s) => ({ ${write} }))
  .addEdge(START, "draft").addEdge("draft", "review")
  .addConditionalEdges("review", (s) => (${test} ? END : "draft"))`;

const PROGRAMS = {
  line: program(line((word) => `log: ["${word}"]`)),
  zod: program(PLAIN, `z.object(${ZOD})`),
  schema: program(PLAIN, `new StateSchema(${ZOD})`),
  channels: program(PLAIN, "{ channels: { topic: null, status: null } }"),
  quiet: program(PLAIN.replace(/status: "\w+",?/g, "")),
  branch: program(`
    .addNode("sort", () => ({})).addNode("quick", () => ({})).addNode("slow", () => ({})).addNode("send", () => ({}))
    .addEdge(START, "sort").addEdge("quick", "send").addEdge("slow", "send")
    .addConditionalEdges("sort", (s) => (s.topic === "easy" ? "yes" : "no"), { yes: "quick", no: "slow" })`),
  field: program(`
    .addNode("sort", (s) => (s.topic === "easy" ? { status: "quick" } : { status: "slow" }))
    .addNode("quick", () => ({})).addNode("slow", () => ({}))
    .addEdge(START, "sort").addConditionalEdges("sort", (s) => s.status, ["quick", "slow"])`),
  counted: program(loop("tries: s.tries + 1", "s.tries >= 2")),
  logged: program(loop("tries: s.tries + 1", "console.assert(true, `lap ${s.tries + 1}`) ?? s.tries >= 2")),
  uncounted: program(loop(`status: "reviewed"`, `s.topic === "easy"`)),
  fan: program(`.addNode("look", (task) => ({ log: [task.word.trim()] }))
    .addConditionalEdges(START, (s) => ["a", "b"].map((word) => new Send("look", { word })), ["look"])`),
  pause: program(`.addNode("ask", () => { return { status: interrupt("Well?") }; }).addEdge(START, "ask")`),
  tried: program(
    `.addNode("ask", () => { try { return { status: "asked" }; } catch { return {}; } }).addEdge(START, "ask")`,
  ),
};

interface Run {
  ran: string[];
  /** The state after each step. */
  states: any[];
  error: string;
}
type Shows = (planted: Run, about: string, original: Run) => boolean;

const times = ({ ran }: Run, node: string) => ran.filter((one) => one === node).length;
const last = ({ states }: Run) => states.at(-1) ?? {};
const throws =
  (error: RegExp): Shows =>
  (run) =>
    error.test(run.error);
const runsAway = throws(/Recursion limit/);
const repeats: Shows = (run) =>
  ["log", "remarks"].some((list) => new Set(last(run)[list]).size < last(run)[list]?.length);
const losesWrite: Shows = (run, _, original) =>
  !run.error && JSON.stringify(run.states) !== JSON.stringify(original.states);
const skips: Shows = (run, node, original) => !run.error && times(run, node) === 0 && times(original, node) > 0;
const staysFull: Shows = (run, list) =>
  run.states.every((state, at) => !(state[list]?.length < run.states[at - 1]?.[list]?.length)) &&
  last(run)[list].length > 0;
const twice: Shows = (run, node) => times(run, node) === 2;
/** LangGraph refuses a graph in which no edge leads to some node. */
const REFUSED = /UnreachableNodeError/;
const NO_ROW = throws(/unknown or null destination/);

const FAULTS: Record<string, [programs: string, shows: Shows]> = {
  "goto-and-edge": ["line", (run, node) => run.ran.indexOf(node) < run.ran.length - 1],
  "starved-join": ["branch", skips],
  "subgraph-echo": ["line zod", repeats],
  "state-echo": ["line zod schema channels", repeats],
  "unbounded-loop": ["counted logged uncounted", runsAway],
  "no-exit": ["line counted", runsAway],
  "read-before-write": [
    "line zod schema channels",
    (run, field) => Number.isNaN(last(run)[field]) || /NaN/.test(run.error),
  ],
  "write-conflict": ["line", throws(/can only receive one value per step/)],
  "runs-twice": ["quiet", twice],
  "unknown-field": ["line", losesWrite],
  "unknown-node": ["line branch", (run, name) => run.error.includes(name) || REFUSED.test(run.error)],
  "route-mismatch": ["branch", throws(/unknown or null destination|UnreachableNodeError/)],
  "unreachable-node": ["line branch", (run, node, original) => skips(run, node, original) || REFUSED.test(run.error)],
  "state-mutation": ["line", losesWrite],
  "no-op-write": ["line zod", staysFull],
  "caught-interrupt": [
    "pause tried",
    (run) => !run.error && run.ran.join() === "ask" && last(run).status === undefined,
  ],
  "last-wins-sends": [
    "fan branch",
    (run, list) => last(run)[list]?.length === 1 && run.ran.length > new Set(run.ran).size,
  ],
  "payload-key": ["fan line", throws(/Cannot read properties of undefined/)],
  "clears-on-one-path": ["line", staysFull],
  "label-through-a-field": ["field line", NO_ROW],
  "never-selected": ["line", skips],
  "uneven-sends": ["quiet", twice],
};

const cwd = makeProject(Object.fromEntries(Object.entries(PROGRAMS).map(([name, text]) => [`src/${name}.ts`, text])));
const sketches = [...graphsIn(path.join(cwd, "src"))];
let made = 0;

async function runs(source: string): Promise<Run[]> {
  const file = `run-${made++}.js`;
  fs.writeFileSync(path.join(cwd, file), transformSync(source, { loader: "ts" }).code);
  const run = async (topic: string): Promise<Run> => {
    const seen: Run = { ran: [], states: [], error: "" };
    const options = { streamMode: ["updates", "values"], recursionLimit: 12, configurable: { thread_id: topic } };
    try {
      const { graph } = await importFrom(cwd, file);
      for await (const [mode, chunk] of await graph.stream({ topic, workItems: ["text", "http"] }, options)) {
        if (mode === "values") seen.states.push(chunk);
        else seen.ran.push(...Object.keys(chunk));
      }
    } catch (error) {
      seen.error = String(error instanceof AggregateError ? error.errors[0] : error);
    }
    return seen;
  };
  return [await run("easy"), await run("harder")];
}

test.each(Object.keys(KINDS))("every plant of %s is a fault on LangGraph", async (kind) => {
  const [programs, shows] = FAULTS[kind]!;
  let count = 0;
  for (const name of programs.split(" ")) {
    const sketch = sketches.find(({ site }) => site.getSourceFile().getBaseNameWithoutExtension() === name)!;
    const originals = await runs(PROGRAMS[name]);
    for (const plant of KINDS[kind]!.plants(sketch)) {
      const [source] = applied(plant.edits).values();
      const planted = await runs(source!);
      expect(
        planted.some((run, at) => shows(run, plant.about, originals[at]!)),
        `${source}\n${JSON.stringify(planted)}`,
      ).toBe(true);
      count++;
    }
  }
  expect(count).toBeGreaterThan(0);
});

test("a plant is found only by a new finding, and the repository is left as it was", async () => {
  const folder = temporaryFolder();
  const hidden = PROGRAMS.line.replace(".compile", ".addNode(process.env.NAME, () => ({})).compile");
  writeFiles(folder, { "read.ts": PROGRAMS.line, "unread.ts": hidden });
  const found = [];
  for await (const trial of trialsIn(folder, { wanted: (_, kind) => kind === "runs-twice" })) found.push(trial.found);
  expect(found).toEqual([true, false]);
  expect(fs.readFileSync(path.join(folder, "read.ts"), "utf8")).toBe(PROGRAMS.line);
});
