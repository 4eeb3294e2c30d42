// Real commits, through each kind of hook.
import fs from "node:fs";
import path from "node:path";
import { build } from "graphc/compiler";
import { describe, expect, test } from "vitest";
import { CLI, makeProject, ROOT, temporaryFolder, writeFiles } from "../support/project.js";
import { adding, cli, ENDLESS, execute, needs, snapshot, tsconfig } from "./support.js";

const FILES = {
  "tsconfig.json": tsconfig(),
  "helper.ts": "export const amount = 1;\n",
  "specs/a.ts": `import { amount } from "../helper.js";\n${adding("amount")}`,
  "specs/b.ts": adding(),
};
const BAD_HELPER = { "helper.ts": 'export const amount = "one";\n' };

function install(cwd: string) {
  const bin = (name: string, script: string) => {
    writeFiles(cwd, { [`node_modules/.bin/${name}`]: `#!/bin/sh\nexec "${process.execPath}" "${script}" "$@"\n` });
    fs.chmodSync(path.join(cwd, "node_modules/.bin", name), 0o755);
  };
  bin("graphc", CLI);
  bin("lint-staged", path.join(ROOT, "node_modules/lint-staged/bin/lint-staged.js"));
  bin("prettier", path.join(ROOT, "node_modules/prettier/bin/prettier.cjs"));
}

async function repository(folder = ".") {
  const root = makeProject({ ".gitignore": "node_modules\n" });
  const cwd = path.join(root, folder);
  writeFiles(cwd, { "package.json": '{ "type": "module" }', ...FILES });
  install(cwd);
  const env = { PRE_COMMIT_HOME: temporaryFolder(), XDG_CONFIG_HOME: temporaryFolder() };
  const run = async (command: string, ...args: string[]) => {
    const { status, stdout, stderr } = await execute(root, command, args, env);
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  };
  /** What the hook has printed if it refuses, or else nothing. */
  const commit = async (...args: string[]) => {
    const { status, stdout, stderr } = await execute(root, "git", ["commit", "--message", "Test", ...args], env);
    return status === 0 ? undefined : stdout + stderr;
  };
  const commitAll = () => run("git", "add", "--all").then(() => commit());
  await run("git", "init");
  await build([], { cwd, cache: true });
  return { root, cwd, run, commit, commitAll };
}

type Repository = Awaited<ReturnType<typeof repository>>;

async function everyDay({ cwd, run, commitAll }: Repository) {
  expect(await commitAll()).toBeUndefined();

  writeFiles(cwd, { "specs/loop.ts": ENDLESS });
  expect(await commitAll()).toContain("unbounded-loop");
  writeFiles(cwd, { "specs/loop.ts": ENDLESS.replace("() => {}", "{ run: () => {}, limit: { max: 3, else: END } }") });
  await build([], { cwd, cache: true });
  expect(await commitAll()).toBeUndefined();

  writeFiles(cwd, BAD_HELPER);
  expect(await commitAll()).toContain("update-type");
  await run("git", "reset", "--hard");

  fs.rmSync(path.join(cwd, "specs/b.ts"));
  expect(await commitAll()).toContain("generated/b.ts is orphaned");
  await build([], { cwd, cache: true });
  expect(await commitAll()).toBeUndefined();
  expect(await run("git", "rev-list", "--count", "HEAD")).toBe("3\n");
}

/** With the framework on other hooks too, a faulty spec stops a commit and no checkout. */
async function onlyBeforeCommits({ cwd, run, commitAll }: Repository) {
  await run("pre-commit", "install", "--hook-type", "pre-commit", "--hook-type", "post-checkout");
  writeFiles(cwd, BAD_HELPER);
  expect(await commitAll()).toContain("update-type");
  await run("git", "checkout", "-b", "other");
}

