// One generated graph, with a pause and a resume, on each host that the docs name. Run it with `npm run test:hosts`.
// GRAPHC_NODES lists more `node` programs, as PATH does.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { build } from "graphc/compiler";
import { Miniflare } from "miniflare";
import { expect, onTestFinished, test } from "vitest";
import { findBrowser } from "../support/programs.js";
import { makeProject, ROOT, specFiles, temporaryFolder } from "../support/project.js";

const cwd = makeProject({
  "tsconfig.json": JSON.stringify({
    compilerOptions: { module: "nodenext", strict: true, noEmit: true, allowImportingTsExtensions: true },
  }),
  ...specFiles({
    order: `export default state({ items: value<number[]>(), total: sum(), paid: value<Date | undefined>() }).graph({
      input: ["items"], output: ["total", "paid"], start: (s) => s.items.map((item) => send("price", item)),
      nodes: {
        price: { limit: 9, timeout: 9000, each: async (item: number) => ({ total: item * 2 }) },
        pay: (s, run) => ({ paid: run.interrupt<Date>("pay " + s.total) }),
      },
      edges: { price: "pay", pay: END } });`,
  }),
  "scenario.ts": `import { memoryCheckpointer, resume, type Checkpointer } from "graphc";
    import order from "./generated/order.ts";
    export async function scenario(checkpointer: Checkpointer = memoryCheckpointer()): Promise<string> {
      const graph = order.with({ checkpointer, thread: crypto.getRandomValues(new Uint32Array(2)).join() });
      const seen: unknown[] = [(await graph.invoke({ items: [1, 2] })).__interrupt__?.[0]?.value];
      for await (const event of graph.stream(resume(new Date(0)))) seen.push(event.type === "done" ? event.output : event.type);
      return JSON.stringify(seen);
    }`,
  "main.ts": 'import { scenario } from "./scenario.ts"; console.log(await scenario());',
  "sqlite.ts": `import { sqliteCheckpointer } from "graphc/sqlite"; import { scenario } from "./scenario.ts";
    console.log(await scenario(await sqliteCheckpointer("threads.db")));`,
  "worker.ts":
    'import { scenario } from "./scenario.ts"; export default { fetch: async () => new Response(await scenario()) };',
});
await build("specs", { cwd });

const EXPECTED = JSON.stringify(["pay 6", "update", "state", { total: 6, paid: new Date(0) }]);
const tool = (name: string) => path.join(import.meta.dirname, "node_modules/.bin", name);
const env = {
  ...process.env,
  NO_COLOR: "1",
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
  DENO_DIR: temporaryFolder(),
};
const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd, env, encoding: "utf8" }).trim();
const bundle = (entry: string, options: object = {}) =>
  buildSync({ entryPoints: [path.join(cwd, entry)], bundle: true, write: false, format: "esm", ...options })
    .outputFiles[0]!.text;

const nodes = [process.execPath, ...(process.env.GRAPHC_NODES?.split(path.delimiter) ?? [])].map((node) => ({
  node,
  version: run(node, "--version"),
}));
if (nodes.length === 1) console.warn("Skipping other versions of Node: GRAPHC_NODES is not set.");

test.each(nodes)("Node $version, in memory and on SQLite", ({ node, version }) => {
  for (const name of ["main", "sqlite"]) {
    fs.writeFileSync(path.join(cwd, `${name}.js`), bundle(`${name}.ts`, { packages: "external" }));
    expect(run(node, `${name}.js`)).toBe(EXPECTED);
    if (Number.parseInt(version.slice(1)) >= 22) expect(run(node, `${name}.ts`)).toBe(EXPECTED);
  }
});

test("Bun", () => expect(run(tool("bun"), "--no-install", "main.ts")).toBe(EXPECTED));

test("Deno, with no permission", () =>
  expect(run(tool("deno"), "run", "--no-remote", "--node-modules-dir=manual", "main.ts")).toBe(EXPECTED));

test("workerd, with no Node compatibility", async () => {
  const worker = new Miniflare({
    modules: true,
    script: bundle("worker.ts"),
    cf: false,
    host: "127.0.0.1",
    compatibilityDate: "2026-01-01",
  });
  onTestFinished(() => worker.dispose());
  expect(await (await worker.dispatchFetch("http://localhost/")).text()).toBe(EXPECTED);
});

const launch = findBrowser("the test in Chromium");
test.skipIf(!launch)("Chromium", async () => {
  const browser = await launch!();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.addScriptTag({ content: bundle("scenario.ts", { format: "iife", globalName: "graph" }) });
  expect(await page.evaluate("graph.scenario()")).toBe(EXPECTED);
});

test("publint and Are the Types Wrong pass the packed package", () => {
  const packs = temporaryFolder();
  execFileSync("npm", ["pack", "--ignore-scripts", "--pack-destination", packs], { cwd: ROOT, stdio: "ignore" });
  const tarball = path.join(packs, fs.readdirSync(packs)[0]!);
  expect(run(tool("publint"), "--strict", tarball)).toContain("All good");
  // The package is ES modules alone, which `require` loads from Node 20.19.
  const args = ["--no-definitely-typed", "--ignore-rules", "cjs-resolves-to-esm"];
  expect(run(tool("attw"), tarball, ...args)).toContain("No problems found");
});
