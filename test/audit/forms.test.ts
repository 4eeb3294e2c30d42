// The ways in which projects write their graphs. Nothing is installed here.
import path from "node:path";
import { expect, test } from "vitest";
import { audit, auditedGraphs } from "../../compiler/langgraph/audit/index.js";
import { graphc, temporaryFolder, writeFiles } from "../support/project.js";
import { IMPORTS } from "./support.js";

const HEAD = `${IMPORTS}const S = Annotation.Root({ text: Annotation<string> });\nconst work = () => ({ text: "x" });\n`;
const NODES = `.addNode("a", work).addNode("b", work)`;
const EDGES = `.addEdge(START, "a").addEdge("a", "b")`;
const WHOLE = `new StateGraph(S)${NODES}${EDGES}.compile()`;

/** Each builds START → a → b. */
const readable = {
  statements: `const g = new StateGraph(S);\n(g as any).addNode("a", work);\ng.addNode("b", work);\ng.setEntryPoint("a" as any);\ng.addEdge("a", "b");\ng.setFinishPoint("b");\nexport default g.compile();`,
  reassigned: `let g: any = new StateGraph(S);\ng = g${NODES};\ng = g${EDGES};\nexport const graph = g.compile();`,
  uncompiled: `export const builder = new StateGraph(S)${NODES}${EDGES};`,
  names: `enum N { A = "a" }\nconst M = { b: "b" };\nnew StateGraph(S).addNode(N.A, work).addNode(M.b, work).addEdge("__start__", N.A).addConditionalEdges(N.A, () => M.b, { [M.b]: M.b }).compile();`,
  sequence: `new StateGraph(S).addSequence([["a", work], ["b", work]]).addEdge(START, "a").compile();`,
  "node-object": `new StateGraph(S).addNode({ a: work, b: work }).addEdge(START, "a").addConditionalEdges({ source: "a", path: () => true, pathMap: { true: "b" } }).compile();`,
  loop: `const g = new StateGraph(S);\nlet last = START;\nfor (const name of ["a", "b"]) { g.addNode(name, work).addEdge(last, name); last = name; }\ng.compile();`,
  guarded: `export async function make(key) { if (!key) throw new Error("no key"); try { const model = await load(key); const g = new StateGraph(S)${NODES}; await model.warm(); g${EDGES}; return g.compile(); } catch { return undefined; } }`,
  nested: `app.post("/", async () => { const first = "a"; return stream(() => new StateGraph(S)${NODES}.addEdge(START, first).addEdge(first, "b").compile()); });`,
  cached: `let kept;\nexport const get = () => (kept ??= ${WHOLE});`,
  passed: `const base = () => new StateGraph(S);\nfunction fill(g) { g${NODES}; }\nexport function make() { const g = base(); fill(g); return g${EDGES}.compile(); }`,
  "from-the-caller": `const chain = (x: string, y: string) => new StateGraph(S).addNode(x, work).addNode(y, work).addEdge(START, x).addEdge(x, y).compile();\nexport const main = () => chain("a", "b");`,
  defaults: `export function make(names = ["a", "b"]) { const g = new StateGraph(S); names.forEach((name) => g.addNode(name, work)); return g${EDGES}.compile(); }`,
  constructed: `export class Agent { private g = new StateGraph(S); constructor() { this.fill(); this.g.compile(); } fill() { this.g.addNode("a", this.run.bind(this)).addNode("b", (s) => this.run(s))${EDGES}; } run(s) { return work(); } }`,
  "set-up-later": `export class Agent { private g!: any; async init() { this.g = new StateGraph(S); this.nodes(); this.g${EDGES}; return this.g.compile(); } nodes() { this.g${NODES}; } }`,
  "set-up-in-parts": `export class Agent { g: any; constructor() { this.g = new StateGraph(S); } nodes() { this.g${NODES}; } edges() { this.g${EDGES}; } build() { this.nodes(); this.edges(); return this.g.compile(); } }`,
  injected: `class Steps { run() { return work(); } }\nexport class Agent { constructor(private steps: Steps) {} make() { return new StateGraph(S).addNode("a", this.steps.run.bind(this.steps)).addNode("b", () => this.steps.run())${EDGES}.compile(); } }`,
  namespace: `import * as lg from "@langchain/langgraph/web";\nimport { StateGraph as Flow } from "npm:@langchain/langgraph@1";\nnew Flow(lg.MessagesAnnotation).addNode("a", () => {}).addNode("b", () => {}).addEdge(lg.START, "a").addEdge("a", "b").compile();`,
  "dynamic-import": `export async function make() { const { StateGraph } = await import("@langchain/langgraph"); return ${WHOLE}; }`,
  "foreign-state": `import { Base } from "some-package";\nnew StateGraph(Annotation.Root({ ...Base.spec }))${NODES}${EDGES}.compile();`,
};

