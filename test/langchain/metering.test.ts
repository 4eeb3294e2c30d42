// Every way to reach a LangChain model inside a run is counted once, and none gets past a budget.
import { createRequire } from "node:module";
import { InMemoryCache } from "@langchain/core/caches";
import { SimpleChatModel } from "@langchain/core/language_models/chat_models";
import type { BaseMessage } from "@langchain/core/messages";
import { StringOutputParser } from "@langchain/core/output_parsers";
import { RunnableLambda } from "@langchain/core/runnables";
import { AsyncLocalStorageProviderSingleton as Storage } from "@langchain/core/singletons";
import { tool } from "@langchain/core/tools";
import { FakeLLM } from "@langchain/core/utils/testing";
import { memoryCheckpointer } from "graphc";
import { toRunnable } from "graphc/langchain";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { ScriptedModel, type Line } from "../../specs/support/scripted-model.js";
import { failure, gate } from "../runtime/support.js";
import { buildGraphs } from "../support/project.js";
import { CHAT } from "./clients.js";
import { METERED, OPEN, routed, usageOf } from "./metered.js";
import { eventsOf, IMPORTS, lines, saying } from "./support.js";

const { graphs } = await buildGraphs({
  one: METERED.one,
  hidden: `export default state({ n: sum() }).context<{ on(): unknown }>().graph({ budget: { calls: 1 }, start: "a", edges: { a: END },
    nodes: { a: async (_, { context }) => { await context.on(); await context.on(); } } });`,
  recovering: `${OPEN} export default S.graph({ start: "a",
    nodes: { a: { run: () => { throw new Error("no"); }, onError: async (_, run) => (await run.context.on(run, ""), "b") }, b: () => {} },
    edges: { a: END, b: { to: { done: END }, route: async (_, run) => (await run.context.on(run, ""), "done") } } });`,
  runaway: METERED.runaway,
  nested: `${OPEN} const inner = ${routed()}; const callee = ${routed("input: [],")};
    export default S.graph({ start: "sub", edges: { sub: "caller", caller: END },
      nodes: { sub: { graph: inner }, caller: async (_, run) => void (await run.call(callee, {})) } });`,
  thrifty: `${OPEN} const callee = ${routed("budget: { calls: 2 },")};
    export default S.graph({ start: "a", edges: { a: END }, nodes: { a: async (_, run) => void (await run.call(callee, {})) } });`,
  mixed: `import "graphc/langchain";
    const S = state({ n: sum() }).context<{ on(run: unknown, where: string): unknown; see(run: unknown): void }>();
    const node = S.node(async (_, run) => void (await run.context.on(run, "node")));
    const callee = ${routed("budget: { tokens: 1000 },")};
    export default S.graph({ start: ["a", "b"], edges: { a: "c", b: "c", c: END }, nodes: {
      a: async (_, run) => void (await run.call(callee, {})),
      b: async (_, run) => { for (let lap = 0; lap < 20; lap++) await run.context.on(run, "b"); },
      c: (_, run) => run.context.see(run) } });`,
  tools: `${IMPORTS} ${CHAT} export default S.graph({ start: "tools", edges: { tools: END },
    nodes: { tools: { run: toolNode(({ context }) => context.tools), calls: 2 } } });`,
  typed: `import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
    export default state({ text: value("") }).context<{ model: BaseChatModel }>().graph({ start: "a", edges: { a: END },
      nodes: { a: async (_, run) => ({ text: (await run.context.model.invoke("hi")).text }) } });`,
});

/** A model that counts its requests. */
function counting(line: Line = "a b c") {
  const sent = vi.fn(() => line);
  return { sent, model: new ScriptedModel(sent) };
}

/** It hands each request on to another model. */
class Delegate extends SimpleChatModel {
  inner = counting().model;
  _llmType() {
    return "delegate";
  }
  async _call(messages: BaseMessage[]) {
    return (await this.inner.invoke(messages)).text;
  }
}

