// Projects of every age, read with TypeScript 7 in a process of its own.
import { execFileSync, spawnSync } from "node:child_process";
import path from "node:path";
import { audit, check } from "graphc/compiler";
import { describe, expect, test } from "vitest";
import { unsavedFiles } from "../../dist/compiler/project/disk/unsaved.js";
import { Workspace } from "../../dist/compiler/project/workspace.js";
import { CLI, makeProject, specFiles, writeFiles } from "../support/project.js";

const counting = (from: string) =>
  specFiles({
    a: `import { MOST } from ${JSON.stringify(from)};
      export default state({ n: sum() }).graph({
        start: "a",
        nodes: { a: () => ({ n: 1 }) },
        edges: { a: (s) => (s.n < MOST ? "a" : END) },
      });`,
  });
const most = (n: number) => `export const MOST = ${n};`;
const config = (compilerOptions: object, rest = {}) => JSON.stringify({ compilerOptions, ...rest });

async function steps(files: Record<string, string>) {
  const report = await check("specs", { cwd: makeProject(files) });
  expect(report.diagnostics).toEqual([]);
  return report.graphs[0]!.bounds.steps;
}

describe("options that TypeScript 7 has dropped", () => {
  test("a name is looked for under baseUrl", async () => {
    const files = { "tsconfig.json": config({ baseUrl: "src" }), "src/lib/most.ts": most(4) };
    expect(await steps({ ...counting("lib/most"), ...files })).toBe(4);
  });

  test("paths start from baseUrl, also one that is inherited, and otherwise from the file that has them", async () => {
    const files = { ...counting("@/most"), "src/lib/most.ts": most(4), "lib/most.ts": most(5) };
    const paths = { "@/*": ["lib/*"] };
    const inherited = { "src/base.json": config({ baseUrl: "." }) };
    const extending = { extends: "./src/base.json" };
    expect(await steps({ ...files, ...inherited, "tsconfig.json": config({ paths }, extending) })).toBe(4);
    expect(await steps({ ...files, "tsconfig.json": config({ paths }) })).toBe(5);
    expect(await steps({ ...files, "src/base.json": config({ paths }), "tsconfig.json": config({}, extending) })).toBe(
      4,
    );
  });

  test.each(["node", "node10"])("%s looks past a package's exports", async (moduleResolution) => {
    const files = {
      ...counting("../most"),
      "most.ts": `import type { Deep } from "old/lib/deep";\n${most(3)}\nexport const deep: Deep = 1;`,
      "node_modules/old/package.json": '{ "name": "old", "exports": { ".": "./index.js" } }',
      "node_modules/old/lib/deep.d.ts": "export type Deep = number;",
      "tsconfig.json": config({ module: "commonjs", moduleResolution, strict: true }),
    };
    expect(await steps(files)).toBe(3);
  });

  test.each([
    { target: "es5", lib: ["es2022", "dom"], downlevelIteration: true },
    { target: "ES3", lib: ["es2022", "dom"] },
    { module: "amd", moduleResolution: "node", outFile: "all.js" },
    { module: "none", moduleResolution: "node" },
    { esModuleInterop: false, allowSyntheticDefaultImports: false, alwaysStrict: false },
    { importsNotUsedAsValues: "error", suppressImplicitAnyIndexErrors: true, ignoreDeprecations: "5.0" },
  ])("%j", async (options) => {
    expect(await steps({ ...counting("../most"), "most.ts": most(2), "tsconfig.json": config(options) })).toBe(2);
  });
});

