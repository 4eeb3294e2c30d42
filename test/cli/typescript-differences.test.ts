// Where TypeScript 7 answers in another way than Node runs, or than a project's own TypeScript does.
import fs from "node:fs";
import path from "node:path";
import { audit, check } from "graphc/compiler";
import { beforeAll, describe, expect, test } from "vitest";
import { Workspace } from "../../dist/compiler/project/workspace.js";
import { makeProject, specFiles, writeFiles } from "../support/project.js";

const counting = (head: string, most = "MOST") => `${head}
  export default state({ n: sum() }).graph({
    start: "a",
    nodes: { a: () => ({ n: 1 }) },
    edges: { a: (s) => (s.n < (${most}) ? "a" : END) },
  });`;
const config = (options: object = {}) =>
  JSON.stringify({ compilerOptions: { strict: true, types: [], lib: ["es2022", "dom"], ...options } });

type Report = Awaited<ReturnType<typeof check>>;

/** The bound of a spec, or else the codes of what was found. */
function outcome({ graphs, diagnostics }: Report, name = "a") {
  const own = diagnostics.filter(({ file }) => file === `specs/${name}.ts` || !file.startsWith("specs/"));
  return graphs.find((graph) => graph.name === name)?.bounds.steps ?? own.map(({ code }) => code).join();
}

describe("the bound of a loop that takes 7 steps", () => {
  const files = {
    "data.json": '{ "isOn": true, "tags": ["a"] }',
    "text.ts": `export const mark: string = "\\uFEFF", word: string = \`\\uFEFFa\`;
      export enum Half { a = "\\ud800", b = "\\ud801" }
      export const half: string = Half.a;`,
    "listed.cjs": "function seven() { return 7; }\nmodule.exports = { seven };",
    "twice.cjs": `function seven() { return 7; } function two() { return 2; }
      exports.most = seven; exports.lower = () => { exports.most = two; };`,
    "compiled.cjs": "exports.most = exports.other = void 0;\nfunction most() { return 7; }\nexports.most = most;",
    "typed.js": `/** @typedef {(n: number) => number} Step */
      /** @type {Step} */
      export function same(n) { return n; }
      export class Kit {
        n = 2;
        /** @type {(n: number) => void} */
        constructor(n) { this.n = n; }
        /** @type {Step} */
        plus(n) { return this.n + n; }
      }
      const call = (step, n) => step(n);
      export const apply = (n) => call(
        /** @type {Step} */
        (given) => given, n);
      /** @type {(limits: { most: number }) => void} */
      function raise(limits) { limits.most = 7; }
      export function raised() { const limits = { most: 2 }; raise(limits); return limits.most; }`,
    "made.js": "function Limits() { this.most = 7; }\nexport const limits = new Limits();",
    "tsconfig.json": config({ allowJs: true, module: "preserve" }),
  };
  const cases: Record<string, [head: string, most: string, expected: number | string]> = {
    "json-flag": ['import data from "../data.json";', "data.isOn ? 7 : 2", 7],
    "json-list": ['import data from "../data.json";', "data.tags.length > 0 ? 7 : 2", 7],
    "json-namespace": ['import * as data from "../data.json";', "data.isOn ? 7 : 2", 7],
    "order-mark": ['import { mark } from "../text";', 'mark === "" ? 2 : 7', 7],
    "order-mark-in-template": ['import { word } from "../text";', 'word === "a" ? 2 : 7', 7],
    "half-character": ['import { half, Half } from "../text";', "half === Half.b ? 2 : 7", 7],
    "listed-export": ['import { seven } from "../listed.cjs";', "seven()", 7],
    "listed-export-by-namespace": ['import * as all from "../listed.cjs";', "all.seven()", 7],
    "compiled-export": ['import * as all from "../compiled.cjs";', "all.most!()", 7],
    "typed-function": ['import { same } from "../typed.js";', "same(7)", 7],
    "typed-method": ['import { Kit } from "../typed.js";', "new Kit(7).plus(0)", 7],
    "typed-callback": ['import { apply } from "../typed.js";', "apply(7)", 7],
    "typed-change": ['import { raised } from "../typed.js";', "raised()", 7],
    "export-set-twice": ['import { most } from "../twice.cjs";', "most!()", "unbounded-loop"],
    "constructor-function": ['import { limits } from "../made.js";', "limits.most", "unbounded-loop"],
  };
  let report: Report;
  beforeAll(async () => {
    const specs = Object.entries(cases).map(([name, [head, most]]) => [name, counting(head, most)]);
    report = await check("specs", { cwd: makeProject({ ...files, ...specFiles(Object.fromEntries(specs)) }) });
  });

  test.each(Object.keys(cases))("%s", (name) => expect(outcome(report, name)).toBe(cases[name]![2]));
});

