// The two packages of `graphc split`, unpacked by hand. `npm run test:install` gives them to npm and pnpm.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import * as compiler from "graphc/compiler";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { halvesOf } from "../../dist/compiler/tools/split/halves.js";
import { startDevOf } from "../dev/support.js";
import { startEditor } from "../lsp/client.js";
import { makeProject, ROOT, temporaryFolder, writeFiles } from "../support/project.js";
import { tsc } from "../support/tsc.js";
import { Terminal } from "../support/tutorial.js";
import { cli, ENDLESS, execute, SPENDING, tsconfig } from "./support.js";

const json = (...parts: string[]) => JSON.parse(fs.readFileSync(path.join(...parts), "utf8"));

const packed = makeProject({ "package.json": '{\n\t"dependencies": { "graphc": "git+ssh://host/graphc" }\n}\n' });
const cwd = temporaryFolder();
const modules = path.join(cwd, "node_modules");
const BIN = path.join(modules, "graphc/dist/deployed/main.js");
const graphc = (...args: string[]) => execute(cwd, process.execPath, [BIN, ...args]);
const node = (code: string) => execute(cwd, process.execPath, ["-p", code]);
let said: string;

/** Each half can reach only the packages that it declares. */
function unpack(name: string, source: string) {
  const folder = path.join(modules, name);
  fs.mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-xzf", source.slice("file:".length), "--strip-components=1", "-C", folder], { cwd: packed });
  const { dependencies, optionalDependencies } = json(folder, "package.json");
  for (const one of Object.keys({ ...dependencies, ...optionalDependencies })) {
    const [from, to] = [ROOT, folder].map((home) => path.join(home, "node_modules", one));
    fs.mkdirSync(path.dirname(to!), { recursive: true });
    if (fs.existsSync(from!)) fs.symlinkSync(from!, to!);
  }
}

beforeAll(async () => {
  writeFiles(packed, { ".gitignore": "*.tgz", "vendor/graphc-runtime-0123456789ab.tgz": "" });
  await execute(packed, "git", ["init"]);
  const { status, stdout, stderr } = await cli(packed, "split");
  expect([status, stderr]).toEqual([0, ""]);
  said = stdout;
  const { dependencies, devDependencies } = json(packed, "package.json");
  for (const [name, source] of Object.entries<string>({ ...dependencies, ...devDependencies })) unpack(name, source);
  writeFiles(cwd, { "package.json": '{ "type": "module" }', "tsconfig.json": tsconfig(), "specs/spend.ts": SPENDING });
  expect(await graphc("build")).toMatchObject({ status: 0, stderr: "" });
});

test("package.json names the two files, in its own style", () => {
  const { graphcBuild: build } = json(modules, "graphc/package.json");
  expect(fs.readFileSync(path.join(packed, "package.json"), "utf8")).toBe(`{
\t"dependencies": { "graphc": "file:vendor/graphc-runtime-${build}.tgz" },
\t"devDependencies": {
\t\t"graphc-compiler": "file:vendor/graphc-compiler-${build}.tgz"
\t}
}
`);
  expect(said).toMatch(/no use for graphc-runtime-0123456789ab.tgz\..*Git ignores.*npm install\n$/s);
});

test.each(['{ "devDependencies": { "graphc": "x" } }', "{}"])("%s is refused, and nothing is written", async (text) => {
  const folder = makeProject({ "package.json": text });
  expect(await cli(folder, "split")).toMatchObject({ status: 2, stderr: expect.stringContaining('"dependencies"') });
  expect(fs.readdirSync(folder).sort()).toEqual(["node_modules", "package.json"]);
});

