import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { renderPretty } from "../../dist/compiler/diagnostics/pretty.js";
import { makeProject, ROOT } from "../support/project.js";
import { adding, cli, ENDLESS, tsconfig, WARNED } from "./support.js";

const windows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
const cwd = makeProject({
  "tsconfig.json": windows(tsconfig()),
  "specs/piggy-bank.ts": fs.readFileSync(path.join(ROOT, "specs/piggy-bank.ts"), "utf8"),
  "내 명세/더하기 1.ts": windows(adding()),
  "입력 1.json": windows('{\n"n": 2\n}'),
  "list.json": "[1]",
  "bad/endless.ts": windows(ENDLESS),
  "warned/a.ts": WARNED,
  "more/greet.ts": `import { END, state, value } from "graphc";
    export default state({ text: value("") }).context<{ greet(): string }>().graph({
      start: "greet", nodes: { greet: (_s, { context }) => ({ text: context.greet() }) }, edges: { greet: END },
    });`,
  "more/count.ts": `import { END, state, value } from "graphc";
    export default state({ words: value(["a"]), text: value(""), n: value(0) }).graph({
      input: ["words"], output: ["n"], start: "join", edges: { join: "count", count: END },
      nodes: { join: (s) => ({ text: s.words.join("") }), count: (s) => ({ n: s.text.length }) },
    });`,
  "more/need.ts": `import { END, state, value } from "graphc";
    export default state({ text: value<string>() }).graph({
      input: ["text"], start: "a", nodes: { a: () => {} }, edges: { a: END },
    });`,
  // The timer stands for a connection that the context leaves open.
  "context.ts": `setInterval(() => {}, 1000);
    export default async () => ({ greet: (): string => (console.log("noise"), "hello") });`,
});
const graphc = (...args: string[]) => cli(cwd, ...args);

describe.concurrent("the command line", () => {
  test("--help and --version", async () => {
    const { version } = JSON.parse(fs.readFileSync(path.join(ROOT, "package.json"), "utf8"));
    expect(await graphc("--version")).toMatchObject({ status: 0, stdout: `${version}\n` });
    expect(await graphc("--help")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/build.*check.*run.*explain/s),
    });
  });

  test("build, with --out and --check", async () => {
    const drift = await graphc("build", "--out", "out put", "--check");
    expect(drift).toMatchObject({ status: 1, stdout: expect.stringContaining("out put/piggy-bank.ts is missing") });
    expect(await graphc("build", "--out", "out put")).toMatchObject({
      status: 0,
      stdout: "specs/piggy-bank.ts: 2 nodes, at most 2 steps\nwrote out put/piggy-bank.ts\n",
    });
    const module = path.join(cwd, "out put/piggy-bank.ts");
    fs.writeFileSync(module, windows(fs.readFileSync(module, "utf8")));
    expect(await graphc("build", "--out", "out put", "--check")).toMatchObject({ status: 0 });
  });

  test("check shows the line at fault", async () => {
    const { status, stdout } = await graphc("check", "bad");
    expect(status).toBe(1);
    expect(stdout).toMatch(/^error\[unbounded-loop\].*bad\/endless.ts:\d+:\d+.*\^.*1 error\n$/s);
    expect(stdout).not.toMatch(/\r|\\r/);
  });

  test("check --format json prints one object, and --max-steps refuses a long graph", async () => {
    const { status, stdout, stderr } = await graphc("check", "specs", "--format", "json", "--max-steps", "1");
    expect([status, stderr]).toEqual([1, ""]);
    expect(JSON.parse(stdout)).toMatchObject({
      diagnostics: [{ code: "too-many-steps", severity: "error", file: "specs/piggy-bank.ts" }],
      graphs: [{ name: "piggy-bank", nodes: ["Deposit", "Full"], bounds: { steps: 2 } }],
    });
  });

  test("a warning fails only with --deny-warnings", async () => {
    expect(await graphc("check", "warned")).toMatchObject({ status: 0, stdout: expect.stringContaining("1 warning") });
    expect(await graphc("check", "warned", "--deny-warnings")).toMatchObject({ status: 1 });
  });

  test("explain says why a loop ends", async () => {
    const explained = await graphc("explain", "specs/piggy-bank.ts");
    expect(explained).toMatchObject({ status: 0, stdout: expect.stringMatching(/pauses at "Deposit"/) });
  });

  test("run shows each step, with a BOM, CRLF, spaces and Hangul", async () => {
    expect(await graphc("run", "내 명세/더하기 1.ts", "--input", "@입력 1.json")).toEqual({
      status: 0,
      stdout: "  1  add  { n: 1 }\n\n{ n: 3 }\n",
      stderr: "",
    });
  });

  test("run says when a step's writes are not in the output", async () => {
    const { stdout } = await cli(cwd, "run", "more/count.ts");
    expect(stdout).toMatch(/join {2}writes no output field\n.*count {2}\{ n: 1 \}/);
  });

  test("run names an input of the wrong type that has failed a node", async () => {
    const { status, stderr } = await cli(cwd, "run", "more/count.ts", "--input", '{"words": "a"}');
    expect(status).toBe(1);
    expect(stderr).toContain("`words` must be a list, and is a string");
  });

  test("run --json prints only the result, and ends whatever the context leaves open", async () => {
    const { status, stdout, stderr } = await graphc("run", "more/greet.ts", "--context", "context.ts", "--json");
    expect([status, JSON.parse(stdout), stderr]).toEqual([0, { text: "hello" }, "noise\n"]);
  });

  test.for([
    [["run", "more/need.ts", "--out", "other"], 1, /invalid-input.*need.ts.*"text".*--input/s],
    [["run", "more/greet.ts", "--out", "other"], 1, /node-failed.*thrown from more\/greet.ts:3.*--context/s],
    [["run", "bad/endless.ts"], 1, /unbounded-loop/],
    [["run", "specs/piggy-bank.ts", "--input", "{goal: 1}"], 2, /--input is not valid JSON/],
    [["run", "specs/piggy-bank.ts", "--input", "@gone.json"], 2, /gone.json cannot be read/],
    [["run", "specs/piggy-bank.ts", "--input", "@list.json"], 2, /list.json must be a JSON object/],
    [["run", "specs/piggy-bank.ts", "--input", "list.json"], 2, /write --input @list.json/],
    [["run", "내 명세/더하기 1.ts", "--out", "third", "--input", '{"n":"1"}'], 1, /a sum takes a number\n$/],
    [["draw", "specs/piggy-bank.ts", "--out", "a.svg"], 2, /--out names a folder.*> a.svg/],
    [["run", "list.json/a.ts"], 2, /list.json\/a.ts cannot be read/],
    [["check", "--max-steps", "many"], 2, /whole number/],
    [["biuld"], 2, /Did you mean build/],
  ] as const)("%j fails with a message and no stack trace", async ([args, status, message]) => {
    const result = await graphc(...args);
    expect(result).toMatchObject({ status, stderr: expect.stringMatching(message) });
    expect(result.stderr).not.toMatch(/^\s+at /m);
  });
});

test("no control character of a spec reaches the terminal", () => {
  const span = { file: "a.ts", line: 1, column: 1, endLine: 1, endColumn: 2 };
  const diagnostic = { ...span, code: "type-error", severity: "error", message: "\u009b" } as const;
  const text = renderPretty(diagnostic, { colour: false, read: () => "\u001b\u007f" });
  expect(text).toMatch(/\\u009b.*\\u001b\\u007f/s);
});
