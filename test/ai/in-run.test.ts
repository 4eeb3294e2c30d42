// `inRun` under the SDK's own functions, written as their users write them.
import { afterEach, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { eventsOf, mockModel, type Step } from "./mock.js";
import { buildOn, failure, MAJORS } from "./project.js";
import { SPECS } from "./specs.js";

afterEach(() => void vi.restoreAllMocks());

describe.each(MAJORS)("on ai %s", async (major) => {
  const { graphs, sdk, ai, core, testing } = await buildOn(major, SPECS);
  const { inRun } = ai;
  const mock = (...steps: Step[]) => mockModel(major, ...steps);
  const ASKS: Step = { calls: [["act", {}]] };
  const tools = (execute: () => unknown) => ({ act: sdk.tool({ inputSchema: z.object({}), execute }) });
  const httpError = (statusCode: number, responseHeaders: object = { "retry-after-ms": "1" }) =>
    new sdk.APICallError({
      message: `HTTP ${statusCode}`,
      url: "",
      requestBodyValues: {},
      statusCode,
      responseHeaders,
    });
  const settings = (given: object) => ({ prompt: "hi", stopWhen: sdk.stepCountIs(3), ...given });
  const WAYS: Record<string, (given: object) => Promise<unknown>> = {
    generateText: (given) => sdk.generateText(settings(given)),
    "streamText's text": (given) => sdk.streamText(settings(given)).text,
    "streamText's textStream": async (given) => {
      for await (const _ of sdk.streamText(settings(given)).textStream);
    },
    "streamText's consumeStream": (given) => sdk.streamText(settings(given)).consumeStream(),
    "ToolLoopAgent's generate": (given) => new sdk.ToolLoopAgent(given).generate({ prompt: "hi" }),
    "ToolLoopAgent's stream": async (given) =>
      (await new sdk.ToolLoopAgent(given).stream({ prompt: "hi" })).consumeStream(),
  };
  /** Runs `work` as a node, and lists the usage events. */
  const run = (work: (...args: any[]) => unknown, options: object = {}) => {
    const usage: any[] = [];
    const context = { work: async (...args: unknown[]) => (await work(...args), {}) };
    const result = graphs.node.invoke({}, { context, onUsage: (one: object) => usage.push(one), ...options });
    return Object.assign(result, { usage });
  };
  const onThread = () => ({ thread: "t", checkpointer: core.memoryCheckpointer() });

  describe.each(Object.entries(WAYS))("%s", (_, use) => {
    test("fails the node at a spent budget, and each step is a call", async () => {
      const model = mock(ASKS);
      const result = run((r) => use({ model: inRun(r, model), tools: tools(() => 1) }), { budget: { calls: 2 } });
      expect(await failure(result)).toMatchObject({ code: "budget", node: "work" });
      expect([model.requests.length, result.usage.length]).toEqual([2, 2]);
    });

    test("pauses from a tool, and tells no model and no log of that", async () => {
      const logged = vi.spyOn(console, "error");
      const model = mock(ASKS, ASKS, { text: "done" });
      const work = async (r: any) => {
        await use({ model: inRun(r, model), tools: tools(() => r.interrupt("ok?")) });
      };
      const graph = graphs.node.with({ context: { work }, ...onThread() });
      const { events, output } = await eventsOf(graph.stream({}));
      expect(output.__interrupt__).toMatchObject([{ value: "ok?" }]);
      expect(model.requests).toHaveLength(1);
      expect(await graph.invoke(core.resume("yes"))).toEqual({ messages: [] });
      expect(JSON.stringify([events, model.requests])).not.toContain("is paused");
      expect(logged).not.toHaveBeenCalled();
    });

    test("stops at a rule that a graph in a tool breaks", async () => {
      const model = mock(ASKS);
      let ended = false;
      const work = (r: any, _s: unknown, child: () => unknown) =>
        Promise.resolve(use({ model: inRun(r, model), tools: tools(child) })).finally(() => (ended = true));
      expect(await failure(graphs.ruled.invoke({}, { context: { work } }))).toMatchObject({ code: "rule" });
      await vi.waitUntil(() => ended);
      expect(model.requests).toHaveLength(1);
    });

    test("stops at an abort, which the request hears", async () => {
      const [model, controller] = [mock({ text: "a b", end: "hang" }), new AbortController()];
      let ended = false;
      const work = (r: any) => Promise.resolve(use({ model: inRun(r, model) })).finally(() => (ended = true));
      const result = run(work, { signal: controller.signal });
      await vi.waitUntil(() => model.requests.length > 0);
      controller.abort();
      expect(await failure(result)).toMatchObject({ code: "aborted" });
      expect(model.requests[0].abortSignal.aborted).toBe(true);
      await vi.waitUntil(() => ended);
    });

    test("does not count the SDK's own retries", async () => {
      const model = mock({ throws: httpError(429) }, { throws: httpError(503) }, { text: "ok" });
      const thread = onThread();
      const result = run((r) => use({ model: inRun(r, model) }), { budget: { calls: 1, tokens: 99 }, ...thread });
      await result;
      expect(model.requests).toHaveLength(3);
      expect(result.usage).toMatchObject([{ model: "mock-1", inputTokens: 10, outputTokens: 5 }]);
      expect((await graphs.node.getState(thread)).usage.run).toEqual({
        calls: 1,
        inputTokens: 10,
        outputTokens: 5,
        usd: null,
      });
    });
  });

  const USAGE = () => ({ inputTokens: 1, outputTokens: 1 });
  test.each<[string, (r: any, child: () => unknown) => unknown, number]>([
    ["a model", (r) => sdk.generateText({ model: inRun(r, mock({ text: "x" })), prompt: "hi" }), 1],
    ["run.spend", (r) => r.spend("other", () => 1, USAGE), 1],
    ["a called graph", (_r, child) => child(), 9],
  ])("a budget that refuses %s in a tool of the last step fails the node", async (_, inner, calls) => {
    const model = mock(ASKS);
    const work = (r: any, _s: unknown, child: () => unknown) =>
      sdk.generateText({ model: inRun(r, model), prompt: "hi", tools: tools(() => inner(r, child)) });
    const context = { model, work: async (...args: [any, unknown, any]) => (await work(...args), {}) };
    expect(await failure(graphs.node.invoke({}, { context, budget: { calls } }))).toMatchObject({ code: "budget" });
    expect(model.requests).toHaveLength(1);
  });

  test("a node may catch the refusal that generateText throws to it", async () => {
    const codes: string[] = [];
    const work = (r: any) => WAYS.generateText!({ model: inRun(r, mock({})) }).catch(({ code }) => codes.push(code));
    await run(work, { budget: { calls: 0 } });
    expect(codes).toEqual(["budget"]);
  });

  test("a request that fails for good is one call, and holds no other back", async () => {
    const [broken, spare] = [mock({ throws: httpError(500) }), mock({ text: "ok" })];
    const work = (r: any) =>
      WAYS.generateText!({ model: inRun(r, broken) }).catch(() => WAYS.generateText!({ model: inRun(r, spare) }));
    const result = run(work, { budget: { tokens: 99 } });
    await result;
    expect(result.usage.map(({ inputTokens }: any) => inputTokens).sort()).toEqual([0, 10]);
    expect(await failure(run(work, { budget: { calls: 1 } }))).toMatchObject({ code: "budget" });
  });

  test.each(["generateText", "streamText's text"])("retry hears the errors of %s", async (way) => {
    const requests = async (error: unknown, maxRetries: number) => {
      vi.spyOn(console, "error").mockImplementation(() => {});
      const model = mock({ throws: error });
      const work = (r: any) => WAYS[way]!({ model: inRun(r, model), maxRetries });
      expect((await failure(graphs.loop.invoke({}, { context: { work } }))).message).toContain("HTTP");
      return model.requests.length;
    };
    expect(await requests(httpError(400), 1)).toBe(1);
    expect(await requests(httpError(500), 1)).toBe(4);
    expect(await requests(httpError(429, { "retry-after": "3600" }), 0)).toBe(1);
  });

  test.each<[string, Step["end"]]>([
    ["no finish", []],
    ["a finish that its provider made up", [{ type: "finish", finishReason: { unified: "other" }, usage: {} }]],
  ])("a stream with %s throws, and is a call of unknown size", async (_, end) => {
    const thread = onThread();
    const model = mock({ text: "half a", end });
    const error = await failure(run((r) => sdk.streamText({ model: inRun(r, model), prompt: "hi" }).text, thread));
    expect(error.message).toContain("no finish event");
    expect((await graphs.node.getState(thread)).usage.run).toMatchObject({ calls: 1, unfinished: 1 });
  });

  test("a stream that goes on after an error event is charged", async () => {
    const model = mock({ parts: [{ type: "error", error: new Error("a bad chunk") }], text: "a b" });
    const result = run((r) => WAYS["streamText's consumeStream"]!({ model: inRun(r, model), onError() {} }));
    await result;
    expect(result.usage).toMatchObject([{ inputTokens: 10, outputTokens: 5 }]);
  });

  if (major === "7")
    test("the SDK's retry of an error event that comes first is no call", async () => {
      const model = mock({ parts: [{ type: "error", error: httpError(503) }], end: "hang" }, { text: "ok" });
      const result = run((r) => WAYS["streamText's text"]!({ model: inRun(r, model) }), { budget: { calls: 1 } });
      await result;
      expect([model.requests.length, result.usage.length]).toEqual([2, 1]);
    });

  test("a stream that is left is stopped and counted when its node ends", async () => {
    const model = mock({ text: "a b", end: "hang" });
    const result = run(async (r) => {
      for await (const _ of sdk.streamText({ model: inRun(r, model), prompt: "hi" }).textStream) break;
    });
    await result;
    expect([result.usage.length, model.requests[0].abortSignal.aborted]).toEqual([1, true]);
  });

  test("under a token budget, a call does not wait for a stream that is still unread", async () => {
    const model = mock({ text: "word ".repeat(200) });
    const work = async (r: any) => {
      const streams = [1, 2].map(() => sdk.streamText({ model: inRun(r, model), prompt: "hi" }));
      await vi.waitUntil(() => model.requests.length > 0);
      await WAYS.generateText!({ model: inRun(r, model), tools: {} });
      for (const one of streams.reverse()) expect(await one.text).toHaveLength(1000);
    };
    const result = run(work, { budget: { tokens: 1000 } });
    await result;
    expect(result.usage).toHaveLength(3);
  });

  test.each(["generateText", "streamText's consumeStream"])("no usage fails a token budget in %s", async (way) => {
    const work = (r: any) => WAYS[way]!({ model: inRun(r, mock({ text: "x", usage: null })) });
    expect((await failure(run(work, { budget: { tokens: 99 } }))).message).toContain("reported no usage");
  });

  test.each([
    ["anthropic.messages", "claude-sonnet-4-5", 0.3 + 0.27],
    ["openai.responses", "gpt-4o", 0.25 + 1.125],
    ["gateway", "openai/gpt-4o", 0.25 + 1.125],
  ])("%s has a default price for %s, and one for cached tokens", async (provider, modelId, tenfold) => {
    const usage = { inputTokens: { total: 100_000, cacheRead: 90_000 }, outputTokens: { total: 0 } };
    const result = run((r) => WAYS.generateText!({ model: inRun(r, { ...mock({ usage }), provider, modelId }) }));
    await result;
    expect(result.usage[0].usd).toBeCloseTo(tenfold / 10);
  });

  test("a model of version 2 is metered", async () => {
    vi.spyOn(console, "warn").mockImplementation(() => {});
    const answer = { content: [], finishReason: "stop", usage: { inputTokens: 3, outputTokens: 4 }, warnings: [] };
    const model = { ...mock({}), specificationVersion: "v2", doGenerate: async () => answer };
    const result = run((r) => WAYS.generateText!({ model: inRun(r, model) }));
    await result;
    expect(result.usage).toMatchObject([{ inputTokens: 3, outputTokens: 4 }]);
  });

  test("a model that is wrapped twice, with middleware between, counts and speaks once", async () => {
    const middleware = sdk.defaultSettingsMiddleware({ settings: { temperature: 0 } });
    const work = async (r: any) => {
      const model = inRun(r, sdk.wrapLanguageModel({ model: inRun(r, mock({ text: "a b" })), middleware }));
      await sdk.streamText({ model, prompt: "hi" }).text;
    };
    const { events, tokens } = await eventsOf(graphs.node.stream({}, { context: { work }, budget: { tokens: 99 } }));
    expect(tokens.map(({ text }) => text)).toEqual(["a ", "b"]);
    expect(events.filter(({ type }) => type === "usage")).toHaveLength(1);
  });

  test("a model that an agent is handed in its run counts and speaks once", async () => {
    const options = { context: { model: mock({ text: "a b" }) }, budget: { calls: 1 } };
    const { tokens, output } = await eventsOf(graphs.wrapped.stream({ messages: "hi" }, options));
    expect(tokens.map(({ messageId }) => messageId)).toEqual([output.messages[1].id, output.messages[1].id]);
  });

  test.each([true, false])("a graph that a node invokes counts once in each run (wrapped: %s)", async (isWrapped) => {
    const model = mock({ text: "a" });
    const inner: unknown[] = [];
    const work = (r: any) =>
      graphs.agent.invoke(
        { messages: "hi" },
        { context: { model: isWrapped ? inRun(r, model) : model }, onUsage: (one: unknown) => inner.push(one) },
      );
    const result = run(work);
    await result;
    expect([result.usage.length, inner.length]).toEqual([1, 1]);
    expect(await failure(run(work, { budget: { calls: 0 } }))).toMatchObject({ code: "budget" });
    expect(model.requests).toHaveLength(1);
  });

  test("a router's model is metered, and gives no tokens", async () => {
    const model = mock({ text: "a" });
    const context = { work() {}, route: (r: any) => WAYS["streamText's consumeStream"]!({ model: inRun(r, model) }) };
    expect((await eventsOf(graphs.node.stream({}, { context }))).tokens).toEqual([]);
    expect(await failure(graphs.node.invoke({}, { context, budget: { calls: 0 } }))).toMatchObject({ code: "budget" });
    expect(model.requests).toHaveLength(1);
  });

  test.each(["generateText", "streamText"])("the tokens of %s have the ids of the messages written", async (way) => {
    const model = mock({ text: "Let me see", ...ASKS }, { text: "It is 1" }, { text: "so long", finish: ["length"] });
    const work = async (r: any) => {
      const result = await sdk[way](settings({ model: inRun(r, model), tools: tools(() => 1) }));
      const all = (await result.responseMessages) ?? (await result.response).messages;
      const content = await (await sdk[way](settings({ model: inRun(r, model) }))).text;
      await (
        await sdk[way](settings({ model: inRun(r, model, { tokens: false }) }))
      ).text;
      return { messages: [...all, { role: "assistant", content }] };
    };
    const { tokens, output } = await eventsOf(graphs.node.stream({}, { context: { work } }));
    const said = ({ id }: any) => tokens.flatMap((one) => (one.messageId === id ? one.text : [])).join("");
    expect(output.messages.map(said)).toEqual(["Let me see", "", "It is 1", "so long"]);
    expect(tokens.map(({ text }) => text).join("")).toBe("Let me seeIt is 1so long");
    expect(output.messages.map(ai.finishOf)).toEqual(["complete", "unknown", "complete", "cut-off"]);
    expect(tokens.find(({ chunk }) => chunk.type === "tool-call")).toMatchObject({ node: "work", task: "1", text: "" });
  });

  test("the option ai reaches each request, under the request's own", async () => {
    const model = mock({ text: "a" });
    const option = { headers: { a: "1", b: "1" }, providerOptions: { mock: { a: 1, b: 1 } } };
    const own = { headers: { b: "2" }, providerOptions: { mock: { b: 2 } } };
    await run((r) => WAYS.generateText!({ model: inRun(r, model), ...own }), { ai: option });
    expect(model.requests).toMatchObject([{ headers: { a: "1", b: "2" }, providerOptions: { mock: { a: 1, b: 2 } } }]);
    expect((await failure(run(() => {}, { ai: { header: {} } }))).message).toContain('The option ai has "header"');
    expect((await failure(run(() => {}, { ai: { maxRetries: -1 } }))).code).toBe("invalid-input");
  });

  test("testRun lists what was spent", async () => {
    const r = testing.testRun();
    for (const way of ["generateText", "streamText's text"]) await WAYS[way]!({ model: inRun(r, mock({ text: "a" })) });
    expect(r.spent).toMatchObject([{ model: "mock-1", inputTokens: 10 }, { outputTokens: 5 }]);
    expect(() => inRun(mock({}))).toThrow("inRun(run, model)");
    expect(() => inRun(r, {})).toThrow("needs a language model of the AI SDK");
  });
});
