// What `against` finds in each kind of change.
import { check } from "graphc/compiler";
import { expect, test } from "vitest";
import { execute, tsconfig } from "../cli/support.js";
import { makeProject, specFiles, writeFiles } from "../support/project.js";

const graph = (fields: string, migrate = "", rest = 'start: "a", nodes: { a: () => {} }, edges: { a: END }') =>
  `export default state({ ${fields} }).graph({ ${migrate && `migrate: { ${migrate} },`}\n${rest} });`;
const typed = (type: string, declarations = "") => `${declarations}\n${graph(`x: value<${type}>()`)}`;
const line = (nodes: string, edges: string, fields = "", migrate = "") =>
  graph(fields, migrate, `start: "a", nodes: { ${nodes} }, edges: { ${edges} }`);
const asking = (body: string) => line(`a: async (_, run) => { ${body}; }`, "a: END");
const sending = (type: string, payload: string) =>
  graph("", "", `start: () => send("a", ${payload}), nodes: { a: { each: (_: ${type}) => {} } }, edges: { a: END }`);
const fork = (fields: string, update: string, migrate = "") =>
  graph(fields, migrate, `start: ["a", "b"], nodes: { a: () => (${update}), b: () => {} }, edges: { a: END, b: END }`);
const around = (child: string, fields = "", migrate = "") =>
  `${child.replace("export default", "const child =")}\n${line("a: { graph: child }", "a: END", fields, migrate)}`;
const calling = (child: string) =>
  `${child.replace("export default", "const child =")}\n${asking("await run.call(child, {})")}`;

const paying = (rules: string, routes: string) =>
  graph("", "", `nodes: { a: () => {}, b: () => {}, pay: () => {} }, ${routes}, rules: { ${rules} }`);
const [RULE, ASKED] = ['pay: { after: "a" }', 'start: "a", edges: { a: "b", b: "pay", pay: END }'];

const AB = "a: () => {}, b: () => {}";
const NOTED = ['a: () => ({ x: "" }), b: (s) => void s.x.length', 'a: "b", b: END', "x: value<string>()"] as const;
const JOINED = `x: reducer((all: string, one: string) => all + one, "")`;
const IGNORE = "\n// graphc-ignore breaks-threads: none is open\n";
const RECOVERS = line("a: { run: () => {}, onError: END }", "a: END");

