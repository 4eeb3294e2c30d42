// `graphc check --fix`.
import fs from "node:fs";
import path from "node:path";
import { check } from "graphc/compiler";
import { expect, test } from "vitest";
import { applyEdits, chooseSafe } from "../../dist/compiler/fixes/apply.js";
import { checkAndFix } from "../../dist/compiler/project/fix.js";
import { Workspace } from "../../dist/compiler/project/workspace.js";
import { makeProject } from "../support/project.js";
import { cli, ENDLESS, snapshot, tsconfig } from "./support.js";

const RIGHT = `import { END, state, sum } from "graphc";
// Ünïcode\u2028
export default state({ count: sum() }).graph({
  /* 😀 */ start: 'first',
  nodes: { first: { run: () => ({ count: 1 }), timeout: 5 } },
  edges: { first: END },
});
`;
const SLIP = RIGHT.replace("'first'", "'frist'");
const project = (files: Record<string, string>) => makeProject({ "tsconfig.json": tsconfig(), ...files });
const read = (cwd: string, name: string) => fs.readFileSync(path.join(cwd, "specs", name));

test("it applies the safe fixes, those that others hide too, and reports the rest", async () => {
  const slips = SLIP.replace("timeout", "timeuot").replace("count: 1", "cuont: 1");
  const cwd = project({ "specs/a.ts": slips, "specs/endless.ts": ENDLESS });
  expect((await cli(cwd, "check")).stdout).toMatch(/\n`graphc check --fix` can fix 1 finding\n3 errors\n$/);
  const { status, stdout, stderr } = await cli(cwd, "check", "--fix");
  expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
  expect(stdout.split("\n").slice(0, 4)).toEqual([
    'fixed[type-error] specs/a.ts:6:48: change it to "timeout"',
    'fixed[unknown-node] specs/a.ts:5:19: change it to "first"',
    'fixed[unknown-field] specs/a.ts:6:35: change it to "count"',
    "error[unbounded-loop]: this loop can run forever",
  ]);
  expect([String(read(cwd, "a.ts")), String(read(cwd, "endless.ts"))]).toEqual([RIGHT, ENDLESS]);

  const files = snapshot(cwd, "specs");
  expect((await cli(cwd, "check", "--fix")).stdout).toMatch(/^error\[unbounded-loop\]/);
  expect(snapshot(cwd, "specs")).toEqual(files);
  fs.writeFileSync(path.join(cwd, "specs/a.ts"), SLIP);
  expect((await cli(cwd, "check", "--fix")).stdout).toMatch(/^fixed\[unknown-node\]/);
});

test("a file keeps its encoding, its line ends, its mode and the link to it", async () => {
  const forms: Record<string, (text: string) => Buffer> = {
    "crlf.ts": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
    "cr.ts": (text) => Buffer.from(text.replaceAll("\n", "\r")),
  };
  const cwd = project({ "specs/mode.ts": SLIP, "elsewhere/real.ts": SLIP });
  for (const [name, form] of Object.entries(forms)) fs.writeFileSync(path.join(cwd, "specs", name), form(SLIP));
  const latin = Buffer.from(SLIP.replace(/😀|\u2028/g, ""), "latin1");
  fs.writeFileSync(path.join(cwd, "specs/latin.ts"), latin);
  fs.chmodSync(path.join(cwd, "specs/mode.ts"), 0o762);
  fs.symlinkSync("../elsewhere/real.ts", path.join(cwd, "specs/link.ts"));

  const { stdout, stderr } = await cli(cwd, "check", "--fix", "--format", "json");
  expect(JSON.parse(stdout).diagnostics).toMatchObject([{ file: "specs/latin.ts" }]);
  expect(stderr).toContain("graphc: specs/latin.ts is not fixed: it is not saved as UTF-8\n");
  expect(stderr.match(/^fixed/gm)).toHaveLength(4);
  for (const [name, form] of Object.entries(forms)) expect(read(cwd, name), name).toEqual(form(RIGHT));
  expect(read(cwd, "latin.ts")).toEqual(latin);
  expect(fs.statSync(path.join(cwd, "specs/mode.ts")).mode & 0o777).toBe(0o762);
  expect(fs.lstatSync(path.join(cwd, "specs/link.ts")).isSymbolicLink()).toBe(true);
  expect(String(read(cwd, "link.ts"))).toBe(RIGHT);
  expect(fs.readdirSync(path.join(cwd, "specs")).filter((name) => name.endsWith(".tmp"))).toEqual([]);
});

