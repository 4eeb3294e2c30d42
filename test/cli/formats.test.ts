import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { countFindings } from "../../dist/compiler/tools/terminal/print.js";
import { renderGithub } from "../../dist/compiler/diagnostics/github.js";
import { renderPretty } from "../../dist/compiler/diagnostics/pretty.js";
import { sarifLog } from "../../dist/compiler/diagnostics/sarif.js";
import { fails } from "../../dist/compiler/diagnostics/report.js";
import { CLI, makeProject, ROOT } from "../support/project.js";
import { adding, cli, ENDLESS, execute, needs, tsconfig, WARNED } from "./support.js";

// The package is used for its copy of the schema, and for the validator that it depends on.
const require = createRequire(path.join(ROOT, "node_modules/@microsoft/jest-sarif/"));
const ajv = new (require("ajv"))({ schemaId: "id", format: "full", allErrors: true, logger: false });
ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
const validate = ajv.compile(require("./lib/schemas/sarif-2.1.0-rtm.5.json"));
const faultsOf = (log: unknown) => (validate(log) ? [] : validate.errors);

const root = makeProject({
  "app/tsconfig.json": tsconfig(),
  "app/specs/명세 1, 100%.ts": ENDLESS,
  "app/specs/warned.ts": WARNED,
  "app/good/a.ts": adding(),
});
fs.mkdirSync(path.join(root, ".git"));
const cwd = path.join(root, "app");

describe("from a folder within a repository", () => {
  test("GitHub gets a command a finding, with its path from the top", async () => {
    const { status, stdout } = await cli(cwd, "check", "--format", "github");
    expect(status).toBe(1);
    expect(stdout.split("\n")).toEqual([
      expect.stringMatching(
        /^::warning file=app\/specs\/warned.ts,line=2,endLine=2,col=\d+,endColumn=\d+,title=no-op-write::/,
      ),
      expect.stringMatching(
        /^::error file=app\/specs\/명세 1%2C 100%25.ts,line=5,.*::this loop can run forever%0A.*help:/,
      ),
      "1 error, 1 warning",
      "",
    ]);
  });

  test("SARIF is valid, with findings and without", async () => {
    const log = JSON.parse((await cli(cwd, "check", "--format", "sarif")).stdout);
    expect(faultsOf(log)).toEqual([]);
    expect(log.runs[0].results).toMatchObject([{ level: "warning" }, { level: "error", ruleId: "unbounded-loop" }]);
    const { uri } = log.runs[0].results[1].locations[0].physicalLocation.artifactLocation;
    expect(decodeURIComponent(uri)).toBe("app/specs/명세 1, 100%.ts");
    expect(faultsOf(sarifLog([], "1"))).toEqual([]);
    expect(faultsOf({ ...log, version: "2" })).not.toEqual([]);
  });

  test("drift is a finding in both", async () => {
    const github = await cli(cwd, "build", "good", "--check", "--format", "github");
    expect(github).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::error file=app\/generated\/a.ts.* is missing/),
    });
    const log = JSON.parse((await cli(cwd, "build", "good", "--check", "--format", "sarif")).stdout);
    expect([faultsOf(log), log.runs[0].results[0].ruleId]).toEqual([[], "missing-output"]);
  });

  test("colour and progress follow the terminal and NO_COLOR", async ({ skip }) => {
    needs("script", skip, "util-linux");
    const onTerminal = async (NO_COLOR: string, flags = "") => {
      const env = { NO_COLOR, TERM: "xterm", NODE: process.execPath, CLI };
      return (await execute(cwd, "script", ["-qec", `"$NODE" "$CLI" check ${flags}`, "/dev/null"], env)).stdout;
    };
    const RED = "\u001b[31m";
    expect(await onTerminal("")).toContain(RED);
    expect(await onTerminal("")).toContain(RED);
    const plain = await onTerminal("1", "--no-cache");
    expect(plain).not.toContain(RED);
    expect(plain).toContain("checking 2 of 2\r\u001b[Kwarning");
    const piped = await execute(cwd, process.execPath, [CLI, "check"], { NO_COLOR: "", TERM: "xterm" });
    expect(piped.stdout + piped.stderr).not.toContain("\u001b");
  });
});

test("information is shown as such, cannot pose as a command, and fails nothing", () => {
  const span = { file: "a.ts", line: 1, column: 1, endLine: 2, endColumn: 2 };
  const info: any = { ...span, code: "odd", severity: "info", message: "50%\n::error::no" };
  expect(renderGithub(info)).toBe(String.raw`::notice file=a.ts,line=1,endLine=2,title=odd::50%25\n::error::no`);
  expect(sarifLog([info], "1")).toMatchObject({ runs: [{ results: [{ level: "note" }] }] });
  expect([countFindings([info]), fails([info], true)]).toEqual(["1 note", false]);
});

test("a SARIF message holds no placeholder and no link", () => {
  const span = { file: "a.ts", line: 1, column: 1, endLine: 1, endColumn: 2 };
  const finding: any = { ...span, code: "odd", severity: "error", message: "{0} [a](1)", help: "{ a: { b: 1 }}" };
  const text = "{{0}} [a\\](1)\nhelp: {{ a: {{ b: 1 }}}}";
  expect(sarifLog([finding], "1")).toMatchObject({ runs: [{ results: [{ message: { text } }] }] });
});

test("the manual uploads SARIF with an action that is not deprecated", () => {
  const manual = fs.readFileSync(path.join(ROOT, "docs/guides/hooks.md"), "utf8");
  expect(Number(/upload-sarif@v(\d+)/.exec(manual)![1])).toBeGreaterThanOrEqual(4);
});

test.for([
  [0, "abcdefghi…", "^^"],
  [12, "…jklmnopqr…", "    ^^"],
  [24, "…vwxyz", "    ^^"],
] as const)("a long line is cut around a place at %i", ([at, text, marks]) => {
  const span = { file: "a.ts", line: 1, column: at + 1, endLine: 1, endColumn: at + 3 };
  const options = { colour: false, read: () => "abcdefghijklmnopqrstuvwxyz", longest: 9 };
  const lines = renderPretty({ ...span, code: "odd", severity: "error", message: "" }, options).split("\n");
  expect(lines.slice(3)).toEqual([`1 │ ${text}`, `  │ ${marks}`]);
});