const drain = async (stream: Promise<AsyncIterable<unknown>>) => eventsOf(await stream);
const WAYS: Record<string, (model: ScriptedModel) => Promise<unknown>> = {
  invoke: (model) => model.invoke("hi"),
  stream: (model) => drain(model.stream("hi")),
  "streamEvents v2": (model) => eventsOf(model.streamEvents("hi", { version: "v2" })),
  streamEvents: async (model) => model.streamEvents("hi"),
  bound: (model) => model.withConfig({ tags: ["mine"] }).invoke("hi"),
  piped: (model) => drain(model.pipe(new StringOutputParser()).stream("hi")),
  structured: (model) => model.withStructuredOutput(z.object({}), { includeRaw: true }).invoke("hi"),
  batch: (model) => model.batch(["hi"]),
  "callbacks of the call": (model) => model.invoke("hi", { callbacks: [] }),
  "callbacks of the model": (model) => Object.assign(model, { callbacks: [{ handleLLMEnd() {} }] }).invoke("hi"),
  "a new implicit config": (model) => Storage.runWithConfig({}, () => model.invoke("hi")),
  "no implicit config": (model) => Storage.getInstance().run(undefined, () => model.invoke("hi")),
  "a model that delegates": (model) => Object.assign(new Delegate({}), { inner: model }).invoke("hi"),
  withRetry: (model) => model.withRetry({ stopAfterAttempt: 50 }).invoke("hi"),
  "a batch withRetry": (model) => model.withRetry({ stopAfterAttempt: 50 }).batch(["hi"]),
  withFallbacks: (model) => model.withFallbacks([model, model]).invoke("hi"),
  "another graph": (model) => graphs.one.invoke({}, { context: { on: () => model.invoke("hi") } }),
  toRunnable: (model) => toRunnable(graphs.one.with({ context: { on: () => model.invoke("hi") } })).invoke({}),
};

test.each(Object.keys(WAYS))("%s is one call, and is refused in silence past the budget", async (way) => {
  const logged = vi.spyOn(console, "error");
  const { model, sent } = counting();
  const forever = async () => {
    for (let lap = 0; lap < 10; lap++) await WAYS[way]!(model);
  };
  const { error, usage, events } = await usageOf(graphs.one, forever, { budget: { calls: 2, tokens: 1000 } });
  expect([error?.code, sent.mock.calls.length]).toEqual(["budget", 2]);
  expect(usage).toEqual({ calls: 2, inputTokens: 8, outputTokens: 10, usd: null });
  expect(events.map(({ model: name }) => name)).toEqual(["scripted", "scripted"]);
  expect(logged).not.toHaveBeenCalled();
});

test("each item of a batch is a call, for a text model too", async () => {
  const { model, sent } = counting();
  const { error } = await usageOf(graphs.one, () => model.batch(["a", "b", "c"]), { budget: { calls: 2 } });
  expect([error.code, sent.mock.calls.length]).toEqual(["budget", 2]);
  const { result, usage } = await usageOf(graphs.one, () => new FakeLLM({}).batch(["a", "b", "c"]));
  expect([result, usage.calls]).toEqual([["a", "b", "c"], 3]);
});

test("a cache hit is no call, even once the budget is spent", async () => {
  const { model, sent } = counting();
  model.cache = new InMemoryCache();
  const twice = async () => [await model.invoke("hi"), await model.invoke("hi")];
  const { error, usage } = await usageOf(graphs.one, twice, { budget: { calls: 1, tokens: 100 } });
  expect([error, usage.calls, sent.mock.calls.length]).toEqual([undefined, 1, 1]);
});

test("a model of LangChain's CommonJS build is metered", async () => {
  const { FakeListChatModel } = createRequire(import.meta.url)("@langchain/core/utils/testing");
  const model = new FakeListChatModel({ responses: ["a"] }).withRetry({ stopAfterAttempt: 50 });
  const { error, usage } = await usageOf(graphs.one, () => model.batch(["a", "b"]), { budget: { calls: 1 } });
  expect([error.code, usage.calls]).toEqual(["budget", 1]);
});

