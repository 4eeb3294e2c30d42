import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "graphc/compiler";
import { describe, expect, test } from "vitest";
import { condense } from "../../dist/compiler/project/disk/condense.js";
import { isUnchanged, WORK_TREE } from "../../dist/compiler/project/disk/dependencies.js";
import { Workspace } from "../../dist/compiler/project/workspace.js";
import { CLI, makeProject, ROOT, writeFiles } from "../support/project.js";
import { adding, cli, ENDLESS, execute, snapshot, tsconfig, WARNED } from "./support.js";

const BUNDLER = { module: "preserve" };
const using = (from: string) => `import { amount } from "${from}";\n${adding("amount")}`;
const [GOOD, BAD] = ["export const amount = 1;", 'export const amount = "1";'];
const declared = (type: string) => `export declare const amount: ${type};`;
const cacheOf = (cwd: string) => path.join(cwd, "node_modules/.cache/graphc");
/** Files that were written a moment ago are always read again, which would hide a fault in the stamps. */
const age = () => sleep(120);

type Files = Record<string, string>;
type Change = Files | ((cwd: string) => void);

const CHANGES: Record<string, [before: Files, change: Change]> = {
  "a type two imports away": [
    {
      "specs/a.ts": using("../lib/one"),
      "lib/one.ts": 'export declare const amount: import("./two").Amount;',
      "lib/two.ts": "export type Amount = number;",
    },
    { "lib/two.ts": "export type Amount = string;" },
  ],
  "an edit that keeps the size and the time": [
    { "specs/a.ts": using("../h"), "h.ts": "export const amount = 123;" },
    (cwd) => {
      fs.writeFileSync(path.join(cwd, "h.ts"), 'export const amount = "1";');
      fs.utimesSync(path.join(cwd, "h.ts"), 1000, 1000);
    },
  ],
  "a file that shadows a folder's index": [{ "specs/a.ts": using("../h"), "h/index.ts": GOOD }, { "h.ts": BAD }],
  "a missing import that appears": [{ "specs/a.ts": using("../lib/deep/h") }, { "lib/deep/h.ts": GOOD }],
  "a helper that is deleted": [{ "specs/a.ts": using("../h"), "h.ts": GOOD }, (cwd) => fs.rmSync(`${cwd}/h.ts`)],
  "a source that nobody imports, and that declares a global": [
    { "specs/a.ts": adding("amount"), "src/env.ts": "declare global { var amount: number } export {};" },
    { "src/env.ts": "declare global { var amount: string } export {};" },
  ],
  "such a source that appears": [
    { "specs/a.ts": adding("amount"), "src/readme.md": "" },
    { "src/env.ts": "declare const amount: number;" },
  ],
  "a package's declarations": [
    { "specs/a.ts": using("dep"), "node_modules/dep/index.d.ts": declared("number") },
    { "node_modules/dep/index.d.ts": declared("string") },
  ],
  "a nearer package": [
    { "specs/a.ts": using("dep"), "node_modules/dep/index.d.ts": declared("number") },
    { "specs/node_modules/dep/index.d.ts": declared("string") },
  ],
  "a linked package": [
    { "specs/a.ts": using("linked"), "packages/one/index.ts": GOOD },
    { "packages/one/index.ts": BAD },
  ],
  "a link that is moved": [
    { "specs/a.ts": using("linked"), "packages/one/index.ts": GOOD, "packages/two/index.ts": BAD },
    (cwd) => {
      fs.rmSync(`${cwd}/node_modules/linked`);
      fs.symlinkSync("../packages/two", `${cwd}/node_modules/linked`);
    },
  ],
  "a link whose target appears": [{ "specs/a.ts": using("linked") }, { "packages/one/index.ts": GOOD }],
  "a nearer tsconfig": [{ "specs/a.ts": adding() }, { "specs/tsconfig.json": tsconfig() }],
  "a nearer package.json": [
    { "tsconfig.json": tsconfig({ verbatimModuleSyntax: true }), "specs/a.ts": adding() },
    { "specs/package.json": '{ "type": "commonjs" }' },
  ],
  "the end of an `extends` chain": [
    {
      "tsconfig.json": '{ "extends": "./one.json" }',
      "one.json": '{ "extends": "./two" }',
      "two.json": tsconfig(),
      "specs/a.ts": `${adding()}const unused = 1;`,
    },
    { "two.json": tsconfig({ noUnusedLocals: true }) },
  ],
  "a global declaration in a new folder": [
    { "specs/a.ts": adding("AMOUNT") },
    { "types/deep/global.d.ts": "declare const AMOUNT: number;" },
  ],
  "a global that another spec declares": [
    { "specs/a.ts": adding("AMOUNT"), "specs/b.ts": `${adding()}declare global { const AMOUNT: number }` },
    { "specs/b.ts": adding() },
  ],
  "a new package of types": [
    { "tsconfig.json": tsconfig({ types: ["*"], typeRoots: ["typings"] }), "specs/a.ts": adding("AMOUNT") },
    { "typings/more/index.d.ts": "declare const AMOUNT: number;" },
  ],
  "a new spec": [{ "specs/a.ts": adding() }, { "specs/deep/b.ts": ENDLESS }],
  "new settings for Prettier": [{ "specs/a.ts": adding() }, { "generated/.prettierrc": "semi: false" }],
  "Prettier's settings in package.json": [
    { "specs/a.ts": adding() },
    { "package.json": '{ "type": "module", "prettier": { "semi": false } }' },
  ],
  "settings that Prettier's own point to": [
    { "specs/a.ts": adding(), ".prettierrc": '"./shared.json"', "shared.json": "{}" },
    { ".prettierrc": '"./other.json"', "other.json": '{ "semi": false }' },
  ],
  ".editorconfig": [{ "specs/a.ts": adding() }, { ".editorconfig": "[*]\nindent_style = tab\n" }],
  "an output that is deleted": [{ "specs/a.ts": adding() }, (cwd) => fs.rmSync(`${cwd}/generated/a.ts`)],
  "an output that is edited": [{ "specs/a.ts": adding() }, (cwd) => fs.appendFileSync(`${cwd}/generated/a.ts`, "//")],
  "an orphan": [{ "specs/a.ts": adding() }, (cwd) => fs.cpSync(`${cwd}/generated/a.ts`, `${cwd}/generated/x.ts`)],
};

