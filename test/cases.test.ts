// Each file under cases/ that has an `// expect:` line is a spec with its verdict. The others are its helpers.
//   // expect: ok                       no diagnostic of any level
//   // expect: CODE [error|warning]     that one diagnostic and no other; several are separated by commas
//   // or: CODE                         another verdict that is right too
//   // says: TEXT                       some message, note or help holds this text
//   // bounds: steps=6 coder=3          the exact worst case of one call
//   // at least: steps=6                a figure that may be higher, or null
//   // calls: 12 write=12                cost.calls, and some of cost.byNode
import fs from "node:fs";
import path from "node:path";
import { check } from "graphc/compiler";
import { expect, test } from "vitest";
import { makeProject, ROOT } from "./support/project.js";

const cwd = makeProject();
fs.cpSync(path.join(ROOT, "test/cases"), path.join(cwd, "specs"), { recursive: true });
const report = await check("specs", { cwd });

const cases = fs
  .readdirSync(path.join(cwd, "specs"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => ({ file: `specs/${name}`, text: fs.readFileSync(path.join(cwd, "specs", name), "utf8") }));
const directives = (text: string, name: string) =>
  [...text.matchAll(new RegExp(`^// ${name}: (.*)$`, "gm"))].map((match) => match[1]!);

test.each(cases.filter(({ text }) => directives(text, "expect").length > 0))("$file", ({ file, text }) => {
  const found = report.diagnostics.filter((diagnostic) => diagnostic.file === file);
  const verdict = directives(text, "or").find((code) => code === found[0]?.code) ?? directives(text, "expect")[0];
  const expected = verdict === "ok" ? [] : verdict!.split(", ").map((one) => one.split(" "));
  expect(found).toMatchObject(expected.map(([code, severity]) => (severity ? { code, severity } : { code })));

  const wording = found.flatMap(({ message, notes = [], help = "" }) => [message, ...notes, help]).join("\n");
  for (const words of directives(text, "says")) expect(wording).toContain(words);

  if (directives(text, "or").includes(verdict!)) return;
  const bounds = report.graphs.find((graph) => graph.file === file)?.bounds;
  const figureOf = (name: string) => (name === "steps" ? bounds?.steps : bounds?.visits[name]);
  const pairs = (name: string) =>
    directives(text, name).flatMap((line) => line.split(" ").map((pair) => pair.split("=")));
  for (const [name, figure] of pairs("bounds")) expect(`${name}=${figureOf(name!)}`).toBe(`${name}=${figure}`);
  const cost = report.graphs.find((graph) => graph.file === file)?.cost;
  for (const [name, figure] of pairs("calls"))
    expect(String(figure ? cost?.byNode[name!] : cost?.calls), figure && name).toBe(figure ?? name);
  for (const [name, least] of pairs("at least"))
    if (figureOf(name!) !== null) expect(figureOf(name!), name).toBeGreaterThanOrEqual(Number(least));
});

test("no helper of a case has a diagnostic that its case does not expect", () => {
  const helpers = cases.filter(({ text }) => directives(text, "expect").length === 0).map(({ file }) => file);
  expect(report.diagnostics.filter(({ file }) => helpers.includes(file))).toEqual([]);
});
