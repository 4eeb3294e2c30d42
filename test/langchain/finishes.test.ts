// Replies that end early, or not at all, from the real clients.
import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { ChatOpenAI } from "@langchain/openai";
import { finishOf } from "graphc/langchain";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { buildGraphs } from "../support/project.js";
import { CHAT, chat, LOOPS, WAYS } from "./clients.js";
import type { Reply } from "../support/provider-server.js";
import { eventsOf, IMPORTS, lines } from "./support.js";

const lone = (body: string) => `${IMPORTS} ${CHAT} export default S.graph({ start: "a", edges: { a: END },
  nodes: { a: async (s, { context: { model } }) => { ${body} } } });`;
const joining = (more: string) =>
  lone(`let all: any; for await (const chunk of await model.stream(s.messages)) { all = all?.concat(chunk) ?? chunk; ${more} }
    return { messages: [all] };`);
const { graphs, bounds } = await buildGraphs({
  agent: IMPORTS + LOOPS.agent,
  byHand: IMPORTS + LOOPS.byHand,
  patient: `${IMPORTS} ${CHAT} export default toolAgent(S, { tools: [], limit: 3, retry: { attempts: 3, delay: 1 } });`,
  muted: lone(`return { messages: (await model.invoke(s.messages, { tags: ["nostream"], callbacks: [] })).text };`),
  joining: joining(""),
  leaving: joining("if (all.text) break;"),
});

const purged = vi.fn(() => "purged");
const tools = [tool(purged, { name: "purge", description: "", schema: z.object({ days: z.number().optional() }) })];
beforeEach(() => {
  purged.mockClear();
  // LangChain logs what a callback throws.
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  return () => logged.mockRestore();
});

const NO_FINISH = { code: "node-failed", message: expect.stringMatching(/no finish event/) };
const CUT = expect.stringMatching(/^tool!: .*cut off/);

describe.each(WAYS)("%s, %s", (name, how) => {
  test.each([
    ["openai", "length"],
    ["openai", "content_filter"],
    ["anthropic", "max_tokens"],
    ["anthropic", "model_context_window_exceeded"],
    ["anthropic", "refusal"],
    ["ollama", "length"],
  ] as const)("%s: no call runs from a reply that %s has cut off", async (provider, stop) => {
    const whole: [string, string] = ["purge", '{"days":9}'];
    const script: Reply[] = [{ calls: [whole, ["purge", ""]], stop }, { calls: [whole] }, { text: "Done." }];
    const { say } = await chat(graphs[name], { provider, how, tools }, ...script);
    const history = await say("purge");
    expect(lines(history).slice(2)).toEqual([CUT, CUT, "ai: purge", "tool: purged", "ai: Done."]);
    expect([history[2].text, purged.mock.calls.length]).toEqual([expect.stringContaining(stop), 1]);
  });

  test.each([
    ["openai", "length"],
    ["anthropic", "max_tokens"],
    ["ollama", "length"],
  ] as const)("%s: a text that is cut off is kept, and says so", async (provider, stop) => {
    const { say } = await chat(graphs[name], { provider, how }, { text: "Do", stop }, { text: "Do not." });
    await say("one");
    expect((await say("two")).map(finishOf)).toEqual(["unknown", "cut-off", "unknown", "complete"]);
  });

  const PAUSED = { text: "Let me search.", search: "q", stop: "pause_turn" };

  test("a paused turn is sent back, and goes on", async () => {
    const { say, requests } = await chat(graphs[name], { provider: "anthropic", how, tools }, PAUSED, { text: "42" });
    expect(lines(await say("hi"))).toEqual(["human: hi", "ai: Let me search.", "ai: 42"]);
    expect(requests[1]!.body.messages.at(-1)).toMatchObject({
      role: "assistant",
      content: [{ text: "Let me search." }, { type: "server_tool_use", input: { query: "q" } }],
    });
  });

  test("pauses count toward the limit, and the thread goes on after it", async () => {
    const script = [PAUSED, PAUSED, PAUSED, { text: "Fine." }];
    const { say, requests } = await chat(graphs[name], { provider: "anthropic", how, tools }, ...script);
    await expect(say("hi")).rejects.toMatchObject({ code: "limit", node: "model" });
    expect(requests).toHaveLength(bounds[name].visits.model);
    expect(lines(await say("never mind")).at(-1)).toBe("ai: Fine.");
  });
});

