// The manual's examples are compiled, and its page of diagnostics is held to the compiler's table.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { audit, check } from "graphc/compiler";
import { expect, test } from "vitest";
import { CODES } from "../compiler/diagnostics/messages.js";
import { execute } from "./cli/support.js";
import { graphc, makeProject, ROOT, specFiles, writeFiles } from "./support/project.js";

const read = (file: string) => fs.readFileSync(path.join(ROOT, file), "utf8");
const samplesIn = (text: string) => [...text.matchAll(/^```ts\n(.*?)^```/gms)].map((match) => match[1]!);

const sections = read("docs/reference/diagnostics.md")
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

const pages = ["../README.md", ...fs.readdirSync(path.join(ROOT, "docs"), { recursive: true, encoding: "utf8" })]
  .filter((name) => name.endsWith(".md"))
  .map((name) => path.posix.join("docs", name));

test("the samples of the other pages type-check", () => {
  const samples = pages
    .filter((page) => !["README.md", "docs/reference/diagnostics.md"].includes(page))
    .flatMap((page) => samplesIn(read(page)).map((text, index) => [`${page.replaceAll("/", "-")}-${index}.ts`, text]));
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

test("the README's spec gives its error, and once mended its result", () => {
  const readme = read("README.md");
  const [spec, call] = samplesIn(readme) as [string, string];
  const cwd = makeProject({ "specs/writer.ts": spec, "main.ts": call });
  const { stdout } = graphc(cwd, "check");
  expect(stdout).toContain("unbounded-loop");
  expect(readme).toContain(stdout.replace(/\n+1 error\n$/, ""));

  const [, mend] = /Add `(.*?)` beside `run`/.exec(readme)!;
  writeFiles(cwd, { "specs/writer.ts": spec.replace("run:", `${mend}, run:`) });
  expect(graphc(cwd, "build").status).toBe(0);
  const ran = spawnSync(process.execPath, ["--import", "tsx", "main.ts"], { cwd, encoding: "utf8" });
  expect(call).toContain(`\n// ${ran.stdout.trim() || ran.stderr}\n`);
});

test("the manual's index names every page", () => {
  const index = read("docs/README.md");
  const others = pages.filter((page) => !page.endsWith("README.md"));
  expect(others.filter((page) => !index.includes(`(${path.posix.relative("docs", page)})`))).toEqual([]);
});

test("the page on LangGraph shows the report that its program really gives", () => {
  const page = read("docs/guides/langgraph.md");
  const { stdout } = graphc(makeProject({ "src/agent.ts": samplesIn(page)[0]! }), "audit");
  expect(stdout).toContain("goto-and-edge");
  expect(page).toContain(stdout);
});

const anchorsOf = (page: string) =>
  [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(pages)("the links of %s lead to files and their headings", (page) => {
  const isBroken = ([, link, anchor]: RegExpMatchArray) => {
    const file = link ? path.join(path.dirname(page), link) : page;
    return !fs.existsSync(path.join(ROOT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  };
  const links = [...read(page).matchAll(/(?:\]\(|src=")(?!https?:)([^)#"]*)(?:#([^)]+))?[)"]/g)];
  expect(links.filter(isBroken).map(([link]) => link)).toEqual([]);
});