test.for(Object.entries(CHANGES))("the cache and the watcher see %s", async ([, [files, change]]) => {
  const cwd = makeProject({ "tsconfig.json": tsconfig(BUNDLER), ...files });
  fs.symlinkSync("../packages/one", `${cwd}/node_modules/linked`);
  if ("h.ts" in files) fs.utimesSync(path.join(cwd, "h.ts"), 1000, 1000);
  await age();
  await build([], { cwd, cache: true });
  await age();
  const warm = new Workspace([], { cwd, check: true });
  const before = await warm.build();
  const dependencies = warm.dependencies() && condense(warm.dependencies()!);
  expect(dependencies?.every((one) => isUnchanged(WORK_TREE, one)) ?? true).toBe(true);

  if (typeof change === "function") change(cwd);
  else writeFiles(cwd, change);
  await age();
  const fresh = await build([], { cwd, check: true });
  expect(fresh).not.toEqual(before);
  expect(dependencies?.every((one) => isUnchanged(WORK_TREE, one))).toBeFalsy();
  expect(await build([], { cwd, check: true, cache: true })).toEqual(fresh);
  expect(warm.disk.hasChanged()).toBe(true);
  expect(await warm.build()).toEqual(fresh);
});

test("only the specs that a change touches are checked again, and a new lock file touches all", async () => {
  const cwd = makeProject({
    "tsconfig.json": tsconfig(BUNDLER),
    "h.ts": GOOD,
    "specs/a.ts": using("../h"),
    "specs/b.ts": using("../h"),
    "specs/c.ts": adding(),
  });
  const checkedAfter = async (files: Files) => {
    writeFiles(cwd, files);
    let checked = 0;
    const workspace = new Workspace([], {
      cwd,
      cache: true,
      onProgress: ({ doing }) => (checked += Number(doing === "checking")),
    });
    await workspace.build();
    workspace.save();
    return checked;
  };
  expect(await checkedAfter({})).toBe(3);
  expect(await checkedAfter({ "specs/c.ts": adding(2) })).toBe(1);
  expect(await checkedAfter({ "h.ts": `${GOOD}\n` })).toBe(2);
  expect(await checkedAfter({ "specs/d.ts": adding() })).toBe(1);
  expect(await checkedAfter({ "yarn.lock": "" })).toBe(4);
});

