// The manual's examples are compiled, and its page of diagnostics is held to the compiler's table.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { check } from "graphc/compiler";
import { expect, test } from "vitest";
import { audit } from "../compiler/langgraph/audit/index.js";
import { CODES } from "../compiler/diagnostics/messages.js";
import { execute } from "./cli/support.js";
import { graphc, makeProject, ROOT, specFiles, writeFiles } from "./support/project.js";

const read = (file: string) => fs.readFileSync(path.join(ROOT, file), "utf8");
const samplesIn = (text: string) => [...text.matchAll(/^```ts\n(.*?)^```/gms)].map((match) => match[1]!);

const sections = read("docs/diagnostics.md")
  .split(/^## /m)
  .slice(1)
  .map((text) => ({ code: text.split("\n")[0]!, samples: samplesIn(text) }));
const shown = sections.filter(({ samples }) => samples.length > 0);
const examples = shown.flatMap(({ code, samples }) => [
  [`${code}.wrong`, samples[0]],
  [`${code}.right`, samples[1]],
]);
const isLangGraph = ([, text]: (string | undefined)[]) => text!.includes("StateGraph");
const IMPORTS = 'import { Annotation, Command, END, START, StateGraph } from "@langchain/langgraph";\n';
const specs = specFiles(Object.fromEntries(examples.filter((one) => !isLangGraph(one))));
const programs = examples.filter(isLangGraph).map(([name, text]) => [`specs/${name}.ts`, IMPORTS + text]);
// A third sample is what both examples were at the last commit.
const earlier = shown.flatMap(({ code, samples: [, , text] }) =>
  text ? ["wrong", "right"].map((kind) => [`${code}.${kind}`, text]) : [],
);
const project = makeProject({ ...specFiles(Object.fromEntries(earlier)), ".gitignore": "node_modules" });
for (const args of ["init", "add --all", "commit -m earlier"]) await execute(project, "git", args.split(" "));
writeFiles(project, specs);
const reports = [
  await check("specs", { cwd: project, maxSteps: 50, maxCalls: 10, against: "HEAD" }),
  await audit("specs", { cwd: makeProject(Object.fromEntries(programs)) }),
];
const codesOf = (name: string) =>
  reports
    .flatMap(({ diagnostics }) => diagnostics)
    .filter(({ file }) => file === `specs/${name}.ts`)
    .map(({ code }) => code);

test("every code has a section, and all that a short spec can show have examples", () => {
  expect(sections.map(({ code }) => code).sort()).toEqual(CODES.toSorted());
  expect(
    sections
      .filter(({ code, samples }) => samples.length !== (code === "breaks-threads" ? 3 : 2))
      .map(({ code }) => code),
  ).toEqual(["too-large", "internal-error"]);
});

test.each(shown)("the wrong example of $code gives it, and the right one is clean", ({ code }) => {
  // A comment that silences nothing leaves its warning standing, and a loop with no figure passes any ceiling on steps.
  const several: Record<string, string[]> = {
    "bad-ignore": [code, "no-op-write"],
    "data-bound": ["too-many-steps", code],
    "breaks-threads": [code, code],
  };
  expect(codesOf(`${code}.wrong`)).toEqual(several[code] ?? [code]);
  expect(codesOf(`${code}.right`)).toEqual([]);
  expect(reports.flatMap(({ graphs }) => graphs.map(({ file }) => file))).toContain(`specs/${code}.right.ts`);
});

test("explain prints a code's section, and suggests the nearest for a slip", () => {
  const { status, stdout } = graphc(ROOT, "explain", "state-echo");
  expect(status).toBe(0);
  expect(stdout).toMatch(/^state-echo\n.*Wrong:.*Right:/s);
  expect(stdout).not.toContain("state-mutation");
  expect(graphc(ROOT, "explain", "state-ecko")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("state-echo?"),
  });
});

const pages = ["README.md", ...fs.readdirSync(path.join(ROOT, "docs")).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith(".md"),
);

test("the samples of the other pages type-check", () => {
  const samples = pages
    .filter((page) => page !== "docs/diagnostics.md")
    .flatMap((page) => samplesIn(read(page)).map((text, index) => [`${path.parse(page).name}-${index}.ts`, text]));
  const options = { strict: true, module: "nodenext", types: ["node"], skipLibCheck: true, noEmit: true };
  const cwd = makeProject({
    ...Object.fromEntries(samples),
    "tsconfig.json": JSON.stringify({ compilerOptions: options, include: ["*.ts"] }),
  });
  for (const folder of ["specs", "generated"])
    fs.cpSync(path.join(ROOT, folder), path.join(cwd, folder), { recursive: true });
  const tsc = spawnSync(process.execPath, [path.join(ROOT, "node_modules/typescript/bin/tsc")], {
    cwd,
    encoding: "utf8",
  });
  expect(samples.length).toBeGreaterThan(3);
  expect(tsc).toMatchObject({ status: 0, stdout: "" });
});

test("the README shows the error that its spec really gives", () => {
  const readme = read("README.md");
  const { stdout } = graphc(makeProject({ "specs/research.ts": samplesIn(readme)[0]! }), "check");
  expect(stdout).toContain("unbounded-loop");
  expect(readme).toContain(stdout.replace(/\n+1 error\n$/, ""));
});

test("the page on LangGraph shows the report that its program really gives", () => {
  const page = read("docs/langgraph.md");
  const { stdout } = graphc(makeProject({ "src/agent.ts": samplesIn(page)[0]! }), "audit");
  expect(stdout).toContain("goto-and-edge");
  expect(page).toContain(stdout);
});

test.each(pages)("the links of %s lead to files", (page) => {
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map((match) => match[1]!);
  expect(links.filter((link) => !fs.existsSync(path.join(ROOT, path.dirname(page), link)))).toEqual([]);
});