/** It takes more steps than a call at load time is followed for. */
const SLOW = `const TEN = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];\nfunction slow() { let n = 0; for (const a of TEN) for (const b of TEN) for (const c of TEN) n += a * b + c; return n; }\n`;
const over = (steps: string) =>
  `const g = new StateGraph(S).addNode("a", work).addEdge(START, "a"); for (const [name] of ${steps}) g.addNode(name, work).addEdge("a", name); return g.compile();`;
const half = (text: string) => [SLOW + text, "loop over run-time data"];

const unreadable = {
  "map-of-a-slow-base": half(
    `class Base { steps = new Map(); constructor() { slow(); this.steps.set("b", 1); } }\nexport class Team extends Base { make() { ${over("this.steps")} } }`,
  ),
  "map-of-a-slow-method": half(
    `export class Team { steps = new Map(); constructor() { this.fill(); } private fill() { const { steps } = this; slow(); steps.set("b", 1); } make() { ${over("this.steps")} } }`,
  ),
  "list-of-a-slow-helper": half(
    `const add = (to, name) => to.push([name]);\nfunction fill(all) { slow(); add(all, "b"); }\nexport function make() { const steps = []; fill(steps); ${over("steps")} }`,
  ),
  "variable-of-a-slow-helper": half(
    `let steps = [];\nfunction fill() { slow(); steps = [["b"]]; }\nexport function make() { fill(); ${over("steps")} }`,
  ),
  "list-of-a-callback": half(
    `import { each } from "some-package";\nexport function make() { const steps = []; each((name) => steps.push([name])); ${over("steps")} }`,
  ),
  "map-of-a-public-method": half(
    `export class Team { private steps = new Map(); add(name: string) { this.steps.set(name, 1); } make() { ${over("this.steps")} } }`,
  ),
  "list-of-an-export": half(
    `const steps = [];\nexport const register = (name: string) => steps.push([name]);\nexport function make() { ${over("steps")} }`,
  ),
  "run-time-name": [
    `export const make = (name: string) => new StateGraph(S).addNode(name, work).addEdge(START, name).compile();`,
    "name is known only at run time",
  ],
  "run-time-loop": [
    `export function make(all: string[]) { const g = new StateGraph(S)${NODES}${EDGES}; for (const _ of all) g.addEdge("b", "a"); return g.compile(); }`,
    "loop over run-time data",
  ],
  "run-time-map": [
    `export const make = (to) => new StateGraph(S)${NODES}.addConditionalEdges(START, () => "a", to).compile();`,
    "path map",
  ],
  optional: [
    `const g = new StateGraph(S)${NODES}.addEdge(START, "a");\nif (process.env.B) g.addEdge("a", "b");\ng.compile();`,
    "hangs on a condition",
  ],
  "handed-over": [
    `import { extend } from "some-package";\nconst g = new StateGraph(S)${NODES};\nextend(g);\ng.compile();`,
    "handed to code",
  ],
  callback: [
    `import { each } from "some-package";\nexport function make() { const g = new StateGraph(S)${NODES}.addEdge(START, "a"); each(() => g.addEdge("a", "b")); return g.compile(); }`,
    "may add to it",
  ],
  "callback-of-a-module": [
    `import { each } from "some-package";\nconst g = new StateGraph(S)${NODES}.addEdge(START, "a");\neach((to) => g.addEdge("a", to));\ng.compile();`,
    "may add to it",
  ],
  subclass: [`class Mine extends StateGraph {}\nnew Mine(S)${NODES}${EDGES}.compile();`, "cannot be"],
  "syntax-error": [`${WHOLE};\nconst = ;`, "syntax error"],
};

const TYPO = `({ txet: "x" })`;
const using = (from: string) =>
  `${HEAD}import { slip } from "${from}";\nnew StateGraph(S).addNode("a", slip).addEdge(START, "a").compile();`;
const COMMON_JS = `const { StateGraph, Annotation, START } = require("@langchain/langgraph");
const S = Annotation.Root({ text: Annotation(), laps: Annotation() });\n`;

