// Holds the verdicts on rules against the real machine: random specs with random rules run with every sequence of choices.
// GRAPHC_RUNS sets the number of specs, GRAPHC_SEED picks others, and GRAPHC_FAILURES names a folder for those that fail.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { verdictOn } from "../../dist/compiler/check/rules/index.js";
import { compileSpecs } from "../../dist/compiler/project/workspace.js";
import { makeProject, specFiles, writeFiles } from "../support/project.js";
import { Dice } from "../support/random-specs/index.js";
import { ruledSpec, type RuledSpec } from "../support/random-specs/ruled.js";
import { everySequence, Machines, type Start, type State, type Trace } from "./rules-machine.js";
import { Oracle } from "./rules-oracle.js";
import { withoutStacks } from "./runs.js";

const SPECS = Number(process.env.GRAPHC_RUNS ?? 40);
const SEED = Number(process.env.GRAPHC_SEED ?? 1);
const FAILURES = process.env.GRAPHC_FAILURES;
const BATCH = 40;
/** A spec with more runs than this gets as many again at random, and says nothing of what holds. A thread costs far more. */
const MOST_RUNS = { plain: 800, thread: 100 };
/** How many of a spec's runs are made again with its proved rules enforced, and how many pairs of runs on a real thread. */
const ENFORCED = { runs: 80, threads: 2 };
/** A spec with another error is not run. */
const TOLERATED = ["broken-rule", "write-conflict", "unreachable-node"];

const PROPERTIES = {
  generator: "the specs are well formed",
  proof: "no run breaks a rule that was proved",
  polynomial: "no run breaks a rule that was proved without the exploration",
  enforced: "the machine never refuses a run for a rule that was proved",
  failure: "no run fails in a way that its spec does not ask for",
  long: "no run breaks a rule on a shorter path than the one that is reported",
};
const faults: Record<string, string[]> = {};
const tally = { specs: 0, complete: 0, runs: 0, rules: 0, proved: 0, ownOfSubgraphs: 0, paths: 0, real: 0, rough: 0 };
/** The rules that hold in every run of their spec and apply in some, in all and by what they and their spec use. */
const holding: Record<string, { hold: number; proved: number; explored: number }> = {};

/** A rule, with the verdicts on it and what the runs have shown. */
interface Subject {
  rule: any;
  text: string;
  /** The subgraph nodes around the graph that has it. */
  around: string[];
  oracle: Oracle;
  verdict: ReturnType<typeof verdictOn>;
  isPlain: boolean;
  hasApplied: boolean;
  /** The paths that break it, by `keyOfPath`, and the length of the shortest in a first run and in any. */
  paths: Set<string>;
  shortest: { first: number; any: number };
  example?: string;
}

function subjectsOf(spec: any, analysis: any, around: string[] = []): Subject[] {
  const written = Object.entries(spec.rules ?? {}).flatMap(([node, all]) =>
    [all].flat().map((rule) => ({ node, rule })),
  );
  expect(analysis.graph.rules ?? []).toHaveLength(written.length);
  const own = written.map(({ node, rule }, at): Subject => {
    const read = analysis.graph.rules[at];
    const shown = JSON.stringify(rule, (_, value) => (typeof value === "function" ? String(value) : value));
    return {
      rule,
      text: `${around.join("/")} ${node}: ${shown}`,
      around,
      oracle: new Oracle(spec, node, rule),
      verdict: verdictOn(analysis, read),
      isPlain: verdictOn(analysis, read, { explore: false }).is === "proved",
      hasApplied: false,
      paths: new Set(),
      shortest: { first: Infinity, any: Infinity },
    };
  });
  const inner = Object.entries<any>(spec.nodes).flatMap(([name, { graph }]) =>
    graph ? subjectsOf(graph, analysis.children.get(name)[0], [...around, name]) : [],
  );
  return [...own, ...inner];
}

function tracesAt(trace: Trace, [node, ...rest]: string[]): Trace[] {
  if (node === undefined) return [trace];
  return trace.steps.flatMap(({ visits }) => visits.get(node)?.attempts ?? []).flatMap((one) => tracesAt(one, rest));
}

/** The nodes of one step have no order. */
function keyOfPath(nodes: string[], isLater: boolean) {
  return `${isLater} ${nodes.toSorted().join()}`;
}

function judge(subject: Subject, whole: Trace, start: Start, taken: number[]) {
  for (const trace of tracesAt(whole, subject.around)) {
    const { hasApplied, paths } = subject.oracle.judge(trace);
    subject.hasApplied ||= hasApplied;
    for (const nodes of paths) {
      const { shortest } = subject;
      if (nodes.length < shortest.any)
        subject.example = `${nodes.join(" ")}, by ${JSON.stringify({ ...start, taken })}`;
      shortest.any = Math.min(shortest.any, nodes.length);
      if (!start.left) shortest.first = Math.min(shortest.first, nodes.length);
      subject.paths.add(keyOfPath(nodes, start.left !== undefined));
    }
  }
}

