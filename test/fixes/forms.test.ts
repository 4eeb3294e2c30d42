// Fixes for each way of writing a spec, in a project that forbids unused names.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { tryFixes } from "./try-fixes.js";

process.env.GRAPHC_DEBUG = "1";

const DSL = ["append", "END", "goto", "overwrite", "send", "state", "sum", "value"];
const STATE = `import { append, state, sum, value } from "graphc";
export const S = state({ log: append<string>(), n: sum(), done: value(false) }).context<{
  ask(text?: string): Promise<number>;
  texts: string[];
}>();`;

/** With the imports that it uses, unless it has its own. */
function source(text: string) {
  if (/from ["']graphc["']/.test(text)) return text;
  const names = DSL.filter((name) => new RegExp(`(?<![\\w"'])${name}\\b(?! =)`).test(text));
  const dsl = names.length > 0 ? `import { ${names.join(", ")} } from "graphc";\n` : "";
  return dsl + (/\bS\./.test(text) ? 'import { S } from "../../state.js";\n' : "") + text;
}
const graph = (nodes: string, edges: string, top = "", more = "") =>
  `${top}\nexport default S.graph({ start: "a", nodes: ${nodes}, edges: ${edges}${more} });\n`;
const loop = (nodes: string, top?: string) => graph(nodes, '{ a: (s) => (s.done ? END : "a") }', top);
const single = (node: string, top?: string) => graph(`{ a: ${node} }`, "{ a: END }", top);
const asking = (body: string, top?: string) => single(`async (_s, run) => { ${body} }`, top);
const LIMIT = "limit: { max: 10, else: END }";
const S = 'import { S } from "../../state.js";';
const SDK = 'import { generateText } from "ai";\nimport { inRun } from "graphc/ai";';
const GENERATE = 'await generateText({ model: inRun(run, "openai/gpt-5"), prompt: "q" })';

type Files = string | Record<string, string>;

/** Each spec, and what its first fix leaves in the source. That must then be clean. */
const FIXABLE: Record<string, [Files, string]> = {
  arrow: [loop("{ a: () => {} }"), `{ a: { ${LIMIT}, run: () => {} } }`],
  method: [loop("{ a() {} }"), `{ a: { ${LIMIT}, run() {} } }`],
  "async-method": [loop('{ async "a"(s) { void s.n; } }'), `{ "a": { ${LIMIT}, async run(s) { void s.n; } } }`],
  shorthand: [loop("{ a }", "const a = () => {};"), `{ a: { ${LIMIT}, run: a } }`],
  identifier: [loop("{ a: work }", "function work() {}"), `{ a: { ${LIMIT}, run: work } }`],
  options: [loop("{ a: { run() {} } }"), `{ a: { run() {}, ${LIMIT} } }`],
  "named-options": [loop("{ a }", "const a = { run() {} };"), `{ a: { ...a, ${LIMIT} } }`],
  "made-options": [loop("{ a: make() }", "const make = () => ({ run() {} });"), `{ a: { ...make(), ${LIMIT} } }`],
  "unset-limit": [loop("{ a: { limit: undefined, run() {} } }"), `{ a: { ${LIMIT}, run() {} } }`],
  "computed-key": [loop("{ [A]: () => {} }", 'const A = "a";'), `{ [A]: { ${LIMIT}, run: () => {} } }`],
  "own-object": [loop("nodes", "const nodes = { a: () => {} };"), `const nodes = { a: { ${LIMIT}, run: () => {} } };`],
  "shared-object": [
    { spec: loop("nodes", 'import { nodes } from "./lib.js";'), lib: "export const nodes = { a: () => {} };" },
    `nodes: { ...nodes, a: { ${LIMIT}, run: nodes.a } }`,
  ],
  "shared-spread": [
    { spec: loop("{ ...all }", 'import { all } from "./lib.js";'), lib: "export const all = { a: { run() {} } };" },
    `{ ...all, a: { ...all.a, ${LIMIT} } }`,
  ],
  "made-nodes": [
    { spec: loop("make()", 'import { make } from "./lib.js";'), lib: "export const make = () => ({ a() {} });" },
    `import { END } from "graphc";\nexport const make = () => ({ a: { ${LIMIT}, run() {} } });`,
  ],
  factory: [
    {
      lib: loop("{ a: work }").replace("export default", "export const make = (work: () => void) =>"),
      one: 'import { make } from "./lib.js";\nexport default make(() => {});',
      two: 'import { make } from "./lib.js";\nexport default make(() => void 0);',
    },
    `{ a: { ${LIMIT}, run: work } }`,
  ],
  subgraph: [
    loop("{ a: { graph: child } }", 'const child = S.graph({ start: "x", nodes: { x() {} }, edges: { x: END } });'),
    `{ graph: child, ${LIMIT} }`,
  ],
  "two-loops": [
    graph("{ a() {}, b() {} }", '{ a: (s) => (s.done ? "b" : "a"), b: (s) => (s.n > 0 ? "b" : s.done ? "a" : END) }'),
    `{ a: { ${LIMIT}, run() {} }, b: { ${LIMIT}, run() {} } }`,
  ],
  "owed-node": [
    graph(
      "{ a() {}, b() {} }",
      '{ a: (s) => (s.done ? "b" : "a"), b: END }',
      "",
      ', rules: { a: { followedBy: "b" } }',
    ),
    "{ a: { limit: 10, run() {} }",
  ],
  comments: [
    loop("{ a: {\n\t\t// why\n\t\trun() {} // how\n\t} }"),
    `{\n\t\t// why\n\t\trun() {}, // how\n\t\t${LIMIT}\n\t}`,
  ],
  windows: [
    `\uFEFF${source(loop('{ /* 😀 */ a: {\n  run() { void "😀"; },\n} }'))}`.replaceAll("\n", "\r\n"),
    `  run() { void "😀"; },\r\n  ${LIMIT},\r\n}`,
  ],
  "name-taken": [
    `import { goto } from "graphc";\n${S}\nexport const END = 1;${graph('{ a: () => goto("a") }', "{}")}`,
    'import { END as END2, goto } from "graphc";',
  ],
  renamed: [
    `import { END as STOP } from "graphc";\n${S}${graph("{ a() {} }", '{ a: (s) => (s.done ? STOP : "a") }')}`,
    "else: STOP }",
  ],
  namespace: [`import * as g from "graphc";\n${S}${graph('{ a: () => g.goto("a") }', "{}")}`, "else: g.END }"],
  "types-only": [
    `import { S } from '../../state.js'\nimport type { Run } from 'graphc' // types${graph("{ a(_s, _run: Run) {} }", "{}")}`,
    "// types\nimport { END } from 'graphc'\n",
  ],
  join: [
    graph("{ a() {}, b() {}, c: { join: false, run() {} } }", '{ a: ["b", "c"], b: "c", c: END }'),
    "c: { join: true, run() {} }",
  ],
  "odd-name": [graph(`{ a() {}, 'it\\'s "b"\\n'() {} }`, `{ a: 'it\\'s "b"\\n' }`), String.raw`"it's \"b\"\n": END }`],
  prototype: [graph('{ a() {}, ["__proto__"]() {} }', '{ a: "__proto__" }'), '["__proto__"]: END }'],
  "named-edges": [
    graph("{ a() {}, b() {} }", "edges", 'const edges = { a: "b" } as const;'),
    "edges: { ...edges, b: END }",
  ],
  "lost-node": [graph("{ a() {}, b() {} }", "{ a: END }"), '{ a: "b", b: END }'],
  "end-as-text": [graph("{ a() {} }", "{ a: '__END__' }"), "{ a: END }"],
  "unused-row": [
    graph("{ a() {} }", '{ a: { route: () => "x" as const, to: {\n  y: END,\n  x: END, // kept\n} } }'),
    "to: {\n  x: END, // kept\n}",
  ],
  quotes: [graph(`{ a() {}, "it's"() {} }`, `{ a: 'its', "it's": END }`), String.raw`a: 'it\'s'`],
  template: [graph("{ a() {}, next() {} }", "{ a: `nxet`, next: END }"), "a: `next`"],
  "in-a-helper": [
    {
      spec: single("work", 'import { work } from "./lib.js";'),
      lib: "export const work = () => ({ n: 1, dnoe: true });",
    },
    "{ n: 1, done: true }",
  ],
  "beside-a-spread": [single("() => ({ ...one, dnoe: true })", "const one = { n: 1 };"), "{ ...one, done: true }"],
  option: [single("{ run() {}, retry: { atempts: 2 } }"), "{ attempts: 2 }"],
  "graph-key": [single("() => {}").replace("edges", "edgse"), "edges: {"],
  max: [single("{ max: 2, run() {} }"), "{ limit: 2, run() {} }"],
  read: [single("({ dnoe }) => ({ done: !dnoe })"), "({ done: dnoe })"],
  import: [`import { END } from "graphc";\n${S}${single("() => goto(END)")}`, "{ END, goto }"],
  "echo-last-use": [single('(s) => ({ log: [...s.log, /* new */ "x"] })'), '(_s) => ({ log: [/* new */ "x"] })'],
  "echo-taken-apart": [single("({ n }) => ({ n: n + 1 })"), "({ n }) => ({ n: overwrite(n + 1) })"],
  "echo-of-all": [single("(s) => ({\n  ...s,\n  done: !s.done,\n})"), "({\n  done: !s.done,\n})"],
  "overwrite-hidden": [
    `import { END } from "graphc";\n${S}${single("() => { const overwrite = 1; return { n: overwrite, log: [] }; }")}`,
    "log: overwrite2([])",
  ],
  "goto-in-router": [graph("{ a() {} }", "{ a: () => goto(END) }"), 'import { END } from "graphc"'],
  "once-not-async": [
    single("(_s, run) => { const n = Math.random(); run.interrupt(n); return { n }; }"),
    'async (_s, run) => { const n = await run.once("n", () => Math.random());',
  ],
  "once-twice": [
    asking(
      "const x = await run.context.ask(), y = await run.context.ask(); run.interrupt([x, y]); return { n: x + y };",
    ),
    'run.once("x", () => run.context.ask()), y = await run.once("y", () => run.context.ask());',
  ],
  "once-key-taken": [
    asking('await run.once("n", () => 1); const n = await run.context.ask(); run.interrupt(n); return { n };'),
    'run.once("n2", ',
  ],
  "once-of-a-part": [
    asking(`const text = (${GENERATE}).text; run.interrupt(text); return { log: [text] };`, SDK),
    `await run.once("text", async () => (${GENERATE}).text);`,
  ],
  "once-taken-apart": [
    asking(`const { text } = ${GENERATE}; run.interrupt(text); return { log: [text] };`, SDK),
    `await run.once("text", async () => { const { text } = ${GENERATE}; return { text }; });`,
  ],
  "in-run-method": [
    graph(`{ async a() { ${GENERATE.replace(/inRun\(run, (.*?)\)/, "$1")}; } }`, "{ a: END }", SDK.split("\n")[0]),
    'async a(_s, run) { await generateText({ model: inRun(run, "openai/gpt-5")',
  ],
  interrupt: [
    single(
      '() => ({ done: interrupt<string, boolean>("Go on?") })',
      'import { interrupt } from "@langchain/langgraph";',
    ),
    '(_s, run) => ({ done: run.interrupt<boolean>("Go on?") })',
  ],
  "in-a-subgraph": [
    {
      a: single("() => ({ n: 1, dnoe: true })"),
      b: single("{ graph: child }", 'import child from "./a.js";'),
    },
    "done: true",
  ],
  "in-an-export": [single("work", "const work = () => ({ n: 1, dnoe: true });\nexport { work };"), "done: true"],
  "without-execute": [
    `import { generateText, tool } from "ai";
    import { END, state } from "graphc";
    import { inRun, messages, toolNode } from "graphc/ai";
    import { z } from "zod";
    const tools = { pay: tool({ inputSchema: z.object({}), execute: async () => "Paid." }) };
    export default state({ messages: messages() }).graph({
      start: "a",
      nodes: {
        async a(_s, run) { ${GENERATE.replace(" }", ", tools }")}; ${GENERATE.replace(" }", ", tools: tools }")}; },
        b: toolNode(tools, { approve: { pay: true } }),
      },
      edges: { a: "b", b: END },
    });`,
    "tools: withoutExecute(tools) }",
  ],
  ignore: [single("() => ({ log: [] }) /* graphc-ignore no-op-wrte: later */"), "graphc-ignore no-op-write: later"],
  "named-export": [single("() => {}").replace("default", "const flow ="), "\nexport default flow;\n"],
};

/** Each spec, and the code that has no fix there. */
const UNFIXABLE: Record<string, [Files, string]> = {
  "method-with-this": [loop("{ a() { void this; } }"), "unbounded-loop"],
  instance: [loop("{ a: new Work() }", "class Work { run() {} }"), "unbounded-loop"],
  generated: [`// @generated\n${source(loop("{ a() {} }"))}`, "unbounded-loop"],
  "handed-nodes": [
    `const make = <N extends string>(start: N, nodes: Record<N, () => void>) => S.graph({ start, nodes });
    export default make("a", { a() {} });`,
    "dead-end",
  ],
  "two-slips": [single("() => ({ n: 1, dnoe: true, doen: false })"), "unknown-field"],
  "slip-in-a-type": [single("(): { n: number; dnoe: boolean } => ({ n: 1, dnoe: true })"), "unknown-field"],
  "slip-in-a-result": [graph("{ a() {}, next() {} }", '{ a: (): "nxet" => "nxet", next: END }'), "unknown-node"],
  "typed-update": [single("(): { log: string[] } => ({ log: [] })"), "no-op-write"],
  "overwrite-in-parallel": [
    graph('{ a() {}, b: () => ({ log: [] }), c: () => ({ log: ["c"] }) }', '{ a: ["b", "c"], b: END, c: END }'),
    "no-op-write",
  ],
  "sorted-in-place": [single("(s) => { s.log.sort(); }"), "state-mutation"],
  "once-in-a-loop": [
    asking(
      "let n = 0; for (const text of run.context.texts) n += await run.context.ask(text); run.interrupt(n); return { n };",
    ),
    "unstable-question",
  ],
  "once-in-a-helper": [
    asking(
      "const n = (await get(run)) + (await get(run)); run.interrupt(n); return { n };",
      'const get = async (run: import("graphc").RunOf<typeof S>) => await run.context.ask(String(S.fields));',
    ),
    "unstable-question",
  ],
  "once-of-an-instance": [
    asking(`const all = ${GENERATE}; run.interrupt(all.text); return { log: [all.text] };`, SDK),
    "unstable-question",
  ],
};

const SAFE = [
  "end-as-text",
  "quotes",
  "template",
  "beside-a-spread",
  "option",
  "graph-key",
  "read",
  "import",
  "in-run-method",
  "in-a-subgraph",
];

const compilerOptions = { strict: true, module: "nodenext", noUnusedLocals: true, noUnusedParameters: true };
const files = Object.entries({ ...FIXABLE, ...UNFIXABLE }).flatMap(([name, [given]]) =>
  Object.entries(typeof given === "string" ? { spec: given } : given).map(([file, text]) => [
    `specs/${name}/${file}.ts`,
    source(text),
  ]),
);
const cwd = makeProject({
  ...Object.fromEntries(files),
  "state.ts": STATE,
  "tsconfig.json": JSON.stringify({ compilerOptions }),
});
const folderOf = (file: string) => path.posix.dirname(file);
const { diagnostics, tried } = await tryFixes(cwd, ["specs"], folderOf);

test.each(Object.entries(FIXABLE))("the fix of %s", (name, [, mended]) => {
  const own = tried.filter(({ diagnostic }) => folderOf(diagnostic.file) === `specs/${name}`);
  expect(own.flatMap(({ faults }) => faults)).toEqual([]);
  const found = diagnostics.filter(({ file }) => folderOf(file) === `specs/${name}`).map(({ message }) => message);
  expect(own.map(({ texts }) => texts.join()).join("\n"), found.join()).toContain(mended);
  const { fix, left } = own.find(({ texts }) => texts.join().includes(mended))!;
  expect(left).toEqual([]);
  expect(fix.safe).toBe(SAFE.includes(name));
});

test.each(Object.entries(UNFIXABLE))("there is no fix for %s", (name, [, code]) => {
  const found = diagnostics.filter((one) => folderOf(one.file) === `specs/${name}` && one.code === code);
  expect(found, fs.readFileSync(path.join(cwd, `specs/${name}/spec.ts`), "utf8")).not.toEqual([]);
  expect(found.flatMap(({ fixes = [] }) => fixes)).toEqual([]);
});
