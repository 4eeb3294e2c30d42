import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { withEntry } from "../../dist/compiler/project/init/manifest.js";
import { makeProject, ROOT, temporaryFolder, writeFiles } from "../support/project.js";
import { cli, execute, needs, snapshot, tsconfig } from "./support.js";

const read = (cwd: string, file: string) => fs.readFileSync(path.join(cwd, file), "utf8");

test.each([
  ["{}", '{\n  "s": {\n    "k": "v"\n  }\n}'],
  ['{"a":"}{\\"s\\":","b":{"s":{}}}', '{"a":"}{\\"s\\":","b":{"s":{}},"s": {"k": "v"}}'],
  ['{\n\t"s": {}\n}\n', '{\n\t"s": {\n\t\t"k": "v"\n\t}\n}\n'],
  [
    '\uFEFF{\r\n   "s" : {\r\n      "a": "b"\r\n   },\r\n   "n": 1.0\r\n}',
    '\uFEFF{\r\n   "s" : {\r\n      "a": "b",\r\n      "k": "v"\r\n   },\r\n   "n": 1.0\r\n}',
  ],
])("an entry is added to %j in its own style", (before, after) => {
  expect(withEntry(before, "s", "k", "v")).toBe(after);
});

describe.concurrent("init", () => {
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
