import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { failure, logging, on, stepsOf } from "./support.js";

const S = logging(`items: value<number[]>([]), stop: value(false)`);
const fan = (
  limit: string,
  nodes = "",
  edges = "",
) => `${S} export default S.graph({ start: (s) => s.items.map((n) => send("w", n)),
  nodes: { w: { each: item, limit: ${limit} }, ${nodes} }, edges: { w: END, ${edges} } });`;
const { graphs } = await buildGraphs({
  plain: `${S} export default S.graph({ start: "a", nodes: { a: { run: note, limit: 3 } }, edges: { a: (s) => s.stop ? END : "a" } });`,
  chain: `${S} export default S.graph({ start: "a", edges: { a: "a", b: "a" },
    nodes: { a: { run: note, limit: { max: 2, else: "b" } }, b: { run: note, limit: { max: 1, else: END } } } });`,
  circle: `${S} export default S.graph({ start: "a", edges: { a: (s) => s.stop ? END : "a", b: "a" },
    nodes: { a: { run: note, limit: { max: 1, else: "b" } }, b: { run: note, limit: { max: 1, else: "a" } } } });`,
  per: `${S} export default S.graph({ start: "o", edges: { o: "i", i: "i" },
    nodes: { o: { run: note, limit: { max: 2, else: END } }, i: { run: note, limit: { max: 2, else: "o", per: "o" } } } });`,
  fan: fan("3"),
  fanElse: fan(`{ max: 3, else: "b" }`, "b: note", "b: END"),
  outer: `import chain from "./chain.js"; ${S} export default S.graph({ start: "sub", edges: { sub: "sub" },
    nodes: { sub: { graph: chain, limit: { max: 2, else: END } } } });`,
  endless: `${S} export default S.graph({ start: "a", nodes: { a: { run: note, limit: Infinity } }, edges: { a: (s) => s.log.length === 2100 ? END : "a" } });`,
});
const log = async (graph: any, options = {}, input = {}) => (await graph.invoke(input, options)).log.join(" ");

test("a spent limit fails with the state", async () => {
  expect(await failure(graphs.plain.invoke({}))).toMatchObject({
    code: "limit",
    node: "a",
    state: { log: ["a", "a", "a"] },
  });
});

test("else runs in the node's place, under its own limit, and costs no step", async () => {
  expect(await stepsOf(graphs.chain)).toEqual(["a", "a", "b"]);
});

test("a chain of else that comes back to a spent node fails", async () => {
  expect(await failure(graphs.circle.invoke({}))).toMatchObject({
    code: "limit",
    node: "a",
    state: { log: ["a", "b"] },
  });
});

test("per sets the count back, and visit goes on counting", async () => {
  const visits: string[] = [];
  await graphs.per.invoke(
    {},
    on((run) => visits.push(run.node + run.visit)),
  );
  expect(visits).toEqual(["o1", "i1", "i2", "o2", "i3", "i4"]);
});

test("a fan-out that would pass the limit starts none of its tasks", async () => {
  const started: number[] = [];
  expect(await log(graphs.fan, {}, { items: [1, 2, 3] })).toBe("w1 w2 w3");
  const error = await failure(
    graphs.fan.invoke(
      { items: [1, 2, 3, 4] },
      on((_, n) => started.push(n)),
    ),
  );
  expect([error.code, error.node, started]).toEqual(["limit", "w", []]);
  expect(await log(graphs.fanElse, {}, { items: [1, 2, 3, 4] })).toBe("b");
});

test("the limits option lowers a limit and never raises one", async () => {
  expect(await log(graphs.chain, { limits: { a: 1 } })).toBe("a b");
  expect(await log(graphs.chain, { limits: { a: 0 } })).toBe("b");
  expect(await log(graphs.chain, { limits: { a: 9 } })).toBe("a a b");
});

test("a subgraph's limits start fresh on each entry, and are lowered by path", async () => {
  expect(await log(graphs.outer)).toBe("a a b a a b");
  expect(await log(graphs.outer, { limits: { "sub/a": 1 } })).toBe("a b a b");
});

test("there is no global step cap, and Infinity can be lowered", async () => {
  expect((await graphs.endless.invoke({})).log).toHaveLength(2100);
  expect((await failure(graphs.endless.invoke({}, { limits: { a: 2 } }))).state.log).toEqual(["a", "a"]);
});
