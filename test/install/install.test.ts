// Real installs, by the lines that the manual gives.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { execute } from "../cli/support.js";
import { ROOT, temporaryFolder, writeFiles } from "../support/project.js";
import { STRICT, tsc } from "../support/tsc.js";
import { blocksOf, CHAT, commandsOf, Terminal, TUTORIAL, type Reader } from "../support/tutorial.js";

const [packs, repository] = [temporaryFolder(), temporaryFolder()];

async function run(cwd: string, command: string, ...args: string[]) {
  const { status, stdout, stderr } = await execute(cwd, command, args);
  expect(status, stderr).toBe(0);
  return stdout;
}

beforeAll(async () => {
  await run(ROOT, "npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", packs);
  // Of the work tree, so that what is not yet committed is tested too.
  const files = (await run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")).split("\0");
  for (const file of files.filter((name) => name !== "" && fs.existsSync(path.join(ROOT, name))))
    fs.cpSync(path.join(ROOT, file), path.join(repository, file));
  for (const args of ["init", "add .", "commit --quiet --message Test"])
    await run(repository, "git", ...args.split(" "));
});

const PNPM: [RegExp, string][] = [
  [/^npm init.*/, "pnpm init --init-type module"],
  [/^npm install (?=\S)/, "pnpm add "],
  [/^npm install$/, "pnpm install --no-frozen-lockfile"],
  [/^npm ci --omit=dev$/, "pnpm install --prod --frozen-lockfile"],
  [/^npx /, "pnpm "],
];

function readerOf(manager: string, source: string): Reader {
  const install = blocksOf("docs/guides/installing.md")
    .flatMap(commandsOf)
    .find((line) => line.startsWith(`${manager} `) && line.includes(source === "git" ? "git+" : ".tgz"))!
    .replaceAll("file:///path/to/graphc", pathToFileURL(repository).href)
    .replace("/path/to", packs);
  const translated = (command: string) =>
    manager === "npm" ? command : PNPM.reduce((sofar, [from, to]) => sofar.replace(from, to), command);
  return {
    adapt: (command) => (command.includes("/path/to/") ? install : translated(command)),
    env: {
      PATH: [path.join(ROOT, "test/install/node_modules/.bin"), process.env.PATH].join(path.delimiter),
      npm_config_prefer_offline: "true",
      npm_config_audit: "false",
      npm_config_update_notifier: "false",
      // With no graphc installed, npx must not fetch a package of that name.
      npm_config_yes: "false",
    },
  };
}

/** Splits a project that has followed the tutorial, and serves a fresh clone of it with no dev dependency. */
async function deploy(terminal: Terminal, reader: Reader) {
  const [split, production] = blocksOf("docs/guides/deploying.md");
  await terminal.follow([split!]);
  expect(await terminal.must("npx graphc build --check --no-cache")).toContain("the output is up to date");
  await terminal.must('git add . && git commit -m "Split"');

  const server = new Terminal(reader);
  await server.must(`git clone "${terminal.cwd}" .`);
  await server.follow([production!, ...CHAT]);
  const folders = fs.readdirSync(path.join(server.cwd, "node_modules"), { recursive: true, encoding: "utf8" });
  const ofCompiler = ["graphc-compiler", "ts-morph", "@typescript", "prettier", "joined"];
  expect(folders.filter((name) => ofCompiler.includes(path.basename(name)))).toEqual([]);
  expect(await server.must("npx graphc threads verify")).toContain("1 can be opened");
  expect(await server.type("npx graphc build")).toEqual({
    status: 2,
    output: expect.stringContaining("dev dependencies"),
  });
}

test.each([
  { manager: "npm", source: "a tarball", isDeployed: false },
  { manager: "pnpm", source: "a tarball", isDeployed: true },
  { manager: "npm", source: "git", isDeployed: true },
  { manager: "pnpm", source: "git", isDeployed: false },
])("the tutorial under $manager from $source (deployed: $isDeployed)", async ({ manager, source, isDeployed }) => {
  const reader = readerOf(manager, source);
  const terminal = new Terminal(reader);
  await terminal.follow(TUTORIAL);
  if (isDeployed) await deploy(terminal, reader);
});

test("with no optional peer, a module and the package's own types pass tsc, and run", async () => {
  const terminal = new Terminal(readerOf("npm", "a tarball"));
  writeFiles(terminal.cwd, {
    "package.json": '{ "type": "module" }',
    "specs/piggy-bank.ts": fs.readFileSync(path.join(ROOT, "specs/piggy-bank.ts"), "utf8"),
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
    "serving.ts": `export { createRunner } from "graphc/runner";
      export { createServer } from "graphc/server";
      export { check } from "graphc/compiler";`,
  });
  for (const command of ["npm install /path/to/graphc", "npm install zod@4"]) await terminal.must(command);
  expect(await terminal.must("npx graphc build")).toContain("wrote generated/piggy-bank.ts");
  // The project's own TypeScript, or its lack of one, is left as it is.
  expect(fs.readdirSync(path.join(terminal.cwd, "node_modules/.bin"))).not.toContain("tsc");
  expect(await tsc(terminal.cwd, "7")).toEqual([]);
  expect(JSON.parse(await terminal.must("node out/main.js"))).toEqual([1200, 3, 500]);
});