/** Tries each input on the initial state, and on each state that a run can leave. */
async function tryRuns(machines: Machines, ruled: RuledSpec, subjects: Subject[], dice: Dice) {
  const inputs = Object.entries(ruled.inputs).reduce<State[]>(
    (all, [field, values]) => all.flatMap((input) => values.map((value) => ({ ...input, [field]: value }))),
    [{}],
  );
  const starts = new Map<string, Start>();
  // No test asks about `log`, or tells the counts from 2 up apart.
  const keyOf = (state: State) => JSON.stringify({ ...state, log: 0, n: Math.min(Number(state.n ?? 0), 2) });
  const addStarts = (state: State, left: State | undefined) => {
    for (const input of inputs)
      if (!starts.has(keyOf({ ...state, ...input }))) starts.set(keyOf({ ...state, ...input }), { left, input });
  };
  const graph = machines.traced();
  addStarts((await machines.run(graph, { left: undefined, input: {} }, () => 0)).states[0]!, undefined);

  const runs: { start: Start; taken: number[] }[] = [];
  const errors = new Map<string, string>();
  const left = new Set<string>();
  const run = async (start: Start, choose: (options: number) => number, taken: number[]) => {
    const { trace, states, error } = await machines.run(graph, start, choose);
    runs.push({ start, taken });
    if (error) errors.set(error.code, error.message);
    for (const subject of subjects) judge(subject, trace, start, taken);
    for (const state of states) if (left.size < left.add(keyOf(state)).size) addStarts(state, state);
  };
  const most = MOST_RUNS[ruled.pauses ? "thread" : "plain"];
  for (const start of starts.values()) {
    for (const { choose, taken } of everySequence()) {
      if (runs.length >= most) break;
      await run(start, choose, taken);
    }
  }
  const isComplete = runs.length < most;
  for (let count = 0; !isComplete && count < most / 4; count++) {
    const taken: number[] = [];
    await run(dice.of([...starts.values()]), (options) => taken[taken.push(dice.int(0, options - 1)) - 1]!, taken);
  }
  return { runs, inputs, errors, isComplete };
}

/** Gives a refusal, if the machine makes one. */
async function tryEnforced(
  machines: Machines,
  kept: Set<unknown>,
  tried: Awaited<ReturnType<typeof tryRuns>>,
  dice: Dice,
) {
  const graph = machines.enforcing(kept);
  const stride = Math.ceil(tried.runs.length / ENFORCED.runs);
  for (const { start, taken } of tried.runs.filter((_, at) => at % stride === 0)) {
    const choices = [...taken];
    const { error } = await machines.run(graph, start, (options) => (choices.shift() ?? 0) % options);
    if (error?.code === "rule") return `${error.message}, by ${JSON.stringify({ ...start, taken })}`;
  }
  for (let count = 0; count < ENFORCED.threads; count++) {
    const thread = { ...machines.newThread(true), discard: true };
    for (const which of ["first", "second"]) {
      const start = { left: undefined, input: dice.of(tried.inputs) };
      const { error } = await machines.run(graph, start, (options) => dice.int(0, options - 1), thread);
      if (error?.code === "rule") return `${error.message}, in the ${which} run on a thread`;
    }
  }
  return undefined;
}

