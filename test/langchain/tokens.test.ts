import { setTimeout as sleep } from "node:timers/promises";
import { RunnableLambda } from "@langchain/core/runnables";
import { RunCollectorCallbackHandler } from "@langchain/core/tracers/run_collector";
import { build } from "esbuild";
import { memoryCheckpointer } from "graphc";
import { toRunnable } from "graphc/langchain";
import { expect, test } from "vitest";
import { ScriptedModel } from "../../specs/support/scripted-model.js";
import { buildGraphs } from "../support/project.js";
import { eventsOf, IMPORTS, lines, saying } from "./support.js";

const S = `${IMPORTS} const S = state({ messages: messages() }).context<{ model: BaseChatModel; options?: object }>();
  const ask = S.node(async (_s, { context, node }) => ({ messages: await context.model.invoke(node, context.options) }));`;
const { graphs, folder } = await buildGraphs({
  one: `${S} export default S.graph({ start: "a", nodes: { a: ask }, edges: { a: END } });`,
  wide: `import one from "./one.js"; ${S} export default S.graph({
    start: () => ["b", "sub", send("each", "x"), send("each", "y")], edges: { b: END, sub: END, each: END },
    nodes: { b: ask, sub: { graph: one },
      each: { limit: 2, each: async (text: string, { context }) => ({ messages: await context.model.invoke(text) }) } } });`,
  slow: `${S} export default S.graph({ start: "a", nodes: { a: { run: ask, timeout: 20 } }, edges: { a: END } });`,
  inside: `import { dispatchCustomEvent } from "@langchain/core/callbacks/dispatch"; ${S}
    const inner = stateTool(S, { name: "inner", description: "", schema: z.object({}) }, async (_args, _s, { context }) => {
      await dispatchCustomEvent("progress", 1);
      return (await context.model.invoke("")).text;
    });
    export default toolAgent(S, { tools: [inner], limit: 2 });`,
  runnables: `import { RunnableLambda } from "@langchain/core/runnables";
    const S = state({ n: value(1), log: append<string>() });
    const double = RunnableLambda.from((s: { n: number }) => ({ n: s.n * 2 }));
    export default S.graph({ start: "a", edges: { a: "b", b: END },
      nodes: { a: double, b: { run: double.pipe(({ n }) => ({ log: [String(n)] })), retry: { attempts: 2 } } } });`,
  plain: `import type { BaseMessage } from "@langchain/core/messages";
    export default state({ text: value("") }).context<{ first: BaseMessage }>().graph({ start: "a", edges: { a: END },
      nodes: { a: (_s, { context }) => ({ text: context.first.text }) } });`,
});
const echo = { model: new ScriptedModel(async ([message]) => (await sleep(1), `${message!.text} says hi`)) };

test("the tokens of parallel tasks are kept apart, and add up to the stored messages", async () => {
  const events = await eventsOf(graphs.wide.stream({}, { context: echo }));
  const tasks = new Map<string, any>();
  for (const { type, task, path, node, messageId, text } of events)
    if (type === "token")
      tasks.set(task, { at: [...path, node].join("/"), messageId, text: (tasks.get(task)?.text ?? "") + text });
  const { messages } = events.at(-1).output;
  expect([...tasks.values()].toSorted((a, b) => a.text.localeCompare(b.text))).toEqual(
    [
      ["sub/a", 1],
      ["b", 0],
      ["each", 2],
      ["each", 3],
    ].map(([at, n]) => ({ at, messageId: messages[n!].id, text: messages[n!].text })),
  );
  expect(events.filter(({ type }) => type === "token")).toHaveLength(12);
});

test("two streams at once do not mix", async () => {
  const texts = ["one 1", "two 2"].map(async (line) => {
    const model = new ScriptedModel(async () => (await sleep(2), line));
    return (await eventsOf(graphs.one.stream({}, { context: { model } }), "token")).map(({ text }) => text).join("");
  });
  expect(await Promise.all(texts)).toEqual(["one 1", "two 2"]);
});

test.each([
  ["its own callbacks", { callbacks: [{}] }, ["a ", "says ", "hi"]],
  ["the tag nostream", { tags: ["nostream"] }, []],
])("a model that is given %s", async (_, options, texts) => {
  const tokens = await eventsOf(graphs.one.stream({}, { context: { ...echo, options } }), "token");
  expect(tokens.map(({ text }) => text)).toEqual(texts);
});

