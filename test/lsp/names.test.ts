// In these samples « and » mark each place that names the node, and ‸ is the cursor.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, afterEach, expect, test } from "vitest";
import { makeProject, writeFiles } from "../support/project.js";
import { startEditor } from "./client.js";
import { DSL, TSCONFIG } from "./samples.js";

const SPEC = "specs/main.ts";
const HEAD = `${DSL}const S = state({ n: sum(), who: value("") });\n`;
const folder = makeProject({ "tsconfig.json": TSCONFIG });
const editor = await startEditor(folder);
const written: string[] = [];

afterEach(() => {
  editor.close(SPEC);
  for (const name of written.splice(0)) fs.rmSync(path.join(folder, name));
  expect(editor.errors).toEqual([]);
});
afterAll(() => editor.stop());

/** The spec is open, and the other files are on disk. */
function start(spec: string, others: Record<string, string> = {}) {
  const plain = (text: string) => text.replace(/[«»‸]/g, "");
  writeFiles(folder, Object.fromEntries(Object.entries(others).map(([name, text]) => [name, plain(text)])));
  written.push(...Object.keys(others));
  editor.type(SPEC, plain(spec));
  const lines = plain(spec.slice(0, spec.indexOf("‸"))).split("\n");
  return {
    textDocument: { uri: editor.uri(SPEC) },
    position: { line: lines.length - 1, character: lines.at(-1)!.length },
  };
}

const rename = (at: object, newName = "renamed") => editor.request("textDocument/rename", { ...at, newName });
const graph = (body: string, before = "") => `${HEAD}${before}\nexport default S.graph({ ${body} });\n`;
const TWO = "nodes: { a: () => {}, «‸b»: () => {} }";
const SIMPLE = `start: "a", ${TWO}, edges: { a: "«b»", «b»: END }`;
const routed = (router: string, before = "") => graph(`start: "a", ${TWO}, edges: { a: ${router}, «b»: END }`, before);
const SUB = graph(SIMPLE);
const parent = (from: string) =>
  graph(
    `start: "sub", nodes: { sub: { graph: sub }, b: () => {} }, edges: { sub: "b", b: END },
     rules: { b: { after: "sub/«b»" }, "sub/«b»": { after: ["sub/a"] } }`,
    `import sub from "${from}";`,
  );

const RENAMED: Record<string, [spec: string, others?: Record<string, string>]> = {
  "every part of the shape, and no other string": [
    graph(`
      start: ["«b»", "c"],
      nodes: {
        «b»: { run: () => ({ who: "b" }), limit: 2, join: true },
        c: { run: () => void JSON.stringify({ b: "b" }), onError: "«b»", limit: { max: 2, per: "«b»", else: "«‸b»" } },
        d: (s) => (s.who === "b" ? goto("«b»", { n: "b".length }) : goto([END])),
      },
      edges: { «b»: "d", c: { route: (s) => (s.n > 1 ? "b" : "other"), to: { b: "«b»", other: ["«b»"] } } },
      rules: { d: { after: ["«b»"] }, «b»: { when: (s) => s.who !== "b" }, c: { followedBy: "«b»", notAfter: "d" } },
      migrate: { nodes: { old: "«b»" } },`),
  ],
  "each return of a router, dead ones too": [
    routed(`(s) => { if (s.n > 1) return "«b»"; if (1 > 2) return '«b»'; return s.who === "b" ? \`«b»\` : END; }`),
  ],
  sends: [
    graph(`start: () => [1, 2].map((n) => send("«b»", { n, to: "b" })),
      nodes: { «‸b»: { each: (_: { n: number; to: string }) => {} } }, edges: { «b»: END }`),
  ],
  "a constant, a table and a factory": [
    routed(
      '(s) => (s.n > 2 ? NEXT : s.n > 1 ? TABLE.next : to("«b»")())',
      'const NEXT = "«b»"; const TABLE = { next: "«b»", role: "b" } as const; const to = <const T,>(name: T) => () => name;',
    ),
  ],
  "helpers in another file, with their types": [
    graph(
      'start: "a", nodes: { a: jump, «‸b»: () => {}, c: () => {} }, edges: { a: "c", c: (s) => next(s.n), «b»: END }',
      'import { jump, pick as next } from "../lib/routes.js";',
    ),
    {
      "lib/routes.ts": `${DSL}export const role = "b";
        export function pick(n: number): "«b»" | typeof END { return n > 1 ? "«b»" : END; }
        export const jump = (s: { n: number }) => (s.n > 5 ? goto("«b»") : undefined);`,
    },
  ],
  "the rules of a parent, beside its own node of that name": [SUB, { "specs/parent.ts": parent("./main.js") }],
  "the rules of a parent in another package": [
    SUB,
    { "other/package.json": '{ "type": "module" }', "other/graphs/parent.ts": parent("../../specs/main.js") },
  ],
  "a subgraph's node, from its parent's rule": [
    parent("../lib/sub.js").replace("sub/«b»", "sub/«‸b»"),
    { "lib/sub.ts": SUB.replace("‸", "") },
  ],
  "a tool's hand-off": [
    graph(
      'start: "a", nodes: { a: toolNode([leave]), «‸b»: () => ({ who: "b" }) }, edges: { a: END, «b»: END }',
      `import { messages, stateTool, toolNode } from "graphc/langchain"; import { z } from "zod";
       const leave = stateTool(S, { name: "b", description: "", schema: z.object({}) }, () => ({ content: "b", goto: "«b»" }));`,
    ).replace("n: sum()", "messages: messages()"),
  ],
  "a subgraph's own name in a path": [
    graph(
      'start: "«s»", nodes: { «‸s»: { graph: sub }, c: () => {} }, edges: { «s»: "c", c: END }, rules: { c: { after: "«s»/b" } }',
      'const sub = S.graph({ start: "s", nodes: { s: () => goto("b"), b: () => {} }, edges: { b: END } });',
    ),
  ],
};

