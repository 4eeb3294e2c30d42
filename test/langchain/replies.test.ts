// Replies that would spoil a history: those with a used id, with nothing in them, or with a made-up name.
import { AsyncLocalStorage } from "node:async_hooks";
import { InMemoryCache } from "@langchain/core/caches";
import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { closeToolCalls } from "graphc/langchain";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { buildGraphs } from "../support/project.js";
import { CHAT, chat, LOOPS, WAYS } from "./clients.js";
import type { Reply } from "../support/provider-server.js";
import { eventsOf, IMPORTS, lines, saying } from "./support.js";

const lone = (body: string) => `import { AIMessage } from "@langchain/core/messages"; ${IMPORTS} ${CHAT}
  export default S.graph({ start: "a", edges: { a: END }, nodes: { a: async (s, { context: { model } }) => { ${body} } } });`;
const { graphs } = await buildGraphs({
  agent: IMPORTS + LOOPS.agent,
  byHand: IMPORTS + LOOPS.byHand,
  outer: `import agent, { S } from "./agent.js";
    export default S.graph({ start: "sub", nodes: { sub: { graph: agent } }, edges: { sub: END } });`,
  copying: lone(
    `return { messages: new AIMessage({ ...(await model.invoke("same", { callbacks: [] })), name: "bot" } as {}) };`,
  ),
  joining:
    lone(`let all: any; for await (const chunk of await model.stream(s.messages)) all = all?.concat(chunk) ?? chunk;
    return { messages: [all] };`),
  redoing: lone(
    `const reply = await model.invoke("again"); reply.id = s.messages[1]?.id ?? reply.id!; return { messages: reply };`,
  ),
  fan: `${IMPORTS} ${CHAT} export default S.graph({ start: () => ["a", "b", "c"].map((text) => send("ask", text)), edges: { ask: END },
    nodes: { ask: { each: async (text: string, { context }) => ({ messages: await context.model.invoke(text) }) } } });`,
});

const named = (name: string) => tool(() => "ran", { name, description: "", schema: z.object({}) });
const tools = [named("t")];
const TWICE = [
  { id: "same", text: "A1" },
  { id: "same", text: "A2" },
];
const BOTH = ["human: Q1", "ai: A1", "human: Q2", "ai: A2"];

describe.each(["openai", "anthropic"] as const)("%s", (provider) => {
  test.each([
    ...WAYS,
    ["outer", "invoke"],
    ["copying", "invoke"],
    ["joining", "invoke"],
    ["joining", "stream"],
  ] as const)("%s, %s: a reply with a used id is added", async (name, how) => {
    const { say } = await chat(graphs[name], { provider, how }, ...TWICE);
    await say("Q1");
    const history = await say("Q2");
    expect([lines(history), history[1].id, history[3].response_metadata.id]).toEqual([BOTH, "same", "same"]);
  });

  test("its tokens have the id that it is stored under", async () => {
    const { say, graph, history } = await chat(graphs.agent, { provider }, ...TWICE);
    await say("Q1");
    const tokens = await eventsOf(graph.stream({ messages: "Q2" }), "token");
    expect(new Set(tokens.map(({ messageId }) => messageId))).toEqual(new Set([(await history())[3].id]));
  });

  describe.each(WAYS)("%s, %s", (name, how) => {
    test.each(["v0", "v1"])("%s: the turn after an empty reply is taken", async (outputVersion) => {
      const script: Reply[] = [{ calls: [["t", "{}"]] }, {}, { text: "Here." }];
      const { say } = await chat(graphs[name], { provider, how, tools, client: { outputVersion } }, ...script);
      const empty = (await say("one")).at(-1);
      const history = await say("two");
      expect([empty.text, ...lines(history).slice(3)]).toEqual(["", "ai: (no reply)", "human: two", "ai: Here."]);
      expect(history[3]).toMatchObject({ id: empty.id, usage_metadata: { output_tokens: 4 } });
    });

    test.each(["v0", "v1"])("%s: a made-up name is answered, and stored as a legal one", async (outputVersion) => {
      const calls = ["multi_tool_use.parallel", "t", "x".repeat(200)].map((one): [string, string] => [one, "{}"]);
      const setting = { provider, how, tools, client: { outputVersion } };
      const { say } = await chat(graphs[name], setting, { calls }, { text: "Sorry." });
      expect(lines(await say("go")).slice(1)).toEqual([
        `ai: multi_tool_use_parallel, t, ${"x".repeat(64)}`,
        expect.stringMatching(/^tool!: .*no tool "multi_tool_use\.parallel"/),
        "tool: ran",
        expect.stringMatching(/^tool!: .*no tool/),
        "ai: Sorry.",
      ]);
    });
  });

  test.each(['{"a":"hal', '{"a": oops}', "[1]"])(
    "with standard blocks, the bad call %s goes back whole",
    async (args) => {
      const setting = { provider, how: "stream", tools, client: { outputVersion: "v1" } } as const;
      const { say } = await chat(graphs.byHand, setting, { calls: [["t", args]] }, { text: "Sorry." });
      expect(lines(await say("go")).slice(2)).toEqual([
        expect.stringMatching(/^tool!: .*not valid JSON/),
        "ai: Sorry.",
      ]);
    },
  );

  test("a thread that already holds such messages goes on", async () => {
    const { graph, say } = await chat(graphs.byHand, { provider }, { text: "Hello." }, { text: "Fine." });
    const [name, content] = ["a.b", 'Error: there is no tool "a.b". The tools are: t.'];
    await say("hi");
    const asking = new AIMessage({ content: "", tool_calls: [{ id: "c", name, args: {} }] });
    const result = new ToolMessage({ tool_call_id: "c", name, status: "error", content });
    await graph.updateState({ messages: ["go", asking, result, new AIMessage("")] });
    expect(lines(await say("again")).at(-1)).toBe("ai: Fine.");
  });
});

