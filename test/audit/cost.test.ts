// The model calls of LangGraph source. A program with a number is run on LangGraph, where its model counts the calls.
import { expect, test } from "vitest";
import { audit, auditedGraphs } from "../../compiler/langgraph/audit/index.js";
import { makeProject } from "../support/project.js";
import { audited, IMPORTS } from "./support.js";

const MODEL = `
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { StringOutputParser } from "@langchain/core/output_parsers";
import { ChatPromptTemplate } from "@langchain/core/prompts";
import { RunnableLambda, RunnableSequence } from "@langchain/core/runnables";
import { tool } from "@langchain/core/tools";
import { FakeListChatModel as Fake } from "@langchain/core/utils/testing";
import { createReactAgent, ToolNode } from "@langchain/langgraph/prebuilt";
const zebra = new Fake({ responses: ["a"] });
const prompt = ChatPromptTemplate.fromTemplate("{text}");
const ask = async () => { await zebra.invoke("q"); return {}; };
const AGAIN = { initialInterval: 1, jitter: false, logWarning: false };
`;
const M = `await zebra.invoke("q");`;

const graph = (chain: string) => `export const graph = new StateGraph(S)${chain}.compile();`;
const first = (fn: string) => `.addNode("a", ${fn}).addEdge(START, "a")`;
const node = (body: string, top = "") => top + graph(first(`async (s, config) => { ${body}; return {}; }`));
const FAILS = `async () => { ${M} throw new Error("again"); }`;
const TWO_SENDS = `.addConditionalEdges(START, () => [new Send("a", { pick: "b" }), new Send("a", { pick: "c" })], ["a"])`;
const CHILD = `const child = new StateGraph(S).addNode("x", ask).addNode("y", ask).addEdge(START, "x").addEdge("x", "y").compile();`;

/** With the calls of the run, where it does not reach the figure. */
const COUNTED: Record<string, [calls: number, source: string, made?: number]> = {
  none: [0, node(`await prompt.invoke({ text: s.text.trim() })`)],
  "named-like-one": [0, node(`await model.invoke()`, `const model = { invoke: async () => "x" };`)],
  branches: [2, node(`if (s.pick) { ${M} ${M} } else { ${M} }`)],
  loop: [3, node(`for (let i = 0; i < 3; i++) ${M}`)],
  batch: [2, node(`await zebra.batch(["a", "b"])`)],
  piped: [2, node(`await prompt.pipe(zebra).pipe(new StringOutputParser()).pipe(zebra).invoke({ text: "x" })`)],
  sequence: [2, node(`await RunnableSequence.from([(x) => x, { a: zebra, b: zebra }]).invoke("x")`)],
  "with-retry": [2, node(`await zebra.withRetry({ stopAfterAttempt: 2 }).invoke("x")`), 1],
  helper: [1, node(`await tuned(zebra).invoke("q")`, `const tuned = (m) => m.withConfig({});`)],
  "made-once": [
    1,
    node(`await get().invoke("q")`, `let kept; const get = () => (kept ??= new Fake({ responses: ["a"] }));`),
  ],
  annotated: [1, node(`const m: BaseChatModel = config.configurable.model; await m.invoke("q")`)],
  "class-field": [
    2,
    `class Agent { m; constructor() { this.m = zebra; } async run() { await this.m.invoke("a"); await this.m.invoke("b"); return {}; } }
     const agent = new Agent(); ${graph(first("agent.run.bind(agent)"))}`,
  ],
  "chain-as-node": [1, graph(first(`prompt.pipe(zebra).pipe(() => ({}))`))],
  "dearest-caller": [
    2,
    `const make = (m) => new StateGraph(S)${first(`async () => { await m.invoke("q"); return {}; }`)}.compile();
     make(zebra); export const graph = make(zebra.pipe(new StringOutputParser()).pipe(zebra));`,
  ],
  "bounded-loop": [
    3,
    graph(
      `${first(`async (s) => { ${M} return { tries: s.tries + 1 }; }`)}.addConditionalEdges("a", (s) => (s.tries < 3 ? "a" : END))`,
    ),
  ],
  "retry-policy": [
    4,
    graph(first(`${FAILS}, { retryPolicy: { maxAttempts: 4, initialInterval: 1, jitter: false, logWarning: false } }`)),
  ],
  "retry-by-default": [3, graph(`.setNodeDefaults({ retryPolicy: AGAIN })${first(FAILS)}`)],
  "router-is-retried": [6, graph(`${first(`ask, { retryPolicy: AGAIN }`)}.addConditionalEdges("a", ${FAILS}, [END])`)],
  handler: [2, graph(first(`${FAILS}, { errorHandler: ask }`))],
  sends: [2, graph(`.addNode("a", ask)${TWO_SENDS}`)],
  "router-of-each-send": [
    4,
    graph(
      `.addNode("a", (s) => ({ log: [s.pick] })).addNode("b", ask).addNode("c", ask)${TWO_SENDS}
       .addConditionalEdges("a", async (s) => { ${M} return s.log[0] === "b" ? "b" : "c"; }, ["b", "c"])`,
    ),
  ],
  subgraph: [3, CHILD + graph(`${first("child")}.addNode("b", ask).addEdge("a", "b")`)],
  join: [
    4,
    graph(
      `${first("ask")}.addNode("b", ask).addNode("c", ask).addNode("d", ask).addEdge(START, "b").addEdge("b", "c").addEdge(["a", "c"], "d")`,
    ),
  ],
  "plain-tools": [
    1,
    graph(`${first("ask")}.addNode("t", new ToolNode([tool(() => "x", { name: "t" })])).addEdge("a", "t")`),
  ],
};