test.each(Object.entries(RENAMED))("rename, references and definition: %s", async (_, [spec, others = {}]) => {
  const at = start(spec, others);
  const files = Object.entries({ [SPEC]: spec, ...others }).filter(([, text]) => text.includes("«"));
  const old = /«‸(.*?)»/.exec(spec)![1];
  expect((await editor.request("textDocument/prepareRename", at)).placeholder).toBe(old);
  expect(editor.applied(await rename(at))).toEqual(
    Object.fromEntries(files.map(([name, text]) => [name, text.replace(/«.*?»/g, "renamed")])),
  );
  const textsOf = (locations: any[]) =>
    locations.map(({ uri, range }) => editor.textAt(fileURLToPath(uri).slice(folder.length + 1), range));
  const references = (includeDeclaration: boolean) =>
    editor.request("textDocument/references", { ...at, context: { includeDeclaration } });
  const [all, uses] = [await references(true), await references(false)];
  expect(textsOf(all)).toEqual(files.flatMap(([, text]) => text.match(/«/g)!.map(() => old)));
  const definition = await editor.request("textDocument/definition", at);
  expect(definition).toEqual(all.filter((one: object) => !JSON.stringify(uses).includes(JSON.stringify(one))));
  expect(definition).toHaveLength(1);
});

test("a rename reaches a workspace folder that was added later", async () => {
  const other = makeProject({ "tsconfig.json": TSCONFIG });
  const text = parent(path.join(folder, "specs/main.js"));
  writeFiles(other, { "specs/parent.ts": text.replace(/[«»]/g, "") });
  const folders = [{ uri: editor.uri(other), name: "other" }];
  const at = start(SUB);
  editor.notify("workspace/didChangeWorkspaceFolders", { event: { added: folders, removed: [] } });
  expect(Object.values(editor.applied(await rename(at)))).toContain(text.replace(/«.*?»/g, "renamed"));
  editor.notify("workspace/didChangeWorkspaceFolders", { event: { added: [], removed: folders } });
  expect(Object.keys(editor.applied(await rename(at)))).toEqual([SPEC]);
});

test("a subgraph's node is counted over all that its parent can run it", async () => {
  const inner =
    'const sub = S.graph({ start: "b", nodes: { b: { run: () => {}, retry: { attempts: 2 } } }, edges: { b: END } });';
  start(graph('start: "s", nodes: { s: { graph: sub, limit: { max: 3, else: END } } }, edges: { s: "s" }', inner));
  const { contents } = await editor.request("textDocument/hover", editor.at(SPEC, 'start: "|b"'));
  expect(contents.value).toBe('"s/b", in one call: at most 3 visits · at most 6 attempts · no model calls');
});

