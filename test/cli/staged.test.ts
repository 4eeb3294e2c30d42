// What `--staged` reads where the work tree differs in a way that git does not list.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { makeProject, writeFiles } from "../support/project.js";
import { adding, cli, ENDLESS, execute, needs, tsconfig } from "./support.js";

const exporting = (file: string) => JSON.stringify({ type: "module", exports: file });

async function repository(files: Record<string, string>, links: Record<string, string> = {}) {
  const cwd = makeProject({ ".gitignore": "node_modules", "tsconfig.json": tsconfig(), ...files });
  for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, path.join(cwd, link));
  await execute(cwd, "git", ["init"]);
  await execute(cwd, "git", ["add", "--all"]);
  return cwd;
}

/** The work tree passes, and leaves that in the cache. What is staged does not. */
async function expectOnlyStagedFails(cwd: string, code: string) {
  expect((await cli(cwd, "check")).status).toBe(0);
  expect(await cli(cwd, "check", "--staged")).toMatchObject({ status: 1, stdout: expect.stringContaining(code) });
}

describe.concurrent("--staged", () => {
  test.for(["--assume-unchanged", "--skip-worktree"])(
    "reads a file marked %s from the index",
    async (mark, { skip }) => {
      needs("git", skip);
      const cwd = await repository({ "specs/a.ts": ENDLESS });
      await execute(cwd, "git", ["update-index", mark, "specs/a.ts"]);
      writeFiles(cwd, { "specs/a.ts": adding() });
      await expectOnlyStagedFails(cwd, "unbounded-loop");
    },
  );

  test("reads a spec in a linked folder from the index", async ({ skip }) => {
    needs("git", skip);
    const cwd = await repository({ "graphs/a.ts": ENDLESS }, { specs: "graphs" });
    writeFiles(cwd, { "graphs/a.ts": adding() });
    await expectOnlyStagedFails(cwd, "unbounded-loop");
  });

  test("reads the package.json of a workspace's package from the index", async ({ skip }) => {
    needs("git", skip);
    const files = {
      "lib/package.json": exporting("./bad.ts"),
      "lib/bad.ts": 'export const amount = "1";',
      "lib/good.ts": "export const amount = 1;",
      "specs/a.ts": `import { amount } from "lib";\n${adding("amount")}`,
    };
    const cwd = await repository(files, { "node_modules/lib": "../lib" });
    writeFiles(cwd, { "lib/package.json": exporting("./good.ts") });
    await expectOnlyStagedFails(cwd, "update-type");
  });
});