describe("a change that reaches a spec through a package", () => {
  const spec = specFiles({
    a: `import type { Mode } from "kit";
      export default state({ mode: value<Mode>() }).graph({
        start: "a",
        nodes: { a: () => ({ mode: "on" as const }) },
        edges: { a: END },
      });`,
    b: `import type { Mode } from "mode";\nexport const mode: Mode | undefined = undefined;`,
  });
  const codes = async (cwd: string) => (await check("specs", { cwd, cache: true })).diagnostics.map(({ code }) => code);

  test.each([{ paths: { mode: ["./mode.ts"] } }, { baseUrl: "." }])(
    "from a file that %j hands to it",
    async (options) => {
      const cwd = makeProject({
        ...spec,
        "tsconfig.json": config({ strict: true, ...options }),
        "node_modules/kit/index.d.ts": 'export type { Mode } from "mode";',
        "mode.ts": 'export type Mode = "on" | "off";',
      });
      expect(await codes(cwd)).toEqual([]);
      writeFiles(cwd, { "mode.ts": 'export type Mode = "off";' });
      expect(await codes(cwd)).toEqual(["update-type"]);
    },
  );

  test("from a manifest that leads an import to another file that was loaded already", async () => {
    const cwd = makeProject({
      "specs/a.ts": spec["specs/a.ts"]!,
      "node_modules/kit/index.d.ts": 'export type { Mode } from "mode"; import "mode/a"; import "mode/b";',
      "node_modules/mode/a.d.ts": 'export type Mode = "on" | "off";',
      "node_modules/mode/b.d.ts": 'export type Mode = "off";',
      "node_modules/mode/package.json": '{ "types": "a.d.ts" }',
    });
    expect(await codes(cwd)).toEqual([]);
    writeFiles(cwd, { "node_modules/mode/package.json": '{ "types": "b.d.ts" }' });
    expect(await codes(cwd)).toEqual(["update-type"]);
  });
});

test("literals cross to TypeScript's process and back as they are", async () => {
  const files = specFiles({
    a: `export default state({ mark: value<"\\ud800" | "\\ud801" | "é😀">(), size: value<1e999 | 2>() }).graph({
        input: ["mark", "size"],
        start: "a",
        nodes: { a: () => ({}), b: () => ({}), c: () => ({}), d: () => ({}) },
        edges: {
          a: (s) => (s.mark === "\\ud800" ? "b" : s.mark === "\\ud801" ? "c" : s.size === 1e999 ? "d" : END),
          b: END, c: END, d: END,
        },
      });`,
    b: `export default state({ mark: value<string>(), size: value<number>() }).graph({
        start: "a",
        nodes: { a: () => ({ mark: "\\ud800", size: 1e999 }), b: () => ({ size: NaN }) },
        edges: { a: "b", b: END },
      });`,
  });
  const report = await check("specs", { cwd: makeProject(files) });
  expect(report.diagnostics).toEqual([]);
  expect(report.graphs[0]!.bounds.visits).toEqual({ a: 1, b: 1, c: 1, d: 1 });
});

test("a hole in a pattern takes no element", async () => {
  const files = { ...counting("../most.js"), "most.ts": "export const [, , MOST] = [1, 2, 6] as const;" };
  expect(await steps(files)).toBe(6);
});

describe("audit", () => {
  test("takes an enum's members in their order", async () => {
    const names = "q w e r t y u i o p a s d f".split(" ");
    const cwd = makeProject({
      "graph.ts": `import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
        enum Name { ${names.map((name) => `${name} = "${name}"`).join()} }
        const builder = new StateGraph(MessagesAnnotation);
        for (const name of Object.values(Name)) builder.addNode(name, () => ({})).addEdge(START, name);
        export const graph = builder.compile();`,
    });
    expect((await audit("graph.ts", { cwd })).graphs[0]!.nodes).toEqual(names);
  });

  test("reads an export of compiled CommonJS past its `void 0`", async () => {
    const cwd = makeProject({
      "package.json": "{}",
      "tools.js": "exports.route = exports.other = void 0;\nexports.route = () => 'a';",
      "graph.js": `const lg = require("@langchain/langgraph");
        const tools = require("./tools");
        exports.graph = new lg.StateGraph(lg.MessagesAnnotation)
          .addNode("a", () => ({})).addEdge(lg.START, "a").addConditionalEdges("a", (s) => tools.route(s)).compile();`,
    });
    expect((await audit("graph.js", { cwd })).diagnostics).toMatchObject([{ code: "no-exit" }]);
  });
});