test("the replies of one step do not replace each other", async () => {
  const { say } = await chat(graphs.fan, { provider: "openai" }, ...TWICE, { id: "same", text: "A3" });
  expect(lines(await say([])).toSorted()).toEqual(["ai: A1", "ai: A2", "ai: A3"]);
});

test("an id of Ollama's 999 is never kept", async () => {
  const { say } = await chat(graphs.agent, { provider: "openai" }, { id: "chatcmpl-7", text: "A" });
  expect((await say("Q"))[1]).toMatchObject({
    id: expect.stringMatching(/^.{36}$/),
    response_metadata: { id: "chatcmpl-7" },
  });
});

test("a reply from a cache is added, and the first keeps its id", async () => {
  const cached = await chat(graphs.copying, { provider: "openai", client: { cache: new InMemoryCache() } }, TWICE[0]!);
  await cached.say("Q1");
  const history = await cached.say("Q2");
  expect([lines(history), history[1].id]).toEqual([["human: Q1", "ai: A1", "human: Q2", "ai: A1"], "same"]);
});

test("a write that means to replace a reply still does", async () => {
  const { say, graph, history } = await chat(graphs.redoing, { provider: "openai" }, { text: "A1" }, { text: "A2" });
  await say("Q");
  const [, second] = await say([]);
  expect(lines(await history())).toEqual(["human: Q", "ai: A2"]);
  await graph.updateState({ messages: new AIMessage({ ...second, content: "edited" }) });
  expect(lines(await history())).toEqual(["human: Q", "ai: edited"]);
});

test("replies are seen on a host with no enterWith", async () => {
  const lacking = vi.spyOn(AsyncLocalStorage.prototype, "enterWith").mockImplementation(() => {
    throw new Error("not implemented");
  });
  onTestFinished(() => lacking.mockRestore());
  const { say } = await chat(graphs.outer, { provider: "openai" }, ...TWICE);
  await say("Q1");
  expect(lines(await say("Q2"))).toEqual(BOTH);
});

test("a real tool keeps a name that OpenAI would refuse", async () => {
  const context = { model: saying([["files.read", {}]], "Done."), tools: [named("files.read")] };
  const { messages } = await graphs.agent.invoke({}, { context });
  expect(lines(closeToolCalls(messages))).toEqual(["ai: files.read", "tool: ran", "ai: Done."]);
});

const THOUGHT = { type: "thinking", thinking: "Hm.", signature: "signed" };
const SEARCH = [
  { type: "server_tool_use", id: "s", name: "web_search", input: {} },
  { type: "web_search_tool_result", tool_use_id: "s", content: [] },
];
const text = (words: string) => ({ type: "text", text: words });

test.each([
  [" \n", "(no reply)"],
  [[text("")], [text("(no reply)")]],
  [[THOUGHT], [THOUGHT, text("(no reply)")]],
  [
    [text(""), text("a"), text(" ")],
    [text("a"), text(" ")],
  ],
  [[SEARCH[0]!], [text("(no reply)")]],
  [SEARCH, SEARCH],
])("the reply %j is sent as %j, and as it is when it stands last", (content, sent) => {
  const reply = new AIMessage({ content, response_metadata: { model_provider: "anthropic" } });
  expect(closeToolCalls([reply, new HumanMessage("and?")])[0]!.content).toEqual(sent);
  expect(closeToolCalls([reply])[0]!.content).toBe(content);
});

test("a stored call whose standard block holds raw text is sent with its arguments", () => {
  const call = { type: "tool_call" as const, id: "c", name: "t", args: {} };
  const asking = new AIMessage({ contentBlocks: [{ ...call, args: '{"a":' as never }], tool_calls: [call] });
  const result = new ToolMessage({ tool_call_id: "c", content: "Error" });
  expect(closeToolCalls([asking, result])[0]!.content).toEqual([call]);
});
