import { AIMessage, AIMessageChunk, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { convertToModelMessages, modelMessageSchema } from "ai";
import { modelMessageSchema as schemaOf7 } from "ai-7";
import { describe, expect, test } from "vitest";
import { addMessages } from "../../runtime/integrations/langchain/messages.js";
import { uiMessages } from "../../runtime/protocols/chat/ui-messages.js";
import * as messages from "../../runtime/protocols/messages/index.js";

const { DeltaReader, fromWire, fromWireValues, readMessages, rewrites, toWire, WireChunks, writeMessages } = messages;
const machineOf = (option: string): any => ({
  adapter: { option },
  fields: { messages: "messages" },
  input: ["messages"],
});
const PNG = "data:image/png;base64,AQID";

const TURN: messages.ChatMessage[] = [
  {
    id: "1",
    role: "user",
    parts: [
      { type: "text", text: "Look" },
      { type: "file", mediaType: "image/png", url: PNG },
      { type: "file", mediaType: "application/pdf", url: "data:application/pdf;base64,AQID", filename: "a.pdf" },
    ],
  },
  {
    id: "2",
    role: "assistant",
    parts: [
      { type: "reasoning", text: "Hm" },
      ...["a", "b", "c"].map((id) => ({ type: "tool-call" as const, id, name: "look", args: { id } })),
    ],
  },
  ...[
    { id: "a", status: "success", text: '{"n":1}', value: { n: 1 } },
    { id: "b", status: "error", text: "Error: no" },
    { id: "c", status: "denied", text: "A person did not approve this call: why" },
  ].map((result): any => ({
    id: `r${result.id}`,
    role: "tool",
    parts: [{ type: "tool-result", name: "look", ...result }],
  })),
];

describe("saved messages", () => {
  test("come back whole from LangChain's classes", () => {
    expect(readMessages(addMessages([], writeMessages(machineOf("langchain"), TURN)))).toEqual(TURN);
  });

  test("come back whole from the AI SDK's form, which both its versions take", () => {
    const written = writeMessages(machineOf("ai"), TURN);
    for (const schema of [modelMessageSchema, schemaOf7]) for (const one of written) schema.parse(one);
    expect(readMessages(written)).toEqual(TURN);
    expect(readMessages(toWire(written))).toEqual(TURN);
  });

  test("make UI messages that the SDK can send to a model", async () => {
    const sent = await convertToModelMessages(uiMessages(TURN, undefined, new Set()) as any);
    expect(sent.map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);
  });

  test("may hold a file as bytes, as an address or as version 7 does", () => {
    const bytes = new Uint8Array([1, 2, 3]);
    const content = [
      bytes,
      bytes.buffer,
      "AQID",
      new URL(PNG),
      { type: "data", data: bytes },
      { type: "reference", reference: {} },
    ];
    const [message] = readMessages({
      role: "user",
      content: content.map((data) => ({ type: "file", mediaType: "image/png", data })),
    });
    expect(message!.parts.map(({ url }: any) => url)).toEqual([PNG, PNG, PNG, PNG, PNG]);
  });

  test("of LangChain keep their fields on the wire, and a message of several results becomes several", () => {
    const result = new ToolMessage({ id: "1", content: "x", tool_call_id: "a", artifact: { n: 1n } });
    expect(toWire(result)).toEqual([
      {
        type: "tool",
        id: "1",
        content: "x",
        tool_call_id: "a",
        artifact: { n: "1" },
        additional_kwargs: {},
        response_metadata: {},
      },
    ]);
    const [both] = writeMessages(machineOf("ai"), [{ ...TURN[2]!, parts: [...TURN[2]!.parts, ...TURN[3]!.parts] }]);
    expect(toWire(both).map(({ id, tool_call_id: call }) => [id, call])).toEqual([
      ["ra", "a"],
      ["ra-1", "b"],
    ]);
  });
});

describe("chunks", () => {
  const read = (...chunks: unknown[]) => {
    const reader = new DeltaReader();
    return chunks.flatMap((chunk) => reader.read(chunk));
  };
  const fragment = (one: object) => ({ content: "", tool_call_chunks: [one] });

  test.each([
    { content: [{ type: "thinking", thinking: "Hm" }] },
    {
      content: [{ type: "reasoning", reasoning: "Hm" }],
      additional_kwargs: { reasoning: { summary: [{ text: "Hm" }] } },
    },
    { content: [{ type: "reasoning_content", reasoningText: { text: "Hm" } }] },
    { content: [{ type: "text", text: "Hm", thought: true }] },
    { content: "", additional_kwargs: { reasoning_content: "Hm" } },
    { content: "", additional_kwargs: { reasoning: "Hm" } },
    { content: [], additional_kwargs: { reasoning: { summary: [{ text: "Hm" }] } } },
    { type: "reasoning-delta", text: "Hm" },
  ])("give their reasoning once: %j", (chunk) => {
    expect(read(chunk)).toEqual([{ type: "reasoning", text: "Hm" }]);
  });

  test("of calls are told apart by id or by index, and wait for a name", () => {
    const deltas = read(
      fragment({ index: 3, args: "{" }),
      fragment({ index: 3, id: "a", name: "one" }),
      fragment({ index: 7, args: "of no call" }),
      fragment({ index: 3, args: "}" }),
      fragment({ index: 3, id: "b", name: "two", args: "{}" }),
    );
    expect(deltas.map((delta) => Object.values(delta).join(" "))).toEqual([
      "call-start 0 a one",
      "call-args 0 a {",
      "call-args 0 a }",
      "call-start 1 b two",
      "call-args 1 b {}",
    ]);
  });

  test("of the AI SDK join up in LangChain's client, with no call's arguments twice", () => {
    const wire = new WireChunks("m");
    const joined = [
      ...["H", "m"].map((text) => ({ type: "reasoning-delta", text })),
      ...["H", "i"].map((text) => ({ type: "text-delta", text })),
      { type: "tool-input-start", toolCallId: "a", toolName: "one" },
      { type: "tool-input-delta", toolCallId: "a", delta: '{"n":1}' },
      { type: "tool-call", toolCallId: "a", toolName: "one", input: '{"n":1}' },
      { type: "tool-call", toolCallId: "b", toolName: "two", input: '{"n":2}' },
    ]
      .flatMap((chunk) => wire.read(chunk) ?? [])
      .map((chunk) => new AIMessageChunk(chunk as never))
      .reduce((all, one) => all.concat(one));
    expect(readMessages(joined)[0]!.parts).toEqual([
      { type: "reasoning", text: "Hm" },
      { type: "text", text: "Hi" },
      { type: "tool-call", id: "a", name: "one", args: { n: 1 } },
      { type: "tool-call", id: "b", name: "two", args: { n: 2 } },
    ]);
  });
});

describe("a client's messages", () => {
  test("may have any of LangChain's forms", () => {
    const forms = [
      "Hi",
      ["user", "Hi"],
      { role: "user", content: "Hi" },
      { type: "human", content: ["Hi"] },
      new HumanMessage("Hi"),
    ];
    for (const message of fromWire(JSON.parse(JSON.stringify(forms)), "messages"))
      expect(message).toMatchObject({ role: "user", parts: [{ type: "text", text: "Hi" }] });
  });

  test.each(["langchain", "ai"])("bring nothing but a message into a field of %s", (option) => {
    const more = { cache_control: "EXTRA", providerOptions: { a: { b: "EXTRA" } }, additional_kwargs: { a: "EXTRA" } };
    const image = {
      type: "image",
      mimeType: "image/png",
      data: "AQID",
      url: "EXTRA",
      metadata: { name: "a", b: "EXTRA" },
    };
    const reply = new AIMessage({
      content: [{ type: "thinking", thinking: "EXTRA" }],
      tool_calls: [{ id: "a", name: "look", args: {}, ...more }],
      response_metadata: { graphc_summary: "EXTRA" },
    });
    const given = [
      { type: "human", content: [{ type: "text", text: "Hi", ...more }, image], graphc: { summary: "EXTRA" }, ...more },
      reply,
      { type: "tool", tool_call_id: "a", content: "Found", artifact: "EXTRA" },
    ];
    const { values }: any = fromWireValues(machineOf(option), JSON.parse(JSON.stringify({ messages: given })), "input");
    expect(JSON.stringify(values)).not.toContain("EXTRA");
    expect(readMessages(values.messages).map(({ parts }) => parts.map(({ type }) => type))).toEqual([
      ["text", "file"],
      ["tool-call"],
      ["tool-result"],
    ]);
  });

  const block = (one: object) => ({ type: "human", content: [one] });
  test.each([
    ["", 1],
    ["", { lc: 1, type: "secret", id: ["OPENAI_API_KEY"] }],
    ["", { lc: 1, type: "constructor", id: ["ChatOpenAI"], kwargs: {} }],
    [".type", { type: "__proto__", content: "" }],
    [".id", { type: "human", id: 1, content: "" }],
    [".id", { type: "remove" }],
    [".content", { type: "human" }],
    [".tool_call_id", { type: "tool", content: "" }],
    [".tool_calls[0].args", { type: "ai", tool_calls: [{ id: "a", name: "b", args: "c" }] }],
    [".content[0].type", block({ type: "tool_result" })],
    [".content[0].image_url", block({ type: "image_url", image_url: { url: "https://example.invalid/a.png" } })],
    [".content[0].url", block({ type: "file", source_type: "id", id: "file-1" })],
    [".content[0].data", block({ type: "image", mimeType: "image/png", data: "https://example.invalid/" })],
  ])("are refused at [0]%s for %j", (place, item) => {
    expect(() => fromWire([item], "messages")).toThrow(
      expect.objectContaining({ status: 400, field: `messages[0]${place}` }),
    );
  });

  test("rewrite a history unless they are new words of the user's", () => {
    const items = [
      "Hi",
      { type: "human", id: "2", content: "" },
      { type: "system", content: "" },
      { type: "remove", id: "9" },
    ];
    expect(items.map((item) => rewrites(fromWire(item, "messages"), TURN))).toEqual([false, true, true, true]);
  });
});