describe("an edit is seen by the cache and by a watcher", () => {
  async function outcomes(cwd: string, edit: Record<string, string>) {
    const watcher = new Workspace("specs", { cwd });
    const both = async () => [outcome(await watcher.check()), outcome(await check("specs", { cwd, cache: true }))];
    const before = await both();
    writeFiles(cwd, edit);
    return [...before, ...(await both())];
  }

  test.each([
    ["a linked package", () => "own"],
    ["a relative path", () => "../../own/index.js"],
    ["an absolute path", (cwd: string) => `${cwd}/own/index.js`],
  ])("in a file that an installed package imports by %s", async (_, specifier) => {
    const cwd = makeProject({
      ...specFiles({ a: counting('import { MOST } from "kit";') }),
      "own/index.d.ts": "export declare const MOST: 2;",
      "tsconfig.json": config(),
    });
    fs.symlinkSync("../own", path.join(cwd, "node_modules/own"));
    writeFiles(cwd, { "node_modules/kit/index.d.ts": `export { MOST } from "${specifier(cwd)}";` });
    expect(await outcomes(cwd, { "own/index.d.ts": "export declare const MOST: 3;" })).toEqual([2, 2, 3, 3]);
  });

  test("in another file's reference to a library", async () => {
    const cwd = makeProject({
      ...specFiles({ a: counting("export const sorted = () => [1].toSorted();", "2") }),
      "specs/b.ts": '/// <reference lib="es2023" />\nexport {};',
      "tsconfig.json": config(),
    });
    expect(await outcomes(cwd, { "specs/b.ts": "export {};" })).toEqual([2, 2, "type-error", "type-error"]);
  });

  test("in the order of the files that add to one interface", async () => {
    const adding = (n: number) => `export {};\ndeclare global { interface Kit { size(): ${n} } }`;
    const cwd = makeProject({
      ...specFiles({ a: counting("export const size = (kit: Kit): 3 => kit.size();", "2") }),
      "specs/b.ts": 'import "../two";\nimport "../three";',
      "two.ts": adding(2),
      "three.ts": adding(3),
      "tsconfig.json": config(),
    });
    const edit = { "specs/b.ts": 'import "../three";\nimport "../two";' };
    expect(await outcomes(cwd, edit)).toEqual([2, 2, "type-error", "type-error"]);
  });
});

describe("a project's own TypeScript decides", () => {
  const called = 'import * as start from "kit";\nexport const run = () => start();';
  const asserted = 'import data from "./data.json" assert { type: "json" };\nexport const all = data;';
  test.each([
    [called, "6.0.2", { module: "commonjs", esModuleInterop: false }, 2],
    [called, "5.9.3", { module: "commonjs" }, 2],
    [called, "5.9.3", { module: "commonjs", esModuleInterop: true }, "type-error"],
    [asserted, "6.0.2", { module: "esnext", ignoreDeprecations: "6.0" }, 2],
    [asserted, "6.0.2", { module: "esnext" }, "type-error"],
    [`${asserted}\nexport module Old { export const a = 1; }\nimport "./style.css";`, "5.9.3", { module: "esnext" }, 2],
    ['import "./style.css";', "6.0.2", {}, "type-error"],
  ])("%j on %s with %j", async (code, version, options, expected) => {
    const cwd = makeProject({
      ...specFiles({ a: counting('import { MOST } from "../most";') }),
      "most.ts": `${code}\nexport const MOST = 2;`,
      "data.json": "{}",
      "node_modules/kit/index.d.ts": "declare function start(): void;\ndeclare namespace start {}\nexport = start;",
      "node_modules/typescript/package.json": JSON.stringify({ version }),
      "tsconfig.json": config(options),
    });
    expect(outcome(await check("specs", { cwd }))).toBe(expected);
  });
});

test("a target of paths that ends in a slash is the folder, and not the file beside it", async () => {
  const cwd = makeProject({
    ...specFiles({ a: counting('import { MOST } from "most";') }),
    "most.ts": "export const MOST = 2;",
    "most/index.ts": "export const MOST = 3;",
    "tsconfig.json": config({ paths: { most: ["./most/"] } }),
  });
  expect(outcome(await check("specs", { cwd }))).toBe(3);
});

test("audit follows a function that has a @type comment", async () => {
  const cwd = makeProject({
    "graph.js": `import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
      /** @type {(state: object) => string} */
      function route(state) { return "a"; }
      export const graph = new StateGraph(MessagesAnnotation)
        .addNode("a", () => ({})).addEdge(START, "a").addConditionalEdges("a", route).compile();`,
  });
  expect((await audit("graph.js", { cwd })).diagnostics).toMatchObject([{ code: "no-exit" }]);
});