/** The spec before and after, and some words of each finding. One that starts with `?` is a warning. */
const CASES: Record<string, [string, string, ...string[]]> = {
  "rule added": [paying("", ASKED), paying(RULE, ASKED), '?stands at "b" or "pay" may fail this new rule'],
  "rule kept": [paying(RULE, ASKED), paying(RULE, ASKED)],
  "rule dropped": [paying(RULE, ASKED), paying("", ASKED)],
  "rule kept, and a node moved behind its approval": [
    paying(RULE, 'start: "b", edges: { b: "a", a: "pay", pay: END }'),
    paying(RULE, ASKED),
    '?stands at "b" may fail the rule',
  ],
  "rule kept, and its approval renamed": [
    paying(RULE, ASKED),
    paying(RULE, `migrate: { nodes: { old: "a" } }, ${ASKED}`).replaceAll(/\ba\b/g, "ask").replace("old:", "a:"),
  ],
  "field gone": [graph("x: value(0)"), graph("y: value(0)"), "state: (old) => ({ y: old.x })"],
  "field renamed": [graph("x: value(0)"), graph("y: value(0)", "state: ({ x, ...rest }) => ({ ...rest, y: x })")],
  "field dropped": [graph("x: value(0)"), graph("", "version: 1, state: () => ({})")],
  "field left": [graph("x: value(0)"), graph("y: value(0)", "state: (old) => ({ ...old, y: 1 })"), 'leaves "x"'],
  "field spread and moved": [graph("x: value(0)"), graph("y: value(0)", "state: (old) => ({ ...old, y: old.x })")],
  "field renamed and retyped": [
    graph("x: value(0)"),
    graph('y: value("")', "state: (old) => ({ y: old.x })"),
    'holds in "x" does not fit the type of "y"',
  ],
  "field kind": [graph("x: value(0)"), graph("x: sum()"), "as value(), and it is now sum()"],
  "field added": [graph(""), graph("x: value(0), y: value<string>()")],
  "type converted": [graph("x: value(0)"), graph('x: value("")', "version: 1, state: (old) => ({ x: String(old.x) })")],
  "type converted in place": [
    graph("x: value({ a: 0 })"),
    graph("x: value({ a: 0, b: 0 })", "version: 1, state: (old) => { old.x.b = 1; return old; }"),
  ],
  "type overlooked": [
    graph("x: value(0)"),
    graph('x: value("")', "version: 1, state: (old) => ({ ...old })"),
    "was number, and is string",
  ],
  "type converted for others": [
    graph("x: value(0)", "version: 1"),
    graph('x: value("")', "version: 2, state: (old, from) => (from < 1 ? { x: String(old.x) } : {})"),
    "was number",
  ],
  "state skipped": [
    graph("x: value(0)"),
    graph("x: value(0)", "state: (old) => ({ x: old.x * 100 })"),
    "migrate: { version: 1, state",
  ],
  "state skipped at one version": [
    graph("x: value(0)", "version: 2"),
    graph("x: value(0)", "version: 2, state: () => ({ x: 1 })"),
    "version: 3",
  ],
  "state changed for others": [
    graph("x: value(0)", "version: 2"),
    graph("x: value(0)", "version: 2, state: (_, from) => (from < 2 ? { x: 1 } : {})"),
  ],
  "state run again": [
    graph("x: value(0)", "version: 1, state: (old) => ({ x: old.y })"),
    graph("x: value(0)", "version: 2, state: (old) => ({ x: old.y })"),
    'gives "x" no value',
  ],
  "state not followed": [
    graph("x: value(0)"),
    `declare const made: () => {};\n${graph('x: value("")', "version: 1, state: made")}`,
    "?cannot be followed",
  ],
  "version not constant": [
    graph("x: value(0)"),
    `declare const version: number;\n${graph("x: value(0)", "version, state: () => ({ x: 1 })")}`,
    "?cannot be followed",
  ],
  "version lowered": [graph("", "version: 2"), graph(""), "has version 2, and cannot be opened by version 0"],

  widened: [
    typed('{ a: "x"; b: readonly [1, 2]; c: Date; d: Set<1> }'),
    typed("{ a: string; b: number[]; c: Date | null; d: Set<number>; e?: 1 }"),
  ],
  narrowed: [typed('"a" | "b"'), typed('"a"'), 'can be "b"'],
  "property added": [
    typed("T", "interface T { a: { b: 1 }[] }"),
    typed("T", "interface T { a: { b: 1; c: string }[] }"),
    "`a[].c` in the saved value can be missing",
  ],
  "no longer optional": [typed("{ a?: 1 }"), typed("{ a: 1 }"), "`a`"],
  "enum grown": [typed("E", 'enum E { A = "a" }'), typed("F", 'enum F { A = "a", B = "b" }')],
  "enum renumbered": [typed("E", "enum E { A = 1 }"), typed("E", "enum E { A = 2 }"), "can be 1"],
  "recursive kept": [typed("T", "type T = { next: T[]; v: 1 }"), typed("U", "type U = { next: U[]; v: number }")],
  "recursive changed": [typed("T", "type T = { next: T[]; v: 1 }"), typed("T", "type T = { next: T[]; v: 2 }"), "`v`"],
  "union split": [typed('{ kind: "a" | "b" }'), typed('{ kind: "a" } | { kind: "b" }')],
  record: [typed("Record<string, number>"), typed("Record<string, string>"), "`[]`"],
  map: [typed("Map<string, number>"), typed("Map<number, number>"), "must now be number"],
  "text to Date": [typed("string"), typed("Date"), "must now be Date"],
  "tuple grown": [typed("[1]"), typed("[1, 2]"), "a tuple of 2"],
  branded: [typed("string"), typed('string & { brand: "id" }')],
  "unknown narrowed": [typed("unknown"), typed("number"), "can be unknown"],

  "new field read": [line(AB, NOTED[1]), line(...NOTED), 'can read "x" unset'],
  "new field given": [line(AB, NOTED[1]), line(...NOTED, 'version: 1, state: () => ({ x: "" })')],
  "old field read": [line(AB, NOTED[1], NOTED[2]), line(...NOTED), "old.x ?? …"],
  "old field written": [line('a: () => ({ x: "" }), b: () => {}', NOTED[1], NOTED[2]), line(...NOTED)],

  "node gone": [
    line(AB, 'a: "b", b: END'),
    line("a: () => {}, c: () => {}", 'a: "c", c: END'),
    'migrate: { nodes: { b: "c" } }',
  ],
  "node renamed": [
    line(AB, 'a: "b", b: END'),
    line("a: () => {}, c: () => {}", 'a: "c", c: END', "", 'nodes: { b: "c" }'),
  ],
  "node added": [graph(""), line(AB, 'a: "b", b: END')],
  "node kind": [graph(""), sending("number", "1"), "as a function, and that is now an `each` node"],
  "asking node to subgraph": [asking('run.interrupt("q")'), around(graph("")), "is now a subgraph"],
  "plain node to subgraph": [graph(""), around(graph(""))],
  "onError lost": [RECOVERS, graph(""), "no longer has an `onError`"],
  "goto lost": [
    line('a: () => goto("b"), b: () => {}', "b: END"),
    line(AB, 'a: "b", b: END'),
    'a goto from "a" to "b"',
  ],
  "edge lost": [graph(""), line("a: () => goto(END)", ""), 'the edge of "a"'],
  sequential: [fork("", "{}"), line(AB, 'a: "b", b: END'), "now runs one at a time"],
  "branches in line": [fork("", "{}"), line(AB, 'a: ["b"], b: END'), "at once, which the graph no longer allows for"],
  payload: [sending("number", "1"), sending("{ id: number }", "{ id: 1 }"), 'a payload that "a" no longer takes'],
  "payload sent as any": [sending("number", 'JSON.parse("1")'), sending("string", '""'), "a payload"],
  "payload that was sent": [
    sending("{ a: number }", "{ a: 1, b: 1 }"),
    sending("{ a: number; b: number }", "{ a: 1, b: 1 }"),
  ],
  answer: [asking('run.interrupt<boolean>("q")'), asking('run.interrupt<{ ok: boolean }>("q")'), "an answer to what"],
  "question removed": [
    asking('run.interrupt<boolean>("q"); run.interrupt<string>("r")'),
    asking('run.interrupt<string>("r")'),
  ],
  result: [asking('await run.once("k", async () => 1 + 1)'), asking('await run.once("k", () => [1])'), 'once("k")'],
  "write with no version": [
    fork("x: sum()", "{ x: 1 }"),
    fork("y: sum()", "{}", "state: (old) => ({ y: old.x * 2 })"),
    "with a version, writes are converted too",
  ],
  "write with a version": [
    fork("x: sum()", "{ x: 1 }"),
    fork("y: sum()", "{}", "version: 1, state: (old) => ({ y: old.x * 2 })"),
  ],
  "write to a reducer": [
    fork(JOINED, '{ x: "a" }'),
    fork(JOINED, "{}", "version: 1, state: (old) => ({ x: old.x.trim() })"),
    "cannot convert",
  ],
  "write type": [
    fork(JOINED, '{ x: "a" }'),
    fork(JOINED.replace("one: string", "one: number"), "{}"),
    "no longer takes",
  ],

  "in a subgraph": [around(graph("x: value(0)")), around(graph('x: value("")')), "was number"],
  "in a call": [calling(graph("x: value(0)")), calling(graph("")), 'the field "x", which is gone'],
  "copy in a subgraph": [
    around(graph("x: value(0)"), "x: value(0)"),
    around(graph("x: value(0)"), "x: value(0)", "version: 1, state: (old) => ({ x: old.x * 2 })"),
    "has a copy",
  ],

  ignored: [RECOVERS, line(`${IGNORE}a: () => {}`, "a: END")],
  "ignored before": [
    line(`${IGNORE}a: { run: () => {}, onError: END }`, "a: END"),
    line(`${IGNORE}a: () => {}`, "a: END"),
    "for an earlier change",
  ],
  "ignored though coverable": [graph("x: value(0)"), graph(`${IGNORE}x: value("")`), "does not silence"],
  "did not compile": [
    "export default state({}).graph({",
    graph(""),
    "?does not compile as it is at HEAD, so it is not compared",
  ],
};