describe.concurrent("on the command line", () => {
  const guard = `export const resolve = (name, context, next) => {
    if (name.endsWith("/compile.js") || name === "prettier") throw new Error("loaded " + name);
    return next(name, context);
  };`;
  const asUrl = (code: string) => `data:text/javascript,${encodeURIComponent(code)}`;
  const hook = asUrl(`import { register } from "node:module"; register(${JSON.stringify(asUrl(guard))});`);
  const light = (cwd: string, ...args: string[]) => execute(cwd, process.execPath, ["--import", hook, CLI, ...args]);
  const project = (files: Files) => makeProject({ "tsconfig.json": tsconfig(), ...files });

  test("after a build, no check loads TypeScript or Prettier", async () => {
    const cwd = project({ "specs/a.ts": WARNED, "prettier.config.js": "export default { semi: false };" });
    expect((await light(cwd, "check")).stderr).toMatch(/loaded .*compile\.js/);
    await cli(cwd, "build");
    writeFiles(cwd, { "src/unrelated.ts": "" });
    for (const args of [["check"], ["build", "--check"], ["check", "--format", "sarif"], ["build"]]) {
      const first = await light(cwd, ...args);
      expect(first).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining("no-op-write") });
      expect(await light(cwd, ...args)).toEqual(first);
    }
    expect(await light(cwd, "check", "--deny-warnings")).toMatchObject({ status: 1, stderr: "" });
    expect((await cli(cwd, "check", "--max-steps", "0")).stdout).toContain("too-many-steps");
    fs.rmSync(path.join(cwd, "generated"), { recursive: true });
    expect((await light(cwd, "build")).stdout).toContain("wrote generated/a.ts");
    expect(fs.existsSync(path.join(cwd, "generated/a.ts"))).toBe(true);
  });

  test("errors are cached too, and a damaged, foreign or unwritable cache is ignored", async () => {
    const [cwd, other] = [project({ "specs/a.ts": ENDLESS }), project({ "specs/a.ts": adding() })];
    const [first] = await Promise.all([cli(cwd, "check"), cli(other, "check")]);
    expect(first).toMatchObject({ status: 1, stdout: expect.stringContaining("unbounded-loop") });
    expect(await light(cwd, "check")).toEqual(first);
    const filesOf = (folder: string) =>
      fs
        .readdirSync(cacheOf(folder))
        .flatMap((name) => (name === ".gitignore" ? [] : path.join(cacheOf(folder), name)));
    for (const damage of [
      (text: string) => text.slice(0, text.length / 2),
      (text: string) => text.replaceAll("unbounded-loop", "unbounded-lood"),
      () => fs.readFileSync(filesOf(other)[0]!, "latin1"),
    ]) {
      for (const file of filesOf(cwd)) fs.writeFileSync(file, damage(fs.readFileSync(file, "latin1")), "latin1");
      expect(await cli(cwd, "check")).toEqual(first);
    }
    fs.rmSync(cacheOf(cwd), { recursive: true });
    fs.writeFileSync(cacheOf(cwd), "A file where the folder belongs.");
    expect(await cli(cwd, "check")).toEqual(first);
  });

  test("a change to what Prettier's settings import is seen", async () => {
    const cwd = project({
      "specs/a.ts": adding(),
      "prettier.config.js": 'export { default } from "./shared.js";',
      "shared.js": "export default {};",
    });
    await cli(cwd, "build");
    expect((await cli(cwd, "build", "--check")).status).toBe(0);
    writeFiles(cwd, { "shared.js": "export default { semi: false };" });
    expect((await cli(cwd, "build", "--check")).stdout).toContain("generated/a.ts is changed");
  });

  test.for([
    [".prettierrc", "# Shared: see below.\n./shared.json\n"],
    [".prettierrc.json5", '/* shared: yes */ "./shared.json"'],
    ["package.json", '{ "type": "module", "prettier": "./shared.json" }'],
    ["prettier.config.js", 'export default "./shared.json";'],
  ] as const)("a change to the shared settings that %s names is seen", async ([name, text]) => {
    const cwd = project({ "specs/a.ts": adding(), [name]: text, "shared.json": "{}" });
    await cli(cwd, "build");
    expect((await cli(cwd, "build", "--check")).status).toBe(0);
    writeFiles(cwd, { "shared.json": '{ "semi": false }' });
    expect((await cli(cwd, "build", "--check")).stdout).toContain("generated/a.ts is changed");
  });

  test.for([
    [".prettierrc", "# Ours.\nsemi: false\n"],
    [".prettierrc", '{\n\t"semi": false\n}\n'],
    ["package.json", '{ "type": "module", "prettier": { "semi": false } }'],
  ] as const)("settings in %s need no Prettier after a build: %j", async ([name, text]) => {
    const cwd = project({ "specs/a.ts": adding(), [name]: text });
    await cli(cwd, "build");
    expect(await light(cwd, "build", "--check")).toMatchObject({ status: 0, stderr: "" });
  });

  test("another build of graphc, of the same version, trusts nothing", async () => {
    const cwd = project({ "specs/a.ts": ENDLESS });
    const copy = path.join(cwd, "node_modules/copy");
    for (const name of ["dist", "package.json"])
      fs.cpSync(path.join(ROOT, name), path.join(copy, name), { recursive: true });
    fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(copy, "node_modules"));
    const check = () => execute(cwd, process.execPath, [path.join(copy, path.relative(ROOT, CLI)), "check"]);
    expect((await check()).stdout).toContain("can run forever");
    const table = path.join(copy, "dist/compiler/joined/command.js");
    fs.writeFileSync(table, fs.readFileSync(table, "utf8").replaceAll("can run forever", "may spin"));
    expect((await check()).stdout).toContain("may spin");
  });

  test("builds at once agree, and git ignores the cache", async () => {
    const cwd = project({ "specs/a.ts": adding(), "specs/deep/b.ts": adding() });
    await build([], { cwd });
    fs.renameSync(path.join(cwd, "specs/deep"), path.join(cwd, "specs/moved"));
    fs.rmSync(path.join(cwd, "node_modules"), { recursive: true });
    for (const result of await Promise.all([1, 2, 3].map(() => cli(cwd, "build"))))
      expect(result).toMatchObject({ status: 0, stderr: "" });
    expect(Object.keys(snapshot(cwd, "generated")).sort()).toEqual(["a.ts", "moved/b.ts"]);
    expect((await light(cwd, "build", "--check")).status).toBe(0);
    expect(fs.readFileSync(path.join(cwd, ".graphc/cache/.gitignore"), "utf8")).toBe("*\n");
  });
});
