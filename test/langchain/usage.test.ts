// What the providers' real clients report against a local server, and what that server is sent under a budget.
import { ChatOllama, Ollama } from "@langchain/ollama";
import { describe, expect, test } from "vitest";
import { failure } from "../runtime/support.js";
import { buildGraphs } from "../support/project.js";
import { CLIENTS, LOOPS } from "./clients.js";
import { AGAIN, METERED, usageOf } from "./metered.js";
import { providerServer, type Reply } from "../support/provider-server.js";
import { eventsOf, IMPORTS } from "./support.js";

const { graphs } = await buildGraphs({ one: METERED.one, agent: IMPORTS + LOOPS.agent });

const USAGE = { input: 1000, output: 500, cached: 400, reasoning: 300 };
const GPT = {
  asked: "gpt-4o",
  named: "gpt-4o-2024-08-06",
  usage: USAGE,
  usd: (600 * 2.5 + 400 * 1.25 + 500 * 10) / 1e6,
};
const PROVIDERS = {
  completions: { ...GPT, client: CLIENTS.openai },
  responses: { ...GPT, client: (url: string, more: object) => CLIENTS.openai(url, { ...more, useResponsesApi: true }) },
  anthropic: {
    client: CLIENTS.anthropic,
    asked: "claude-haiku-4-5",
    named: "claude-haiku-4-5-20251001",
    usage: { ...USAGE, written: 100 },
    usd: (500 * 1 + 400 * 0.1 + 100 * 1.25 + 500 * 5) / 1e6,
  },
  ollama: { client: CLIENTS.ollama, asked: "llama3.2", named: "llama3.2", usage: USAGE, usd: null },
};

const WAYS: Record<string, (model: any) => Promise<unknown>> = {
  invoke: (model) => model.invoke("hi"),
  stream: async (model) => eventsOf(await model.stream("hi")),
  streamEvents: async (model) => model.streamEvents("hi"),
};

describe.each(Object.entries(PROVIDERS))("%s", (_name, { client, asked, named, usage, usd }) => {
  async function setUp(reply: Reply = {}) {
    const { url, requests } = await providerServer(...Array(9).fill({ text: "a b", model: named, usage, ...reply }));
    return { requests, model: client(url, { model: asked }) };
  }
  const counts = { inputTokens: 1000, outputTokens: 500, usd: usd && expect.closeTo(usd, 9) };

  test.each(Object.keys(WAYS))("%s reports its tokens and their price, once", async (way) => {
    const { model, requests } = await setUp();
    const { events } = await usageOf(graphs.one, () => WAYS[way]!(model));
    const name = way === "streamEvents" ? expect.stringContaining(asked) : named;
    expect(events).toEqual([{ type: "usage", step: 1, path: [], node: "a", model: name, ...counts }]);
    expect(requests).toHaveLength(1);
  });

  test("a streamed run gives the tokens, and then the usage", async () => {
    const { model, requests } = await setUp();
    const events = await eventsOf(graphs.one.stream({}, { context: { on: () => model.invoke("hi") } }));
    const shown = events.filter(({ type, text }) => type === "usage" || text);
    expect(shown).toMatchObject([{ text: "a " }, { text: "b" }, { model: named, ...counts }]);
    expect(requests[0]!.body.stream).toBe(true);
  });

  const prices = { [asked]: { input: 1000, output: 2000 } };
  describe.each(Object.keys(WAYS))("%s", (way) => {
    test.each([{ calls: 2 }, { tokens: 2000 }, { usd: 3 }])("sends no request past %o", async (budget) => {
      const { model, requests } = await setUp();
      const all = () => Promise.all(Array.from({ length: 6 }, () => WAYS[way]!(model)));
      const { error, events } = await usageOf(graphs.one, all, { budget, prices });
      expect([error.code, requests.length]).toEqual(["budget", 2]);
      expect(events.map((event) => event.usd)).toEqual([2, 2]);
    });
  });

  test.each(["invoke", "stream"])("%s with no usage is not free under a budget in tokens", async (way) => {
    const { model } = await setUp({ usage: null });
    const { error } = await usageOf(graphs.one, () => WAYS[way]!(model), { budget: { tokens: 9000 } });
    expect(error).toMatchObject({ code: "budget", message: expect.stringContaining("reported no usage") });
  });

  test("a model with no price is sent nothing under a budget in usd", async () => {
    const { url, requests } = await providerServer();
    const model = client(url, { model: "home-made" });
    const { error } = await usageOf(graphs.one, () => model.invoke("hi"), { budget: { usd: 1 } });
    expect([error.code, requests.length]).toEqual(["budget", 0]);
  });

  test("a stream that is left is cut off, and holds no later call back", async () => {
    const { model } = await setUp();
    const work = async () => {
      for await (const _chunk of await model.stream("hi")) break;
      await model.invoke("hi");
    };
    const { usage: used, events } = await usageOf(graphs.one, work, { budget: { tokens: 9000 } });
    expect([used, events.length]).toMatchObject([{ calls: 2, unfinished: 1, inputTokens: 1000 }, 2]);
  });
});

test.each(["openai", "anthropic"] as const)("%s: an aborted stream is cut off, and a 500 is free", async (provider) => {
  const { url } = await providerServer({ text: "a b c", trouble: "hang" }, { status: 500 }, { text: "done" });
  const model = CLIENTS[provider](url);
  const work = async () => {
    const control = new AbortController();
    const reading = async () => {
      for await (const _chunk of await model.stream("hi", { signal: control.signal })) control.abort();
    };
    await expect(reading()).rejects.toThrow();
    await expect(model.invoke("hi")).rejects.toThrow("500");
    await model.invoke("hi");
  };
  const { usage } = await usageOf(graphs.one, work, { budget: { tokens: 100 } });
  expect(usage).toMatchObject({ calls: 3, unfinished: 1, inputTokens: 3, outputTokens: 4 });
});

test.each([
  ["chat", ChatOllama],
  ["text", Ollama],
])("%s: each prompt of generate takes its turn", async (_kind, Client) => {
  const { url, requests } = await providerServer({ text: "one" }, { text: "two" }, { text: "three" });
  const model: any = new Client({ model: "mock", baseUrl: url });
  const prompts = ["a", "b", "c"].map((text) => (Client === Ollama ? text : [text]));
  const { result, usage } = await usageOf(graphs.one, () => model.generate(prompts), { budget: { tokens: 100 } });
  expect(result.generations.map(([{ text }]: any) => text)).toEqual(["one", "two", "three"]);
  expect([usage, requests.length]).toMatchObject([{ calls: 3, inputTokens: 9, outputTokens: 12 }, 3]);
});

test.each(["openai", "anthropic", "ollama"] as const)("%s: a tool loop stops at the budget", async (provider) => {
  const { url, requests } = await providerServer(...Array(3).fill(AGAIN));
  const options = { context: { model: CLIENTS[provider](url), tools: [] }, budget: { calls: 2 } };
  expect(await failure(graphs.agent.invoke({ messages: "hi" }, options))).toMatchObject({ code: "budget" });
  expect(requests).toHaveLength(2);
});
