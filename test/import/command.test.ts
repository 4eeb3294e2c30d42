// What the command writes and says, and what it refuses.
import fs from "node:fs";
import path from "node:path";
import { build } from "graphc/compiler";
import { describe, expect, test } from "vitest";
import { importGraph } from "../../dist/compiler/langgraph/import/index.js";
import { IMPORTS } from "../audit/support.js";
import { graphc, makeProject, ROOT } from "../support/project.js";

const STATE = `const S = Annotation.Root({ log: Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] }) });`;
const source = (text: string) => `${IMPORTS.replaceAll("\n", " ")}${STATE}\n${text.trim()}\n`;
const graph = (name: string) =>
  `export const ${name} = new StateGraph(S).addNode("a", () => ({ log: ["${name}"] })).addEdge(START, "a").compile();`;
const read = (cwd: string, file: string) => fs.readFileSync(path.join(cwd, file), "utf8");

describe("import", { timeout: 120_000 }, () => {
  test("the page on moving shows the spec and the report that its program really gives", () => {
    const page = read(ROOT, "docs/guides/moving.md");
    const [program, spec] = [...page.matchAll(/^```ts\n(.*?)^```/gms)].map((match) => match[1]!);
    const cwd = makeProject({ "src/agent.ts": program!, ".prettierrc.json": read(ROOT, ".prettierrc.json") });
    const { status, stdout } = graphc(cwd, "import", "src/agent.ts");
    expect(status).toBe(0);
    expect(read(cwd, "specs/agent.ts")).toBe(spec);
    expect(page).toContain(stdout);
    expect(read(cwd, "src/agent.ts")).toBe(program);
  });

  test("names, comments and set-up are kept, and what needs no change is imported", async () => {
    const cwd = makeProject({
      ".prettierrc.json": '{ "singleQuote": true, "semi": false }',
      "src/env.ts": "process.env.READY = 'yes';",
      "src/plain.ts": "export const plain = () => ({ log: ['plain'] });",
      "src/flow/index.ts": source(`
import "../env.js";
import { plain } from "../plain.js";
process.env.MODE = "test";
const unused = "not needed";
/** Says hello. */
function greet() {
  // Politely.
  return { log: ["hello"] };
}
const graph = new StateGraph(S)
  // The first step.
  .addNode("greet", greet)
  .addNode("plain", plain) // the second
  .addEdge(START, "greet")
  // Always.
  .addEdge("greet", "plain")
  .compile();
console.log(await graph.invoke({}), unused);`),
    });
    expect(await importGraph("src/flow/index.ts", { cwd })).toMatchObject({
      files: ["specs/flow.ts"],
      diagnostics: [],
    });
    const spec = read(cwd, "specs/flow.ts");
    const kept = [
      "/** Says hello. */\nfunction greet() {\n  // Politely.",
      "// The first step.\n    greet,",
      "// the second\n    plain,",
      "// Always.\n    greet: 'plain'",
      "import '../src/env.js'\n",
      "import { plain } from '../src/plain.js'\n",
      "process.env.MODE = 'test'",
    ];
    for (const text of kept) expect(spec).toContain(text);
    expect(spec).not.toMatch(/unused|invoke/);
  });

  test("each difference is listed at its line", async () => {
    const cwd = makeProject({
      "a.ts": source(`
const child = new StateGraph(S).addNode("inner", () => ({ log: ["inner"] })).addEdge(START, "inner").compile();
export const graph = new StateGraph(S)
  .addNode("a", (s) => (s.log.length > 0 ? new Command({ goto: END }) : {}))
  .addNode("b", child)
  .addNode("c", () => ({}), { cachePolicy: true })
  .addNode("work", (word: any) => ({ log: [word] }))
  .addEdge(START, "a").addEdge(START, "b")
  .addEdge(["a", "b"], "c")
  .addConditionalEdges("c", (s) => s.log.map((word) => new Send("work", word)))
  .addConditionalEdges("work", () => (Math.random() < 0.5 ? "c" : END))
  .compile({ checkpointer: new MemorySaver() })
  .withConfig({ recursionLimit: 40 });`),
    });
    const { notes, diagnostics, files } = await importGraph("a.ts", { cwd });
    expect(files).toEqual(["specs/a.ts", "specs/a-b.ts", "specs/a/a.ts"]);
    expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
    const expected = [
      /^4 differs: this goto takes the place of the edge from "a"/,
      /^5 differs: "b" returns only its own writes to "log"/,
      /^6 differs: the option cachePolicy is left out/,
      /^6 added: "c" has limit: 40/,
      /^7 differs: the edge from "work" is followed even if nothing is sent/,
      /^7 added: "work" has limit: Infinity/,
      /^9 differs: "c" runs once no branch can still reach it/,
      /^11 differs: this router runs once for all the tasks/,
      /^12 decide: give the generated graph a graphc checkpointer/,
    ];
    const lines = notes.map(({ line, kind, message }) => `${line} ${kind}: ${message}`);
    for (const pattern of expected) expect(lines).toContainEqual(expect.stringMatching(pattern));
  });

  test("what cannot be translated fails the build, each with its reason", async () => {
    const cwd = makeProject({
      "a.ts": source(`
const up = () => new Command({ goto: "elsewhere", graph: Command.PARENT });
const ask = (question: string) => interrupt(question);
export const graph = new StateGraph(S)
  .addNode("up", up, { tracePolicy: {} })
  .addNode("peek", (_s, config) => ({ log: [String(config.runId)] }))
  .addNode("all", (s) => ({ log: s.log.map(ask) }))
  .addEdge(START, "up").addEdge("up", "peek").addEdge("peek", "all")
  .compile({ interruptBefore: process.env.CAREFUL ? ["peek"] : [] });`),
    });
    const { status, stdout } = graphc(cwd, "import", "a.ts");
    expect(status).toBe(1);
    expect(stdout).toContain("specs/a.ts does not pass check yet");
    const { diagnostics, outputs } = await build("specs", { cwd });
    expect(outputs).toEqual([]);
    const reasons = {
      2: "a subgraph cannot route its parent",
      5: "the option tracePolicy",
      6: "the config's runId",
      7: "ask needs the run",
      9: "this interruptBefore is not the same for every call",
    };
    for (const [line, reason] of Object.entries(reasons)) {
      expect(stdout).toContain(`a.ts:${line} todo: ${reason}`);
      expect(diagnostics.map(({ message }) => message).join("\n")).toContain(`TODO a.ts:${line}: ${reason}`);
    }
  });

  test("a change in place that no update plainly stands for is left for check to report", async () => {
    const cwd = makeProject({
      "a.ts": source(`
const note = (log: string[]) => log.push("noted");
const more = () => ({ log: ["more"] });
export const graph = new StateGraph(S)
  .addNode("twice", (s) => { s.log.push("a"); return { log: ["b"] }; })
  .addNode("helper", (s) => { s.log.push("a"); note(s.log); return {}; })
  .addNode("hidden", (s) => { s.log.push("a"); return more(); })
  .addEdge(START, "twice").addEdge("twice", "helper").addEdge("helper", "hidden")
  .compile();`),
    });
    const { diagnostics } = await importGraph("a.ts", { cwd });
    const found = diagnostics.filter(({ code }) => code === "state-mutation").map(({ message }) => message);
    for (const node of ["twice", "helper", "hidden"]) expect(found).toContain(`"${node}" changes "log" in place`);
  });

  test("a breakpoint in options that are chosen at run time is a todo", async () => {
    const cwd = makeProject({
      "a.ts": source(`
const options = process.env.CAREFUL ? { interruptBefore: ["pay" as const] } : undefined;
export const graph = new StateGraph(S).addNode("pay", () => ({})).addEdge(START, "pay").compile(options);`),
    });
    const { notes } = await importGraph("a.ts", { cwd });
    expect(notes.filter(({ kind }) => kind === "todo")).toMatchObject([
      { message: expect.stringContaining("interruptBefore") },
    ]);
  });

  test("--graph picks among several, and --out names the file or the folder", async () => {
    const cwd = makeProject({ "two.ts": source(`${graph("firstOne")}\n${graph("second")}`) });
    await expect(importGraph("two.ts", { cwd })).rejects.toThrow('--graph: "firstOne" or "second"');
    await expect(importGraph("two.ts", { cwd, graph: "third" })).rejects.toThrow('has no graph "third"');
    expect((await importGraph("two.ts", { cwd, graph: "firstOne", out: "my flows" })).files).toEqual([
      "my flows/first-one.ts",
    ]);
    expect((await importGraph("two.ts", { cwd, graph: "3", out: "x/y.ts" })).files).toEqual(["x/y.ts"]);
    expect(read(cwd, "x/y.ts")).toContain('["second"]');
  });

  test("if any file is in the way, none is written", async () => {
    const program = source(
      `${graph("child")}\nnew StateGraph(S).addNode("inner", child).addEdge(START, "inner").compile();`,
    );
    const cwd = makeProject({ "a.ts": program, "specs/a-inner.ts": "mine", "other/a": "mine" });
    await expect(importGraph("a.ts", { cwd })).rejects.toThrow("specs/a-inner.ts exists");
    await expect(importGraph("a.ts", { cwd, out: "a.ts" })).rejects.toThrow("a.ts exists");
    await expect(importGraph("a.ts", { cwd, out: "other" })).rejects.toThrow("cannot be written, so nothing was");
    expect(["specs", "other"].map((folder) => fs.readdirSync(path.join(cwd, folder)))).toEqual([["a-inner.ts"], ["a"]]);
    expect([read(cwd, "specs/a-inner.ts"), read(cwd, "a.ts")]).toEqual(["mine", program]);
  });

  test.each([
    ["missing.ts", "missing.ts cannot be read"],
    ["src", "src is a folder"],
    ["package.json", "not a TypeScript or JavaScript file"],
    ["src/none.ts", "there is no LangGraph graph"],
    ["src/dynamic.ts", "known only at run time"],
    ["src/broken.ts", "syntax error"],
  ])("%s is refused", async (file, reason) => {
    const cwd = makeProject({
      "src/none.ts": "export {};",
      "src/dynamic.ts": source(
        `new StateGraph(S).addNode(process.env.NAME!, () => ({})).addEdge(START, "a").compile();`,
      ),
      "src/broken.ts": source(`${graph("one")}\nconst = ;`),
    });
    await expect(importGraph(file, { cwd })).rejects.toThrow(reason);
    expect(fs.existsSync(path.join(cwd, "specs"))).toBe(false);
  });
});
