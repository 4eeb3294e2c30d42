// Symbolic links: what is proved is what Node loads, and a module keeps the name and place that the user sees.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { build } from "graphc/compiler";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startDev } from "../dev/support.js";
import { CLI, makeProject, ROOT, temporaryFolder, writeFiles } from "../support/project.js";
import { adding, cli, ENDLESS, ENV, execute, tsconfig } from "./support.js";

/** It goes round as many times as `LAPS` says. */
const looping = (from = "./laps.js") => `import { END, state, sum, value } from "graphc";
import { LAPS } from "${from}";
export interface Note { text: string }
export default state({ n: sum(), note: value<Note>({ text: "" }) }).graph({
  start: "a", nodes: { a: () => ({ n: 1 }) }, edges: { a: (s) => (s.n < LAPS ? "a" : END) },
});
`;
const laps = (count: number) => `export const LAPS = ${count};`;
const SHARED = { "lib/one/real.ts": looping(), "lib/one/laps.ts": laps(7), "specs/laps.ts": laps(2) };
const OTHER = { "lib/two/real.ts": looping(), "lib/two/laps.ts": laps(4) };

function link(cwd: string, links: Record<string, string>) {
  for (const [name, target] of Object.entries(links)) {
    const at = path.join(cwd, name);
    fs.mkdirSync(path.dirname(at), { recursive: true });
    fs.symlinkSync(target, `${at}.new`);
    fs.renameSync(`${at}.new`, at);
  }
}

function project(files: Record<string, string>, links: Record<string, string> = {}) {
  const cwd = makeProject({ "tsconfig.json": tsconfig(), ".gitignore": "node_modules", ...files });
  link(cwd, links);
  return cwd;
}

const printed = async (cwd: string, ...args: string[]) => {
  const { stdout, stderr } = await cli(cwd, ...args);
  return stdout + stderr;
};

/** Imports a module as a program would, both for Node and for tsc, which also sees it at its real place. */
async function expectToWork(cwd: string, module: string, count: number) {
  const options = {
    types: ["node"],
    skipLibCheck: true,
    noEmit: true,
    noUnusedLocals: true,
    verbatimModuleSyntax: true,
  };
  const files = ["app.ts", fs.realpathSync(path.join(cwd, `${module}.ts`))];
  writeFiles(cwd, {
    "app.json": JSON.stringify({ ...JSON.parse(tsconfig(options)), files }),
    "app.ts": `import graph, { bounds } from "./${module}.js";
      const { n, note } = await graph.invoke({});
      // @ts-expect-error
      note.other;
      console.log(String(n), String(bounds.steps), graph.name);`,
  });
  const ran = await execute(cwd, process.execPath, ["--import", "tsx", "app.ts"]);
  expect(ran).toMatchObject({ status: 0, stdout: `${count} ${count} ${path.basename(module)}\n` });
  const tsc = path.join(ROOT, "node_modules/typescript/bin/tsc");
  expect(await execute(cwd, process.execPath, [tsc, "-p", "app.json"])).toMatchObject({ status: 0, stdout: "" });
}

