// The findings that rest on the shape of a graph, its counters and its updates.
import { expect, test } from "vitest";
import { gives, graph, logs, testCases, throws, type Case } from "./cases.js";

const runsAway = throws(/Recursion limit of 25/);

const A = `.addNode("a", say("a")).addEdge(START, "a")`;
const ABC = `${A}.addNode("b", say("b")).addNode("c", say("c"))`;
const first = (fn: string) => `.addNode("a", ${fn}).addEdge(START, "a")`;
const COUNT = `(s) => ({ tries: s.tries + 1 })`;
const AGAIN = `.addConditionalEdges("a", (s) => (s.tries < 3 ? "a" : END))`;
const CHILD = `const child = new StateGraph(S).addNode("in", say("in")).addEdge(START, "in").compile();`;
const BARE = `Annotation.Root({ tries: Annotation<number> })`;
const CHOICE = `${ABC}.addConditionalEdges("a", (s) => (s.pick === "both" ? ["b", "c"] : ["b"]))`;

const cases: Record<string, Case> = {
  "goto-end-beside-edge": [
    graph(`${first(`() => new Command({ goto: END })`)}.addNode("b", say("b")).addEdge("a", "b")`),
    ["error goto-and-edge"],
    logs("b"),
  ],
  "goto-beside-edge": [
    graph(
      `${first(`() => new Command({ goto: "c" }), { ends: ["c"] }`)}.addNode("b", say("b")).addNode("c", say("c")).addEdge("a", "b")`,
    ),
    ["warning goto-and-edge"],
    logs("b c"),
  ],
  "goto-that-agrees": [
    graph(`${first(`() => new Command({ goto: "b" })`)}.addNode("b", say("b")).addEdge("a", "b")`),
    [],
    logs("b"),
  ],
  "goto-alone": [
    graph(
      `${first(`(s) => new Command({ goto: s.pick ? "b" : END, update: { log: ["a"] } }), { ends: ["b"] }`)}.addNode("b", say("b"))`,
    ),
    [],
    logs("a"),
  ],
  "goto-to-parent": [
    `const child = new StateGraph(S).addNode("x", () => new Command({ goto: "b", graph: Command.PARENT })).addNode("y", say("y"))
       .addEdge(START, "x").addEdge("x", "y").compile();
     ${graph(`${first(`child, { ends: ["b"] }`)}.addNode("b", say("b"))`)}`,
    ["error unreachable-node"],
    logs("b"),
  ],
  "goto-with-no-ends": [
    `const child = new StateGraph(S).addNode("x", () => new Command({ goto: "b", graph: Command.PARENT })).addEdge(START, "x").compile();
     ${graph(`${first("child")}.addNode("b", say("b")).addConditionalEdges("a", () => END)`)}`,
    [],
    logs("b"),
  ],
  "goto-nowhere": [
    graph(first(`() => new Command({ goto: "b", update: { log: ["a"] } })`)),
    ["error unknown-node"],
    logs("a"),
  ],
  "join-sometimes-starved": [
    graph(`${CHOICE}.addNode("d", say("d")).addEdge(["b", "c"], "d")`),
    ["warning starved-join"],
    logs("a b"),
  ],
  "join-always-starved": [
    graph(
      `${ABC}.addNode("d", say("d")).addConditionalEdges("a", (s) => (s.pick ? "b" : "c")).addEdge(["b", "c"], "d")`,
    ),
    ["error starved-join"],
    logs("a c"),
  ],
  "deferred-in-place-of-join": [
    graph(`${CHOICE}.addNode("d", say("d"), { defer: true }).addEdge("b", "d").addEdge("c", "d")`),
    [],
    logs("a b d"),
  ],
  "join-that-fills": [graph(`${ABC}.addEdge("a", "b").addEdge(["a", "b"], "c")`), [], logs("a b c")],
  "join-beside-an-edge": [
    graph(`${ABC}.addEdge("a", "b").addEdge(["a", "b"], "c").addEdge(START, "c")`),
    [],
    logs("a c b c"),
  ],
  "unequal-branches": [
    graph(`${ABC}.addEdge("a", "b").addEdge("a", "c").addEdge("b", "c")`),
    ["warning runs-twice"],
    logs("a b c c"),
  ],
  "subgraph-echo": [
    CHILD + graph(`${A}.addNode("b", child).addEdge("a", "b")`),
    ["warning subgraph-echo"],
    logs("a a in"),
  ],
  "subgraph-first": [CHILD + graph(first("child")), [], logs("in")],
  "subgraph-without-the-input": [
    `const child = new StateGraph({ stateSchema: S, input: Annotation.Root({ pick: S.spec.pick }) }).addNode("in", say("in")).addEdge(START, "in").compile();
     ${graph(`${A}.addNode("b", child).addEdge("a", "b")`)}`,
    [],
    logs("a in"),
  ],
  "subgraph-with-messages": [
    `const child = new StateGraph(MessagesAnnotation).addNode("in", (s) => ({ messages: [...s.messages, "in"] })).addEdge(START, "in").compile();
     ${graph(first("child"), "MessagesAnnotation")}`,
    [],
    gives({ messages: [{ content: "hi" }, { content: "in" }] }, { messages: ["hi"] }),
  ],
  "two-writes": [
    graph(`${first(`() => ({ text: "x" })`)}.addNode("b", () => ({ text: "x" })).addEdge(START, "b")`),
    ["error write-conflict"],
    throws(/one value per step/),
  ],
  "two-writes-with-a-reducer": [
    graph(`${first(`() => ({ tries: 1 })`)}.addNode("b", () => ({ tries: 2 })).addEdge(START, "b")`),
    [],
    gives({ tries: 2 }),
  ],
  "two-unknown-updates": [
    graph(
      `${first(`() => JSON.parse('{"text":"x"}')`)}.addNode("b", (): Partial<typeof S.State> => JSON.parse("{}")).addEdge(START, "b")`,
    ),
    [],
    gives({ text: "x" }),
  ],
  "overwrite-beside-a-write": [
    graph(`${first(`() => ({ log: new Overwrite(["a"]) })`)}.addNode("b", say("b")).addEdge(START, "b")`),
    ["warning write-conflict"],
    logs("a"),
  ],
  "sends-to-one-value": [
    graph(
      `.addNode("a", (word) => ({ text: word })).addConditionalEdges(START, (s) => s.log.map((word) => new Send("a", word)))`,
    ),
    ["warning write-conflict"],
    throws(/one value per step/, { log: ["x", "y"] }),
  ],
  "sends-to-a-list": [
    graph(
      `.addNode("a", (job) => ({ log: [...job.log, "a"] })).addConditionalEdges(START, (s) => s.log.map(() => new Send("a", { log: [] })), ["a"])`,
    ),
    [],
    logs("x a", { log: ["x"] }),
  ],
  "spread-state": [
    `${graph(first(`(s) => ({ ...s, text: "x" })`))}
     export const start = (log) => graph.invoke({ log });`,
    ["error state-echo"],
    logs("x x", { log: ["x"] }),
  ],
  "echo-in-zod": [
    `import { withLangGraph } from "@langchain/langgraph/zod";
     ${graph(first(`(s) => ({ n: s.n + 1 })`), `z.object({ n: withLangGraph(z.number(), { reducer: { fn: (a, b) => a + b }, default: () => 5 }) })`)}`,
    ["error state-echo"],
    gives({ n: 11 }),
  ],
  "echo-in-state-schema": [
    graph(
      first(`(s) => ({ log: s.log.concat("a"), messages: s.messages })`),
      `new StateSchema({ messages: MessagesValue, log: new ReducedValue(z.array(z.string()).default(() => []), { reducer: (a, b) => [...a, ...b] }) })`,
    ),
    ["error state-echo"],
    logs("x x a", { log: ["x"] }),
  ],
  "echo-in-channels": [
    graph(
      first(`({ log }) => ({ log })`),
      `{ channels: { text: null, log: { value(a, b) { if (!b) return a; return (a ?? []).concat(Array.isArray(b) ? b : [b]); }, default: () => [] } } }`,
    ),
    ["error state-echo"],
    logs("x x", { log: ["x"] }),
  ],
  "reducer-that-drops-repeats": [
    graph(
      first(`(s) => s`),
      `Annotation.Root({ log: Annotation<string[]>({ reducer: (a, b) => [...a, ...b.filter((x) => !a.includes(x))], default: () => [] }) })`,
    ),
    [],
    logs("x", { log: ["x"] }),
  ],
  "unknown-key": [
    graph(first(`() => ({ txet: "x" })`)),
    ["error unknown-field"],
    async (run) => expect(await run.invoke({ tries: 1 })).toEqual({ log: [], tries: 1 }),
  ],
  "label-not-in-map": [
    graph(`${A}.addConditionalEdges("a", (s) => (s.pick ? "stop" : "halt"), { stop: END })`),
    ["error route-mismatch"],
    throws(/unknown or null/),
  ],
  "router-of-two-nodes": [
    `const route = (s) => (s.log.length > 1 ? END : "b");
     ${graph(`${A}.addNode("b", say("b")).addConditionalEdges("a", route, ["b"]).addConditionalEdges("b", route, [END])`)}`,
    [],
    logs("a b"),
  ],
  "node-of-two-graphs": [
    `const note = () => ({ log: ["a"], extra: 1 });
     new StateGraph(Annotation.Root({ ...S.spec, extra: Annotation<number> })).addNode("a", note).addEdge(START, "a").compile();
     ${graph(first("note"))}`,
    [],
    logs("a"),
  ],
  "tool-agent": [
    `import { AIMessage } from "@langchain/core/messages";
     import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
     const ask = () => ({ messages: [new AIMessage({ content: "", tool_calls: [{ id: crypto.randomUUID(), name: "x", args: {} }] })] });
     ${graph(`${first("ask")}.addNode("tools", new ToolNode([])).addConditionalEdges("a", toolsCondition).addEdge("tools", "a")`, "MessagesAnnotation")}`,
    ["info unbounded-loop"],
    runsAway,
  ],
  island: [
    graph(`${ABC}.addEdge("b", "c").addConditionalEdges("c", (s) => (s.pick ? "b" : END), ["b", END])`),
    ["error unreachable-node"],
    logs("a"),
  ],
  "closed-loop": [graph(`${A}.addEdge("a", "a")`), ["error no-exit"], runsAway],
  "loop-with-a-breakpoint": [
    graph(`${A}.addEdge("a", "a")`, "S", `{ checkpointer: new MemorySaver(), interruptAfter: ["a"] }`),
    [],
    logs("a"),
  ],
  "loop-by-choice": [
    graph(`${A}.addConditionalEdges("a", (s) => (s.pick ? END : "a"))`),
    ["info unbounded-loop"],
    runsAway,
  ],
  "counted-loop": [graph(first(COUNT) + AGAIN), [], gives({ tries: 3 })],
  "loop-against-a-setting": [
    graph(
      `${first(COUNT)}.addConditionalEdges("a", (s, config) => (s.tries < (config.configurable?.most ?? 2) ? "a" : END))`,
    ),
    [],
    gives({ tries: 2 }),
  ],
  "loop-tested-in-a-node": [
    graph(
      `${first(`(s) => ({ tries: s.tries + 1, pick: s.tries >= 2 ? END : "a" })`)}.addConditionalEdges("a", (s) => s.pick)`,
    ),
    [],
    gives({ tries: 3 }),
  ],
  "counter-bypassed": [
    graph(`${first(COUNT)}.addNode("b", say("b")).addConditionalEdges("a", (s) => (s.pick ? "b" : "a"))
      .addConditionalEdges("b", (s, config) => (s.tries < config.configurable.most ? "a" : END))`),
    ["error unbounded-loop"],
    runsAway,
  ],
  "counter-overruled": [
    graph(`${first(COUNT)}.addConditionalEdges("a", (s) => (s.tries < 3 || !s.pick ? "a" : END))`),
    ["error unbounded-loop"],
    runsAway,
  ],
  "counter-never-moved": [graph(A + AGAIN), ["error unbounded-loop"], runsAway],
  "counter-set-to-one": [graph(first(`() => ({ tries: 1 })`) + AGAIN), ["error unbounded-loop"], runsAway],
  "counter-reset": [
    graph(
      `${first(`() => ({ tries: 0 })`)}.addNode("b", ${COUNT}).addEdge("a", "b").addConditionalEdges("b", (s) => (s.tries < 3 ? "a" : END))`,
    ),
    ["error unbounded-loop"],
    runsAway,
  ],
  "counter-of-an-outer-loop": [
    graph(
      `${A}.addNode("b", ${COUNT}).addConditionalEdges("a", (s) => (s.pick ? "a" : "b")).addConditionalEdges("b", (s) => (s.tries < 2 ? "a" : END))`,
    ),
    ["info unbounded-loop"],
    logs("a a"),
  ],
  "counter-with-no-default": [graph(first(COUNT) + AGAIN, BARE), ["warning read-before-write"], gives({ tries: NaN })],
  "default-with-no-reducer": [
    graph(first(COUNT) + AGAIN, `Annotation.Root({ tries: Annotation<number>({ default: () => 0 }) })`),
    ["warning read-before-write"],
    gives({ tries: NaN }),
  ],
  "counter-with-a-fallback": [
    graph(first(`(s) => ({ tries: (s.tries ?? 0) + 1 })`) + AGAIN, BARE),
    [],
    gives({ tries: 3 }),
  ],
  "counter-from-the-caller": [
    `${graph(first(COUNT) + AGAIN, BARE)}\nexport const run = () => graph.invoke({ tries: 0 });`,
    [],
    gives({ tries: 3 }, { tries: 0 }),
  ],
  "read-outside-the-input": [
    graph(
      first(`(s) => ({ pick: s.text.trim() })`),
      `{ stateSchema: S, input: Annotation.Root({ pick: S.spec.pick }) }`,
    ),
    ["error read-before-write"],
    throws(/undefined/, { text: "x" }),
  ],
  "setting-with-a-default": [
    graph(
      first(`(s, config) => ({ text: String(config.configurable?.depth) })`),
      `S, Annotation.Root({ depth: Annotation<number>({ reducer: (_, b) => b, default: () => 5 }) })`,
    ),
    ["warning read-before-write"],
    gives({ text: "undefined" }),
  ],
  "setting-in-zod": [
    graph(
      first(`(s, runtime) => { const { breadth } = runtime.context ?? {}; return { text: String(breadth) }; }`),
      `S, z.object({ breadth: z.number().default(5) })`,
    ),
    ["warning read-before-write"],
    async (run) => expect((await run.invoke({}, { context: {} })).text).toBe("undefined"),
  ],
  "setting-with-a-fallback": [
    graph(
      first(`(s, config) => { const depth = config.configurable?.depth; return { tries: depth ?? 5 }; }`),
      `S, z.object({ depth: z.number().default(5) })`,
    ),
    [],
    gives({ tries: 5 }),
  ],
  "setting-from-the-caller": [
    `${graph(first(`(s, runtime) => ({ tries: runtime.context.height })`), `S, z.object({ height: z.number().default(5) })`).replace("graph", "inner")}
     export const graph = { invoke: (input) => inner.invoke(input, { context: { height: 2 } }) };`,
    [],
    gives({ tries: 2 }),
  ],
  assignment: [
    graph(first(`(s) => { s.text = "lost"; return {}; }`)),
    ["warning state-mutation"],
    gives({ text: "x" }, { text: "x" }),
  ],
  "assignment-returned": [
    graph(first(`(s) => { s.tries++; return { tries: s.tries }; }`) + AGAIN),
    [],
    gives({ tries: 3 }),
  ],
  "reducer-that-pushes": [
    graph(
      `${A}.addConditionalEdges("a", () => END)`,
      `Annotation.Root({ log: Annotation<string[]>({ reducer: (a, b) => (a.push(...b), a), default: () => [] }) })`,
    ),
    ["warning state-mutation"],
    logs("a a"),
  ],
  "clearing-a-list": [
    graph(`${A}.addNode("b", () => ({ log: [] })).addEdge("a", "b")`),
    ["warning no-op-write"],
    logs("a"),
  ],
  "swallowed-interrupt": [
    graph(
      first(`() => { try { return { text: interrupt("ok?") }; } catch { return { text: "unasked" }; } }`),
      "S",
      "{ checkpointer: new MemorySaver() }",
    ),
    ["warning caught-interrupt"],
    gives({ text: "unasked" }),
  ],
  silenced: [
    graph(`${A}\n.addNode("b", () => ({\n// graphc-ignore no-op-write: it says nothing\nlog: [] })).addEdge("a", "b")`),
    [],
    logs("a"),
  ],
};

const project = await testCases(cases);

test("a counted loop has its bound", () => {
  expect(project.graphs("counted-loop")).toMatchObject([
    { name: "graph", nodes: ["a"], bounds: { steps: 3, visits: { a: 3 } } },
  ]);
});

test("the bounds cover a node that both a join and a plain edge start", () => {
  expect(project.graphs("join-beside-an-edge")[0]!.bounds.visits.c).toBeGreaterThanOrEqual(2);
  expect(project.graphs("join-that-fills")[0]!.bounds).toEqual({ steps: 3, visits: { a: 1, b: 1, c: 1 } });
});