test("the runtime declares all that it imports, and without SQLite is another build", () => {
  const { build, runtime } = halvesOf(ROOT, json(ROOT, "package.json"), false);
  const manifest = JSON.parse(runtime.get("package.json") as string);
  const imported = [...runtime]
    .filter(([name]) => name.endsWith(".js"))
    .flatMap(([, text]) => [
      ...String(text).matchAll(/(?:^import .*|^export .* from |import\()"(@[^/]+\/[^/"]+|\w[^/"]*)/gm),
    ])
    .map(([, name]) => name!);
  expect(imported).toContain("hono");
  const declared = { ...manifest.dependencies, ...manifest.peerDependencies };
  expect(imported.filter((name) => !isBuiltin(name) && !(name in declared))).toEqual([]);
  expect(manifest.optionalDependencies).toEqual({});
  expect(build).not.toBe(json(modules, "graphc/package.json").graphcBuild);
});

test("the compiler's commands work, on the app's own copy of the runtime", async () => {
  const same =
    await node(`const [own, app] = ["./node_modules/graphc-compiler/dist/runtime/index.js", "graphc"].map(require);
    own.GraphError === app.GraphError && typeof app.GraphError`);
  expect(same.stdout).toBe("function\n");
  expect((await graphc("run", "specs/spend.ts", "--thread", "t")).stdout).toContain("Go on?");
  expect((await graphc("explain", "state-echo")).stdout).toContain("Wrong:");
  expect(await graphc("split")).toMatchObject({ status: 2, stderr: expect.stringContaining("split already") });
});

test("the language server and the dev page work", async () => {
  const editor = await startEditor(cwd, {}, [], BIN);
  onTestFinished(async () => expect(await editor.stop()).toBe(0));
  editor.type("specs/spend.ts", ENDLESS);
  const [found] = await editor.shows("specs/spend.ts", "unbounded-loop");
  expect(fs.existsSync(new URL(found!.codeDescription!.href))).toBe(true);

  const dev = await startDevOf(BIN, cwd);
  onTestFinished(() => dev.stop().then(() => {}));
  const lines = await dev.ask("run", { file: "specs/spend.ts", start: { kind: "input", values: [] } });
  expect(lines).toContainEqual({ event: { type: "active", nodes: [["approve"]] } });
  expect(lines).toContainEqual({ event: { type: "ended" } });
});

test("graphc/compiler has its names and its types", async () => {
  const { stdout } = await node('JSON.stringify(Object.keys(require("graphc/compiler")))');
  expect(JSON.parse(stdout).sort()).toEqual(Object.keys(compiler).sort());
  writeFiles(cwd, {
    "main.ts": 'import { check } from "graphc/compiler";\nexport const wrong: string = (await check()).graphs;',
  });
  const errors = await tsc(cwd, "7", "--noEmit", "--lib", "es2023,dom");
  expect(errors).toEqual([expect.stringMatching(/^main.ts.*GraphSummary\[\]/)]);
});

test("halves of different builds are refused, even for a cached result", async () => {
  const file = path.join(modules, "graphc-compiler/package.json");
  const text = fs.readFileSync(file, "utf8");
  onTestFinished(() => fs.writeFileSync(file, text));
  expect((await graphc("check")).status).toBe(0);
  fs.writeFileSync(file, JSON.stringify({ ...json(file), graphcBuild: "another" }));
  const stderr = expect.stringMatching(/graphc is of the build \w{12} and graphc-compiler of another/);
  expect(await graphc("check")).toEqual({ status: 2, stdout: "", stderr });
  expect(await node('require("graphc/compiler")')).toMatchObject({ status: 1, stderr });
});

test("with no compiler, it serves, and says what the rest needs", async () => {
  const [home, away] = [path.join(modules, "graphc-compiler"), path.join(cwd, "away")];
  fs.renameSync(home, away);
  onTestFinished(() => fs.renameSync(away, home));
  const stderr = expect.stringContaining("needs the dev dependency graphc-compiler");
  expect(await graphc("check", "--fix")).toEqual({ status: 2, stdout: "", stderr });
  expect(await node('require("graphc/compiler")')).toMatchObject({ status: 1, stderr });
  expect((await graphc("worker")).stderr).toContain("a worker needs PostgreSQL");

  const terminal = new Terminal({ adapt: (line) => line.replace(/^graphc/, `node "${BIN}"`) }, cwd);
  await terminal.must("graphc serve");
  const reply = await terminal.must(
    `curl -s http://127.0.0.1:2024/runs/wait -d '{"assistant_id": "spend", "input": {}}'`,
  );
  expect(reply).toContain("Go on?");
  expect(await terminal.must("graphc threads verify")).toContain("can be opened");
});
