// Holds `--against` to the real machine: each checkpoint that an old build saves is taken to its end by the new one.
// GRAPHC_RUNS sets the number of changes, GRAPHC_SEED picks others, and GRAPHC_FAILURES names a folder for the doubtful ones.
import fs from "node:fs";
import path from "node:path";
import { memoryCheckpointer, resumeEach } from "graphc";
import { build, check } from "graphc/compiler";
import { beforeAll, expect, test } from "vitest";
import { execute, tsconfig } from "../cli/support.js";
import { importFrom, makeProject, specFiles, stripTypes, writeFiles } from "../support/project.js";
import { changedSpec, isOfType, sampleOf, SUPPORT, type Build } from "../support/random-specs/changes.js";
import { Dice } from "../support/random-specs/dice.js";

const CHANGES = Number(process.env.GRAPHC_RUNS ?? 60);
const SEED = Number(process.env.GRAPHC_SEED ?? 1);
const FAILURES = process.env.GRAPHC_FAILURES;
const OLD_RUNS = 4;

type Loaded = Build & { graph: any };

const tally = { changes: 0, checkpoints: 0, silent: 0, errors: 0, refusals: 0 };
const faults = { missed: [] as string[], unset: [] as string[], refused: [] as string[], falseErrors: [] as string[] };

/** What the nodes are given. They fail at `percent` of their visits, and `wrong` lists the values that were not of their type. */
function contextOf(dice: Dice, percent: number) {
  const wrong: string[] = [];
  const context = {
    roll: () => dice.chance(50),
    work() {
      if (dice.chance(percent)) throw new Error("by chance");
    },
    see(value: unknown, type: string, what: string) {
      if (!isOfType(value, type)) wrong.push(`${what} is ${value === undefined ? "unset" : "of an old type"}`);
    },
  };
  return { context, wrong };
}

function answering(interrupts: readonly any[], { answers }: Build) {
  return resumeEach(
    Object.fromEntries(interrupts.map(({ id, node }) => [id, sampleOf(answers.get(node.split("/").at(-1))!)])),
  );
}

/** Runs a thread to its end, through pauses, failures and a reader that leaves after each update. */
async function saveThread(old: Loaded, dice: Dice, leaves: boolean) {
  const options = { thread: "t", checkpointer: memoryCheckpointer() };
  const graph = old.graph.with({ ...options, context: contextOf(dice, 20).context });
  for (let input: unknown = old.input; ;) {
    try {
      for await (const { type } of graph.stream(input)) if (leaves && type === "update" && dice.chance(70)) break;
    } catch (error: any) {
      if (error.code !== "node-failed") throw error;
    }
    const { status, interrupts, checkpoint } = await graph.getState();
    if (status === "done") return { options, newest: Number(checkpoint) };
    input = interrupts.length > 0 ? answering(interrupts.slice(0, 1), old) : null;
  }
}

