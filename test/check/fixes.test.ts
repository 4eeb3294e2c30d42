// A safe fix clears its finding, and there is none where a slip has no one plain meaning.
import fs from "node:fs";
import path from "node:path";
import { check } from "graphc/compiler";
import { expect, test } from "vitest";
import { makeProject, specFiles } from "../support/project.js";

const spec = ({
  before = "",
  start = '"write"',
  write = "() => ({ draft: 'a' })",
  edges = 'write: "review"',
  more = "",
}) =>
  `${before}
export default state({ draft: value(""), score1: value(0), score2: value(0) }).graph({
  start: ${start},
  nodes: { write: ${write}, review: () => {} },
  edges: { ${edges}, review: END },${more}
});`;

const fixable = {
  start: [spec({ start: '"wirte"' }), '"write"'],
  target: [spec({ edges: "write: 'reveiw'" }), "'review'"],
  router: [spec({ edges: 'write: (s) => (s.draft ? "reviw" : END)' }), '"review"'],
  edge: [spec({ edges: 'writ: "review"' }), "write"],
  key: [spec({ write: '() => ({ darft: "a" })' }), "draft"],
  shorthand: [spec({ before: 'const drafts = "a";', write: "() => ({ drafts })" }), "draft: drafts"],
  output: [spec({ more: ' output: ["drft"],' }), '"draft"'],
};
const unfixable = {
  tie: spec({ write: "() => ({ score3: 1 })" }),
  far: spec({ start: '"elsewhere"' }),
  taken: spec({ write: '() => ({ draft: "a", darft: "b" })' }),
  constant: spec({ before: 'const NEXT = "reveiw";', edges: "write: () => NEXT" }),
  end: spec({ edges: 'write: "end"' }).replaceAll("review", "send"),
};
const sources = Object.fromEntries(Object.entries(fixable).map(([name, [source]]) => [name, source!]));
const cwd = makeProject(specFiles({ ...sources, ...unfixable }));
const { diagnostics } = await check("specs", { cwd });
const slipsIn = (name: string) =>
  diagnostics.filter(({ file, code }) => file === `specs/${name}.ts` && code.startsWith("unknown-"));

test("each safe fix writes the name that was meant, and leaves its spec clean", async () => {
  for (const [name, [, text]] of Object.entries(fixable)) {
    expect(slipsIn(name), name).toMatchObject([{ fixes: [{ safe: true, edits: [{ text }] }] }]);
    const edit = slipsIn(name)[0]!.fixes![0]!.edits[0]!;
    const file = path.resolve(cwd, edit.file);
    const lines = fs.readFileSync(file, "utf8").split("\n");
    const line = lines[edit.line - 1]!;
    lines[edit.line - 1] = line.slice(0, edit.column - 1) + edit.text + line.slice(edit.endColumn - 1);
    fs.writeFileSync(file, lines.join("\n"));
  }
  const files = Object.keys(fixable).map((name) => `specs/${name}.ts`);
  const report = await check(files, { cwd });
  expect(report.diagnostics).toEqual([]);
  expect(report.graphs).toHaveLength(files.length);
});

test.each(Object.keys(unfixable))("there is no fix for: %s", (name) => {
  expect(slipsIn(name).map(({ fixes }) => fixes)).toEqual([undefined]);
});
