// A field with no initial value that is added while a thread waits.
import fs from "node:fs";
import path from "node:path";
import { resume } from "graphc";
import { expect, test } from "vitest";
import { failure } from "../runtime/support.js";
import { buildGraphs } from "../support/project.js";
import { onThreads } from "./support.js";

const NODES = {
  ask: `(_, run) => void run.interrupt("q")`,
  write: `() => ({ note: "n" })`,
  read: "(s) => ({ seen: s.note.length })",
};
const NOTE = "note: value<string>(),";

/** Each node that an edge starts from does nothing, unless `nodes` says what it does. */
function spec(edges: Record<string, string>, nodes: Record<string, string> = {}, fields = NOTE, rest = "") {
  const { start, ...others } = edges;
  const all = Object.keys(others).map((name) => `${name}: ${{ ask: NODES.ask, ...nodes }[name] ?? "() => {}"}`);
  return `state({ seen: value(0), amount: value(5), ${fields} }).graph({ start: ${start}, ${rest}
    nodes: { ${all.join(", ")} }, edges: { ${Object.entries(others)
      .map((edge) => edge.join(": "))
      .join(", ")} } })`;
}
const { write, read } = NODES;
const LINE = { start: '"a"', a: '"ask"', ask: '"b"', b: '"c"', c: "END" };
const FORK = { start: '["a", "ask"]', a: '"b"', b: '"b2"', b2: '"join"', ask: '"c"', c: '"join"', join: "END" };
const joined = (run = "() => {}") => `{ join: true, run: ${run} }`;
const around = (child: string, nodes: Record<string, string>, fields = NOTE) =>
  spec({ start: '"p"', p: '"sub"', sub: '"q"', q: "END" }, { sub: `{ graph: ${child} }`, ...nodes }, fields);
const calling = (child: string) =>
  `(() => { const child = ${child}; return ${spec({ start: '"p"', p: "END" }, { p: "async (_, run) => void (await run.call(child, {}))" }, "")}; })()`;

const SPECS = {
  line: spec(LINE, {}, ""),
  passed: spec(LINE, { a: write, c: read }),
  input: spec(LINE, { c: read }, NOTE, 'input: ["note"],'),
  router: spec({ ...LINE, b: '(s) => (s.note.length > 0 ? "c" : END)' }, { a: write }),
  output: spec(LINE, { a: write }, NOTE, 'output: ["note"],'),
  ahead: spec(LINE, { b: write, c: read }),
  unread: spec(LINE, { a: write }),
  behind: spec({ ...LINE, start: '"first"', first: '"a"' }, { first: write, a: read }),
  given: spec(LINE, { a: write, c: read }, NOTE, 'migrate: { state: () => ({ note: "old" }) },'),
  flagged: spec(
    LINE,
    { a: '() => ({ note: "n", has: true })', c: "(s) => ({ seen: s.has ? s.note.length : -1 })" },
    `${NOTE} has: value(false)`,
  ),
  large: spec({ ...LINE, b: '(s) => (s.amount > 100 ? "c" : END)' }, { a: write, c: read }),
  small: spec({ ...LINE, b: '(s) => (s.amount <= 100 ? "c" : END)' }, { a: write, c: read }),
  spent: spec({ ...LINE, b: '"b"' }, { b: `{ limit: { max: 2, else: "c" }, run: ${write} }`, c: read }),
  fork: spec(FORK, { join: joined() }, ""),
  forkPassed: spec(FORK, { a: write, join: joined(read) }),
  forkJoined: spec(FORK, { b2: write, join: joined(read) }),
  forkInTime: spec(FORK, { ask: `(_, run) => ({ note: run.interrupt<string>("q") })`, b: read, join: joined() }),
  forkAdded: spec({ ...FORK, start: '["a", "ask", "more"]', more: '"join"' }, { more: write, join: joined(read) }),
  sub: around(spec(LINE, {}, ""), {}, ""),
  subPassed: around(spec(LINE, { a: write }), { q: read }),
  subAhead: around(spec(LINE, { b: write }), { q: read }),
  subUntaken: around(spec(LINE, { a: write }), { q: "(s) => ({ seen: s.amount > 100 ? s.note.length : -1 })" }),
  subTaken: around(spec(LINE, { a: write, c: "() => ({ amount: 500 })" }), {
    q: "(s) => ({ seen: s.amount > 100 ? s.note.length : -1 })",
  }),
  subInner: around(spec(LINE, { a: write, c: read }), {}, ""),
  subHandedIn: around(spec(LINE, { c: read }), {}, 'note: value("outer"),'),
  call: calling(spec(LINE, {}, "")),
  callPassed: calling(spec(LINE, { a: write, c: read })),
};
type Name = keyof typeof SPECS;
const sources = Object.entries(SPECS).map(([name, text]) => [name, `export default ${text};`]);
const { graphs, folder } = await buildGraphs(Object.fromEntries(sources) as Record<Name, string>);

