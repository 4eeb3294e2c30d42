// `--against` and git.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { makeProject, writeFiles } from "../support/project.js";
import { adding, cli, execute, snapshot, tsconfig } from "./support.js";

const git = (cwd: string, line: string) => execute(cwd, "git", line.split(" "));
const commit = async (cwd: string) => (await git(cwd, "add --all"), git(cwd, "commit -m next"));
const against = (cwd: string, ref: string, ...args: string[]) => cli(cwd, "check", "--against", ref, ...args);
const BROKEN = { status: 1, stdout: expect.stringContaining("breaks-threads") };
const CLEAN = { status: 0, stdout: expect.not.stringContaining("breaks-threads") };
const RENAMED = adding(1, "plus");

async function repository(files: Record<string, string> = { "specs/a.ts": adding() }) {
  const cwd = makeProject({ ".gitignore": "node_modules\n.graphc", "tsconfig.json": tsconfig(), ...files });
  await git(cwd, "init --initial-branch=main");
  return cwd;
}

describe.concurrent("--against", () => {
  test("passes before the first commit, follows a ref that moves, and changes nothing", async () => {
    const cwd = await repository();
    expect(await against(cwd, "HEAD")).toMatchObject(CLEAN);
    await commit(cwd);
    writeFiles(cwd, { "specs/a.ts": RENAMED, "specs/new.ts": adding() });
    const before = [snapshot(cwd, ".git"), snapshot(cwd, "specs")];
    const { stdout } = await against(cwd, "HEAD", "--format", "github");
    expect(stdout).toMatch(/^::error file=specs\/a.ts,.*breaks-threads.*nodes: { add: "plus" }.*\n1 error\n$/);
    expect([snapshot(cwd, ".git"), snapshot(cwd, "specs")]).toEqual(before);
    await commit(cwd);
    expect(await against(cwd, "HEAD", "--format", "github")).toMatchObject(CLEAN);
    const { runs } = JSON.parse((await against(cwd, "HEAD~1", "--format", "sarif")).stdout);
    expect(runs[0].results).toMatchObject([{ ruleId: "breaks-threads", level: "error" }]);
  });

  test("compares what is staged, in a subfolder, with the types that were imported then", async () => {
    const spec = `import { END, state, value } from "graphc"; import type { Order } from "../../types.js";
      export default state({ order: value<Order>() }).graph({ start: "a", nodes: { a: () => {} }, edges: { a: END } });`;
    const [old, now] = ["export interface Order { id: number }", "export interface Order { id: string }"];
    const root = await repository({ "app/specs/a.ts": spec, "types.ts": old });
    const cwd = path.join(root, "app");
    await commit(root);
    writeFiles(root, { "types.ts": now });
    expect(await against(cwd, "HEAD", "--staged")).toMatchObject(CLEAN);
    await git(root, "add --all");
    writeFiles(root, { "types.ts": old });
    expect(await against(cwd, "HEAD", "--staged")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("`id` in the saved value"),
    });
  });

  test("compares a renamed spec with its old self, and warns of a deleted one", async () => {
    const other = adding()
      .replace("{ n: sum() }", "{ m: sum() }")
      .replace("{ n: 1 }", "{ m: 1 }")
      .replaceAll("add", "tally");
    const cwd = await repository({ "specs/a.ts": adding(), "specs/b.ts": other });
    await commit(cwd);
    fs.rmSync(path.join(cwd, "specs"), { recursive: true });
    writeFiles(cwd, { "specs/c.ts": RENAMED });
    expect(JSON.parse((await against(cwd, "HEAD", "--format", "json")).stdout).diagnostics).toMatchObject([
      { file: "specs/b.ts", severity: "warning", message: expect.stringContaining("this spec of HEAD is gone") },
      { file: "specs/c.ts", severity: "error", message: expect.stringContaining('the node "add"') },
    ]);
    expect(await against(cwd, "HEAD", "specs/c.ts")).toMatchObject(BROKEN);
  });

  test("in a shallow clone, gives the line that fetches the ref", async () => {
    const origin = await repository();
    await commit(origin);
    await git(origin, "checkout -b change");
    writeFiles(origin, { "specs/a.ts": RENAMED });
    await commit(origin);
    const cwd = path.join(makeProject(), "clone");
    await execute(origin, "git", ["clone", "--depth=1", `file://${origin}`, cwd]);
    for (const ref of ["origin/main", "HEAD~1"]) {
      const { status, stderr } = await against(cwd, ref);
      expect([status, stderr]).toEqual([2, expect.stringContaining("this shallow clone has no such commit")]);
      expect((await git(cwd, /git (fetch .*)/.exec(stderr)![1]!)).status).toBe(0);
      expect(await against(cwd, ref)).toMatchObject(BROKEN);
    }
  });

  test("refuses an empty ref, an option for one, and a folder that is in no repository", async () => {
    const cwd = await repository();
    expect(await against(cwd, "")).toMatchObject({ status: 2, stderr: expect.stringContaining("is empty") });
    expect(await cli(cwd, "check", "--against=--all")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("no such commit"),
    });
    expect(await against(makeProject(), "HEAD")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("needs a git repository"),
    });
  });
});
