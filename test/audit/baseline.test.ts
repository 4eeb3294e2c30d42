// `graphc audit --baseline`.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { audit } from "graphc/compiler";
import { CLI, graphc, temporaryFolder, writeFiles } from "../support/project.js";
import { IMPORTS } from "./support.js";

const HEAD = `${IMPORTS}const S = Annotation.Root({ text: Annotation<string>, laps: Annotation<number>({ reducer: (_, b) => b, default: () => 0 }) });\n`;
const graph = (node: string, top = "") =>
  `${HEAD}${top}export const graph = new StateGraph(S).addNode("a", ${node}).addEdge(START, "a").compile();`;
const TYPO = graph(`() => ({ txet: "x" })`);
const SOUND = graph(`() => ({ text: "x" })`);
const looping = (router: string) =>
  `${HEAD}export const loop = new StateGraph(S).addNode("a", () => ({})).addEdge(START, "a").addConditionalEdges("a", ${router}).compile();`;
const FILE = "baseline.json";

async function adopted(files: Record<string, string>) {
  const cwd = temporaryFolder();
  writeFiles(cwd, files);
  const run = (paths: string | string[] = ".", updateBaseline?: "all" | "prune") =>
    audit(paths, { cwd, baseline: FILE, updateBaseline });
  const first = await run(".", "all");
  return {
    cwd,
    run,
    first,
    text: () => fs.readFileSync(path.join(cwd, FILE), "utf8"),
    write: (more: Record<string, string>) => writeFiles(cwd, more),
  };
}

test("the file lists each finding by name, and accepts it through edits that leave it there", async () => {
  const { run, first, text, write } = await adopted({
    "src/b.ts": TYPO,
    "src/a.ts": looping(`(s) => (s.laps >= 3 ? END : "a")`),
  });
  expect(first).toMatchObject({ diagnostics: [], baseline: { updated: { added: 2, removed: 0 } } });
  const written = text();
  expect(JSON.parse(written)).toEqual({
    graphcBaseline: 1,
    findings: [
      {
        file: "src/a.ts",
        graph: "loop",
        code: "unbounded-loop",
        severity: "error",
        about: "s.laps>=3",
        message: "`s.laps >= 3` does not bound this loop",
      },
      {
        file: "src/b.ts",
        graph: "graph",
        code: "unknown-field",
        severity: "error",
        about: "a, txet",
        message: '"a" writes "txet", which is no field of the state',
      },
    ],
  });
  write({
    "src/a.ts": `// Moved.\r\n\r\n${looping(`s =>\r\n\ts.laps>=3\r\n\t\t? END : 'a'`)}`,
    "src/b.ts": graph("slip", `import { slip } from "./nodes.js";\n`),
    "src/nodes.ts": "export function slip() { return { 'txet': 'x' }; }",
  });
  expect(await run()).toMatchObject({
    diagnostics: [],
    baseline: { stale: [], accepted: [{ file: "src/a.ts" }, { file: "src/nodes.ts" }] },
  });
  await run(".", "all");
  expect(text()).toBe(written);
});

test("another finding is new, and so is a second that reads the same", async () => {
  const { run, text, write } = await adopted({ "a.ts": TYPO });
  const written = text();
  write({
    "a.ts": graph(`(s) => {\nif (s.text) return { txet: "x" };\nreturn { txet: "y", lpas: 1 };\n}`),
    "b.ts": TYPO,
  });
  const { diagnostics } = await run();
  expect(diagnostics.map(({ file, message }) => `${file} ${/"(\w{4})"/.exec(message)![1]}`)).toEqual([
    "a.ts txet",
    "a.ts lpas",
    "b.ts txet",
  ]);
  expect(diagnostics[0]!.notes!.at(-1)).toMatch(/accepts only 1 like this; the new one may be at a.ts:\d+$/);
  expect((await run(".", "prune")).diagnostics).toEqual(diagnostics);
  expect(text()).toBe(written);
});

test("a warning that becomes an error is new, and not the other way round", async () => {
  const { run, text, write } = await adopted({ "a.ts": TYPO, "b.ts": graph(`(s) => { s.text = "x"; return {}; }`) });
  write({ [FILE]: text().replace(/"(error|warning)"/g, (was) => (was === '"error"' ? '"warning"' : '"error"')) });
  expect((await run()).diagnostics).toMatchObject([{ file: "a.ts" }]);
});

test("a run answers only for the files that it is given", async () => {
  const { cwd, run, text, write } = await adopted({ "a.ts": TYPO, "b.ts": TYPO, "old/c.ts": TYPO, "plain.ts": "" });
  write({ "a.ts": SOUND });
  fs.rmSync(path.join(cwd, "old/c.ts"));
  const stale = async (paths: string) => (await run(paths)).baseline!.stale.map(({ file }) => file);
  expect([
    await stale("a.ts"),
    await stale("b.ts"),
    await stale("plain.ts"),
    await stale("old"),
    await stale("."),
  ]).toEqual([["a.ts"], [], [], ["old/c.ts"], ["a.ts", "old/c.ts"]]);
  const listed = () => JSON.parse(text()).findings.map(({ file }: any) => file);
  write({ "d.ts": TYPO, "e.ts": TYPO });
  await run(["a.ts", "d.ts"], "all");
  expect(listed()).toEqual(["b.ts", "d.ts", "old/c.ts"]);
  expect(await run(".", "prune")).toMatchObject({
    diagnostics: [{ file: "e.ts" }],
    baseline: { updated: { added: 0, removed: 1 } },
  });
  expect(listed()).toEqual(["b.ts", "d.ts"]);
});