describe.each(["openai", "anthropic"] as const)("%s: a stream with no finish event", (provider) => {
  const HALF = { text: "Do not", isUnfinished: true };

  test.each([HALF, { calls: [["purge", ""]], isUnfinished: true }] as Reply[])(
    "stores nothing of %j",
    async (reply) => {
      const { say, graph } = await chat(graphs.byHand, { provider, how: "stream", tools }, reply, { text: "Whole." });
      await expect(say("hi")).rejects.toMatchObject(NO_FINISH);
      expect([lines((await graph.invoke(null)).messages), purged.mock.calls]).toEqual([
        ["human: hi", "ai: Whole."],
        [],
      ]);
    },
  );

  test("is tried again", async () => {
    const { say } = await chat(graphs.patient, { provider, how: "stream" }, HALF, { text: "Whole." });
    expect(lines(await say("hi"))).toEqual(["human: hi", "ai: Whole."]);
  });

  test.each([
    ["muted", "stream"],
    ["joining", "invoke"],
  ] as const)("fails in the node %s under %s", async (name, how) => {
    const { say } = await chat(graphs[name], { provider, how }, HALF);
    await expect(say("hi")).rejects.toMatchObject(NO_FINISH);
  });

  test("is not one that the node itself has left", async () => {
    const { say } = await chat(graphs.leaving, { provider }, { text: "Do not go." });
    expect(lines(await say("hi")).at(-1)).toBe("ai: Do ");
  });
});

test("a model that always streams is checked under invoke too", async () => {
  const setting = { provider: "anthropic", client: { streaming: true } } as const;
  const { say } = await chat(graphs.agent, setting, { text: "Do not", isUnfinished: true });
  await expect(say("hi")).rejects.toMatchObject(NO_FINISH);
});

test("Ollama's client refuses such a stream itself", async () => {
  const { say, history } = await chat(graphs.agent, { provider: "ollama" }, { text: "Do not", isUnfinished: true });
  await expect(say("hi")).rejects.toMatchObject({ code: "node-failed" });
  expect(await history()).toHaveLength(1);
});

test.each(["openai", "anthropic"] as const)("%s: a 401 is not tried again", async (provider) => {
  const { say, requests } = await chat(graphs.patient, { provider }, { status: 401 }, { text: "Never." });
  await expect(say("hi")).rejects.toMatchObject({ cause: { status: 401 } });
  expect(requests).toHaveLength(1);
});

test.each([
  ["openai", 429],
  ["openai", 503],
  ["anthropic", 429],
  ["anthropic", 529],
] as const)("%s: the Retry-After of a %d is read", async (provider, status) => {
  const refusal = (seconds: string) => ({ status, headers: { "retry-after": seconds } });
  const { say, requests } = await chat(graphs.patient, { provider }, refusal("0"), refusal("3600"), { text: "Never." });
  await expect(say("hi")).rejects.toMatchObject({ cause: { status } });
  expect(requests).toHaveLength(2);
});

describe("OpenAI's Responses API", () => {
  const call = (name: string) => ({ type: "function_call", id: "fc_1", call_id: "c", name, arguments: "" });
  const started = (item: object) => [
    { type: "response.created", response: { id: "r", model: "mock" } },
    { type: "response.output_item.added", output_index: 0, item },
  ];

  /** Streams these events, and refuses the request after. Gives the failure and that request's input. */
  async function after(...events: object[]) {
    const bodies: any[] = [];
    const text = events.map((event: any) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
    const fetch = async (_url: unknown, { body }: any) =>
      bodies.push(JSON.parse(body)) === 1
        ? new Response(text, { headers: { "content-type": "text/event-stream" } })
        : Response.json({ error: { message: "enough" } }, { status: 400 });
    const model = new ChatOpenAI({ model: "mock", apiKey: "none", useResponsesApi: true, configuration: { fetch } });
    const error = await eventsOf(graphs.agent.stream({ messages: "hi" }, { context: { model, tools } })).catch(
      (e) => e,
    );
    return { error, input: bodies[1]?.input.slice(1) };
  }

  test("a call in an incomplete response does not run", async () => {
    const details = { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } };
    const response = { id: "r", output: [call("purge")], ...details };
    const { input } = await after(...started(call("purge")), { type: "response.incomplete", response });
    expect([input[1].output, purged.mock.calls]).toEqual([expect.stringMatching(/cut off .max_output_tokens/), []]);
  });

  test("nor one in a stream that just stops", async () => {
    expect([(await after(...started(call("purge")))).error, purged.mock.calls]).toMatchObject([NO_FINISH, []]);
  });

  test("a made-up name is mended in the items that go back", async () => {
    const response = { id: "r", output: [call("a.b")], status: "completed" };
    const { input } = await after(...started(call("a.b")), { type: "response.completed", response });
    expect(input).toMatchObject([{ name: "a_b", call_id: "c" }, { output: expect.stringContaining('"a.b"') }]);
  });
});

test.each([
  [{ finishReason: "MAX_TOKENS" }, "cut-off"],
  [{ stopReason: "max_tokens" }, "cut-off"],
  [{ finish_reason: "lengthlength" }, "cut-off"],
  [{ stop_reason: "pause_turn" }, "paused"],
  [{ stop_reason: "stop_sequence" }, "complete"],
  [{ stop_reason: null }, "unknown"],
])("a reply with %j is %s", (response_metadata, finish) => {
  const message = new AIMessage({ content: "", response_metadata });
  expect([finishOf(message), finishOf(new HumanMessage("hi"))]).toEqual([finish, "unknown"]);
});
