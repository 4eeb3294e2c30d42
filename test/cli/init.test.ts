import fs from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { withEntry } from "../../dist/compiler/project/init/manifest.js";
import { addHook } from "../../dist/compiler/project/init/hook.js";
import { Setup } from "../../dist/compiler/project/init/setup.js";
import { makeProject, ROOT, temporaryFolder, writeFiles } from "../support/project.js";
import { cli, ENV, execute, needs, snapshot, tsconfig } from "./support.js";

const read = (cwd: string, file: string) => fs.readFileSync(path.join(cwd, file), "utf8");

test.each([
  ["{}", '{\n  "s": {\n    "k": "v"\n  }\n}'],
  ['{"a":"}{\\"s\\":","b":{"s":{}}}', '{"a":"}{\\"s\\":","b":{"s":{}},"s": {"k": "v"}}'],
  ['{"s":{"k":"o\\"ld","l":"k"}}', '{"s":{"k":"v","l":"k"}}'],
  ['{\n\t"s": {}\n}\n', '{\n\t"s": {\n\t\t"k": "v"\n\t}\n}\n'],
  [
    '\uFEFF{\r\n   "s" : {\r\n      "a": "b"\r\n   },\r\n   "n": 1.0\r\n}',
    '\uFEFF{\r\n   "s" : {\r\n      "a": "b",\r\n      "k": "v"\r\n   },\r\n   "n": 1.0\r\n}',
  ],
])("an entry is added to %j in its own style", (before, after) => {
  expect(withEntry(before, "s", "k", "v")).toBe(after);
});

const HOOK = ".git/hooks/pre-commit";
const CHECK = "node_modules/.bin/graphc build --check --staged";

test.for<[string, Record<string, string>, folder: string, said: string, written?: [string, string]]>([
  [
    "a workspace that is not installed yet",
    { "package.json": '{ "workspaces": ["./packages/*"] }', "packages/app/package.json": "{}" },
    "packages/app",
    "wrote",
    [HOOK, `(cd ./packages/app && ../../${CHECK})`],
  ],
  [
    "a folder that is none of the workspaces",
    { "package.json": '{ "workspaces": { "packages": ["*"] } }', "tools/app/package.json": "{}" },
    "tools/app",
    "wrote",
    [HOOK, `(cd ./tools/app && ${CHECK})`],
  ],
  ["a fresh clone with husky", { ".husky/commit-msg": "" }, ".", "wrote", [".husky/pre-commit", CHECK]],
  [
    "husky with no hook yet",
    { "package.json": '{ "scripts": { "prepare": "husky" } }' },
    ".",
    "wrote",
    [".husky/pre-commit", CHECK],
  ],
  ["husky's own hook", { ".husky/pre-commit": "npm test" }, ".", ".husky/pre-commit is left as it is"],
  ["lefthook", { "lefthook.yml": "" }, ".", "lefthook.yml sets this repository's hooks"],
  ["simple-git-hooks", { "package.json": '{ "simple-git-hooks": {} }' }, ".", "package.json sets"],
  ["a hook for another folder", { [HOOK]: `(cd ./app && ${CHECK})` }, ".", "is left as it is"],
  ["a hook that is commented out", { [HOOK]: `# ${CHECK}` }, ".", "is left as it is"],
  ["a hook that runs the script", { [HOOK]: "npm run graphc:check" }, ".", "kept"],
  [
    "pre-commit for another folder",
    { ".pre-commit-config.yaml": "- id: graphc", "app/package.json": "{}" },
    "app",
    "Add this under",
  ],
])("the hook will run beside %s", async ([, files, folder, said, written], { skip }) => {
  needs("git", skip);
  for (const name of new Set([...Object.keys(process.env), ...Object.keys(ENV)]))
    if (name.startsWith("GIT_")) vi.stubEnv(name, (ENV as Record<string, string>)[name]);
  const root = temporaryFolder();
  await execute(root, "git", ["init"]);
  writeFiles(root, files);
  const told: string[] = [];
  const setup = new Setup(path.join(root, folder), (line) => told.push(line));
  addHook(setup);
  expect([...told, ...setup.advice]).toEqual([expect.stringContaining(said)]);
  if (written) expect(read(root, written[0]).split("\n")).toContain(written[1]);
});