describe("links", () => {
  test("a linked spec is read beside its real file, by every command", async () => {
    const cwd = project(SHARED, { "specs/a.ts": "../lib/one/real.ts", "specs/b.ts": "a.ts" });
    expect(await printed(cwd, "build")).toMatch(/specs\/a.ts: 1 node, at most 7 steps\nspecs\/b.ts: 1 node, at most 7/);
    await expectToWork(cwd, "generated/b", 7);
    expect(await printed(cwd, "run", "specs/a.ts", "--json")).toMatch(/"n": ?7/);
    expect(await printed(cwd, "explain", "specs/a.ts")).toContain("specs/a.ts: one call ends within 7 steps");
    expect(await printed(cwd, "draw", "specs/a.ts")).toContain("7");
    fs.rmSync(path.join(cwd, "specs/b.ts"));
    expect(await printed(cwd, "build")).toMatch(/steps\nremoved generated\/b.ts\n$/);
    writeFiles(cwd, { "lib/one/real.ts": ENDLESS });
    expect(await printed(cwd, "check")).toContain("┌─ lib/one/real.ts:5");
  });

  test("each link to a folder of specs has its own modules", async () => {
    const files = { "lib/x/a.ts": looping("../laps.js"), "lib/laps.ts": laps(7), "specs/laps.ts": laps(2) };
    const cwd = project(files, { "specs/p": "../lib/x", "specs/q": "../lib/x", "specs/round": "." });
    expect(await printed(cwd, "build")).toMatch(/steps\nwrote generated\/p\/a.ts\nwrote generated\/q\/a.ts\n$/);
    await expectToWork(cwd, "generated/q/a", 7);
  });

  test("a linked helper has its imports beside its real file", async () => {
    const files = { ...SHARED, ...OTHER, "specs/a.ts": looping("./via.js") };
    const via = 'export { LAPS } from "./laps.js";';
    const cwd = project(
      { ...files, "lib/one/h.mts": via, "lib/two/h.ts": via },
      { "specs/via.ts": "../lib/one/h.mts" },
    );
    await cli(cwd, "build");
    await expectToWork(cwd, "generated/a", 7);
    expect(await printed(cwd, "run", "specs/a.ts", "--json")).toMatch(/"n": ?7/);
    link(cwd, { "specs/via.ts": "../lib/two/h.ts" });
    expect(await printed(cwd, "build")).toContain("at most 4 steps");
  });

  test("run loads the real file behind an alias, and behind --context", async () => {
    const files = {
      ...SHARED,
      "tsconfig.json": tsconfig({ allowImportingTsExtensions: true, paths: { "@/*": ["./specs/*"] } }),
      "specs/a.ts": looping("@/via.ts"),
      "lib/one/h.ts": 'export { LAPS } from "./laps.js";',
      "lib/one/context.ts": 'import "./h.js"; export const context = {};',
    };
    const cwd = project(files, { "specs/via.ts": "../lib/one/h.ts", "context.ts": "lib/one/context.ts" });
    expect(await printed(cwd, "run", "specs/a.ts", "--json", "--context", "context.ts")).toMatch(/"n": ?7/);
  });

  test("graphs that are told apart by their exports are imported through a linked folder too", async () => {
    const child = (name: string, amount: string) =>
      adding(amount)
        .replace(/^import.*/, "")
        .replace("default", `const ${name} =`);
    const spec = `${looping().replace("a: () => ({ n: 1 })", "a: async (_s, run) => { await run.call(one, {}); await run.call(none, {}); return { n: 1 }; }")}
      ${child("one", "1")}${child("none", "2")}`;
    const cwd = project({ ...SHARED, "specs/a.ts": spec }, { generated: "build/out" });
    await cli(cwd, "build");
    expect(fs.readFileSync(path.join(cwd, "generated/a.ts"), "utf8")).toContain("calledSpec2Loaded");
    await expectToWork(cwd, "generated/a", 2);
  });

  test("a link that is retargeted undoes the cache, though both files have one text", async () => {
    const cwd = project({ ...SHARED, ...OTHER }, { "specs/a.ts": "../lib/one/real.ts" });
    await cli(cwd, "build");
    expect(await cli(cwd, "build", "--check")).toMatchObject({ status: 0 });
    link(cwd, { "specs/a.ts": "../lib/two/real.ts" });
    expect(await printed(cwd, "build", "--check")).toMatch(/at most 4 steps\ngenerated\/a.ts is changed/);
  });

  test.for([
    ["a link", { generated: "lib/one" }, "generated"],
    ["a link to nothing yet", { generated: "build/deep/out" }, "generated"],
    ["not yet made below a link", { "src/far/out": "../../lib" }, "src/far/out/new/modules"],
  ] as const)("the output folder may be %s", async ([, links, out]) => {
    const cwd = project({ ...SHARED, "specs/a.ts": looping(), "specs/b.ts": adding() }, links);
    expect(await printed(cwd, "build", "--out", out)).toContain(`wrote ${out}/a.ts`);
    await expectToWork(cwd, `${out}/a`, 2);
    expect(await printed(cwd, "run", "specs/a.ts", "--json", "--out", out)).toMatch(/"n": ?2/);
    const moved = path.join(temporaryFolder(), "moved");
    fs.renameSync(cwd, moved);
    expect(await cli(moved, "build", "--check", "--out", out)).toMatchObject({ status: 0 });
    fs.rmSync(path.join(moved, "specs/b.ts"));
    expect(await printed(moved, "build", "--out", out)).toContain(`removed ${out}/b.ts`);
  });

  test("a linked module is written through, and a link to a module is no orphan", async () => {
    const cwd = project(
      { ...SHARED, "specs/a.ts": looping() },
      { "generated/a.ts": "../lib/one/a.ts", "generated/b.ts": "a.ts" },
    );
    await cli(cwd, "build");
    expect(await printed(cwd, "build")).toContain("up to date");
    expect(fs.readlinkSync(path.join(cwd, "generated/a.ts"))).toBe("../lib/one/a.ts");
    await expectToWork(cwd, "generated/a", 2);
  });

  test("two projects that share an output folder leave each other's modules alone", async () => {
    const files = { "p/specs/a.ts": adding(), "q/specs/b.ts": adding() };
    const cwd = project(files, { "p/generated": "../out", "q/generated": "../out" });
    for (const name of ["p", "q"]) await cli(path.join(cwd, name), "build");
    expect(fs.readdirSync(path.join(cwd, "out"))).toEqual(["a.ts", "b.ts"]);
  });

  test("a project gives the same output however it is reached", async () => {
    const files = { "app/specs/a.ts": looping("../../laps.js"), "laps.ts": laps(7) };
    const [top, elsewhere] = [project(files), temporaryFolder()];
    const [cwd, way] = [path.join(top, "app"), path.join(elsewhere, "way")];
    link(elsewhere, { way: cwd });
    expect(await build("specs", { cwd: way })).toMatchObject({
      graphs: [{ file: "specs/a.ts", bounds: { steps: 7 } }],
      outputs: [{ file: "generated/a.ts" }],
    });
    await expectToWork(top, "app/generated/a", 7);
    expect(await printed(cwd, "build", `${way}/specs`)).toMatch(/^specs\/a.ts.*up to date/s);
    expect(await printed(elsewhere, "build", "way/specs", "--out", "way/generated")).toContain("up to date");
  });

  test("a link that leads nowhere of use is explained", async () => {
    const links = { "specs/gone.ts": "../lib/gone.ts", "odd.ts": "text", round: "round", far: temporaryFolder() };
    const cwd = project({ "specs/a.ts": adding(), text: adding() }, links);
    expect(await cli(cwd, "check")).toMatchObject({ status: 0 });
    expect(await printed(cwd, "check", "specs/gone.ts")).toContain("it leads through a link to lib/gone.ts");
    expect(await printed(cwd, "check", "odd.ts")).toContain("odd.ts is a link to text, which is not a TypeScript file");
    expect(await printed(cwd, "build", "--out", "round")).toContain("its links go round in a circle");
    expect(await printed(cwd, "build", "--out", "far")).toContain("where Node would not find graphc");
    expect(fs.readdirSync(links.far)).toEqual([]);
  });

  test("--staged reads a link's target and its imports as staged", async () => {
    const cwd = project(SHARED, { "specs/a.ts": "../lib/one/real.ts", generated: "build/out" });
    await cli(cwd, "build");
    await execute(cwd, "git", ["init"]);
    await execute(cwd, "git", ["add", "--all"]);
    writeFiles(cwd, { "lib/one/laps.ts": laps(9) });
    for (const name of ["lib/one/real.ts", "build"]) fs.rmSync(path.join(cwd, name), { recursive: true });
    expect(await printed(cwd, "build", "--check", "--staged")).toMatch(/at most 7 steps\nthe output is up to date/);
  });
});