onThreads((open) => {
  const paused = async (before: Name, after: Name) => {
    const t = open(graphs[before]);
    await t.invoke({});
    return t.as(graphs[after]);
  };

  test.each<[Name, Name]>([
    ["line", "passed"],
    ["line", "input"],
    ["line", "router"],
    ["line", "output"],
    ["line", "small"],
    ["fork", "forkPassed"],
    ["fork", "forkAdded"],
    ["sub", "subPassed"],
    ["sub", "subTaken"],
    ["sub", "subInner"],
    ["call", "callPassed"],
  ])("a thread of %s is refused by %s, and keeps its question", async (before, after) => {
    const t = await paused(before, after);
    const { interrupts } = await t.graph.getState();
    const error = await failure(t.invoke(resume("x")));
    expect(error).toMatchObject({
      code: "thread-mismatch",
      message: expect.stringContaining('older than the field "note"'),
    });
    expect(await t.graph.getState()).toMatchObject({ status: "paused", interrupts });
    expect(await t.as(graphs[before]).invoke(resume("x"))).toEqual({ seen: 0, amount: 5 });
  });

  test.each<[Name, Name, number]>([
    ["line", "ahead", 1],
    ["line", "unread", 0],
    ["line", "behind", 0],
    ["line", "given", 3],
    ["line", "flagged", -1],
    ["line", "large", 0],
    ["line", "spent", 1],
    ["fork", "forkJoined", 1],
    ["fork", "forkInTime", 1],
    ["sub", "subAhead", 1],
    ["sub", "subUntaken", -1],
    ["sub", "subHandedIn", 5],
  ])("a thread of %s goes on in %s, also after an edit", async (before, after, seen) => {
    expect((await (await paused(before, after)).invoke(resume("x"))).seen).toBe(seen);
    const edited = await paused(before, after);
    await edited.graph.updateState({});
    expect((await edited.invoke(resume("x"))).seen).toBe(seen);
  });

  test("an edit does not hide that the field is new, and can set it", async () => {
    const t = await paused("line", "unread");
    await t.graph.updateState({ seen: 9 });
    const later = t.as(graphs.passed);
    await later.graph.updateState({ seen: 8 });
    expect((await failure(later.invoke(resume("x")))).code).toBe("thread-mismatch");
    await later.graph.updateState({ note: "four" });
    expect((await later.invoke(resume("x"))).seen).toBe(4);
  });

  test("a new run needs nothing of the old one", async () => {
    const t = await paused("line", "passed");
    await t.invoke({}, undefined, { discard: true });
    expect((await t.invoke(resume("x"))).seen).toBe(1);
  });
});

test("only a module that reads such a field has the table", () => {
  const hasTable = (name: Name) =>
    fs.readFileSync(path.join(folder, `generated/${name}.ts`), "utf8").includes("sAhead");
  expect([hasTable("line"), hasTable("unread"), hasTable("passed")]).toEqual([false, false, true]);
});