describe.concurrent("hooks", { timeout: 300_000 }, () => {
  test("plain git, for a project in a subfolder, and in a second worktree", async ({ skip }) => {
    needs("git", skip);
    const repo = await repository("it's here");
    expect((await cli(repo.cwd, "init")).stdout).toContain("wrote ../.git/hooks/pre-commit");
    await everyDay(repo);

    const second = path.join(temporaryFolder(), "second");
    await repo.run("git", "worktree", "add", second);
    const commit = () => execute(second, "git", ["commit", "--all", "--message", "Test"]);
    writeFiles(path.join(second, "it's here"), BAD_HELPER);
    expect((await commit()).stderr).toContain("graphc is not installed in this work tree");
    install(path.join(second, "it's here"));
    expect((await commit()).stderr).toContain("update-type");
  });

  test("husky with lint-staged", async ({ skip }) => {
    needs("git", skip);
    const repo = await repository();
    await repo.run(process.execPath, path.join(ROOT, "node_modules/husky/bin.js"));
    const manual = fs.readFileSync(path.join(ROOT, "docs/guides/hooks.md"), "utf8");
    writeFiles(repo.root, { ".lintstagedrc": '{ "*.json": "prettier --write" }' });
    expect((await cli(repo.cwd, "init")).stdout).toContain("wrote .husky/pre-commit");
    writeFiles(repo.root, { ".husky/pre-commit": /^# \.husky\/pre-commit\n[^`]*/m.exec(manual)![0] });
    await everyDay(repo);
    expect(await repo.run("git", "show", "HEAD:tsconfig.json")).toContain('"strict": true');
  });

  test("the pre-commit framework", async ({ skip }) => {
    needs("pre-commit", skip);
    const source = await repository();
    fs.copyFileSync(path.join(ROOT, ".pre-commit-hooks.yaml"), path.join(source.root, ".pre-commit-hooks.yaml"));
    await source.commitAll();
    const rev = (await source.run("git", "rev-parse", "HEAD")).trim();
    const repo = await repository();
    const config = { repos: [{ repo: source.root, rev, hooks: [{ id: "graphc" }] }] };
    writeFiles(repo.root, { ".pre-commit-config.yaml": JSON.stringify(config) });
    await repo.run("pre-commit", "install");
    await everyDay(repo);
    await onlyBeforeCommits(repo);
  });

  test("the pre-commit framework's hook for audit, with a baseline", async ({ skip }) => {
    needs("pre-commit", skip);
    const source = await repository();
    fs.copyFileSync(path.join(ROOT, ".pre-commit-hooks.yaml"), path.join(source.root, ".pre-commit-hooks.yaml"));
    await source.commitAll();
    const rev = (await source.run("git", "rev-parse", "HEAD")).trim();
    const repo = await repository();
    const args = ["--baseline", "baseline.json"];
    const faulty = `import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
      new StateGraph(MessagesAnnotation).addNode("a", () => ({ typo: 1 })).addEdge(START, "a").compile();`;
    const config = { repos: [{ repo: source.root, rev, hooks: [{ id: "graphc-audit", args }] }] };
    writeFiles(repo.root, { ".pre-commit-config.yaml": JSON.stringify(config), "old.ts": faulty });
    await repo.run("pre-commit", "install");
    await cli(repo.cwd, "audit", ...args, "--update-baseline");
    expect(await repo.commitAll()).toBeUndefined();
    writeFiles(repo.root, { "new.ts": faulty });
    expect(await repo.commitAll()).toContain("1 error, 1 in the baseline");
  });

  test("the entry that init prints for the pre-commit framework", async ({ skip }) => {
    needs("pre-commit", skip);
    const repo = await repository();
    writeFiles(repo.root, { ".pre-commit-config.yaml": "repos:\n" });
    const [entry] = /^ {2}- repo: local\n(?: {4}.*\n)+/m.exec((await cli(repo.cwd, "init")).stdout)!;
    writeFiles(repo.root, { ".pre-commit-config.yaml": `repos:\n${entry}` });
    expect(await repo.commitAll()).toBeUndefined();
    await onlyBeforeCommits(repo);
  });

  test("what is staged is what counts, and the work tree is left alone", async ({ skip }) => {
    needs("git", skip);
    const { cwd, run, commit, commitAll } = await repository();
    await run("git", "config", "core.hooksPath", "tools/hooks");
    expect((await cli(cwd, "init")).stdout).toContain("wrote tools/hooks/pre-commit");
    expect(await commitAll()).toBeUndefined();

    // Staged and broken, but mended in the work tree.
    writeFiles(cwd, BAD_HELPER);
    await run("git", "add", "helper.ts");
    writeFiles(cwd, { "helper.ts": "export const amount = 2;\n" });
    expect(await commit()).toContain("update-type");
    expect(await commit("helper.ts")).toBeUndefined();

    // Built, with the output left out of the commit.
    writeFiles(cwd, { "specs/c.ts": adding() });
    await build([], { cwd, cache: true });
    await run("git", "add", "specs");
    expect(await commit()).toContain("generated/c.ts is missing");

    // Sound, beside work that is half done.
    await run("git", "add", "generated");
    writeFiles(cwd, { "specs/c.ts": ENDLESS, "specs/new/d.ts": ENDLESS, "specs/e.ts": ENDLESS });
    await run("git", "add", "--intent-to-add", "specs/e.ts");
    fs.rmSync(path.join(cwd, "generated"), { recursive: true });
    const before = snapshot(cwd, "specs");
    expect(await commit()).toBeUndefined();
    expect(snapshot(cwd, "specs")).toEqual(before);
    expect((await cli(cwd, "check")).status).toBe(1);

    // The last specs go, and their folder with them.
    await run("git", "reset", "--hard");
    fs.rmSync(path.join(cwd, "specs"), { recursive: true });
    expect(await commitAll()).toContain("generated/a.ts is orphaned");
    expect((await cli(cwd, "build")).stdout).toContain("removed generated/a.ts");
    expect(await commitAll()).toBeUndefined();
  });
});
