// What a module says of its nodes and loops is true, is text, and changes only with what it describes.
import fs from "node:fs";
import path from "node:path";
import { memoryCheckpointer, resume } from "graphc";
import { ts } from "ts-morph";
import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";

const routed = (router: string) => `export default state({
    n: value(0), kind: value<"x" | "y" | "z">("x"), list: append<number>(), plan: value({ done: false, "a b": 0 }), most: value(3),
  }).graph({ start: ${router}, nodes: { a: () => {}, b: () => {} }, edges: { a: "b", b: END } });`;
const COIN = "Math.random() < 0.5";
const CONDITIONS = {
  '(s) => (s.n >= 3 ? END : "a")': 'END if s.n >= 3, else "a"',
  [`(s) => (s.n >= 3 || ${COIN} ? END : "a")`]: 'END if s.n >= 3 || …, else "a"',
  [`(s) => (s.n >= 3 && ${COIN} ? END : "a")`]: 'END if s.n >= 3 && …, else "a"',
  [`() => (${COIN} ? END : "a")`]: undefined,
  [`(s) => (${COIN} ? END : s.n > 1 ? "a" : "b")`]: 'END if …, else "a" if s.n > 1, else "b"',
  '(s) => (s.kind === "x" ? END : s.kind === "y" ? "a" : "b")':
    'END if s.kind === "x", else "a" if s.kind === "y", else "b"',
  '(s) => (!(s.n < 3) ? END : "a")': 'END if !(s.n < 3), else "a"',
  '(s) => (s.list.length > 2 && !s.plan.done ? END : "a")': 'END if s.list.length > 2 && !s.plan.done, else "a"',
  '(s) => (2 * s.plan["a b"] + 1 > s.most ? END : "a")': 'END if 2 * s.plan["a b"] + 1 > s.most, else "a"',
  '{ route: (s) => s.n === 1, to: { true: ["a", "b"], false: END } }': '["a", "b"] if s.n === 1, else END',
};

const HOSTILE = [
  "*/ throw 1; /*",
  "a\nthrow 1",
  "a\u2028throw 1",
  "a\u202eb",
  "@ts-ignore",
  "@internal",
  "prettier-ignore",
];
const hostile = (text: string) => {
  const name = JSON.stringify(text);
  return `const inner = state({ [${name}]: sum(), text: value("") }).graph({ start: ${name},
      nodes: { [${name}]: () => ({ [${name}]: 1 }) },
      edges: { [${name}]: (s) => (s[${name}] /* \u202e @ts-nocheck */ >= 2 || s.text === ${name} ? END : ${name}) } });
    export default state({ [${name}]: sum() }).graph({ start: ${name}, nodes: { [${name}]: { graph: inner, limit: { max: 1, else: END } } }, edges: { [${name}]: ${name} } });`;
};

const counter = (before: string, body: string) => `${before}
  export default state({ n: sum(), note: value("") }).graph({ start: "a", nodes: { a: ${body} }, edges: { a: (s) => (s.n >= 3 ? END : "a") } });`;

const { graphs, folder } = await buildGraphs({
  ...Object.fromEntries(Object.keys(CONDITIONS).map((router, index) => [`routed${index}`, routed(router)])),
  ...Object.fromEntries(HOSTILE.map((text, index) => [`hostile${index}`, hostile(text)])),
  plain: counter("", "() => ({ n: 1 })"),
  edited: counter(
    "// A comment.\n\n\nconst log = console.log;",
    '(s) => { if (s.note === "x") log("x"); return { n: 1 }; }',
  ),
  parts: `export default state({ n: sum(), note: value("") }).graph({ start: ["a", "b"],
    nodes: {
      a: { run: (s) => (s.n > 1 ? goto("b", { note: "" }) : { n: 1 }), retry: { attempts: 2 }, onError: (s) => (s.note ? "c" : END) },
      b: () => {}, c: { run: () => {}, join: true, limit: 2 },
    },
    edges: { a: "c", b: "c", c: END } });`,
  adapted: `import { messages } from "graphc/langchain";
    export default state({ messages: messages(), ok: value(false) }).graph({ start: "a",
      nodes: { a: (_s, run) => ({ ok: run.interrupt<boolean>(Math.random()) }) }, edges: { a: END } });`,
} as Record<string, string>);
const textOf = (name: string) => fs.readFileSync(path.join(folder, `generated/${name}.ts`), "utf8");
/** The lines between two marks, with an `if` on one line however it was wrapped. */
const between = (text: string, from: string, to: string) =>
  text
    .split(from)[1]!
    .split(to)[0]!
    .trim()
    .replace(/\)\s+return/g, ") return")
    .split(/\n\s*/);

test.each(Object.entries(CONDITIONS).map((pair, index) => [...pair, index] as const))(
  "%s reads %s",
  (_, words, index) => {
    const lines = between(textOf(`routed${index}`), "case START:", "return");
    expect(lines).toEqual([words === undefined ? "" : `// ${words}`]);
  },
);

test("a node's case has all that is its own", () => {
  expect(between(textOf("parts"), 'case "a":', "break;")).toEqual([
    "// writes n, note; at most 2 attempts",
    'if (phase === "run") return guarded(run, nodes.a, (run) => nodes.a.run(s, run));',
    '// "b" if s.n > 1, else its edge',
    'if (phase === "goto") return one(given, ["b"]);',
    '// "c" if s.note, else END',
    'if (phase === "onError") return one(nodes.a.onError(s, run), ["c", END]);',
    'if (phase === "edge") return "c";',
  ]);
  expect(between(textOf("parts"), 'case "c":', 'if (phase === "run")')).toEqual([
    "// writes nothing",
    "// waits while one of these can still arrive",
    'if (phase === "join") return ["a", "b"];',
    'if (phase === "limit") return { max: 2 };',
  ]);
});

test("the reason for a bound stands beside it", () => {
  expect(between(textOf("plain"), "enforces.", "export const bounds")).toEqual([
    '* "a" → "a" ends by `s.n >= 3`, since "n" moves toward it on each lap.',
    "*/",
  ]);
});

test("an edit that changes no write and no route leaves the module alone", () => {
  expect(textOf("edited").replaceAll("edited", "plain")).toBe(textOf("plain"));
});

test.each(HOSTILE.map((text, index) => [text, `hostile${index}`]))("%j stays text", async (text, name) => {
  const module = textOf(name);
  const comments = new Set<string>();
  const visit = (node: ts.Node) => {
    for (const find of [ts.getLeadingCommentRanges, ts.getTrailingCommentRanges])
      for (const { pos, end } of find(module, node.pos) ?? []) comments.add(module.slice(pos, end));
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile("module.ts", module, ts.ScriptTarget.Latest));
  const all = [...comments].join("\n");
  for (const words of ["// writes ", "ends by the limit", "ends by `s[", "// END if "]) expect(all).toContain(words);
  expect(all).not.toMatch(/@\w|^[\s/*]*prettier-ignore/m);
  expect(module).not.toMatch(/[\u2028\u202e]/);
  expect(await graphs[name].invoke({})).toEqual({ [text]: 2 });
});

test("under an adapter, the mark of a node that asks is of the spec's own function", async () => {
  const [load, spec] = graphs.adapted["~parts"];
  expect(load().byOrder.a[1]).toBe(spec.nodes.a);
  const graph = graphs.adapted.with({ checkpointer: memoryCheckpointer(), thread: "t" });
  await graph.invoke({});
  expect(await graph.invoke(resume(true))).toEqual({ messages: [], ok: true });
});
