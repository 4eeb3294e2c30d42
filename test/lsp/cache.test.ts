import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI, makeProject, writeFiles } from "../support/project.js";
import { startEditor, until } from "./client.js";
import { DONE, LOOP, NEVER_DONE, TSCONFIG, USER } from "./samples.js";

const FILES = { "tsconfig.json": TSCONFIG, "specs/loop.ts": LOOP, "specs/user.ts": USER, "lib/done.ts": DONE };

/** It ends the process with 9 if TypeScript has been loaded, which no answer from the cache needs. */
const SPY = `const children = require("node:child_process");
const { spawn } = children;
children.spawn = (file, args, ...rest) => {
  if (args.includes("--api")) process.on("exit", () => (process.exitCode = 9));
  return spawn(file, args, ...rest);
};`;

function spied(cwd: string, ...args: string[]) {
  writeFiles(cwd, { "node_modules/spy.cjs": SPY });
  return spawnSync(process.execPath, ["-r", "./node_modules/spy.cjs", CLI, ...args], { cwd, encoding: "utf8" });
}

function cacheOf(folder: string) {
  const cache = path.join(folder, "node_modules/.cache/graphc");
  const names = fs.existsSync(cache) ? fs.readdirSync(cache).filter((name) => name.endsWith(".cache")) : [];
  return names.map((name) => fs.readFileSync(path.join(cache, name), "latin1")).join("");
}

test("after a save, check and the hook are served from the cache, which has nothing of unsaved text", async () => {
  const folder = makeProject({ ...FILES, ".gitignore": "node_modules" });
  execFileSync("git", ["init", "--quiet"], { cwd: folder });
  expect(spied(folder, "build", "--no-cache").status).toBe(9);
  const editor = await startEditor(folder);
  onTestFinished(async () => expect(await editor.stop()).toBe(0));
  editor.type("specs/user.ts");
  editor.type("lib/done.ts", NEVER_DONE);
  await editor.shows("specs/user.ts", "unbounded-loop");
  expect(cacheOf(folder)).toBe("");

  for (const round of [1, 2]) {
    editor.type("specs/loop.ts", `${LOOP}// ${round}\n`);
    editor.save("specs/loop.ts");
    await until(() => editor.log.length === round);
    execFileSync("git", ["add", "--all"], { cwd: folder });
    const checked = spied(folder, "check", "--format", "json");
    expect([checked.status, JSON.parse(checked.stdout).diagnostics]).toEqual([0, []]);
    expect(spied(folder, "build", "--check", "--staged").status).toBe(0);
    expect(cacheOf(folder)).not.toContain("unbounded-loop");
  }
  editor.save("lib/done.ts");
  await until(() => editor.log.length === 3);
  expect(spied(folder, "check")).toMatchObject({ status: 1, stdout: expect.stringContaining("unbounded-loop") });
}, 300_000);

test("a save runs neither Prettier's settings nor its plugins, and is finished after the editor has gone", async () => {
  const code = 'import fs from "node:fs"; fs.writeFileSync("ran", ""); export default {};';
  const settings: Record<string, string>[] = [
    { "prettier.config.js": code },
    { ".prettierrc": '{ "plugins": ["./plugin.js"] }', "plugin.js": code },
  ];
  for (const files of settings) {
    const folder = makeProject({ ...FILES, ...files, "generated/.keep": "" });
    const editor = await startEditor(folder);
    editor.type("specs/loop.ts");
    editor.save("specs/loop.ts");
    await editor.stop();
    await until(() => cacheOf(folder));
    expect(spied(folder, "check").status).toBe(0);
    expect(fs.existsSync(path.join(folder, "ran"))).toBe(false);
  }
}, 300_000);