test("definition leads from a target to the key in nodes", async () => {
  start(SUB);
  const [{ range }] = await editor.request("textDocument/definition", editor.at(SPEC, 'a: "|b"'));
  expect(range.start).toEqual(editor.at(SPEC, "|b: () => {}").position);
});

test("a new name is quoted as each place needs, and the user is told of saved threads", async () => {
  const shape = (key: string, ...[one, two]: string[]) =>
    graph(`start: ${one}, nodes: { ${key} }, edges: { ${two}: END }`, "const b = () => {};");
  const at = start(shape("‸b", "'b'", '"\\u0062"'));
  const edit = await rename(at, `it's "$&"`);
  const key = String.raw`"it's \"$&\""`;
  expect(editor.applied(edit)).toEqual({ [SPEC]: shape(`${key}: b`, String.raw`'it\'s \"$&\"'`, key) });
  expect(editor.messages.at(-1)).toContain(`migrate: { nodes: { "b": ${key} } }`);
});

const PICK = `${DSL}export const pick = (s: { n: number }) => (s.n > 1 ? "b" : END);`;
const picking = routed("pick", 'import { pick } from "../lib/pick.js";');

const REFUSED: Record<string, [why: RegExp, spec: string, others?: Record<string, string>]> = {
  "a computed key": [/computed/, graph('start: "‸b", nodes: { [B]: () => {} }, edges: { b: END }', 'const B = "b";')],
  "a computed target": [/left behind/, routed('() => `${"" as const}b` as const')],
  "a name from the state": [
    /left behind/,
    `${DSL}export default state({ next: value<"a" | "b">("a") }).graph({
      start: (s) => s.next, nodes: { a: () => {}, ‸b: () => {} }, edges: { a: END, b: END } });`,
  ],
  "a constant that is also text": [
    /another use.*main.ts:3/,
    routed("B", 'const B = "b"; export const prompt = `You are ${B}`;'),
  ],
  "a helper whose result is also compared": [
    /another use/,
    routed(
      "pick",
      'const pick = (s: { n: number }) => (s.n > 1 ? "b" : END); export const is = (pick({ n: 2 }) as string) === "b";',
    ),
  ],
  "a constant that another spec writes": [
    /another use/,
    routed("B", 'import { B } from "../lib/names.js";'),
    {
      "lib/names.ts": 'export const B = "b";',
      "specs/other.ts": graph(
        'start: "x", nodes: { x: () => ({ who: B }) }, edges: { x: END }',
        'import { B } from "../lib/names.js";',
      ),
    },
  ],
  "a router that two specs share": [
    /two graphs share.*pick.ts/,
    picking,
    { "lib/pick.ts": PICK, "specs/other.ts": picking },
  ],
  "a name that run.node is matched with": [
    /reads a node's name/,
    graph(
      'start: "b", nodes: { ‸b: (_, { node }) => ({ who: ROLES[node]! }) }, edges: { b: END }',
      'const ROLES: Record<string, string> = { b: "x" };',
    ),
  ],
  "a node from a package": [
    /package/,
    graph(
      'start: "sub", nodes: { sub: { graph: sub }, c: () => {} }, edges: { sub: "c", c: END }, rules: { c: { after: "sub/‸b" } }',
      'import sub from "graphs";',
    ),
    {
      "node_modules/graphs/package.json": '{ "type": "module", "exports": "./index.ts" }',
      "node_modules/graphs/index.ts": SUB,
    },
  ],
  "a parent that is half typed": [
    /first mend.*parent.ts/,
    SUB,
    { "specs/parent.ts": parent("./main.js").slice(0, -9) },
  ],
};

test.each(Object.entries(REFUSED))("a rename is refused for %s", async (_, [why, spec, others]) => {
  await expect(rename(start(spec, others))).rejects.toThrow(why);
  await editor.shows(SPEC);
});

test("a name that is taken, empty or reserved is refused, and other places have nothing to rename", async () => {
  const at = start(routed('(s) => (s.who === "b" ? "b" : END)'));
  await expect(rename(at, "a")).rejects.toThrow('already has a node "a"');
  await expect(rename(at, "")).rejects.toThrow("empty");
  for (const name of ["__end__", "__proto__"]) await expect(rename(at, name)).rejects.toThrow("reserved");
  for (const marked of ['=== "|b"', "wh|o: value"])
    expect(await editor.request("textDocument/prepareRename", editor.at(SPEC, marked))).toBeNull();
});
