import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ROOT, temporaryFolder, writeFiles } from "./support/project.js";
import { STRICT, tsc } from "./support/tsc.js";

// `npm test` and git hooks export settings that would point the commands below back at this repository.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(GIT_|npm_(package|lifecycle|config_local_prefix))/.test(name)),
);
const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

function install(source: string) {
  const folder = temporaryFolder();
  writeFiles(folder, {
    "package.json": '{ "type": "module" }',
    "specs/piggy-bank.ts": fs.readFileSync(path.join(ROOT, "specs/piggy-bank.ts"), "utf8"),
  });
  run(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", source, "zod@4");
  return folder;
}

const graphc = (folder: string, ...args: string[]) =>
  run(folder, path.join(folder, "node_modules/.bin/graphc"), ...args);

test("the packed package builds a spec whose module type-checks and runs", async () => {
  const packs = temporaryFolder();
  run(ROOT, "npm", "pack", "--ignore-scripts", "--pack-destination", packs);
  const folder = install(path.join(packs, fs.readdirSync(packs)[0]!));
  writeFiles(folder, {
    "tsconfig.json": JSON.stringify({
      compilerOptions: { ...STRICT, skipLibCheck: false, noEmit: false, declaration: true, outDir: "out" },
    }),
    "main.ts": `import { memoryCheckpointer, resume } from "graphc";
      import piggyBank from "./generated/piggy-bank.js";
      const bank = piggyBank.with({ checkpointer: memoryCheckpointer(), thread: "mine" });
      await bank.invoke({ goal: 1000 });
      for (const amount of [300, 400]) await bank.invoke(resume(amount));
      const { total, count, lastDeposit } = await bank.invoke(resume(500));
      console.log(JSON.stringify([total, count, lastDeposit]));`,
    // Their types must need no optional package.
    "serving.ts": `export { createRunner } from "graphc/runner";
      export { createServer } from "graphc/server";
      export { check } from "graphc/compiler";`,
  });
  expect(graphc(folder, "build")).toContain("wrote generated/piggy-bank.ts");
  // The project's own TypeScript, or its lack of one, is left as it is.
  expect(fs.readdirSync(path.join(folder, "node_modules/.bin"))).not.toContain("tsc");
  expect(await tsc(folder, "7")).toEqual([]);
  expect(JSON.parse(run(folder, process.execPath, "out/main.js"))).toEqual([1200, 3, 500]);
});

test("TypeScript's program is pinned, on every platform, to the release whose client is built in", () => {
  const read = (file: string) => JSON.parse(fs.readFileSync(path.join(ROOT, file), "utf8"));
  const [own, typescript] = [read("package.json"), read("node_modules/typescript/package.json")];
  expect(own.devDependencies.typescript).toBe(typescript.version);
  expect(own.optionalDependencies).toMatchObject(typescript.optionalDependencies);
});

test("an install from a git URL gives a working command", { timeout: 300_000 }, () => {
  const repository = temporaryFolder();
  const files = run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((name) => name !== "" && fs.existsSync(path.join(ROOT, name))))
    fs.cpSync(path.join(ROOT, file), path.join(repository, file));
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  run(repository, "git", "init");
  run(repository, "git", "add", ".");
  run(repository, "git", ...identity, "commit", "--message", "Test");

  const folder = install(`git+${pathToFileURL(repository).href}`);
  const bank = ["run", "specs/piggy-bank.ts", "--json", "--thread", "mine"];
  graphc(folder, ...bank, "--input", '{ "goal": 1000 }');
  expect(JSON.parse(graphc(folder, ...bank, "--resume", "1200"))).toMatchObject({ total: 1200, count: 1 });
});