test("a model that cannot stream gives one token", async () => {
  const model = Object.assign(saying("all at once"), { disableStreaming: true });
  const events = await eventsOf(graphs.one.stream({}, { context: { model } }));
  expect(events.slice(0, 3).map(({ type }) => type)).toEqual(["usage", "token", "update"]);
  expect(events[1]).toMatchObject({
    type: "token",
    text: "all at once",
    messageId: events.at(-1).output.messages[0].id,
  });
});

test("a tool's tokens and custom events come once, under the tool node", async () => {
  const events = await eventsOf(
    graphs.inside.stream({}, { context: { model: saying([["inner", {}]], "deep", "done") } }),
  );
  expect(events.filter(({ type }) => type === "token" || type === "custom")).toMatchObject([
    { node: "model", chunk: { tool_call_chunks: [{ name: "inner" }] } },
    { node: "tools", type: "custom", name: "progress", data: 1, path: [] },
    { node: "tools", text: "deep", step: 2 },
    { node: "model", text: "done" },
  ]);
});

const outline = (run: any): any => (run.child_runs.length > 0 ? { [run.name]: run.child_runs.map(outline) } : run.name);

test.each(["invoke", "stream"])("%s shows a tracer one tree, with the caller's tags and metadata", async (how) => {
  const tracer = new RunCollectorCallbackHandler();
  const options = {
    context: { model: saying([["inner", {}]], "deep", "done") },
    langchain: { callbacks: [Object.assign(tracer, { awaitHandlers: true })], tags: ["mine"], metadata: { user: 7 } },
    thread: "t",
    checkpointer: memoryCheckpointer(),
  };
  await (how === "invoke" ? graphs.inside.invoke({}, options) : eventsOf(graphs.inside.stream({}, options)));
  expect(tracer.tracedRuns.map(outline)).toEqual([
    { inside: [{ model: ["ScriptedModel"] }, { tools: [{ inner: ["ScriptedModel"] }] }, { model: ["ScriptedModel"] }] },
  ]);
  expect(tracer.tracedRuns[0]!.child_runs[0]!.child_runs[0]).toMatchObject({
    tags: ["mine"],
    extra: { metadata: { user: 7, thread_id: "t", graphc_node: "model" } },
  });
});

test("a slip in the option is refused", async () => {
  await expect(graphs.one.invoke({}, { context: echo, langchain: { callback: [] } })).rejects.toMatchObject({
    code: "invalid-input",
    message: expect.stringContaining('"callback"'),
  });
});

test("a timeout reaches the model as its signal", async () => {
  let seen: AbortSignal | undefined;
  const model = Object.assign(saying(), {
    _generate: (_: unknown, { signal }: any) => new Promise(() => (seen = signal)),
  });
  await expect(graphs.slow.invoke({}, { context: { model } })).rejects.toMatchObject({ code: "node-failed" });
  expect(seen?.reason.name).toBe("TimeoutError");
});

test("a Runnable stands as a node", async () => {
  expect(await graphs.runnables.invoke({ n: 3 })).toEqual({ n: 6, log: ["12"] });
});

test("a graph stands in a chain, with that chain's callbacks, signal and settings", async () => {
  const chain = RunnableLambda.from((text: string) => ({ messages: text }))
    .pipe(toRunnable<any>(graphs.one.with({ checkpointer: memoryCheckpointer() })))
    .pipe(({ messages }: any) => lines(messages));
  const configurable = { context: echo, thread: "t" };
  expect(await chain.invoke("1", { configurable })).toEqual(["human: 1", "ai: a says hi"]);
  const events = await eventsOf(chain.streamEvents("2", { version: "v2", configurable }));
  expect(events.filter(({ event }) => event === "on_chat_model_stream")).toHaveLength(3);
  expect(events.at(-1).data.output).toHaveLength(4);
  await expect(toRunnable<any>(graphs.one).invoke({}, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/i);
});

test("a graph that imports only LangChain's types, and calls no model, bundles with none of it", async () => {
  const inputsOf = async (name: string) => {
    const { metafile } = await build({
      entryPoints: [`${folder}/generated/${name}.ts`],
      bundle: true,
      write: false,
      metafile: true,
      platform: "node",
    });
    return Object.keys(metafile.inputs).filter((file) => /lang(chain|smith)/.test(file));
  };
  expect(await inputsOf("plain")).toEqual([]);
  expect(await inputsOf("one")).not.toEqual([]);
});
