import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLI, makeProject, writeFiles } from "../support/project.js";
import { adding, cli, ENDLESS, ENV, snapshot, tsconfig } from "./support.js";

test("--watch follows edits, new, renamed and deleted files, and keeps the last good output", async () => {
  const cwd = makeProject({ "tsconfig.json": tsconfig(), "specs/a.ts": adding(), "specs/b.ts": adding() });
  const child = spawn(process.execPath, [CLI, "build", "--watch"], { cwd, env: ENV });
  onTestFinished(() => void child.kill());
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (printed += data));
  const after = async (change: () => void, expected: string) => {
    printed = "";
    change();
    await vi.waitFor(() => expect(printed).toMatch(new RegExp(`${expected}.*watching for changes`, "s")), 60_000);
  };
  const write = (files: Record<string, string>) => () => writeFiles(cwd, files);
  const at = (name: string) => path.join(cwd, name);

  await after(() => {}, "wrote generated/b.ts");
  await after(write({ "specs/a.ts": adding(1, "other") }), "wrote generated/a.ts");
  expect(printed).not.toContain("b.ts");

  const good = snapshot(cwd, "generated");
  await after(write({ "specs/a.ts": ENDLESS }), "unbounded-loop");
  await after(write({ "tsconfig.json": "{" }), "tsconfig.json:1 cannot be read");
  const importing = `import { amount } from "../lib/h.js";\n${adding("amount", "third")}`;
  await after(write({ "tsconfig.json": tsconfig(), "specs/a.ts": importing }), "Cannot find module");
  expect(snapshot(cwd, "generated")).toEqual(good);

  await after(write({ "lib/h.ts": "export const amount = 1;" }), "wrote generated/a.ts");
  await after(write({ "lib/h.ts": 'export const amount = "";' }), "update-type");
  await after(write({ "lib/h.ts": "export const amount = 2;" }), "up to date");
  await after(write({ "specs/deep/c.ts": adding() }), "wrote generated/deep/c.ts");
  await after(() => fs.renameSync(at("specs/deep"), at("specs/moved")), "removed generated/deep/c.ts");
  await after(() => fs.rmSync(at("specs/b.ts")), "removed generated/b.ts");
  await after(() => fs.rmSync(at("generated/a.ts")), "wrote generated/a.ts");
  await after(write({ ".prettierrc": "semi: false" }), "wrote generated/moved/c.ts");
  expect(await cli(cwd, "build", "--check", "--no-cache")).toMatchObject({ status: 0 });
});

test.for([
  [["build", "--watch", "--check"], "cannot be used with"],
  [["build", "--staged"], "--staged needs --check"],
  [["check", "--staged"], "needs a git repository"],
] as const)("%j is refused", async ([args, message]) => {
  expect(await cli(makeProject(), ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