test("a model that a callback calls is a call of its own", async () => {
  const [{ model }, judge] = [counting("a"), counting()];
  const callbacks = [{ name: "judge", awaitHandlers: true, handleLLMNewToken: () => judge.model.invoke("ok?") }];
  const { usage } = await usageOf(graphs.one, () => drain(model.stream("hi", { callbacks })));
  expect(usage).toMatchObject({ calls: 2, outputTokens: 9 });
});

test("a model outside a run is left alone, while a run that uses it has spent its budget", async () => {
  const { model } = counting();
  const [called, released] = [gate(), gate()];
  const work = async () => (await model.invoke("hi"), called.open(), released.opened);
  const running = usageOf(graphs.one, work, { budget: { calls: 1 } });
  await called.opened;
  expect((await model.invoke("hi")).text).toBe("a b c");
  released.open();
  expect((await running).usage.calls).toBe(1);
});

describe("under a budget that lets one call run at a time", () => {
  const options = { budget: { tokens: 1000 } };
  const long = "a b c d e f";

  test("a node can call a model while it reads a stream", async () => {
    const { model } = counting(long);
    const work = async () => {
      let text = "";
      for await (const chunk of await model.stream("hi")) text += chunk.text + (await model.invoke("hi")).text[0];
      return text;
    };
    const { result, usage } = await usageOf(graphs.one, work, options);
    expect([result, usage]).toEqual(["a ab ac ad ae afa", { calls: 7, inputTokens: 28, outputTokens: 42, usd: null }]);
  });

  test("a node can use run.spend while it reads a stream", async () => {
    const { model } = counting(long);
    const work = async (run: any) => {
      let text = "";
      for await (const chunk of await model.stream("hi"))
        text += await run.spend(
          "other",
          () => chunk.text,
          () => ({ inputTokens: 1, outputTokens: 0 }),
        );
      return text;
    };
    const { result, usage } = await usageOf(graphs.one, work, options);
    expect([result, usage]).toEqual([long, { calls: 7, inputTokens: 10, outputTokens: 6, usd: null }]);
  });

  test("a piped stream that is left holds no later call back", async () => {
    const { model } = counting(long);
    const work = async () => {
      for await (const _text of await model.pipe(new StringOutputParser()).stream("hi")) break;
      await model.invoke("hi");
    };
    const { error, events } = await usageOf(graphs.one, work, options);
    expect([error, events.length]).toEqual([undefined, 2]);
  });
});

test.each([{}, { budget: { tokens: 1000 } }])("a stream that is dropped ends with its node: %o", async (options) => {
  const { model } = counting("a b c d e f");
  const { error, usage, events } = await usageOf(graphs.one, () => model.stream("hi"), options);
  expect([error, usage, events.length]).toMatchObject([undefined, { calls: 1, unfinished: 1 }, 1]);
});

test("the calls of routers, subgraphs and called graphs are counted where they are made", async () => {
  const { model } = counting();
  const { events } = await usageOf(graphs.nested, () => model.invoke("hi"));
  const inside = (outer: string) => [`${outer}/__start__`, `${outer}/a`, `${outer}/a`];
  expect(events.map(({ path, node }) => [...path, node].join("/"))).toEqual([...inside("sub"), ...inside("caller")]);
});

test("the router of an onError or of a table is metered too", async () => {
  const { model } = counting();
  const { error, events } = await usageOf(graphs.recovering, () => model.invoke("hi"));
  expect([error, ...events.map(({ node }) => node)]).toEqual([undefined, "a", "b"]);
});

test("a budget holds for a model that only the context knows of, in a spec that never names LangChain", async () => {
  const { model, sent } = counting();
  const { error } = await usageOf(graphs.hidden, () => model.invoke("hi"));
  expect([error.code, sent.mock.calls.length]).toEqual(["budget", 1]);
});

test("a called graph's own budget holds for its routers", async () => {
  const { model, sent } = counting();
  const { error } = await usageOf(graphs.thrifty, () => model.invoke("hi"));
  expect([error.code, sent.mock.calls.length]).toEqual(["budget", 2]);
});

