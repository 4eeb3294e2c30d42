// Holds the proofs against the real machine: random specs are compiled, and run with every sequence of choices.
// GRAPHC_RUNS sets the number of specs, GRAPHC_SEED picks others, and GRAPHC_FAILURES names a folder for those that fail.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { analyse } from "../../dist/compiler/check/index.js";
import { compileSpecs } from "../../dist/compiler/project/workspace.js";
import { makeProject, specFiles, writeFiles } from "../support/project.js";
import { randomSpec, type RandomSpec } from "../support/random-specs/index.js";
import { describeRun, worstOf, type Worst } from "./runs.js";

const SPECS = Number(process.env.GRAPHC_RUNS ?? 200);
const SEED = Number(process.env.GRAPHC_SEED ?? 1);
const FAILURES = process.env.GRAPHC_FAILURES;
const BATCH = 100;
/** One spec in this many has a noisy twin. */
const TWIN_EVERY = 5;

/** A graph that is refused only for one of these is run too, to see that the error is true. */
const RUNNABLE = ["write-conflict", "read-before-write"];
const EXPECTED = [...RUNNABLE, "unbounded-loop", "no-exit", "unreachable-node"];

const tally = { generated: 0, accepted: 0, twins: 0, run: 0, runs: 0, capped: 0, cutOff: 0, complete: 0 };
const exact = { steps: 0, stepsAndVisits: 0, polynomialSteps: 0 };
const met = { conflicts: 0, unsetReads: 0 };
/** A spec counts for each form that it holds. It is `complete` if it has a bound and all its runs were tried. */
const byForm: Record<string, Record<"specs" | "accepted" | "dataBound" | "complete" | "exact", number>> = {};

const PROPERTIES = {
  generator: "the specs are well formed",
  bound: "no run passes the printed bounds",
  polynomial: "no run passes the polynomial bounds",
  unbounded: "an accepted spec has a bound on its steps, or else the warning data-bound",
  endless: "every run of a spec with the warning data-bound ends",
  stale: "no fresh build fails with stale",
  failure: "no run fails in a way that its spec does not ask for",
  conflict: "no run meets a conflict that was not reported",
  read: "no run reads an unset field that was not reported",
  falseError: "a race or read is an error only if some run shows it and none avoids it",
  noiseVerdict: "noise changes no diagnostic's code or severity",
  noiseBound: "noise lowers no bound",
};
type Property = keyof typeof PROPERTIES;
/** Only the shortest few are kept, since a spec cannot be shrunk. */
const faults: { [Key in Property]?: { count: number; shortest: string[] } } = {};

interface Subject {
  name: string;
  spec: RandomSpec;
  text: string;
  compiled: any;
}

function blame({ name, text }: Subject, property: Property, what: string | false | undefined) {
  if (!what) return;
  const report = `// ${name}: ${what.replaceAll("\n", " ")}\n${text}`;
  const found = (faults[property] ??= { count: 0, shortest: [] });
  found.count++;
  found.shortest = [...found.shortest, report].sort((a, b) => a.length - b.length).slice(0, 3);
  if (FAILURES) writeFiles(FAILURES, { [`${property}/${name}.ts`]: report });
}

function figuresOf({ steps, visits }: any): Record<string, number | null> {
  return { steps, ...visits };
}

function excess(worst: Worst, bounds: any) {
  const figures = figuresOf(bounds);
  const passed = [...worst.figures].filter(([name, { count }]) => figures[name] !== null && !(count <= figures[name]!));
  const list = passed.map(([name, { count }]) => `${name}: ${count} > ${figures[name]}`).join(", ");
  return list && `${list}, in the run ${describeRun(passed[0]![1].trace)}`;
}

function errorsOf({ compiled }: Subject): any[] {
  return compiled.diagnostics.filter(({ severity }: any) => severity === "error");
}

function has({ compiled }: Subject, code: string): boolean {
  return compiled.diagnostics.some((one: any) => one.code === code);
}

/** Holds one spec to what its runs do. Gives nothing if it is refused for more than a race or a read. */
async function tryRuns(subject: Subject) {
  const { spec, text, compiled } = subject;
  const unexpected = errorsOf(subject).filter(({ code }) => !EXPECTED.includes(code));
  blame(subject, "generator", unexpected.map(({ code, message }) => `${code}: ${message}`).join("; "));
  const errors = errorsOf(subject).map(({ code }) => code);
  if (!errors.every((code) => RUNNABLE.includes(code))) return undefined;

  const { bounds, graph } = compiled.analysis;
  const polynomial = analyse(graph, { explore: false }).bounds;
  const worst = await worstOf(compiled, text, spec);
  const { conflict, unsetRead, stale, enforced, failure, cutOff } = worst.met;
  blame(subject, "bound", excess(worst, bounds) || enforced);
  blame(subject, "polynomial", excess(worst, polynomial));
  blame(subject, "unbounded", bounds.steps === null && !has(subject, "data-bound") && "no bound on its steps");
  blame(subject, "endless", has(subject, "data-bound") && cutOff);
  blame(subject, "stale", stale);
  blame(subject, "failure", failure);
  blame(subject, "conflict", !has(subject, "write-conflict") && conflict);
  blame(subject, "read", !has(subject, "read-before-write") && unsetRead);
  blame(subject, "falseError", errors.length > 0 && worst.clean && `${errors.join()} is an error, but a run avoids it`);

  const isComplete = !worst.capped && !cutOff && !stale && !failure;
  // One conflict ends a run, and so can hide any fault behind it.
  if (isComplete && !worst.unanswered && !conflict) {
    blame(subject, "falseError", errors.includes("write-conflict") && "no run meets a conflict");
    blame(subject, "falseError", errors.includes("read-before-write") && !unsetRead && "no run reads an unset field");
  }
  return { worst, bounds, polynomial, isComplete };
}