test.skipIf(process.platform !== "linux")("a watcher outlives the death of TypeScript's process", async () => {
  const cwd = makeProject({ ...counting("../most.js"), "most.ts": most(2) });
  const workspace = new Workspace("specs", { cwd });
  await workspace.check();
  const children = execFileSync("sh", ["-c", `cat /proc/${process.pid}/task/*/children`], { encoding: "utf8" });
  const servers = children
    .trim()
    .split(/\s+/)
    .filter((pid) => spawnSync("grep", ["-q", "--", "--api", `/proc/${pid}/cmdline`]).status === 0);
  // An earlier test file may have left one, from a copy of the compiler of its own.
  expect(servers).not.toEqual([]);
  for (const pid of servers) process.kill(Number(pid), "SIGKILL");
  writeFiles(cwd, { "most.ts": most(3) });
  expect(await workspace.check()).toMatchObject({ diagnostics: [], graphs: [{ bounds: { steps: 3 } }] });
});

test("a check does not load ts-morph, even of a node whose module gets a mark", () => {
  const cwd = makeProject({
    ...specFiles({
      a: `export default state({ ok: value(false) }).graph({
        start: "ask",
        nodes: { ask: (_, run) => ({ ok: run.interrupt<boolean>({ text: 'Sure?', at: Date.now() + 1_000 }) }) },
        edges: { ask: END },
      });`,
    }),
    "spy.cjs": `process.on("exit", () => console.error(Object.keys(require.cache).some((one) => one.includes("ts-morph"))));`,
  });
  const loads = (command: string) =>
    spawnSync(process.execPath, ["-r", path.join(cwd, "spy.cjs"), CLI, command], { cwd, encoding: "utf8" }).stderr;
  expect([loads("check"), loads("build")]).toEqual(["false\n", "true\n"]);
});

test("brackets past the limit are refused by name, and those of strings and comments do not count", async () => {
  const text = "(".repeat(1500);
  const words = `export const words = ["${text}", \`\${1}${text}\${{}}\`]; // ${text}\n`;
  expect(await steps({ ...counting("../most.js"), "most.ts": words + most(2) })).toBe(2);
  const cwd = makeProject({ ...counting("../most.js"), "most.ts": `${most(2)} StateGraph(${"[".repeat(50_000)}` });
  const refusal = /most\.ts cannot be read: its brackets are nested more than 1,000 deep/;
  await expect(check("specs", { cwd })).rejects.toThrow(refusal);
  await expect(audit("most.ts", { cwd })).rejects.toThrow(refusal);
});

test("a tsconfig that is cut short is refused, also where it is extended", async () => {
  const files = { "tsconfig.json": '{ "extends": "./base.json" }', "base.json": '{\n"compilerOptions": {' };
  const cwd = makeProject({ ...counting("../most.js"), "most.ts": most(2), ...files });
  await expect(check("specs", { cwd })).rejects.toThrow(/base\.json:2 cannot be read: '}' expected/);
});

test("the type errors of a large spec, found in a second process, are those of the text that is checked", async () => {
  const spec = counting("../most.js")["specs/a.ts"]!;
  const large = (value: string) => `${spec}\n// ${"é".repeat(60_000)}\nexport const name: string = ${value};`;
  const cwd = makeProject({ "specs/a.ts": large("1"), "most.ts": most(2) });
  const lines = async (files?: ReturnType<typeof unsavedFiles>) => {
    const slow = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
    const { diagnostics } = await new Workspace("specs", { cwd, files, onProgress: slow }).check();
    return diagnostics.map(({ code, line, column }) => `${code} ${line}:${column}`);
  };
  expect(await lines()).toEqual(["type-error 9:14"]);
  expect(await lines(unsavedFiles(() => new Map([[path.join(cwd, "specs/a.ts"), large('"a"')]])))).toEqual([]);
});