test("a file that is saved during the check is left as it was saved", async () => {
  const cwd = project({ "specs/a.ts": SLIP, "specs/b.ts": SLIP });
  const workspace = new Workspace("specs", { cwd });
  const checking = workspace.check.bind(workspace);
  let saved = SLIP;
  workspace.check = () =>
    checking().finally(() => fs.writeFileSync(path.join(cwd, "specs/a.ts"), (saved = `// more\n${saved}`)));
  const said: string[] = [];
  await checkAndFix(workspace, {
    onFixed: ({ diagnostic }) => said.push(diagnostic.file),
    onRefused: (file, reason) => said.push(`${file}: ${reason}`),
  });
  expect(said).toEqual(["specs/a.ts: it has changed since it was read", "specs/b.ts"]);
  expect([String(read(cwd, "a.ts")), String(read(cwd, "b.ts"))]).toEqual([saved, RIGHT]);
});

test("it stops after ten rounds, and says so", async () => {
  // A graph's keys are read up to the first that is wrong, and so are those of the graph that is then read inside it.
  const inner = (depth: number): string =>
    `S.graph({ strat: "a", nodes: { a: ${depth > 1 ? `{ graph: ${inner(depth - 1)} }` : "() => {}"} }, edges: { a: END } })`;
  const cwd = project({
    "specs/a.ts": `import { END, state } from "graphc";\nconst S = state({});\nexport default ${inner(11)};`,
  });
  const { status, stderr } = await cli(cwd, "check", "--fix");
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining("stopped after 10 rounds") });
  expect(String(read(cwd, "a.ts")).match(/strat/g)).toHaveLength(1);
});

test("it refuses --staged", async () => {
  const cwd = project({ "specs/a.ts": SLIP });
  const result = await cli(cwd, "check", "--fix", "--staged");
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(/--fix.*cannot be used with.*--staged/) });
  expect(String(read(cwd, "a.ts"))).toBe(SLIP);
});

test("fixes come from the cache too, and are in SARIF", async () => {
  const cwd = project({ "specs/a.ts": SLIP });
  const edit = { file: "specs/a.ts", line: 5, column: 19, endLine: 5, endColumn: 26, text: "'first'" };
  for (const _ of ["fresh", "cached"]) {
    const { diagnostics } = await check("specs", { cwd, cache: true });
    expect(diagnostics[0]!.fixes).toEqual([{ title: 'change it to "first"', safe: true, edits: [edit] }]);
  }
  const [result] = JSON.parse((await cli(cwd, "check", "--format", "sarif")).stdout).runs[0].results;
  const deletedRegion = { startLine: 5, startColumn: 19, endLine: 5, endColumn: 26 };
  expect(result.fixes[0].artifactChanges).toEqual([
    {
      artifactLocation: { uri: "specs/a.ts", uriBaseId: "%SRCROOT%" },
      replacements: [{ deletedRegion, insertedContent: { text: "'first'" } }],
    },
  ]);
});

test("of two fixes that overlap or touch, the later waits", () => {
  const at = (column: number, endColumn: number, text: string, file = "a.ts"): any => ({
    fixes: [{ title: text, safe: true, edits: [{ file, line: 1, column, endLine: 1, endColumn, text }] }],
  });
  const chosen = chooseSafe([at(2, 4, "X"), at(3, 5, "-"), at(4, 4, "-"), at(6, 6, "Y"), at(2, 4, "Z", "b.ts")]);
  expect(chosen.map(({ fix }) => fix.title)).toEqual(["X", "Y", "Z"]);
  expect(applyEdits("abcdef", [...chosen[1]!.fix.edits, ...chosen[0]!.fix.edits])).toBe("aXdeYf");
});