/** What goes wrong when the new build takes a checkpoint to its end, and then starts a run on what that leaves. */
async function goOn(old: Loaded, now: Loaded, options: object, checkpoint: string, dice: Dice): Promise<string[]> {
  const { context, wrong } = contextOf(dice, 0);
  const graph = now.graph.with({ ...options, context });
  try {
    const { interrupts } = await old.graph.getState({ ...options, checkpoint });
    let result = await graph.invoke(interrupts.length > 0 ? answering(interrupts, old) : null, { checkpoint });
    while (result.__interrupt__) result = await graph.invoke(answering(result.__interrupt__, now));
    const declared = now.source.matchAll(/(f\d+): (value|append)<(.*?)>\(/g);
    for (const [, field, kind, type] of declared)
      if (result[field!] !== undefined) context.see(result[field!], kind === "append" ? `${type}[]` : type!, field!);
  } catch (error: any) {
    wrong.push(`${error.code}: ${error.message}`);
  }
  return wrong;
}

/** Whether a checkpoint that is refused for an unset field does read one, on some way, once the table is taken away. */
async function readsUnset(now: Loaded, tryOnce: () => Promise<string[]>) {
  const machinesIn = (machine: any): any[] => [machine, ...Object.values(machine.subgraphs ?? {}).flatMap(machinesIn)];
  const machines = machinesIn(now.graph["~parts"][0]());
  const tables = machines.map((machine) => machine.readsAhead);
  for (const machine of machines) machine.readsAhead = [];
  let wrong: string[] = [];
  for (let tries = 0; tries < 20 && wrong.length === 0; tries++) wrong = await tryOnce();
  machines.forEach((machine, at) => (machine.readsAhead = tables[at]));
  return wrong.length > 0;
}

async function tryChange(index: number, old: Loaded, now: Loaded, errors: string[], changes: string[]) {
  const dice = new Dice(SEED, index, 1);
  const wrong = new Set<string>();
  const report = (kind: string, what: Iterable<string>) => {
    const text = [
      `// ${index}: ${changes.join(", ")}`,
      ...[...what].map((line) => `// ${line}`),
      old.source,
      now.source,
    ].join("\n");
    if (FAILURES) writeFiles(FAILURES, { [`${kind}/${SEED}-${index}.ts`]: text });
    return text;
  };
  // An error that no thread has borne out gets more of them.
  for (let run = 0; run < OLD_RUNS * (errors.length > 0 && wrong.size === 0 ? 8 : 1); run++) {
    const { options, newest } = await saveThread(old, dice, run % 2 === 1);
    for (let seq = 1; seq <= newest; seq++) {
      tally.checkpoints++;
      const tryOnce = () => goOn(old, now, options, String(seq), dice);
      const found = await tryOnce();
      for (const one of found) wrong.add(one);
      if (!found.some((one) => one.includes("it is older than the field"))) continue;
      tally.refusals++;
      if (!(await readsUnset(now, tryOnce))) faults.refused.push(report("false-refusal", found));
    }
  }
  tally.changes++;
  tally[errors.length > 0 ? "errors" : "silent"]++;
  if (errors.length === 0 && wrong.size > 0) faults.missed.push(report("missed", wrong));
  if (errors.length > 0 && wrong.size === 0) faults.falseErrors.push(report("false-error", errors));
  const unset = [...wrong].filter((one) => one.endsWith("is unset") && !old.source.includes(`${one.split(" ")[0]}:`));
  if (unset.length > 0) faults.unset.push(report("unset", unset));
}

beforeAll(async () => {
  const all = Array.from({ length: CHANGES }, (_, index) => ({ index, ...changedSpec(SEED, index) }));
  const filesOf = (side: "old" | "now", some = all) =>
    specFiles(Object.fromEntries(some.map((one) => [`s${one.index}`, one[side].source])));
  const cwd = makeProject({
    ...filesOf("old"),
    "support.ts": SUPPORT,
    "tsconfig.json": tsconfig(),
    ".gitignore": "node_modules",
  });
  for (const args of ["init", "add --all", "commit -m old"]) await execute(cwd, "git", args.split(" "));
  fs.cpSync(path.join(cwd, "specs"), path.join(cwd, "before"), { recursive: true });
  writeFiles(cwd, filesOf("now"));
  const { diagnostics } = await check("specs", { cwd, against: "HEAD" });
  const foundIn = (index: number) => diagnostics.filter(({ file }) => file === `specs/s${index}.ts`);
  // Two changes together can make a spec that is wrong in itself.
  const valid = all.filter(({ index }) => foundIn(index).every(({ code }) => code === "breaks-threads"));
  if (FAILURES)
    writeFiles(FAILURES, {
      [`invalid-${SEED}.json`]: JSON.stringify(
        diagnostics.filter(({ code }) => code !== "breaks-threads"),
        null,
        1,
      ),
    });
  for (const folder of ["before", "specs"]) {
    const files = valid.map(({ index }) => `${folder}/s${index}.ts`);
    const built = await build(files, { cwd, out: `generated/${folder}` });
    expect(built.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  }
  stripTypes(cwd);
  for (const { index, old, now, changes } of valid) {
    const [before, after] = await Promise.all(
      ["before", "specs"].map((folder) => importFrom(cwd, `generated/${folder}/s${index}.js`)),
    );
    const errors = foundIn(index).map(({ message }) => message);
    await tryChange(index, { ...old, graph: before.default }, { ...now, graph: after.default }, errors, changes);
  }
  if (FAILURES) writeFiles(FAILURES, { [`tally-${SEED}.json`]: JSON.stringify(tally) });
});

test("--against is silent only where every checkpoint opens and goes on", () => {
  expect(faults.missed).toEqual([]);
  expect(tally.changes).toBeGreaterThan(CHANGES * 0.8);
  expect(Math.min(tally.silent, tally.errors)).toBeGreaterThan(CHANGES / 5);
});

test("few of its errors are false", () => {
  expect(faults.falseErrors.length).toBeLessThanOrEqual(tally.errors * 0.2);
});

test("no thread reads a new field unset, and none is refused that would not", () => {
  expect(faults.unset).toEqual([]);
  expect(tally.refusals).toBeGreaterThan(0);
  expect(faults.refused).toEqual([]);
});