describe.concurrent("init", () => {
  test("says so when tsc will refuse the first spec", async () => {
    const cwd = makeProject({ "tsconfig.json": tsconfig({ rootDir: "src" }) });
    expect((await cli(cwd, "init")).stdout).toContain("src/specs --out src/generated");
  });

  test("says to run it again when it cannot finish", async () => {
    const { status, stderr } = await cli(makeProject({ "tsconfig.json": '{ "extends": "absent" }' }), "init");
    expect([status, stderr]).toEqual([2, expect.stringMatching(/'absent' not found.*run graphc init again/s)]);
  });

  test("in an empty folder, gives a graph that runs, and a second time changes nothing", async () => {
    const cwd = temporaryFolder();
    const { status, stdout } = await cli(cwd, "init");
    expect([status, stdout]).toEqual([0, expect.stringMatching(/git init.*npm install\n.*run specs\/hello.ts\n$/s)]);
    expect(JSON.parse(read(cwd, "package.json"))).toMatchObject({
      scripts: { "graphc:check": "graphc build --check" },
      dependencies: { graphc: `file:${path.resolve(ROOT)}` },
    });
    const run = await cli(cwd, "run", "specs/hello.ts", "--json");
    expect(JSON.parse(run.stdout)).toMatchObject({ rounds: 3, greetings: Array(3).fill("Hello, world!") });

    const own = () => Object.entries(snapshot(cwd)).filter(([name]) => !name.startsWith(".graphc"));
    const before = own();
    expect((await cli(cwd, "init")).stdout).toContain("kept package.json\nkept specs\n");
    expect(own()).toEqual(before);

    // As its comment promises.
    writeFiles(cwd, { "specs/hello.ts": read(cwd, "specs/hello.ts").replace(", rounds: 1", "") });
    expect((await cli(cwd, "check")).status).toBe(1);
  });

  test.for([
    [{}, "module"],
    [{ "index.js": "module.exports = 1;" }, undefined],
  ] as const)("after an install in a folder with %j, the type is %s", async ([files, type]) => {
    const cwd = makeProject({
      ...files,
      "package.json": '{ "dependencies": { "graphc": "x" } }',
      "pnpm-lock.yaml": "",
    });
    expect((await cli(cwd, "init")).status).toBe(0);
    expect(JSON.parse(read(cwd, "package.json")).type).toBe(type);
    expect((await cli(cwd, "init")).stdout).toMatch(/^kept package.json\n.*pnpm run graphc:build/s);
  });

  test("in a CommonJS project, keeps its script, its files and its hook", async ({ skip }) => {
    needs("git", skip);
    const kept = {
      "tsconfig.json": tsconfig({ verbatimModuleSyntax: true }),
      ".gitignore": "mine",
      "specs/hello.ts": "// A test of mine.",
      ".git/hooks/pre-commit": "#!/bin/sh\nexec mine\n",
    };
    const cwd = makeProject({ ...kept, "package.json": '\uFEFF{\r\n\t"scripts": { "graphc:build": "mine" }\r\n}' });
    await execute(cwd, "git", ["init"]);
    const { status, stdout } = await cli(cwd, "init");
    expect([status, stdout]).toEqual([0, expect.stringMatching(/hello-2.mts.*left as it is.*build --check --staged/s)]);
    for (const [file, text] of Object.entries(kept)) expect(read(cwd, file)).toBe(text);
    expect(read(cwd, "package.json")).toMatch(/^\uFEFF\{\r\n\t"scripts": \{ "graphc:build": "mine", "graphc:check"/);
    expect((await cli(cwd, "run", "specs/hello-2.mts")).stdout).toContain("Hello, world!");
  });

  test("leaves alone a folder of hooks that other repositories share", async ({ skip }) => {
    needs("git", skip);
    const [cwd, shared] = [makeProject({ "tsconfig.json": tsconfig() }), temporaryFolder()];
    await execute(cwd, "git", ["init"]);
    await execute(cwd, "git", ["config", "core.hooksPath", shared]);
    expect((await cli(cwd, "init")).stdout).toContain("other repositories may share");
    expect(fs.readdirSync(shared)).toEqual([]);
  });

  test.for(["{ nonsense", "[]", '{ "scripts": null }'])(
    "refuses the package.json %s, and writes nothing",
    async (text) => {
      const cwd = temporaryFolder();
      writeFiles(cwd, { "package.json": text });
      expect(await cli(cwd, "init")).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("package.json cannot be read"),
      });
      expect([fs.readdirSync(cwd), read(cwd, "package.json")]).toEqual([["package.json"], text]);
    },
  );
});
