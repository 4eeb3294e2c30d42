import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { Annotation, Command, END, Send, START, StateGraph } from "@langchain/langgraph";
import { failure, logging } from "./support.js";

// Where graphc differs from LangGraph on purpose. Each test runs both.
const S = logging(`items: value<number[]>([]), to: value<"a" | "b">("b")`);
const { graphs } = await buildGraphs({
  jump: `${S} export default S.graph({ start: "a", nodes: { a: (s) => s.items.length ? {} : goto("c"), b: note, c: note }, edges: { a: "b", b: END, c: END } });`,
  join: `${S} export default S.graph({ start: (s) => s.items.length ? ["a", "b"] : ["a"], nodes: { a: note, b: note, j: { run: note, join: true } }, edges: { a: "j", b: "j", j: END } });`,
  empty: `${S} export default S.graph({ start: "a", nodes: { a: note, w: { each: item }, b: note }, edges: { a: (s) => s.items.map((n) => send("w", n)), w: "b", b: END } });`,
  child: `${S} export default S.graph({ start: "c", nodes: { c: note }, edges: { c: END } });`,
  outer: `import child from "./child.js"; ${S} export default S.graph({ start: "a", nodes: { a: note, sub: { graph: child } }, edges: { a: "sub", sub: END } });`,
  view: `export default state({ n: reducer((n: number, write: () => number) => n + write(), 0) }).context<{ write(): number; see(n: number): void }>().graph({
    start: () => ["b", send("w", 1), send("w", 2)], nodes: { b: (_, run) => ({ n: run.context.write }), w: { each: (_: number, run) => ({ n: run.context.write }) } },
    edges: { b: END, w: (s, run) => { run.context.see(s.n); return END; } } });`,
  update: `export default state({ log: append<string>() }).context<{ log?: string[] }>().graph({ start: "a", nodes: { a: (_, run) => run.context }, edges: { a: END } });`,
  target: `${S} export default S.graph({ start: "c", nodes: { a: note, b: note, c: note }, edges: { c: (s) => s.to, a: END, b: END } });`,
});

/** A LangGraph builder with a `log`, and nodes that write their name to it. */
function builder(...nodes: string[]): any {
  const graph = new StateGraph(
    Annotation.Root({ log: Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => [] }) }),
  );
  for (const node of nodes) graph.addNode(node, () => ({ log: [node] }));
  return graph;
}
const log = async (graph: any, input = {}) => (await graph.invoke({ log: [], ...input })).log;

test("goto from a node that has an edge", async () => {
  const theirs = builder("b", "c").addNode("a", () => new Command({ goto: "c" }), { ends: ["c"] });
  expect(await log(theirs.addEdge(START, "a").addEdge("a", "b").compile())).toEqual(["b", "c"]);
  expect(await log(graphs.jump)).toEqual(["c"]);
});

test("a join with a skipped branch", async () => {
  const theirs = builder("a", "b", "j")
    .addConditionalEdges(START, () => ["a"], ["a", "b"])
    .addEdge(["a", "b"], "j");
  expect(await log(theirs.compile())).toEqual(["a"]);
  expect(await log(graphs.join)).toEqual(["a", "j"]);
});

test("an empty list of sends", async () => {
  const theirs = builder("a", "w", "b")
    .addEdge(START, "a")
    .addConditionalEdges("a", () => [], ["w"])
    .addEdge("w", "b");
  expect(await log(theirs.compile())).toEqual(["a"]);
  expect(await log(graphs.empty)).toEqual(["a", "b"]);
});

test("a subgraph with a shared list", async () => {
  const theirs = builder("a").addNode("sub", builder("c").addEdge(START, "c").compile());
  expect(await log(theirs.addEdge(START, "a").addEdge("a", "sub").compile())).toEqual(["a", "a", "c"]);
  expect(await log(graphs.outer)).toEqual(["a", "c"]);
});

test("what a router sees", async () => {
  let reduced = 0;
  let seen: number[] = [];
  const write = () => (reduced++, 1);
  const see = (n: number) => (seen.push(n), END);
  const n = Annotation<number, any>({ reducer: (total, add) => total + add(), default: () => 0 });
  await new StateGraph(Annotation.Root({ n }))
    .addNode("b", () => ({ n: write }))
    .addNode("w", () => ({ n: write }))
    .addConditionalEdges(START, () => ["b", new Send("w", {}), new Send("w", {})])
    .addConditionalEdges("w", (s) => see(s.n))
    .compile()
    .invoke({});
  expect({ seen, reduced }).toEqual({ seen: [1, 1], reduced: 5 });

  [seen, reduced] = [[], 0];
  await graphs.view.invoke({}, { context: { write, see } });
  expect({ seen, reduced }).toEqual({ seen: [3], reduced: 3 });
});

test("an unknown key in an update or input", async () => {
  const update = { log: ["a"], typo: 1 };
  const theirs = builder()
    .addNode("a", () => update)
    .addEdge(START, "a")
    .compile();
  expect(await theirs.invoke({ other: 1 })).toEqual({ log: ["a"] });
  expect((await failure(graphs.update.invoke({}, { context: update }))).code).toBe("invalid-update");
  expect((await failure(graphs.update.invoke({ other: 1 }))).code).toBe("invalid-input");
});

test("an unknown target at run time", async () => {
  expect(
    await log(
      builder("a", "b", "c")
        .addEdge(START, "c")
        .addConditionalEdges("c", () => "nowhere")
        .compile(),
    ),
  ).toEqual(["c"]);
  expect((await failure(graphs.target.invoke({ to: "nowhere" }))).code).toBe("invalid-route");
});
