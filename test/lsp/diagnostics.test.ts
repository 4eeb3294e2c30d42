import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { afterAll, afterEach, expect, test } from "vitest";
import { graphc, makeProject, temporaryFolder, writeFiles } from "../support/project.js";
import { startEditor, until } from "./client.js";
import { DONE, DSL, ENDLESS, LOOP, MISSPELT, NEVER_DONE, TSCONFIG, USER } from "./samples.js";

const SPEC = "specs/loop.ts";
const folder = makeProject({ "tsconfig.json": TSCONFIG, [SPEC]: LOOP, "specs/user.ts": USER, "lib/done.ts": DONE });
const editor = await startEditor(folder);
const lenses = async (name: string): Promise<string[]> =>
  (await editor.request("textDocument/codeLens", { textDocument: { uri: editor.uri(name) } })).map(
    (lens: any) => lens.command.title,
  );
const hover = (name: string, marked: string) => editor.request("textDocument/hover", editor.at(name, marked));
const picture = (name: string) => editor.request("graphc/picture", { uri: editor.uri(name) });

afterEach(() => {
  editor.close();
  writeFiles(folder, { "tsconfig.json": TSCONFIG, "lib/done.ts": DONE });
  expect(editor.errors.splice(0)).toEqual([]);
});
afterAll(async () => expect(await editor.stop()).toBe(0));

test("unsaved text gets the diagnostics of check, with a link and the loop, until it is mended or closed", async () => {
  editor.type(SPEC, ENDLESS);
  const [found] = await editor.shows(SPEC, "unbounded-loop");
  writeFiles(folder, { "other/loop.ts": ENDLESS });
  const [expected] = JSON.parse(graphc(folder, "check", "other", "--format", "json", "--no-cache").stdout).diagnostics;
  expect(found).toMatchObject({
    source: "graphc",
    severity: 1,
    message: expect.stringContaining(expected.message),
    range: {
      start: { line: expected.line - 1, character: expected.column - 1 },
      end: { line: expected.endLine - 1, character: expected.endColumn - 1 },
    },
  });
  const link = new URL(found!.codeDescription!.href);
  expect(fs.readFileSync(link, "utf8")).toContain(`## ${link.hash.slice(1)}\n`);
  expect(
    found!.relatedInformation!.map(({ location, message }) => [editor.textAt(SPEC, location.range), message]),
  ).toEqual([
    ["write", 'loop, 1 of 2: "write"'],
    ["review", 'loop, 2 of 2: "review"'],
  ]);
  editor.type(SPEC, LOOP);
  await editor.shows(SPEC);
  editor.type(SPEC, ENDLESS);
  await editor.shows(SPEC, "unbounded-loop");
  editor.close(SPEC);
  await editor.shows(SPEC);
});

test("a path is related information too", async () => {
  const nodes = "{ first: () => {}, second: (s) => ({ size: s.text.length }) }";
  const rest = `input: [], start: "first", nodes: ${nodes}, edges: { first: "second", second: END }`;
  editor.type(SPEC, `${DSL}export default state({ text: value<string>(), size: sum() }).graph({ ${rest} });`);
  const [found] = await editor.shows(SPEC, "read-before-write");
  expect(found!.relatedInformation!.map(({ location }) => editor.textAt(SPEC, location.range))).toEqual([
    "first",
    "second",
  ]);
});

test("a helper counts as the editor has it, and as the disk has it once closed, changed, deleted or made", async () => {
  editor.type("specs/user.ts");
  await editor.shows("specs/user.ts");
  editor.type("lib/done.ts", NEVER_DONE);
  await editor.shows("specs/user.ts", "unbounded-loop");
  editor.close("lib/done.ts");
  await editor.shows("specs/user.ts");
  writeFiles(folder, { "lib/done.ts": NEVER_DONE });
  await editor.shows("specs/user.ts", "unbounded-loop");
  fs.rmSync(path.join(folder, "lib/done.ts"));
  await editor.shows("specs/user.ts");
  expect(await lenses("specs/user.ts")).toEqual([]);
  writeFiles(folder, { "lib/done.ts": NEVER_DONE });
  await editor.shows("specs/user.ts", "unbounded-loop");
});

test("a fault in a helper is shown there, whether the helper or its spec is the one that is open", async () => {
  const [sound, faulty] = ["laps: 1", "lapz: 1"].map((write) => `export const work = () => ({ ${write} });\n`);
  const spec = `import { work } from "../lib/work.js";\n${LOOP.replace("review: () => {}", "review: work")}`;
  writeFiles(folder, { "specs/worker.ts": spec, "lib/work.ts": sound! });
  editor.type("lib/work.ts", faulty);
  await editor.shows("lib/work.ts", "unknown-field");
  editor.close();
  await editor.shows("lib/work.ts");
  writeFiles(folder, { "lib/work.ts": faulty! });
  editor.type("specs/worker.ts");
  await editor.shows("lib/work.ts", "unknown-field");
  fs.rmSync(path.join(folder, "specs/worker.ts"));
  await editor.shows("lib/work.ts");
});