async function trySpec(subject: Subject) {
  const isAccepted = errorsOf(subject).length === 0;
  const rows = subject.spec.forms.map(
    (form) => (byForm[form] ??= { specs: 0, accepted: 0, dataBound: 0, complete: 0, exact: 0 }),
  );
  tally.generated++;
  tally.accepted += Number(isAccepted);
  for (const row of rows) {
    row.specs++;
    row.accepted += Number(isAccepted);
    row.dataBound += Number(isAccepted && has(subject, "data-bound"));
  }

  const tried = await tryRuns(subject);
  if (!tried) return;
  const { worst, bounds, polynomial, isComplete } = tried;
  tally.run++;
  tally.runs += worst.runs;
  tally.capped += Number(worst.capped);
  tally.cutOff += Number(worst.met.cutOff !== undefined);
  met.conflicts += Number(worst.met.conflict !== undefined);
  met.unsetReads += Number(worst.met.unsetRead !== undefined);
  if (!isAccepted || !isComplete || bounds.steps === null) return;

  const isExact = Object.entries(figuresOf(bounds)).every(([name, bound]) => worst.most(name) === bound);
  tally.complete++;
  exact.steps += Number(worst.most("steps") === bounds.steps);
  exact.polynomialSteps += Number(worst.most("steps") === polynomial.steps);
  exact.stepsAndVisits += Number(isExact);
  for (const row of rows) {
    row.complete++;
    row.exact += Number(isExact);
  }
}

async function tryTwin(twin: Subject, plain: Subject) {
  tally.twins++;
  await tryRuns(twin);
  // Noise may write a statement in both arms of an `if`, so the number of diagnostics is not compared.
  const [verdict, plainVerdict] = [twin, plain].map(({ compiled }) =>
    [...new Set<string>(compiled.diagnostics.map((one: any) => `${one.severity} ${one.code}`))].sort().join(", "),
  );
  const blameBoth = (property: Property, what: string | false) => {
    blame(twin, property, what);
    if (what && FAILURES) writeFiles(FAILURES, { [`${property}/${plain.name}.ts`]: plain.text });
  };
  blameBoth("noiseVerdict", verdict !== plainVerdict && `[${verdict}], but [${plainVerdict}] without noise`);
  if (errorsOf(twin).length + errorsOf(plain).length > 0) return;

  const figures = figuresOf(twin.compiled.analysis.bounds);
  const lowered = Object.entries(figuresOf(plain.compiled.analysis.bounds)).filter(
    ([name, bound]) => figures[name] !== null && (figures[name] ?? 0) < (bound ?? Infinity),
  );
  blameBoth(
    "noiseBound",
    lowered.map(([name, bound]) => `${name}: ${figures[name]}, but ${bound} without noise`).join("; "),
  );
}

async function tryBatch(folder: string, from: number, to: number) {
  const specs = new Map<string, RandomSpec>();
  for (let index = from; index < to; index++) {
    specs.set(`s${SEED}-${index}`, randomSpec(SEED, index));
    if (index % TWIN_EVERY === 0) specs.set(`s${SEED}-${index}-noisy`, randomSpec(SEED, index, { noisy: true }));
  }
  const files = specFiles(Object.fromEntries([...specs].map(([name, { source }]) => [name, source])));
  fs.rmSync(path.join(folder, "specs"), { recursive: true, force: true });
  writeFiles(folder, files);
  const subjects = new Map<string, Subject>();
  for (const compiled of await compileSpecs("specs", { cwd: folder })) {
    const name = path.basename(compiled.file, ".ts");
    subjects.set(name, { name, spec: specs.get(name)!, text: files[`specs/${name}.ts`]!, compiled });
  }
  expect(subjects.size).toBe(specs.size);
  for (const [name, subject] of subjects)
    await (name.endsWith("-noisy") ? tryTwin(subject, subjects.get(name.replace("-noisy", ""))!) : trySpec(subject));
}

beforeAll(
  async () => {
    // With an empty range Prettier leaves a generated module as it is, which saves a tenth of the time.
    const folder = makeProject({ ".prettierrc": '{ "rangeEnd": 0 }' });
    for (let from = 0; from < SPECS; from += BATCH) await tryBatch(folder, from, Math.min(from + BATCH, SPECS));
    const violations = Object.fromEntries(Object.entries(faults).map(([property, { count }]) => [property, count]));
    console.log({ seed: SEED, ...tally, met, "exact, of the complete": exact, violations });
    console.table(Object.fromEntries(Object.entries(byForm).sort(([a], [b]) => a.localeCompare(b))));
  },
  120_000 + SPECS * 1000,
);

for (const [property, title] of Object.entries(PROPERTIES)) {
  test(`${title}`, () => {
    const found = faults[property as Property];
    if (found) expect.fail(`${found.count} of ${SPECS} specs, such as:\n\n${found.shortest.join("\n")}`);
  });
}
test("enough specs are accepted to mean something", () => expect(tally.accepted).toBeGreaterThan(SPECS / 4));
test("most bounds are exact", () => expect(exact.steps).toBeGreaterThan(tally.complete * 0.7));