const UNCOUNTED: Record<string, string> = {
  "unknown-origin": node(`await config.configurable.model.invoke("q")`),
  "unknown-function": node(`await config.configurable.ask("q")`),
  "from-a-package": node(`await made().invoke("q")`, `import { made } from "elsewhere";`),
  "handed-to-a-package": node(`await run({ llm: zebra })`, `import { run } from "elsewhere";`),
  "callback-of-a-package": node(`await again(() => zebra.invoke("q"))`, `import again from "elsewhere";`),
  "bound-callback": node(`await again(ask.bind(null))`, `import again from "elsewhere";`),
  "missing-file": node(`await help()`, `import { help } from "./missing.js";`),
  "other-client": node(`await new OpenAI().chat.completions.create({})`, `import OpenAI from "openai";`),
  "over-http": node(`await fetch("http://localhost/v1/chat/completions")`),
  "node-of-a-package": `import { made } from "elsewhere"; ${graph(first("made()"))}`,
  "prebuilt-agent": graph(first(`createReactAgent({ llm: zebra, tools: [] })`)),
  "tool-that-asks": graph(first(`new ToolNode([tool(ask, { name: "t" })])`)),
  "unknown-tools": `import { tools } from "elsewhere"; ${graph(first(`new ToolNode(tools)`))}`,
  "tool-that-goes": graph(first(`new ToolNode([tool(() => new Command({ goto: "a" }), { name: "t" })])`)),
  "function-in-a-chain": node(`await prompt.pipe(ask).invoke({})`),
  "mapped-model": node(`await zebra.map().invoke(s.log)`),
  lambda: node(`await RunnableLambda.from(ask).invoke({})`),
  "graph-in-a-node": node(`await child.invoke({})`, CHILD),
  "retried-subgraph": CHILD + graph(first("child.withRetry()")),
  "map-over-state": node(`await Promise.all(s.log.map((line) => zebra.invoke(line)))`),
  recursion: node(`await deep(s.tries)`, `async function deep(n) { if (n > 0) await deep(n - 1); return ask(); }`),
  "result-dropped": node(`await note("x")`, `async function note(text) { while (text) ${M} }`),
  overridden: node(
    `const w: Writer = config.configurable.writer; await w.write()`,
    `class Writer { async write() {} } class Asker extends Writer { async write() { ${M} } }`,
  ),
  "endless-loop": graph(`${first("ask")}.addConditionalEdges("a", (s) => (s.pick ? "a" : END))`),
  "sends-from-state": graph(
    `.addNode("a", ask).addConditionalEdges(START, (s) => s.log.map((x) => new Send("a", x)), ["a"])`,
  ),
  "run-time-retries": graph(first(`ask, { retryPolicy: { maxAttempts: Number(process.env.TRIES) } }`)),
  incomplete: graph(`${first("ask")}.addNode(process.env.NAME, ask)`),
};

