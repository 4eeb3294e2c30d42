// What tools and edits leave in a history, and whether a provider would take it.
import { setTimeout as sleep } from "node:timers/promises";
import { Document } from "@langchain/core/documents";
import { AIMessage, AIMessageChunk, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { RunnableLambda } from "@langchain/core/runnables";
import { tool } from "@langchain/core/tools";
import { memoryCheckpointer, resume, resumeEach } from "graphc";
import { closeToolCalls, toRunnable } from "graphc/langchain";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { ScriptedModel } from "../../specs/support/scripted-model.js";
import { buildGraphs } from "../support/project.js";
import { IMPORTS, lines, saying } from "./support.js";

const TOOLS = `${IMPORTS}
  export const S = state({ messages: messages(), seen: reducer((all: string, one: string) => all + one, "") })
    .context<{ model: BaseChatModel; tools?: ReturnType<typeof tool>[]; work: (name: string, signal: AbortSignal) => unknown }>();
  const named = (name: string) => ({ name, description: name, schema: z.object({}) });
  const work = stateTool(S, named("work"), async (_args, _s, { context, signal }) => {
    await context.work("work", signal);
    return { content: "worked", update: { seen: "w" } };
  });
  const hang = stateTool(S, named("hang"), async (_args, _s, { context, signal }) => String(await context.work("hang", signal)));
  const twice = stateTool(S, named("twice"), async (_args, _s, run) => {
    await run.once("first", () => run.context.work("once", run.signal));
    const content = run.interrupt<string>("one") + run.interrupt<string>("two");
    await run.context.work("twice", run.signal);
    return { content, update: { seen: "t" } };
  });`;
const loop = (name: string, node: string, rest = "") => `${TOOLS} export default S.graph({ start: "model", ${rest}
  edges: { model: (s) => (hasToolCalls(s.messages) ? "${name}" : END), ${name}: "model" },
  nodes: { model: { limit: 3, run: async (s, { context }) => ({ messages: await context.model.invoke(s.messages) }) }, ${name}: ${node} } });`;
const { graphs } = await buildGraphs({
  agent: `${TOOLS} export default toolAgent(S, { limit: 3, tools: ({ context }) => [work, twice, ...(context.tools ?? [])] });`,
  boss: `import agent from "./agent.js"; ${TOOLS}
    const ask = stateTool(S, named("ask"), async (_args, s, run) => (await run.call(agent, { messages: s.messages })).messages.at(-1)!.text);
    export default toolAgent(S, { limit: 2, tools: [ask, work] });`,
  wrapped: loop("tools", "async (s, run) => ({ ...(await toolNode([work, twice])(s, run)) })"),
  retried: loop("tools", "{ run: toolNode([work, hang]), timeout: 1500, retry: { attempts: 2, delay: 1 } }"),
  renamed: loop("act", "toolNode([work, twice])", 'migrate: { nodes: { tools: "act" } },'),
  direct: `${TOOLS} export default toolAgent(S, { limit: 2, tools: [stateTool(S, { ...named("last"), returnDirect: true }, () => "over")] });`,
  sending: `${TOOLS} const hand = stateTool(S, named("hand"), () => ({ content: "over", goto: send("count", 1n) }));
    export default S.graph({ start: "tools", edges: { tools: END, count: END },
      nodes: { tools: toolNode([hand]), count: { each: (n: bigint) => ({ seen: String(n) }) } } });`,
  runnable: `import { RunnableLambda } from "@langchain/core/runnables"; ${TOOLS}
    export default S.graph({ start: "a", edges: { a: END }, nodes: { a: RunnableLambda.from(async (_s: unknown, { configurable, signal }) =>
      ({ seen: String(await configurable?.["context"].work("a", signal)) })) } });`,
});

const calling = (...names: string[]): any => names.map((name) => [name, {}]);

function onThread(graph: any, model: ScriptedModel, more = {}) {
  const log: string[] = [];
  const context = { model, work: (name: string) => void log.push(name), ...more };
  const options = { context, thread: "t", checkpointer: memoryCheckpointer() };
  return { log, options, graph: graph.with(options) };
}

async function resultOf(made: object, args = {}) {
  const { graph } = onThread(graphs.agent, saying([["t", args]], "done"), { tools: [made] });
  await graph.invoke({ messages: "go" });
  return (await graph.getState()).values.messages[2];
}
const T = { name: "t", description: "t", schema: z.object({}) };

test.each([
  [[], "[]"],
  [[{ type: "file", name: "a" }], '[{"type":"file","name":"a"}]'],
  [[{ type: "review", text: "Good" }], '[{"type":"review","text":"Good"}]'],
  [[{ type: "text", text: "a" }], [{ type: "text", text: "a" }]],
  [[{ type: "image", data: "AA==", mimeType: "image/png" }], [{ type: "image", data: "AA==", mimeType: "image/png" }]],
])("a tool that returns %j sends %j", async (returned, content) => {
  expect((await resultOf(tool(() => returned, T))).content).toEqual(content);
});

test.each([
  ["JSON Schema", tool(() => "", { ...T, schema: { type: "object", properties: { days: { type: "number" } } } })],
  ["zod 3", tool(() => "", { ...T, schema: z3.object({ days: z3.number() }) })],
  ["asTool", RunnableLambda.from(() => "").asTool({ ...T, schema: z.object({ days: z.number() }) })],
])("with %s, the model is told which argument is wrong", async (_, made) => {
  const { status, content } = await resultOf(made, { days: "two" });
  expect([status, content]).toEqual(["error", expect.stringMatching(/days.*number|number.*days/s)]);
});

test("the documents in an artifact come back from a thread", async () => {
  const found = [new Document({ pageContent: "text", metadata: { page: 1 }, id: "d" })];
  const { artifact } = await resultOf(tool(() => ["one", found], { ...T, responseFormat: "content_and_artifact" }));
  expect(artifact).toStrictEqual(found);
});

test("a tool with returnDirect ends the agent, unless it fails", async () => {
  const tools = [tool(({ n }) => `got ${n}`, { ...T, schema: z.object({ n: z.number() }), returnDirect: true })];
  const { graph } = onThread(graphs.agent, saying([["t", {}]], [["t", { n: 1 }]], "never"), { tools });
  expect(lines((await graph.invoke({})).messages)).toEqual([
    "ai: t",
    expect.stringMatching(/^tool!/),
    "ai: t",
    "tool: got 1",
  ]);
  const { messages } = await graphs.direct.invoke({}, { context: { model: saying(calling("last")) } });
  expect(lines(messages)).toEqual(["ai: last", "tool: over"]);
});

test("fragments of a tool that the provider runs itself ask for no tool", async () => {
  const searched = new AIMessageChunk({ content: "Found.", tool_call_chunks: [{ index: 1, args: '{"query":"x"}' }] });
  const { messages } = await graphs.agent.invoke({ messages: searched }, { context: { model: saying("done") } });
  expect([messages[0].invalid_tool_calls, lines(messages)]).toEqual([[], ["ai: Found.", "ai: done"]]);
});

test("a message that is added during a pause follows the results, and no work is lost", async () => {
  const { graph, log } = onThread(graphs.agent, saying(calling("work", "twice"), "done"));
  await graph.invoke({ messages: "go" });
  await graph.invoke(resume("a"));
  await graph.updateState({ messages: "be brief" });
  const { messages, seen } = await graph.invoke(resume("b"));
  expect(lines(messages).slice(2)).toEqual(["tool: worked", "tool: ab", "human: be brief", "ai: done"]);
  expect([seen, log]).toEqual(["wt", ["work", "once", "twice"]]);
});

test("a result that stands behind another message is moved up, and not made twice", () => {
  const asking = new AIMessage({ content: "", tool_calls: ["a", "b"].map((id) => ({ id, name: id, args: {} })) });
  const history = [asking, new HumanMessage("note"), new ToolMessage({ tool_call_id: "b", content: "mine" })];
  expect(lines(closeToolCalls(history))).toEqual([
    "ai: a, b",
    "tool: mine",
    expect.stringMatching(/^tool!/),
    "human: note",
  ]);
});

test("an agent that a tool calls sends no open call, and pauses through it", async () => {
  const script = [calling("ask", "work"), calling("twice"), "inner", "outer"];
  const sent: string[] = [];
  const model = new ScriptedModel((messages) => (sent.push(messages.map(({ type }) => type).join()), script.shift()));
  const { graph, log } = onThread(graphs.boss, model);
  expect((await graph.invoke({ messages: "go" })).__interrupt__).toMatchObject([{ node: "tools/tools", value: "one" }]);
  await graph.invoke(resume("a"));
  const { messages } = await graph.invoke(resume("b"));
  expect(lines(messages).slice(2)).toEqual(["tool: inner", "tool: worked", "ai: outer"]);
  expect([sent[1], log]).toEqual(["human,ai,tool,tool", ["work", "once", "twice"]]);
});

test("a paused tool node goes on under a new name, and from an earlier checkpoint", async () => {
  const { graph, options, log } = onThread(graphs.wrapped, saying(calling("work", "twice"), "first", "second"));
  await graph.invoke({ messages: "go" });
  await graph.invoke(resume("a"));
  const { checkpoint, interrupts } = await graph.getState();
  const first = await graph.invoke(resume("b"));
  const second = await graphs.renamed.invoke(resumeEach({ [interrupts[0].id]: "c" }), { ...options, checkpoint });
  expect([first, second].map(({ messages, seen }) => [seen, ...lines(messages).slice(2)])).toEqual([
    ["wt", "tool: worked", "tool: ab", "ai: first"],
    ["wt", "tool: worked", "tool: ac", "ai: second"],
  ]);
  expect(log).toEqual(["work", "once", "twice", "twice"]);
});

test("of two sends that are alike, the second is told that it was not followed", async () => {
  const messages = new AIMessage({ content: "", tool_calls: ["a", "b"].map((id) => ({ id, name: "hand", args: {} })) });
  const result = await graphs.sending.invoke({ messages }, { context: {} });
  expect([result.seen, ...lines(result.messages).slice(1)]).toEqual([
    "1",
    "tool: over",
    expect.stringMatching(/^tool!.*not followed/s),
  ]);
});

test("a graph inside a graph has its context, and not its thread", async () => {
  const inner = toRunnable<any>(graphs.agent);
  const work = async () => (await inner.invoke({})).messages[0].text;
  const outer = toRunnable<any>(graphs.runnable.with({ checkpointer: memoryCheckpointer() }));
  const configurable = { thread: "t", context: { model: saying("hello"), work } };
  expect(await outer.invoke({}, { configurable })).toMatchObject({ seen: "hello" });
  expect(await graphs.runnable.invoke({}, { context: { model: saying("hi"), work } })).toMatchObject({ seen: "hi" });
});

test("many calls in one node give no warning of a leak", async () => {
  const warnings: string[] = [];
  const note = ({ name }: Error) => warnings.push(name);
  process.on("warning", note);
  onTestFinished(() => void process.off("warning", note));
  const work = async () => (await RunnableLambda.from(() => sleep(2)).batch(Array(15).fill(0))).length;
  expect([(await graphs.runnable.invoke({}, { context: { work } })).seen, warnings]).toEqual(["15", []]);
});

test.each([true, false])("a retry repeats only the tool call that hung; on a thread: %s", async (hasThread) => {
  const log: string[] = [];
  const work = (name: string) => (log.push(name) === 2 ? new Promise(() => {}) : "late");
  const context = { model: saying(calling("work", "hang"), "done"), work };
  const thread = hasThread ? { thread: "t", checkpointer: memoryCheckpointer() } : {};
  const { messages, seen } = await graphs.retried.invoke({ messages: "go" }, { context, ...thread });
  expect(log).toEqual(["work", "hang", "hang"]);
  expect([seen, ...lines(messages).slice(2)]).toEqual(["w", "tool: worked", "tool: late", "ai: done"]);
});
