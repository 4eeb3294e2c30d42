// What is particular to the AI SDK's tools and messages.
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { show } from "../../dist/compiler/tools/dev/shown.js";
import { describeValue } from "../../dist/compiler/tools/terminal/values.js";
import { eventsOf, mockModel, type Step } from "./mock.js";
import { buildOn, failure, MAJORS } from "./project.js";
import { SPECS } from "./specs.js";

const outputsOf = (messages: any[]) =>
  messages.flatMap(({ role, content }) => (role === "tool" ? content.map(({ output }: any) => output) : []));
const error = (text: string) => ({ type: "error-text", value: expect.stringContaining(text) });

describe.each(MAJORS)("on ai %s", async (major) => {
  const { graphs, sdk, ai, core, mcp, testing } = await buildOn(major, SPECS);
  const mock = (...steps: Step[]) => mockModel(major, ...steps);
  const tool = (execute: unknown, more: object = {}) => sdk.tool({ inputSchema: z.object({}), execute, ...more });
  const onThread = (graph: any, context: object) =>
    graph.with({ context, thread: "t", checkpointer: core.memoryCheckpointer() });
  const DONE = { text: "done" };

  describe.each(["invoke", "stream"])("under %s", (way) => {
    const talk = async (tools: object, ...steps: Step[]) => {
      const context = { model: mock(...steps, DONE), tools };
      const started = graphs.agent[way]({ messages: "hi" }, { context });
      const { messages } = way === "invoke" ? await started : (await eventsOf(started)).output;
      return { messages, outputs: outputsOf(messages), requests: context.model.requests, context };
    };
    const callEach = (tools: object) => talk(tools, { calls: Object.keys(tools).map((name) => [name, {}]) });

    test("results are made as the SDK makes them, and are always JSON", async () => {
      const { outputs } = await callEach({
        text: tool(() => "a\uD800"),
        nothing: tool(() => {}),
        odd: tool(() => ({ n: 1n, at: new Date(0), set: new Set([NaN]) })),
        progress: tool(async function* () {
          yield* ["working", "finished"];
        }),
        shaped: tool(() => 2, {
          toModelOutput: ({ output }: any) => ({ type: "content", value: [{ type: "text", text: `${output}!` }] }),
        }),
        dynamic: sdk.dynamicTool({ inputSchema: sdk.jsonSchema({ type: "object" }), execute: () => [1] }),
        broken: tool(() => Promise.reject(new Error("no luck"))),
      });
      expect(outputs).toEqual([
        { type: "text", value: "a\uFFFD" },
        { type: "json", value: null },
        { type: "json", value: { n: "1", at: "1970-01-01T00:00:00.000Z", set: ["NaN"] } },
        { type: "text", value: "finished" },
        { type: "content", value: [{ type: "text", text: "2!" }] },
        { type: "json", value: [1] },
        error("no luck"),
      ]);
    });

    test("a tool runs once, with input that is parsed once, and with the SDK's options", async () => {
      const execute = vi.fn((..._: any[]) => "ok");
      const inputSchema = z.object({ n: z.number().transform((n) => n + 1) });
      const { messages, context } = await talk(
        { add: tool(execute, { inputSchema }) },
        { calls: [["add", { n: 1 }, "c"]] },
      );
      const abortSignal = expect.any(AbortSignal);
      const options = { toolCallId: "c", messages: [messages[0]], abortSignal, context, experimental_context: context };
      expect(execute.mock.calls).toEqual([[{ n: 2 }, options]]);
      expect(messages[1].content).toEqual([{ type: "tool-call", toolCallId: "c", toolName: "add", input: { n: 1 } }]);
    });

    test("calls that cannot run are answered, and go back in a form that providers take", async () => {
      const execute = vi.fn(({ n }) => n);
      const act = tool(execute, { inputSchema: z.object({ n: z.number().optional() }) });
      const calls: Step["calls"] = [
        ["act", '{"n": '],
        ["act", "null"],
        ["act", { n: "one" }],
        ["multi_tool_use.parallel", {}],
        ["constructor", {}],
        ["act", { n: 1 }, "same"],
        ["act", { n: 2 }, "same"],
      ];
      const { outputs, requests } = await talk({ act }, { calls });
      expect(outputs).toEqual([
        error('not valid JSON: {"n": '),
        error("not valid JSON: null"),
        error("do not fit the schema: n: "),
        error('no tool "multi_tool_use.parallel"'),
        error('no tool "constructor"'),
        { type: "json", value: 1 },
        { type: "json", value: 2 },
      ]);
      const sent = requests[1].prompt[2].content;
      expect(sent.slice(0, 2).map(({ input }: any) => input)).toEqual([{}, {}]);
      expect(sent[3].toolName).toBe("multi_tool_use_parallel");
      expect(execute).toHaveBeenCalledTimes(2);
    });

    test("no call of a cut-off reply runs", async () => {
      const execute = vi.fn();
      const { messages, outputs } = await talk(
        { act: tool(execute) },
        { calls: [["act", {}]], finish: ["length", "max_tokens"] },
      );
      expect(outputs).toEqual([error("cut off (max_tokens)")]);
      expect([ai.finishOf(messages[1]), execute.mock.calls]).toEqual(["cut-off", []]);
    });

    test("a provider's own tool is no open call, and a paused turn goes on", async () => {
      const search = {
        type: "provider",
        id: "mock.search",
        args: {},
        inputSchema: z.object({}),
        isProviderExecuted: true,
      };
      const call = { type: "tool-call", toolCallId: "s", toolName: "search", input: "{}", providerExecuted: true };
      const result = { type: "tool-result", toolCallId: "s", toolName: "search", result: { hits: 1 } };
      const paused: Step = { parts: [call, result], finish: ["stop", "pause_turn"] };
      const { messages, outputs, requests } = await talk({ search }, paused);
      expect([outputs, messages.map(ai.finishOf)]).toEqual([[], ["unknown", "paused", "complete"]]);
      expect(requests[0].tools).toMatchObject([{ type: "provider", id: "mock.search" }]);
      expect(requests[1].prompt[2].content).toMatchObject([{ providerExecuted: true }, { type: "tool-result" }]);
    });

    test("an empty reply is stored, and sent back with some text", async () => {
      const { messages } = await talk({}, {});
      expect(messages[1]).toMatchObject({ role: "assistant", content: [] });
      const model = mock(DONE);
      await graphs.agent.invoke({ messages: [...messages, "well?"] }, { context: { model } });
      expect(model.requests[0].prompt[2].content).toMatchObject([{ text: "(no reply)" }]);
    });

    test.each([
      ["has no execute", tool(undefined)],
      ["has a toModelOutput that gave no output", tool(() => 1, { toModelOutput: () => "one" })],
      [
        "has a contextSchema that run.context fails: user",
        tool(() => 1, { contextSchema: z.object({ user: z.string() }) }),
      ],
    ])("a tool that %s fails the run", async (problem, act) => {
      expect((await failure(callEach({ act }))).message).toContain(`the tool "act", which ${problem}`);
    });

    test("MCP tools run, and a failure of the server's is an error", async () => {
      const server = new McpServer({ name: "shop", version: "1" });
      server.registerTool("stock", {}, () => ({ content: [{ type: "text", text: "3 left" }] }));
      server.registerTool("order", {}, () => ({ content: [{ type: "text", text: "closed" }], isError: true }));
      const [transport, served] = InMemoryTransport.createLinkedPair();
      await server.connect(served);
      const client = await mcp.createMCPClient({ transport });
      const { outputs } = await callEach(await client.tools());
      await client.close();
      expect(outputs).toEqual([{ type: "content", value: [{ type: "text", text: "3 left" }] }, error("closed")]);
    });
  });

  test.each<[string, Step["end"]]>([
    ["has no finish", []],
    ["reports an error", [{ type: "error", error: { message: "Overloaded" } }]],
  ])("an agent's stream that %s is tried again", async (_, end) => {
    const context = { model: mock({ text: "half", end }, DONE) };
    const { output, tokens } = await eventsOf(graphs.agent.stream({ messages: "hi" }, { context }));
    expect(output.messages.slice(1)).toMatchObject([{ id: tokens.at(-1).messageId, content: [{ text: "done" }] }]);
  });

  test("needsApproval pauses, and a refusal is a denial", async () => {
    const execute = vi.fn(({ n }) => n);
    const needsApproval = ({ n }: any, { toolCallId }: any) => n > 1 && toolCallId === "big";
    const tools = { pay: tool(execute, { inputSchema: z.object({ n: z.number() }), needsApproval }) };
    const model = mock(
      {
        calls: [
          ["pay", { n: 1 }],
          ["pay", { n: 2 }, "big"],
        ],
      },
      DONE,
    );
    const graph = onThread(graphs.agent, { model, tools });
    const { __interrupt__: asked } = await graph.invoke({ messages: "hi" });
    expect(asked).toMatchObject([{ value: { tool: "pay", args: { n: 2 }, toolCallId: "big" } }]);
    const { messages } = await graph.invoke(core.resume({ reason: "too much" }));
    expect(outputsOf(messages)[1]).toEqual({ type: "execution-denied", reason: expect.stringContaining("too much") });
    expect(execute).toHaveBeenCalledTimes(1);
  });

  test("a model node of one's own leaves its calls to a tool node", async () => {
    const execute = vi.fn(() => "ok");
    const tools = { act: tool(execute) };
    const model = mock(
      {
        calls: [
          ["act", {}],
          ["nope", {}],
        ],
      },
      { calls: [["act", {}]], finish: ["length"] },
      DONE,
    );
    const work = async (run: any, { messages }: any) => {
      const result = await sdk.generateText({ model: ai.inRun(run, model), messages, tools: ai.withoutExecute(tools) });
      return { messages: result.response.messages };
    };
    const { messages } = await graphs.loop.invoke({ messages: "hi" }, { context: { work, tools } });
    expect(outputsOf(messages)).toEqual([error("nope"), { type: "text", value: "ok" }, error("cut off")]);
    expect(execute).toHaveBeenCalledTimes(1);
  });

  test("a call that the SDK has held for an approval does not run without one", async () => {
    const execute = vi.fn(() => "ok");
    const visit = async (own: object) => {
      const model = mock({ calls: [["act", {}]] }, DONE);
      const held = major === "7" ? { tools: { act: tool(undefined) }, toolApproval: { act: "user-approval" } } : {};
      const work = async (run: any, { messages }: any) => {
        const tools = { act: tool(execute, { needsApproval: true }) };
        const result = await sdk.generateText({ model: ai.inRun(run, model), messages, tools, ...held });
        return { messages: result.response.messages };
      };
      const graph = onThread(graphs.loop, { work, tools: { act: tool(execute, own) } });
      return { graph, result: await graph.invoke({ messages: "hi" }) };
    };
    await expect(visit({})).rejects.toThrow('holds "act" back for an approval; name it in `approve`');
    const { graph, result } = await visit({ needsApproval: () => false });
    expect(result.__interrupt__).toMatchObject([{ value: { tool: "act" } }]);
    expect(execute).not.toHaveBeenCalled();
    await graph.invoke(core.resume(true));
    expect(execute).toHaveBeenCalledTimes(1);
  });

  test("approve refuses a tool that the provider runs, before a model is offered it", async () => {
    const search = { type: "provider", id: "mock.search", args: {}, inputSchema: z.object({}) };
    const [model, approve] = [mock(DONE), { search: true }];
    expect(() => ai.toolNode({ search }, { approve })).toThrow("the provider runs itself");
    expect(() => ai.toolAgent({ tools: { search }, approve, limit: 1 })).toThrow("the provider runs itself");
    const { nodes } = ai.toolAgent({ model, tools: () => ({ search }), approve, limit: 1 });
    await expect(nodes.model.run({ messages: [] }, testing.testRun())).rejects.toThrow("the provider runs itself");
    expect(model.requests).toEqual([]);
    expect(() => ai.toolNode({ search: { ...search, execute: () => "" } }, { approve })).not.toThrow();
  });

  test("a budget that a tool's stream swallows leaves that call unfinished", async () => {
    const S = core.state({ messages: ai.messages() });
    const ask = ai.stateTool(
      S,
      { description: "", inputSchema: z.object({}) },
      async (_: unknown, _s: unknown, run: any) => {
        await sdk.streamText({ model: ai.inRun(run, mock(DONE)), prompt: "hi" }).consumeStream();
        return `visit ${++visits}`;
      },
    );
    let visits = 0;
    const graph = onThread(graphs.agent, { model: mock({ calls: [["ask", {}]] }, DONE), tools: { ask } });
    expect(await failure(graph.invoke({ messages: "hi" }, { budget: { calls: 1 } }))).toMatchObject({ code: "budget" });
    expect(outputsOf((await graph.invoke(null)).messages)).toEqual([{ type: "text", value: "visit 2" }]);
  });

  test("a stateTool takes either form of definition, and runs under testRun", async () => {
    const S = core.state({ messages: ai.messages(), total: core.sum() });
    const add = ({ n }: any) => ({ content: "added", update: { total: n } });
    const tools = {
      a: ai.stateTool(S, { description: "", inputSchema: z.object({ n: z.number() }) }, add),
      b: ai.stateTool(S, { name: "b", description: "", schema: { type: "object" } }, add),
    };
    const content = ["a", "b"].map((toolName) => ({
      type: "tool-call",
      toolCallId: toolName,
      toolName,
      input: { n: 2 },
    }));
    const update = await ai.toolNode(tools)({ messages: [{ role: "assistant", content }] }, testing.testRun());
    expect(outputsOf(update.messages)).toEqual(Array(2).fill({ type: "text", value: "added" }));
    expect(() => ai.toolNode([tools.a])).toThrow("takes tools as a record");
    expect(() => ai.toolNode({ a: () => 1 })).toThrow('"a" is no tool of the AI SDK');
  });

  test("files, reasoning and options survive a thread, and go straight to the SDK", async () => {
    const bytes = [1, 2, 3];
    const data = [
      new Uint8Array(bytes),
      Buffer.from(bytes),
      new Uint8Array(bytes).buffer,
      new URL("https://example.test/a.pdf"),
    ];
    const providerOptions = { mock: { signature: "s" } };
    const given = [
      {
        id: "1",
        role: "user",
        content: data.map((one) => ({ type: "file", data: one, mediaType: "application/pdf" })),
      },
      {
        id: "2",
        role: "assistant",
        content: [
          { type: "reasoning", text: "hm", providerOptions },
          { type: "text", text: "ok" },
        ],
      },
      { id: "3", role: "user", content: [{ type: "image", image: data[3] }], providerOptions },
    ];
    const model = mock(DONE);
    const graph = onThread(graphs.agent, { model });
    await graph.invoke({ messages: given });
    const { messages } = (await graph.getState()).values;
    expect(messages.slice(0, 3)).toStrictEqual(given);
    await sdk.generateText({ model, messages });
    await sdk.streamText({ model, messages }).text;
    for (const { prompt } of model.requests.slice(1))
      expect(prompt.slice(0, 3)).toEqual(model.requests[0].prompt.slice(1));
    expect(JSON.stringify(model.requests)).not.toMatch(/graphc|"id"/);
  });

  test("a history may hold a system message", async () => {
    const model = mock(DONE);
    await graphs.agent.invoke({ messages: [{ role: "system", content: "In French." }, "hi"] }, { context: { model } });
    expect(model.requests[0].prompt.map(({ role }: any) => role)).toEqual(["system", "system", "user"]);
  });

  test("a write replaces by id, and removes one or all", async () => {
    const graph = onThread(graphs.node, { work() {} });
    const texts = async (messages: unknown) =>
      (await graph.invoke({ messages })).messages.map(({ content }: any) => content);
    const user = (id: string, content: string) => ({ id, role: "user", content });
    expect(await texts([user("a", "one"), user("b", "two"), "three"])).toEqual(["one", "two", "three"]);
    expect(await texts([user("a", "first"), ai.removeMessage("b")])).toEqual(["first", "three"]);
    expect(await texts([ai.removeMessage(ai.REMOVE_ALL_MESSAGES), "anew"])).toEqual(["anew"]);
  });

  test.each([
    [7, "7 is no message"],
    [{ role: "human", content: "secret" }, 'its role is "human"'],
    [{ id: "1", role: "user", parts: [] }, "convertToModelMessages"],
    [{ id: 1, role: "user", content: "secret" }, "id is 1"],
    [{ role: "tool", content: "secret" }, "must be a list of parts"],
    [
      { role: "user", content: [{ type: "text", text: "secret" }, { type: "image" }] },
      'part 2 of a message with the role "user"',
    ],
    [{ role: "user", content: "secret", providerOptions: 1 }, "providerOptions"],
  ])("the message %j is refused", async (message, problem) => {
    const refusal = await failure(graphs.node.invoke({ messages: [message] }, { context: { work() {} } }));
    expect(refusal).toMatchObject({ code: "invalid-input", message: expect.stringContaining(problem) });
  });

  test("the terminal and the page show messages as a person reads them", async () => {
    const context = { model: mock({ calls: [["act", {}]] }, DONE), tools: { act: tool(() => ({ n: 1 })) } };
    const { messages } = await graphs.agent.invoke({ messages: "hi" }, { context });
    expect(describeValue(messages, "brief", false)).toBe(
      `[ { user: 'hi' }, { calls: [ { act: {} } ] }, { act: '{"n":1}' }, { assistant: 'done' } ]`,
    );
    expect(show(messages.slice(1, 3))).toEqual({
      messages: [
        { role: "assistant", text: "", calls: ["act({})"] },
        { role: "tool · act", text: '{"n":1}', calls: [] },
      ],
    });
    expect(show({ ...messages[0], score: 1 })).toHaveProperty("text");
  });
});