const cwd = temporaryFolder();
writeFiles(cwd, {
  ...Object.fromEntries(Object.entries(readable).map(([name, text]) => [`readable/${name}.ts`, HEAD + text])),
  ...Object.fromEntries(Object.entries(unreadable).map(([name, [text]]) => [`unreadable/${name}.ts`, HEAD + text])),
  "split/base.ts": `${HEAD}export const base = new StateGraph(S);\nbase${NODES};`,
  "split/main.ts": `${IMPORTS}import { base } from "./base.js";\nbase${EDGES}.compile();`,
  "open/graph.ts": `${HEAD}import { agent } from "some-package";\nnew StateGraph(S).addNode("a", agent).addNode("b", work).addEdge(START, "a").addConditionalEdges("a", (s) => s.text).compile();`,
  "mono/package.json": '{ "workspaces": ["packages/*"] }',
  "mono/packages/steps/package.json":
    '{ "name": "@acme/steps", "exports": { "./all": { "import": "./dist/every.js" } } }',
  "mono/packages/steps/src/every.ts": `export const slip = () => ${TYPO};`,
  "mono/packages/app/tsconfig.json":
    '{ "extends": "@acme/missing", "compilerOptions": { "paths": { "@/*": ["./src/*"], "odd": 3 }, "module": 7',
  "mono/packages/app/package.json": "{",
  "mono/packages/app/src/steps.ts": `export const slip = () => ${TYPO};`,
  "mono/packages/app/src/alias.tsx": `${using("@/steps")}\nexport const View = () => <p>{1}</p>;`,
  "mono/packages/app/src/workspace.mts": using("@acme/steps/all"),
  "mono/packages/app/dist/built.js": HEAD + WHOLE,
  "mono/packages/app/build/built.js": HEAD + WHOLE,
  "mono/node_modules/other/index.ts": HEAD + WHOLE,
  "js/all.cjs": `const slip = () => ${TYPO};\nmodule.exports = { slip };`,
  "js/each.js": `exports.slip = function () { return ${TYPO}; };`,
  "js/graph.cjs": `${COMMON_JS}const { slip } = require("./all.cjs");\nvar each = require("./each");\nvar g = new StateGraph(S);\ng.addNode("a", slip).addNode("b", each.slip)${EDGES};\nmodule.exports = g.compile();`,
  "js/required.ts": `${COMMON_JS}new StateGraph(S).addNode("a", () => ${TYPO}).addEdge(START, "a").compile();`,
  "js/counter.mjs": `${IMPORTS}new StateGraph(Annotation.Root({ laps: Annotation() })).addNode("a", (s) => ({ laps: s.laps + 1 })).addEdge(START, "a").compile();`,
  "none/other.ts": "class StateGraph { addNode() {} }\nnew StateGraph().addNode();",
  "none/notes.md": "",
});
const report = await audit(".", { cwd });
const within = (start: string) => ({
  graphs: report.graphs.filter(({ file }) => file.startsWith(start)),
  found: report.diagnostics.filter(({ file }) => file.startsWith(start)),
});
const places = (start: string) => within(start).found.map(({ file, code }) => `${path.basename(file)} ${code}`);

test.each([...Object.keys(readable).map((name) => `readable/${name}.`), "split/"])("reads %s", (start) => {
  expect(within(start)).toMatchObject({
    graphs: [{ nodes: ["a", "b"], complete: true, opaque: [], bounds: { steps: 2 } }],
    found: [],
  });
});

test.each(Object.entries(unreadable))("lists %s as not read in full, and draws no conclusion", (name, [, reason]) => {
  expect(within(`unreadable/${name}.`)).toMatchObject({
    graphs: [{ complete: false, bounds: { steps: null } }],
    found: [{ code: "not-static", severity: "warning", message: expect.stringContaining(reason!) }],
  });
});

test("names the nodes and routes that it cannot follow", () => {
  expect(within("open/")).toMatchObject({
    graphs: [{ complete: false, opaque: ["a"] }],
    found: [{ code: "open-route", severity: "info" }],
  });
});

test("follows aliases of a broken tsconfig and workspace packages, and skips what is built or installed", () => {
  expect(within("mono/").graphs.map(({ file }) => path.basename(file))).toEqual(["alias.tsx", "workspace.mts"]);
  expect(places("mono/")).toEqual(["steps.ts unknown-field", "every.ts unknown-field"]);
});

test("reads JavaScript and require", () => {
  expect(places("js/")).toEqual([
    "all.cjs unknown-field",
    "counter.mjs read-before-write",
    "each.js unknown-field",
    "required.ts unknown-field",
  ]);
});

test("keeps a builder's calls and channels in order, with their syntax", () => {
  const [{ builder, analysis }] = auditedGraphs([path.join(cwd, "readable/statements.ts")], cwd) as [any];
  expect(builder.calls.map(({ kind }: any) => kind)).toEqual(["node", "node", "edge", "edge", "edge", "compile"]);
  expect(builder.calls[0].action.value.node.getText()).toBe('() => ({ text: "x" })');
  expect(builder.state.channels.map(({ syntax }: any) => syntax.parent.getText())).toEqual([
    "text: Annotation<string>",
  ]);
  expect(analysis.graph.nodes).toHaveLength(2);
});

test.each([
  ["none", "there is no LangGraph graph in none"],
  ["none/notes.md", "is not a TypeScript or JavaScript file"],
  ["gone", "gone cannot be read"],
])("refuses %s", (given, message) => expect(audit(given, { cwd })).rejects.toThrow(message));

test("the command fails on an error, and on a graph that it cannot read only when asked to", () => {
  const failed = graphc(path.join(cwd, "js"), "audit", "--format", "json");
  expect(failed.status).toBe(1);
  expect(JSON.parse(failed.stdout).graphs[0]).toMatchObject({ file: "counter.mjs", nodes: ["a"] });
  expect(graphc(cwd, "audit", "unreadable/optional.ts")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/optional.ts:\d+ g: 2 nodes, not read in full: .*\n1 graph, 1 warning\n$/),
  });
  expect(graphc(cwd, "audit", "unreadable/optional.ts", "--deny-warnings", "--format", "github")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^::warning /),
  });
});