test("a file that was never saved is checked, with a helper that was not either", async () => {
  editor.type("specs/new/one.ts", USER.replace("../lib/done.js", "../../fresh/done.js"));
  await editor.shows("specs/new/one.ts");
  editor.type("fresh/done.ts", NEVER_DONE);
  await editor.shows("specs/new/one.ts", "unbounded-loop");
});

test("a change of tsconfig counts, and a broken one is said to stop the check", async () => {
  writeFiles(folder, { "lib/never.ts": NEVER_DONE });
  const config = (file: string) => TSCONFIG.replace('"strict"', `"paths": { "done": ["./lib/${file}"] }, "strict"`);
  writeFiles(folder, { "tsconfig.json": config("done.ts") });
  editor.type(SPEC, USER.replace("../lib/done.js", "done"));
  await editor.shows(SPEC);
  writeFiles(folder, { "tsconfig.json": config("never.ts") });
  await editor.shows(SPEC, "unbounded-loop");
  writeFiles(folder, { "tsconfig.json": '{ "compilerOptions": ' });
  expect((await editor.shows(SPEC, "not-checked"))[0]!.message).toContain("tsconfig.json");
  expect(await lenses(SPEC)).toEqual([]);
  writeFiles(folder, { "tsconfig.json": config("done.ts") });
  await editor.shows(SPEC);
});

test("hover and lenses give the worst case, and none is left on a spec with an error of TypeScript's", async () => {
  const spends = 'review: async (_, run) => void (await run.spend("m", () => 1, () => undefined)),';
  editor.type(SPEC, LOOP.replace("review: () => {},", spends));
  const why = 'ends by `s.laps >= 3`, since "laps" moves toward it on each lap';
  expect(await lenses(SPEC)).toEqual([
    "at most 6 steps and 3 model calls",
    `at most 3 visits · no model calls · its loop ${why}`,
    `at most 3 visits · at most 3 model calls · its loop ${why}`,
  ]);
  const { contents, range } = await hover(SPEC, 'write: "re|view"');
  expect(contents.value).toContain('"review", in one call: at most 3 visits · at most 3 model calls');
  expect(contents.value).toContain(`${why} (loop.ts:11)`);
  expect(editor.textAt(SPEC, range)).toBe("review");
  expect(await hover(SPEC, "la|ps: sum")).toBeNull();

  for (const tail of ["const n: number = '';", "missing();", "const = ;"]) {
    const refreshes = editor.refreshes();
    editor.type(SPEC, LOOP + tail);
    await editor.shows(SPEC);
    await until(() => editor.refreshes() > refreshes);
    expect([await lenses(SPEC), await hover(SPEC, "wr|ite: ()")]).toEqual([[], null]);
  }
  editor.type(SPEC, LOOP.replace("review: () => {}", "review: { run: () => {}, limit: 0 }"));
  await editor.shows(SPEC, "type-error");
});

