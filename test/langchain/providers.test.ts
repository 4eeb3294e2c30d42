// What the suite in test/agents/ leaves out: LangChain's own classes and chunks, and Ollama. No live model is used.
import { AIMessage } from "@langchain/core/messages";
import { memoryCheckpointer, resume } from "graphc";
import { describe, expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { CLIENTS } from "./clients.js";
import { providerServer, type Reply } from "../support/provider-server.js";
import { eventsOf, IMPORTS, lines } from "./support.js";

const TOOLS = `${IMPORTS} const S = state({ messages: messages() }).context<{ model: BaseChatModel }>();
  const named = (name: string) => ({ name, description: name, schema: z.object({ city: z.string() }) });
  const tools = [tool(({ city }) => "sun in " + city, named("weather")), stateTool(S, named("book"), (_a, _s, run) => run.interrupt<string>("?"))];`;
const { graphs } = await buildGraphs({
  agent: `${TOOLS} export default toolAgent(S, { tools, limit: 3, prompt: "Be brief." });`,
  patient: `${TOOLS} export default toolAgent(S, { tools, limit: 3, retry: { attempts: 2, delay: 1 } });`,
});

const BOTH: Reply["calls"] = [
  ["weather", '{"city":"서울"}'],
  ["weather", '{"city":"Oslo"}'],
];

async function setUp(provider: keyof typeof CLIENTS, graph: keyof typeof graphs, ...script: Reply[]) {
  const { url, requests } = await providerServer(...script);
  const model = CLIENTS[provider](url);
  return {
    requests,
    model,
    graph: graphs[graph].with({ context: { model }, thread: "t", checkpointer: memoryCheckpointer() }),
  };
}

describe.each(["openai", "anthropic", "ollama"] as const)("%s", (provider) => {
  test("streams text, and stores a whole message with its usage", async () => {
    const { graph } = await setUp(provider, "agent", { text: "It is sunny." });
    const tokens = await eventsOf(graph.stream({ messages: "hi" }), "token");
    const reply = (await graph.getState()).values.messages[1];
    expect(tokens.map(({ text }) => text).filter(Boolean)).toEqual(["It ", "is ", "sunny."]);
    expect(new Set(tokens.map(({ messageId }) => messageId))).toEqual(new Set([reply.id]));
    expect([reply.constructor, reply.text, reply.usage_metadata.output_tokens]).toEqual([AIMessage, "It is sunny.", 4]);
  });

  test.each(["invoke", "stream"])("%s runs tool calls, and sends back a history that the server takes", async (how) => {
    const { graph, requests } = await setUp(
      provider,
      "agent",
      { text: "Let me look.", calls: BOTH },
      { text: "Sun." },
      { text: "Bye." },
    );
    const events =
      how === "stream"
        ? await eventsOf(graph.stream({ messages: "hi" }), "token")
        : await graph.invoke({ messages: "hi" });
    const { messages } = await graph.invoke({ messages: "thanks" });
    expect(lines(messages).slice(1)).toEqual([
      "ai: weather, weather",
      "tool: sun in 서울",
      "tool: sun in Oslo",
      "ai: Sun.",
      "human: thanks",
      "ai: Bye.",
    ]);
    expect(JSON.stringify(requests[0]!.body)).toMatch(/Be brief/);
    if (how === "stream") {
      const fragments = events.flatMap(({ chunk }: any) => chunk.tool_call_chunks);
      expect(fragments.map(({ args }: any) => args ?? "").join("")).toBe(BOTH.map(([, args]) => args).join(""));
    }
  });
});

describe("ollama", () => {
  const provider = "ollama";

  test("a streamed call that pauses goes on from its checkpoint", async () => {
    const { graph } = await setUp(provider, "agent", { calls: [["book", '{"city":"Oslo"}']] }, { text: "Done." });
    expect(await eventsOf(graph.stream({ messages: "hi" }), "interrupt")).toHaveLength(1);
    expect(lines((await graph.invoke(resume("booked"))).messages).slice(2)).toEqual(["tool: booked", "ai: Done."]);
  });

  test("a 429 is tried again", async () => {
    const { graph, requests } = await setUp(provider, "patient", { status: 429 }, { text: "Now." });
    expect([lines((await graph.invoke({ messages: "hi" })).messages), requests.length]).toEqual([
      ["human: hi", "ai: Now."],
      2,
    ]);
  });

  test("a cut connection stores no half message, and the thread goes on", async () => {
    const { graph } = await setUp(provider, "agent", { text: "It is half", trouble: "cut" }, { text: "Whole." });
    await expect(eventsOf(graph.stream({ messages: "hi" }))).rejects.toMatchObject({
      code: "node-failed",
      node: "model",
    });
    expect(lines((await graph.invoke(null)).messages)).toEqual(["human: hi", "ai: Whole."]);
  });

  test("an abort closes the connection", async () => {
    const { graph, requests } = await setUp(provider, "agent", { text: "It is half", trouble: "hang" });
    const abort = new AbortController();
    const reading = async () => {
      for await (const { text } of graph.stream({ messages: "hi" }, { signal: abort.signal })) if (text) abort.abort();
    };
    await expect(reading()).rejects.toMatchObject({ code: "aborted" });
    await requests[0]!.closed;
    expect((await graph.getState()).values.messages).toHaveLength(1);
  }, 10_000);

  test("the server refuses an unanswered call, and the turn after a dropped one has none", async () => {
    const { graph, model } = await setUp(
      provider,
      "agent",
      { calls: [["book", '{"city":"Oslo"}']] },
      { text: "Fine." },
    );
    const { messages } = await graph.invoke({ messages: "hi" });
    await expect(model.invoke([...messages, "never mind"])).rejects.toThrow("a tool call has no result");
    expect(lines((await graph.invoke({ messages: "never mind" }, { discard: true })).messages).at(-1)).toBe(
      "ai: Fine.",
    );
  });
});