test.each([
  [{ calls: 2 }, undefined],
  [undefined, { calls: 2 }],
  [{ calls: 2 }, { calls: 9 }],
  [{ calls: 9 }, { calls: 2 }],
  [{ tokens: 1000 }, { tokens: 10 }],
])("a run under %o inside one under %o counts only the requests that left, as that does", async (own, around) => {
  const { model, sent } = counting();
  const work = () => usageOf(graphs.one, () => model.batch(["a", "b", "c"]), { budget: own });
  const { result: inner, usage } = await usageOf(graphs.one, work, { budget: around });
  expect([inner.error.code, inner.events.length, sent.mock.calls.length]).toEqual(["budget", 2, 2]);
  expect([inner.usage, usage]).toEqual(Array(2).fill({ calls: 2, inputTokens: 8, outputTokens: 10, usd: null }));
});

test("with no thread and no listener, calls count beside those that wait under a callee's budget", async () => {
  const { model, sent } = counting();
  const seen = vi.fn();
  await graphs.mixed.invoke({}, { context: { on: () => model.invoke("hi"), see: (run: any) => void seen(run.usage) } });
  const calls = sent.mock.calls.length;
  expect(calls).toBe(23);
  expect(seen).toHaveBeenCalledWith({ calls, inputTokens: 4 * calls, outputTokens: 5 * calls, usd: null });
});

describe("tools that call a model", () => {
  function setUp(count: number) {
    const { model, sent } = counting();
    const ask = RunnableLambda.from(() => model.invoke("hi")).pipe(new StringOutputParser());
    const tools = [tool(() => ask.invoke(null), { name: "ask", description: "Asks", schema: z.object({}) })];
    const graph = graphs.tools.with({ context: { model, tools }, thread: "t", checkpointer: memoryCheckpointer() });
    const calls = Array.from({ length: count }, (_, n) => ({ id: String(n), name: "ask", args: {} }));
    return { graph, sent, input: { messages: { role: "assistant", content: "", tool_calls: calls } } };
  }

  test("share their node's calls", async () => {
    const [two, three] = [setUp(2), setUp(3)];
    expect(lines((await two.graph.invoke(two.input)).messages).slice(1)).toEqual(["tool: a b c", "tool: a b c"]);
    expect(await failure(three.graph.invoke(three.input))).toMatchObject({ code: "budget", node: "tools" });
    expect(three.sent).toHaveBeenCalledTimes(2);
  });

  test("stop the node at the budget, and go on under a higher one", async () => {
    const { graph, input, sent } = setUp(2);
    expect(await failure(graph.invoke(input, { budget: { calls: 1 } }))).toMatchObject({ code: "budget" });
    const { messages } = await graph.invoke(null, { budget: { calls: 2 } });
    expect([lines(messages).slice(1), sent.mock.calls.length]).toEqual([["tool: a b c", "tool: a b c"], 2]);
  });
});

test("toolAgent's budget stops a runaway loop", async () => {
  const { model, sent } = counting([["again", {}]]);
  const error = await failure(graphs.runaway.invoke({ messages: "go" }, { context: { model } }));
  expect([error.code, error.node, sent.mock.calls.length]).toEqual(["budget", "model", 5]);
});

test("a spec that imports only a model's type is metered and streamed", async () => {
  const events = await eventsOf(graphs.typed.stream({}, { context: { model: saying("a b") } }));
  expect(events.map(({ type }) => type).slice(0, 3)).toEqual(["token", "token", "usage"]);
});

test("with no budget, thread or listener, a request leaves without waiting for anything", async () => {
  const { model, sent } = counting();
  const on = async () => {
    await model.invoke("hi");
    const sending = model._generate([], {} as never);
    expect(sent).toHaveBeenCalledTimes(2);
    await sending;
  };
  await graphs.one.invoke({}, { context: { on } });
  expect(sent).toHaveBeenCalledTimes(2);
});