async function trySpec(name: string, ruled: RuledSpec, source: string, compiled: any) {
  const blame = (property: string, what: string | false | undefined) => {
    if (!what) return;
    const report = `// ${name}: ${what.replaceAll("\n", " ")}\n${source}`;
    const count = (faults[property] ??= []).push(report);
    if (FAILURES) writeFiles(FAILURES, { [`${property}/${name}-${count}.ts`]: report });
  };
  const errors = compiled.diagnostics.filter((one: any) => one.severity === "error" && !TOLERATED.includes(one.code));
  const malformed = errors.filter(({ code }: any) => code !== "unbounded-loop" && code !== "no-exit");
  blame("generator", malformed.map(({ code, message }: any) => `${code}: ${message}`).join("; "));
  if (errors.length > 0) return;

  const dice = new Dice(SEED);
  const machines = await Machines.of(compiled, source, ruled);
  const subjects = subjectsOf(machines.spec, compiled.analysis);
  const tried = await tryRuns(machines, ruled, subjects, dice);
  const proved = subjects.filter(({ verdict }) => verdict.is === "proved");
  blame("enforced", await tryEnforced(machines, new Set(proved.map(({ rule }) => rule)), tried, dice));
  for (const [code, message] of tried.errors) {
    const isAsked = { "node-failed": "chosen", limit: "its limit", "invalid-update": "in the same step" }[code];
    blame("failure", !(isAsked && message.includes(isAsked)) && `${code}: ${message}`);
  }
  // A race fails its run, and the prover does not count on that.
  const isComplete = tried.isComplete && !tried.errors.has("invalid-update");
  tally.specs++;
  tally.complete += Number(isComplete);
  tally.runs += tried.runs.length;
  tally.rules += subjects.length;
  tally.proved += proved.length;

  for (const { rule, text, around, verdict, isPlain, hasApplied, paths, shortest, example } of subjects) {
    blame("proof", verdict.is === "proved" && example && `${text} is broken on ${example}`);
    blame("polynomial", isPlain && example && `${text} is broken on ${example}`);
    // A subgraph's own rules must hold whatever it is given, and its parent gives it only some of that.
    tally.ownOfSubgraphs += Number(around.length > 0);
    if (!isComplete || around.length > 0) continue;
    const reported = verdict.is === "proved" ? undefined : verdict.run?.path;
    if (paths.size === 0)
      blame("unproved", verdict.is !== "proved" && `${text} holds, but not on ${reported?.join(" ")}`);
    if (paths.size === 0 && hasApplied) {
      const kinds = [...Object.keys(rule), ...(/"\w+\/|\/\w+:/.test(text) ? ["sub/inner"] : [])];
      for (const kind of ["all", ...kinds.map((key) => `key ${key}`), ...ruled.forms]) {
        const row = (holding[kind] ??= { hold: 0, proved: 0, explored: 0 });
        row.hold++;
        row.proved += Number(verdict.is === "proved");
        row.explored += Number(verdict.is === "proved" && !isPlain);
      }
    }
    if (paths.size === 0 || verdict.is === "proved") continue;
    tally.rough += Number(verdict.isRough);
    if (verdict.isRough) continue;
    const isReal = paths.has(keyOfPath(reported!, verdict.run!.isLater));
    const least = Number.isFinite(shortest.first) ? shortest.first : shortest.any;
    tally.paths++;
    tally.real += Number(isReal);
    blame("unreal", !isReal && `${text} is not broken on ${reported!.join(" ")}, but on ${example}`);
    blame(
      "long",
      isReal && reported!.length > least && `${text} is broken on ${reported!.join(" ")}, and on ${example}`,
    );
  }
}

beforeAll(
  async () => {
    const folder = makeProject({ ".prettierrc": '{ "rangeEnd": 0 }' });
    for (let from = 0; from < SPECS; from += BATCH) {
      const indices = Array.from({ length: Math.min(BATCH, SPECS - from) }, (_, at) => from + at);
      const specs = new Map(indices.map((index) => [`s${SEED}-${index}`, ruledSpec(SEED, index)]));
      const files = specFiles(Object.fromEntries([...specs].map(([name, { source }]) => [name, source])));
      fs.rmSync(path.join(folder, "specs"), { recursive: true, force: true });
      writeFiles(folder, files);
      for (const compiled of await compileSpecs("specs", { cwd: folder })) {
        const name = path.basename(compiled.file, ".ts");
        await withoutStacks(() => trySpec(name, specs.get(name)!, files[`specs/${name}.ts`]!, compiled));
      }
    }
    const counted = Object.fromEntries(Object.entries(faults).map(([property, { length }]) => [property, length]));
    console.log({ seed: SEED, ...tally, faults: counted });
    console.table(Object.fromEntries(Object.entries(holding).sort(([a], [b]) => a.localeCompare(b))));
  },
  120_000 + SPECS * 3000,
);

const shortestOf = (property: string) => faults[property]?.toSorted((a, b) => a.length - b.length)[0];

test.each(Object.entries(PROPERTIES))("%s: %s", (property) => expect(shortestOf(property)).toBeUndefined());

test("95% of the rules that hold are proved", () => {
  expect(holding.all!.proved, shortestOf("unproved")).toBeGreaterThanOrEqual(holding.all!.hold * 0.95);
});

test("99% of the paths that are not marked as rough are those of real runs", () => {
  expect(tally.real, shortestOf("unreal")).toBeGreaterThanOrEqual(tally.paths * 0.99);
});

test("enough rules hold, of every key and beyond the polynomial proof, to mean something", () => {
  expect(tally.complete).toBeGreaterThan(SPECS / 2);
  expect(holding.all!.explored).toBeGreaterThan(holding.all!.hold / 4);
  for (const key of ["after", "fresh", "unchanged", "notAfter", "when", "unless", "followedBy", "sub/inner"])
    expect(holding[`key ${key}`]?.proved, key).toBeGreaterThan(SPECS / 20);
});