const fileOf = (name: string) => name.replaceAll(" ", "-");
const filesAt = (side: 0 | 1) =>
  specFiles(Object.fromEntries(Object.entries(CASES).map(([name, one]) => [fileOf(name), one[side]])));
const cwd = makeProject({ ...filesAt(0), "tsconfig.json": tsconfig(), ".gitignore": "node_modules" });
for (const args of ["init", "add --all", "commit -m old"]) await execute(cwd, "git", args.split(" "));
writeFiles(cwd, filesAt(1));
const report = await check("specs", { cwd, against: "HEAD" });

test.each(Object.entries(CASES))("%s", (name, [, , ...expected]) => {
  const file = `specs/${fileOf(name)}.ts`;
  const found = report.diagnostics
    .filter((one) => one.file === file)
    .map(({ code, severity, message, label, notes = [], help }) => ({
      code,
      severity,
      text: [message, label, ...notes, help].join("\n"),
    }));
  expect(found).toEqual(
    expected.map((words) => ({
      code: "breaks-threads",
      severity: words.startsWith("?") ? "warning" : "error",
      text: expect.stringContaining(words.replace(/^\?/, "")),
    })),
  );
  expect(report.graphs.some((one) => one.file === file)).toBe(found.every(({ severity }) => severity === "warning"));
});