test("--watch follows a link's target, and the link", async () => {
  const cwd = project({ ...SHARED, ...OTHER }, { "specs/a.ts": "../lib/one/real.ts", generated: "build/out" });
  const child = spawn(process.execPath, [CLI, "build", "--watch"], { cwd, env: ENV });
  onTestFinished(() => void child.kill());
  let text = "";
  child.stdout.on("data", (data) => (text += data));
  const sees = (count: number) => vi.waitFor(() => expect(text).toContain(`at most ${count} steps\nwrote`), 30_000);
  await sees(7);
  writeFiles(cwd, { "lib/one/laps.ts": laps(9) });
  await sees(9);
  link(cwd, { "specs/a.ts": "../lib/two/real.ts" });
  await sees(4);
  link(cwd, { generated: "build/more/out" });
  await vi.waitFor(() => expect(fs.readdirSync(path.join(cwd, "generated"))).toEqual(["a.ts"]), 30_000);
});

test.for([
  ["specs/a.ts", "specs/a.ts", "/real.ts"],
  ["specs/x/real.ts", "specs/x", ""],
] as const)("dev runs the real file of %s, and follows the link", async ([file, name, rest]) => {
  const cwd = project({ ...SHARED, ...OTHER }, { [name]: `../lib/one${rest}` });
  const dev = await startDev(cwd);
  onTestFinished(() => dev.stop().then(() => {}));
  const expectLaps = async (count: number) => {
    const view = async () => JSON.stringify(await dev.ask("view", { file }));
    await vi.waitFor(async () => expect(await view()).toContain(`at most ${count} steps`), 30_000);
    const events = await dev.ask("run", { file, start: { kind: "input", values: [] } });
    expect(events.filter(({ event }) => event?.type === "step")).toHaveLength(count);
  };
  await expectLaps(7);
  link(cwd, { [name]: `../lib/two${rest}` });
  await expectLaps(4);
});
