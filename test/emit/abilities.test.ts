// A module leaves `run.interrupt`, `run.once` and `run.call` out only if no function can get at them.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";

const ONCE = 'once("k", () => 1)';
const USERS = {
  direct: `async (_s, run) => ({ n: await run.${ONCE} })`,
  destructured: `async (_s, { context, once }) => ({ n: context && await ${ONCE} })`,
  renamed: 'async (_s, { once: context }) => ({ n: await context("k", () => 1) })',
  rest: `async (_s, { context, ...others }) => ({ n: context && await context.other(others) })`,
  inBody: `async (_s, run) => { const { once } = run; return { n: await ${ONCE} }; }`,
  computed: 'async (_s, run) => ({ n: await run["once"]("k", () => 1) })',
  cast: `async (_s, run) => ({ n: await (run as any).${ONCE} })`,
  handedOver: "async (_s, run) => ({ n: await run.context.use(run) })",
  shorthand: "async (_s, run) => ({ n: await run.context.use({ run }.run) })",
  spreadArguments: `async (...all) => ({ n: await all[1].${ONCE} })`,
  withArguments: `async function () { return { n: await arguments[1].${ONCE} }; }`,
  withThis: `async function (this: unknown, _s: unknown, run: Run) { return { n: await run.${ONCE} }; }`,
  defaulted: `async (_s: unknown, run: Run, work = () => run.${ONCE}) => ({ n: await work() })`,
  wrapped: `((fn: (run: Run) => Promise<number>) => async (_s: unknown, run: Run) => ({ n: await fn(run) }))((run) => run.${ONCE})`,
  chosen: `Date.now() > 0 ? async (_s: unknown, run: Run) => ({ n: await run.${ONCE} }) : () => ({ n: 1 })`,
};
const OTHERS = {
  none: "() => ({ n: 1 })",
  plain: "(_s, run) => (run.emit(run.node), { n: run.visit })",
  plainKeys: "(_s, { context, visit: n }) => (context ? { n } : {})",
  plainInBody: "(_s, run) => { const { visit } = run; return { n: visit }; }",
};
const spec = (node: string) => `import type { Run } from "graphc";
  export default state({ n: sum() }).context<{ use(run: Run): Promise<number>; other(rest: object): number }>()
    .graph({ start: "a", nodes: { a: ${node} }, edges: { a: END } });`;
const { graphs, folder } = await buildGraphs({
  ...Object.fromEntries(Object.entries({ ...USERS, ...OTHERS }).map(([name, node]) => [name, spec(node)])),
  outer: `import direct from "./direct.js"; export default state({ n: sum() }).context<any>()
    .graph({ start: "a", nodes: { a: { graph: direct } }, edges: { a: END } });`,
} as Record<string, string>);

const context = { use: (run: any) => run.once("k", () => 1), other: () => 1 };
const namesAbilities = (name: string) =>
  /\babilities\b/.test(fs.readFileSync(path.join(folder, `generated/${name}.ts`), "utf8"));

test.each([...Object.keys(USERS), "outer"])("%s has them", async (name) => {
  expect([namesAbilities(name), await graphs[name].invoke({}, { context })]).toEqual([true, { n: 1 }]);
});

test.each(Object.keys(OTHERS))("%s does without", async (name) => {
  expect([namesAbilities(name), await graphs[name].invoke({}, { context })]).toEqual([false, { n: 1 }]);
});
