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
