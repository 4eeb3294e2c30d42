import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { failure } from "./support.js";

const counter = (start: string, more = "", edges = "") => `
  export default state({ n: sum(), runs: sum() }).context<{ sneak: object }>().graph({
    input: [], start: ${start},
    nodes: { a: (_, run) => { const update = { n: 1, runs: 1 }; (run.context.sneak as (u: unknown) => void)(update); return update; }, ${more} },
    edges: { a: (s) => s.n >= 3 ? END : "a", ${edges} },
  });`;
const { graphs, bounds } = await buildGraphs({
  alone: counter(`"a"`),
  beside: counter(`["a", "b"]`, "b: () => {}", "b: END"),
  outer: `import alone from "./alone.js";
    export default state({ runs: sum() }).context<{ sneak: object }>().graph({ input: [], start: "sub", nodes: { sub: { graph: alone } }, edges: { sub: END } });`,
  lone: `export default state({ list: value<[number]>([1]), runs: sum() }).graph({
    start: (s) => s.list.map((n) => send("w", n)), nodes: { w: { each: (_: number) => ({ runs: 1 }), limit: 1 } }, edges: { w: END } });`,
});
const counting = (n: number) => ({ context: { sneak: (update: any) => (update.n = n) } });

test("an honest run reaches its bound", async () => {
  expect(bounds.alone).toEqual({ steps: 3, visits: { a: 3 } });
  expect(await graphs.alone.invoke({}, counting(1))).toEqual({ n: 3, runs: 3 });
});

test.each([0, -1, 0.25, NaN])("a counter that moves by %d behind the compiler's back stops at the bound", async (n) => {
  for (const graph of [graphs.alone, graphs.beside]) {
    expect(await failure(graph.invoke({}, counting(n)))).toMatchObject({
      code: "limit",
      node: "a",
      state: { runs: 3 },
    });
  }
});

test("a subgraph is held to its bound", async () => {
  let runs = 0;
  const error = await failure(
    graphs.outer.invoke({}, { context: { sneak: (update: any) => (runs++, (update.n = 0)) } }),
  );
  expect([error.code, error.node, runs, bounds.outer.visits["sub/a"]]).toEqual(["limit", "sub/a", 3, 3]);
});

test("a proved counter cannot be given as input", async () => {
  expect((await failure(graphs.alone.invoke({ n: -100 }, counting(1)))).code).toBe("invalid-input");
});

test("a list that is longer than its type says starts no task", async () => {
  expect(await failure(graphs.lone.invoke({ list: [1, 2] }))).toMatchObject({ code: "limit", state: { runs: 0 } });
});
