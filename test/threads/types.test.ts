import { expect, test } from "vitest";
import { buildGraphs, writeFiles } from "../support/project.js";
import { STRICT, tsc } from "../support/tsc.js";

const { folder } = await buildGraphs({
  ask: `export default state({ n: sum() }).graph({ start: "ask", edges: { ask: END },
    nodes: { ask: (s, run) => ({ n: run.interrupt<number>({ owed: s.n }) }) } });`,
  outer: `import ask from "./ask.js"; export default state({ n: sum() }).graph({ start: "sub", nodes: { sub: { graph: ask } }, edges: { sub: END } });`,
  plain: `export default state({ n: sum() }).graph({ start: "a", nodes: { a: () => ({ n: 1 }) }, edges: { a: END } });`,
});

const USAGE = `import { resume, resumeEach } from "graphc";
import ask from "./generated/ask.js";
import outer from "./generated/outer.js";
import plain from "./generated/plain.js";

const result = await ask.invoke(resume(1));
await outer.invoke(resumeEach({ id: 1 }));
// @ts-expect-error
await ask.invoke(resume("1"));
// @ts-expect-error
await outer.invoke(resumeEach({ id: "1" }));
// @ts-expect-error
await plain.invoke(resume(1));
// @ts-expect-error
result.n satisfies number;
if (result.__interrupt__) {
  result.__interrupt__[0].value.owed satisfies number;
  // @ts-expect-error
  result.__interrupt__[0].value.owed satisfies string;
} else result.n satisfies number;
(await outer.getState())!.interrupts[0].node satisfies "sub/ask";

(await plain.invoke({})).n satisfies number;
const held = await plain.invoke({}, { pauseBefore: ["a"] });
// @ts-expect-error
held.n satisfies number;
if (!held.__interrupt__) held.n satisfies number;
// @ts-expect-error
(await plain.with({ pauseBefore: ["a"] }).invoke({})).n satisfies number;
// @ts-expect-error
await plain.invoke({}, { pauseBefore: ["b"] });
await outer.invoke({}, { pauseBefore: ["sub/ask"] });
`;

test("answers, questions and breakpoints are typed", async () => {
  writeFiles(folder, {
    "usage.ts": USAGE,
    "tsconfig.json": JSON.stringify({ compilerOptions: STRICT, files: ["usage.ts"] }),
  });
  expect(await tsc(folder, "7")).toEqual([]);
});