test("a graph that can no longer be read in full keeps its entries", async () => {
  const source = looping(`(s) => (s.laps >= 3 ? END : "a")`);
  const { run, write } = await adopted({ "a.ts": source });
  write({ "a.ts": `${source}\nconst = ;` });
  expect(await run()).toMatchObject({ diagnostics: [{ code: "not-static" }], baseline: { stale: [] } });
});

test("a file's name matches however its accents are spelt", async () => {
  const { run, text, write } = await adopted({ "caf\u00e9.ts": TYPO });
  write({ [FILE]: text().normalize("NFD") });
  expect(await run()).toMatchObject({ diagnostics: [], baseline: { stale: [] } });
});

const project = await adopted({ "src/a.ts": TYPO });
const WRITTEN = project.text();

test("it holds from another folder, through a link, and after a move", async () => {
  const elsewhere = temporaryFolder();
  fs.symlinkSync(project.cwd, path.join(elsewhere, "link"), "junction");
  fs.cpSync(project.cwd, path.join(elsewhere, "copy"), { recursive: true });
  for (const [paths, cwd, baseline] of [
    [".", path.join(project.cwd, "src"), `../${FILE}`],
    [project.cwd, elsewhere, `link/${FILE}`],
    ["copy", elsewhere, `copy/${FILE}`],
  ])
    expect(await audit(paths, { cwd, baseline })).toMatchObject({
      diagnostics: [],
      baseline: { accepted: [{}], stale: [] },
    });
});

test.each<[string, string | Uint8Array]>([
  ["a byte order mark and CRLF", `\uFEFF${WRITTEN.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\uFEFF${WRITTEN}`, "utf16le")],
  ["backslashes", WRITTEN.replace("src/a.ts", String.raw`.\\src\\a.ts`)],
])("reads one with %s, and leaves it as it is", async (_, content) => {
  const file = path.join(project.cwd, "saved.json");
  fs.writeFileSync(file, content);
  const report = await audit(".", { cwd: project.cwd, baseline: file, updateBaseline: "all" });
  expect(report.baseline).toMatchObject({ accepted: [{}], updated: { added: 0, removed: 0 } });
  expect(fs.readFileSync(file)).toEqual(Buffer.from(content));
});

test.each([
  ["it is not JSON", WRITTEN.slice(0, -9)],
  ["line 2 has a merge conflict", WRITTEN.replace("\n", "\n<<<<<<< HEAD\n")],
  ['it has no "graphcBaseline" number', '{ "name": "a package" }'],
  ['it has no "graphcBaseline" number', "null"],
  ["it has version 2", WRITTEN.replace(": 1,", ": 2,")],
  ['"findings" is not a list', '{ "graphcBaseline": 1 }'],
  ['finding 1 has no text for "code"', WRITTEN.replace('"code"', '"kode"')],
])("refuses a file where %s, and does not overwrite it", async (why, text) => {
  project.write({ "bad.json": text });
  await expect(audit(".", { cwd: project.cwd, baseline: "bad.json", updateBaseline: "all" })).rejects.toThrow(
    `bad.json is not a baseline of graphc audit: ${why}`,
  );
  expect(fs.readFileSync(path.join(project.cwd, "bad.json"), "utf8")).toBe(text);
});

test("only an update makes the file", async () => {
  const { cwd } = project;
  await expect(audit(".", { cwd, baseline: "none.json" })).rejects.toThrow(
    "none.json does not exist; write it with --update-baseline",
  );
  await expect(audit(".", { cwd, baseline: "none.json", updateBaseline: "prune" })).rejects.toThrow("does not exist");
  await expect(audit(".", { cwd, baseline: "src" })).rejects.toThrow("src cannot be read: it is a folder");
  await expect(audit(".", { cwd, updateBaseline: "all" })).rejects.toThrow("--baseline FILE");
  expect(fs.existsSync(path.join(cwd, "none.json"))).toBe(false);
});

test("the command fails on what is new, names what is gone, and accepts nothing in a hook", async () => {
  const { cwd, text, write } = await adopted({ "a.ts": TYPO, "b.ts": TYPO });
  const run = (...args: string[]) => graphc(cwd, "audit", "--baseline", FILE, ...args);
  write({ "b.ts": SOUND });
  expect(run("--deny-warnings")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      /baseline.json: no longer found in b.ts \(graph\): \[unknown-field\] .*\nrun with --prune-baseline.*\n2 graphs, no new findings, 1 in the baseline\n$/,
    ),
  });
  write({ "c.ts": TYPO });
  expect(run("--format", "github")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^::error file=c.ts.*\n::notice file=baseline.json.*\n1 error\n$/),
  });
  expect(JSON.parse(run("--format", "sarif").stdout).runs[0].results).toMatchObject([
    { level: "error" },
    { ruleId: "stale-baseline", level: "note" },
  ]);

  const written = text();
  const update = (GIT_INDEX_FILE: string) =>
    spawnSync(process.execPath, [CLI, "audit", "--baseline", FILE, "--update-baseline"], {
      cwd,
      encoding: "utf8",
      env: { ...process.env, PRE_COMMIT: "", GIT_INDEX_FILE },
    });
  expect(update(".git/index")).toMatchObject({ status: 2, stderr: expect.stringContaining("in a hook") });
  expect(text()).toBe(written);
  expect(update("")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("baseline.json: 1 finding added, 1 removed"),
  });
});