const sources = [...Object.entries(COUNTED).map(([name, [, source]]) => [name, source]), ...Object.entries(UNCOUNTED)];
const project = await audited(Object.fromEntries(sources.map(([name, source]) => [name, MODEL + source])));
const costOf = (name: string) => project.graphs(name).at(-1)!.cost;

test.each(Object.entries(COUNTED))("%s is counted", async (name, [calls, , made = calls]) => {
  expect(costOf(name).calls).toBe(calls);
  const { FakeListChatModel } = await import("@langchain/core/utils/testing");
  let counted = 0;
  const options = {
    configurable: { model: new FakeListChatModel({ responses: ["a"] }) },
    callbacks: [{ handleChatModelStart: () => counted++, awaitHandlers: true }],
  };
  // Some programs fail on purpose, to use up their attempts.
  await (await project.load(name)).invoke({ text: "x", pick: "yes" }, options).catch(() => {});
  expect(counted).toBe(made);
});

test.each(Object.keys(UNCOUNTED))("%s has no number", (name) => {
  expect(costOf(name).calls).toBeNull();
});

test("each node has its own figure", () => {
  expect(costOf("subgraph").byNode).toEqual({ a: 2, "a/x": 1, "a/y": 1, b: 1 });
});

test("a model is traced through other files", async () => {
  const cwd = makeProject({
    "providers.ts": `export { ChatOpenAI as Provider } from "@langchain/openai";`,
    "models.ts": `import { Provider } from "./providers.js";
      export async function load(name: string) {
        if (name) return new Provider({ model: name });
        const { ChatAnthropic } = await import("@langchain/anthropic");
        return new ChatAnthropic({});
      }`,
    "graph.ts": `import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
      import { load } from "./models.js";
      export const graph = new StateGraph(MessagesAnnotation)
        .addNode("a", async (s, config) => ({ messages: [await (await load(config.name)).bindTools([]).invoke(s.messages)] }))
        .addEdge(START, "a").compile();`,
  });
  expect((await audit(".", { cwd })).graphs[0]!.cost).toEqual({ calls: 1, byNode: { a: 1 } });
});

test("callers that get the same graph share one reading, and one that gets a dearer graph still counts", async () => {
  const make = (laps: string) => `${IMPORTS}${MODEL}
    function make(name: string, laps: number) {
      function askAll() { return Promise.all(Array.from({ length: laps }, () => zebra.invoke("q"))); }
      return new StateGraph(MessagesAnnotation).addNode("a", async () => ({ messages: await askAll() })).addEdge(START, "a").compile({ name });
    }
    export const all = [make("x", 1), make("y", 1), make("z", ${laps})];`;
  const cwd = makeProject({ "same.ts": make("1"), "dearer.ts": make("2") });
  const read = auditedGraphs([cwd], cwd).map(({ builder, countCalls }) => [builder.alike?.length, countCalls()?.calls]);
  expect(read).toEqual([
    [1, 2],
    [undefined, 1],
  ]);
});

test("a method of a union of classes counts as the dearest of them", async () => {
  const cwd = makeProject({
    "union.ts": `${IMPORTS}${MODEL}
      class Quiet { async run() { return 1; } }
      class Loud { async run() { ${M} ${M} return 2; } }
      export const make = (one: Quiet | Loud) =>
        new StateGraph(MessagesAnnotation).addNode("a", async () => ({ messages: [await one.run()] })).addEdge(START, "a").compile();`,
  });
  expect((await audit(".", { cwd })).graphs[0]!.cost.calls).toBe(2);
});