test("it survives half-typed code, and nothing older than the last edit is published after it", async () => {
  for (let end = DSL.length; end < LOOP.length; end += 11) {
    editor.type(SPEC, LOOP.slice(0, end));
    await hover(SPEC, "st|ate");
  }
  editor.type(SPEC, LOOP);
  await editor.shows(SPEC);
  // The second edit comes before, during and after the check of the first.
  for (let pause = 0; pause < 100; pause += 5) {
    editor.type(SPEC, `${ENDLESS}// ${pause}`);
    await sleep(pause);
    editor.type(SPEC, `${LOOP}// ${pause}`);
    // Messages are taken in turn, so the server has had the edit once this is answered.
    await editor.request("graphc/picture", { uri: "untitled:1" });
    const from = editor.published.length;
    await editor.shows(SPEC);
    expect(editor.published.slice(from).flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
  }
});

test("a spec that makes the compiler throw says so, and the next is checked as ever", async () => {
  // The first is too deep for the reader's stack, and the second is refused before it is parsed.
  editor.type(SPEC, `${LOOP}export const sum = ${"1 + ".repeat(30_000)}1; // graphc-ignore no-exit: a test`);
  await editor.shows(SPEC, "internal-error");
  editor.type(SPEC, LOOP + "[".repeat(50_000));
  await editor.shows(SPEC, "not-checked");
  editor.type(SPEC, ENDLESS);
  await editor.shows(SPEC, "unbounded-loop");
});

test("files that are no specs get nothing, and no code is run", async () => {
  const mark = path.join(folder, "ran");
  editor.type("README.md", "# export default graphc");
  editor.type("lib/done.ts");
  editor.notify("textDocument/didOpen", {
    textDocument: { uri: "untitled:1", languageId: "ts", version: 1, text: LOOP },
  });
  editor.type(SPEC, `${ENDLESS}(globalThis as any).process.getBuiltinModule("fs").writeFileSync("${mark}", "");`);
  await Promise.all([editor.shows("README.md"), editor.shows("lib/done.ts"), editor.shows(SPEC, "unbounded-loop")]);
  const untitled = { textDocument: { uri: "untitled:1" }, position: { line: 0, character: 0 } };
  expect(await editor.request("textDocument/hover", untitled)).toBeNull();
  expect([await picture("README.md"), await picture("lib/done.ts"), await lenses("README.md")]).toEqual([
    null,
    null,
    [],
  ]);
  await expect(editor.request("graphc/picture", {})).rejects.toThrow("it needs { uri }");
  expect(fs.existsSync(mark)).toBe(false);
});

test.each(
  Object.entries({
    CRLF: MISSPELT.replaceAll("\n", "\r\n"),
    "a byte order mark": `\uFEFF${MISSPELT.replaceAll("\n", " ")}`,
    "astral characters": MISSPELT.replace('write: "reviw"', '/* 😀𝒳 */ write: "reviw"'),
    "a line separator": `/* \u2028 */${MISSPELT}`,
  }),
)("places and fixes are right with %s", async (_, text) => {
  editor.type(SPEC, text);
  const [found] = await editor.shows(SPEC, "unknown-node");
  expect(editor.textAt(SPEC, found!.range)).toBe('"reviw"');
  const params = { textDocument: { uri: editor.uri(SPEC) }, range: found!.range, context: { diagnostics: [found] } };
  const [action] = await editor.request("textDocument/codeAction", params);
  expect(action).toMatchObject({ kind: "quickfix", isPreferred: true, diagnostics: [found] });
  expect(editor.applied(action.edit)).toEqual({ [SPEC]: text.replace("reviw", "review") });
});

test("fix-all applies every safe fix, and is offered only when asked for", async () => {
  editor.type(SPEC, MISSPELT.replace("laps: 1", "lapz: 1"));
  const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
  const actions = (only?: string[]) =>
    editor.request("textDocument/codeAction", {
      textDocument: { uri: editor.uri(SPEC) },
      range,
      context: { diagnostics: [], only },
    });
  for (const only of ["source.fixAll", "source.fixAll.graphc", "source"]) {
    const [all, ...others] = await actions([only]);
    expect([all.kind, editor.applied(all.edit), others]).toEqual(["source.fixAll.graphc", { [SPEC]: LOOP }, []]);
  }
  expect([await actions(), await actions(["source.fixAll.eslint"])]).toEqual([[], []]);
});

test("the picture is that of graphc draw for the present text, and checked says when to ask", async () => {
  const drawn = (text: string) => {
    writeFiles(folder, { "other/loop.ts": text });
    return { svg: graphc(folder, "draw", "other/loop.ts", "--format", "svg").stdout };
  };
  expect(await picture(SPEC)).toEqual(drawn(LOOP));
  editor.checked.length = 0;
  editor.type(SPEC, ENDLESS);
  await until(() => editor.checked.includes(editor.uri(SPEC)));
  expect(await picture(SPEC)).toEqual(drawn(ENDLESS));
  editor.type(SPEC, LOOP.slice(0, -20));
  expect(await picture(SPEC)).toBeNull();
});

test("a spec that is a link is checked under either name", async () => {
  writeFiles(folder, { "lib/target.ts": LOOP });
  fs.symlinkSync("../lib/target.ts", path.join(folder, "specs/link.ts"));
  for (const name of ["specs/link.ts", "lib/target.ts"]) {
    editor.type(name, ENDLESS);
    await editor.shows(name, "unbounded-loop");
    editor.close();
  }
});

test("with no workspace folder, packages of a monorepo are told apart, through links and odd names", async () => {
  const real = makeProject({
    "tsconfig.json": TSCONFIG,
    "packages/a/package.json": '{ "type": "module" }',
    "packages/a/specs/один 语.ts": USER.replace("../lib/done.js", "shared"),
    "packages/b/package.json": '{ "type": "module" }',
    "packages/b/src/elsewhere.ts": ENDLESS,
    "packages/shared/package.json": '{ "type": "module", "exports": "./done.ts" }',
    "packages/shared/done.ts": DONE,
  });
  fs.symlinkSync(path.join(real, "packages/shared"), path.join(real, "node_modules/shared"));
  const link = path.join(temporaryFolder(), "my projet é");
  fs.symlinkSync(real, link);
  const other = await startEditor(link, { workspaceFolders: null });
  try {
    other.type("packages/a/specs/один 语.ts");
    other.type("packages/b/src/elsewhere.ts");
    await other.shows("packages/a/specs/один 语.ts");
    await other.shows("packages/b/src/elsewhere.ts", "unbounded-loop");
    other.type("packages/shared/done.ts", NEVER_DONE);
    const [found] = await other.shows("packages/a/specs/один 语.ts", "unbounded-loop");
    expect(fileURLToPath(found!.relatedInformation![0]!.location.uri)).toBe(
      path.join(link, "packages/a/specs/один 语.ts"),
    );
    expect(other.published.filter(({ uri }) => !uri.startsWith(pathToFileURL(link).href))).toEqual([]);
    expect(other.errors).toEqual([]);
  } finally {
    await other.stop();
  }
});
