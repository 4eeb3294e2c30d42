import { check } from "graphc/compiler";
import { expect, test } from "vitest";
import { makeProject, specFiles } from "../support/project.js";

function chain(size: number) {
  const names = Array.from({ length: size }, (_, at) => `n${at}`);
  return `const S = state({ count: sum() });
const work = S.node(() => ({ count: 1 }));
export default S.graph({
  start: "n0",
  nodes: { ${names.map((name) => `${name}: work`).join(", ")} },
  edges: { ${names.map((name, at) => `${name}: ${at + 1 < size ? `"n${at + 1}"` : "END"}`).join(", ")} },
});`;
}

test("a spec of more than 2,000 nodes is refused, and says what the most is", async () => {
  const { diagnostics } = await check("specs", { cwd: makeProject(specFiles({ long: chain(2001) })) });
  expect(diagnostics).toMatchObject([{ code: "too-large", message: expect.stringContaining("at most 2,000") }]);
});

test("a spec of 2,000 nodes is checked", { timeout: 600_000 }, async () => {
  const { diagnostics, graphs } = await check("specs", { cwd: makeProject(specFiles({ long: chain(2000) })) });
  expect(diagnostics).toEqual([]);
  expect(graphs[0]!.bounds?.steps).toBe(2000);
});

const workers = Array.from({ length: 200 }, (_, at) => `w${at}`);

test("one counter bounds the loops through each of a router's many workers", async () => {
  const hub = `export default state({ turns: sum() }).context<{ pick(): string }>().graph({
  start: "boss",
  nodes: { boss: () => ({ turns: 1 }), ${workers.map((name) => `${name}: () => {}`).join(", ")} },
  edges: {
    boss: {
      route: (s, run) => (s.turns > 2 ? "done" : String(run.context.pick().length)),
      to: { done: END, ${workers.map((name, at) => `${at}: "${name}"`).join(", ")} },
    },
    ${workers.map((name) => `${name}: "boss"`).join(", ")},
  },
});`;
  const { diagnostics, graphs } = await check("specs", { cwd: makeProject(specFiles({ hub })) });
  expect(diagnostics).toEqual([]);
  expect(graphs[0]!.bounds).toMatchObject({ steps: 5, visits: { boss: 3, w0: 2, w199: 2 } });
});

test("the two branches of a wide fork that write one value are found", async () => {
  const write = (name: string) => (["w7", "w150"].includes(name) ? "{ best: 1 }" : "{ total: 1 }");
  const fork = `export default state({ total: sum(), best: value(0) }).graph({
  start: ${JSON.stringify(workers)},
  nodes: { ${workers.map((name) => `${name}: () => (${write(name)})`).join(", ")} },
  edges: { ${workers.map((name) => `${name}: END`).join(", ")} },
});`;
  const { diagnostics } = await check("specs", { cwd: makeProject(specFiles({ fork })) });
  expect(diagnostics).toMatchObject([{ code: "write-conflict", message: expect.stringMatching(/"w7".*"w150"/) }]);
});
