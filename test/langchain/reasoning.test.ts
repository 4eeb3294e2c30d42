// A reasoning model must get its own thoughts back whole, or its provider refuses the turn.
import { ChatAnthropic } from "@langchain/anthropic";
import { ChatOpenAI } from "@langchain/openai";
import { memoryCheckpointer, resume } from "graphc";
import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { eventsOf, IMPORTS } from "./support.js";

const { graphs } = await buildGraphs({
  agent: `${IMPORTS} const S = state({ messages: messages() }).context<{ model: BaseChatModel }>();
    const book = stateTool(S, { name: "book", description: "", schema: z.object({}) }, (_a, _s, run) => run.interrupt<string>("?"));
    export default toolAgent(S, { tools: [book], limit: 2 });`,
});

/** Pauses on the streamed reply, and gives the request that follows the resume. */
async function requestAfter(client: (fetch: any) => unknown, events: object[]) {
  const bodies: any[] = [];
  const text = events.map((event: any) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  const fetch = async (_url: unknown, { body }: any) =>
    bodies.push(JSON.parse(body)) === 1
      ? new Response(text, { headers: { "content-type": "text/event-stream" } })
      : Response.json({ error: { message: "enough" } }, { status: 400 });
  const graph = graphs.agent.with({
    context: { model: client(fetch) },
    thread: "t",
    checkpointer: memoryCheckpointer(),
  });
  expect(await eventsOf(graph.stream({ messages: "hi" }), "interrupt")).toHaveLength(1);
  await expect(graph.invoke(resume("booked"))).rejects.toThrow("enough");
  return bodies[1];
}

test("Anthropic's thinking and its own search come back from a checkpoint", async () => {
  const block = (index: number, start: object, ...deltas: object[]) => [
    { type: "content_block_start", index, content_block: start },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
  const search = { type: "server_tool_use", id: "s", name: "web_search" };
  const { messages } = await requestAfter(
    (fetch) => new ChatAnthropic({ model: "mock", apiKey: "none", maxRetries: 0, clientOptions: { fetch } }),
    [
      { type: "message_start", message: { id: "m", role: "assistant", content: [], usage: { input_tokens: 1 } } },
      ...block(
        0,
        { type: "thinking", thinking: "" },
        { type: "thinking_delta", thinking: "Hm." },
        { type: "signature_delta", signature: "signed" },
      ),
      ...block(1, { ...search, input: {} }, { type: "input_json_delta", partial_json: '{"query":"x"}' }),
      ...block(2, { type: "tool_use", id: "c", name: "book", input: {} }),
      { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 1 } },
      { type: "message_stop" },
    ],
  );
  expect(messages.slice(1).map(({ content }: any) => content)).toEqual([
    [
      { type: "thinking", thinking: "Hm.", signature: "signed" },
      { ...search, input: { query: "x" } },
      { type: "tool_use", id: "c", name: "book", input: {} },
    ],
    [{ type: "tool_result", tool_use_id: "c", content: "booked" }],
  ]);
});

test("the items of OpenAI's Responses API come back from a checkpoint", async () => {
  const output = [
    { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" },
    { type: "function_call", id: "fc_1", call_id: "c", name: "book", arguments: "{}" },
  ];
  const { input } = await requestAfter(
    (fetch) =>
      new ChatOpenAI({ model: "mock", apiKey: "none", maxRetries: 0, useResponsesApi: true, configuration: { fetch } }),
    [
      { type: "response.created", response: { id: "r", model: "mock" } },
      ...output.map((item, index) => ({ type: "response.output_item.added", output_index: index, item })),
      { type: "response.completed", response: { id: "r", model: "mock", status: "completed", output } },
    ],
  );
  expect(input.slice(1)).toEqual([...output, { type: "function_call_output", call_id: "c", output: "booked" }]);
});
