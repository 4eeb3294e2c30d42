// What a model is sent of the values that tools return.
import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { RunnableLambda } from "@langchain/core/runnables";
import { StructuredTool, tool } from "@langchain/core/tools";
import { state } from "graphc";
import { messages, stateTool } from "graphc/langchain";
import { expect, test } from "vitest";
import { z } from "zod";
import { buildGraphs } from "../support/project.js";
import { chat, LOOPS } from "./clients.js";
import type { Reply } from "../support/provider-server.js";
import { IMPORTS, saying } from "./support.js";

const { graphs } = await buildGraphs({ agent: IMPORTS + LOOPS.agent, byHand: IMPORTS + LOOPS.byHand });
const T = { name: "t", description: "t", schema: z.object({}) };

async function resultOf(made: object): Promise<ToolMessage> {
  const context = { model: saying([["t", {}]], "done"), tools: [made] };
  return (await graphs.agent.invoke({}, { context })).messages[1];
}

const circular: Record<string, unknown> = { name: "a" };
circular.self = circular;
const shared = { n: 1 };
function* endless() {
  for (;;) yield 0;
}

test.each<[string, unknown, string]>([
  ["a bigint", { orders: 2n ** 64n }, '{"orders":"18446744073709551616"}'],
  ["a Map", new Map([["a", new Set([1n])]]), '{"a":["1"]}'],
  [
    "a Map with other keys",
    new Map<unknown, string>([
      [1, "a"],
      ["1", "b"],
    ]),
    '[[1,"a"],["1","b"]]',
  ],
  ["an iterator", new Set(["a", "b"]).values(), '["a","b"]'],
  ["other collections", [new Uint8Array([1, 2]), new URLSearchParams("a=1")], '[[1,2],[["a","1"]]]'],
  ["an error", Object.assign(new RangeError("far"), { code: 7 }), '{"name":"RangeError","message":"far","code":7}'],
  ["numbers that JSON lacks", [NaN, -Infinity, /a/g], '["NaN","-Infinity","/a/g"]'],
  ["a circle", circular, '{"name":"a","self":"[circular]"}'],
  ["an object that stands twice", [shared, shared, {}], '[{"n":1},{"n":1},{}]'],
  ["no prototype", Object.assign(Object.create(null), { n: 1n }), '{"n":"1"}'],
  ["a toJSON", { at: new Date(0), gone: undefined }, '{"at":"1970-01-01T00:00:00.000Z"}'],
  ["a promise", { rows: Promise.resolve([]) }, '{"rows":"[unreadable Promise]"}'],
  ["a function", () => 1, '"[unreadable function]"'],
  ["no end", { all: endless() }, "[The tool ran, but its result is unreadable: it has more than 1000000 items]"],
  ["half a character", "a😀".slice(0, 2), "a\uFFFD"],
  ["whole characters", "a😀", "a😀"],
  ["nothing", undefined, ""],
])("a result with %s", async (_, value, content) => {
  expect(await resultOf(tool(() => value, T))).toMatchObject({ status: "success", content });
});

class Counter extends StructuredTool {
  name = "t";
  description = "t";
  schema = T.schema;
  readonly #orders = 42n;
  protected async _call() {
    return { orders: this.#orders };
  }
}
const orders = () => ({ orders: 42n });
async function* working() {
  yield "progress";
  return orders();
}

test.each([
  ["a subclass", new Counter()],
  ["a tool with no schema", tool(orders, { name: "t" })],
  ["a generator", tool(working, T)],
  ["asTool", RunnableLambda.from(orders).asTool(T)],
  ["an artifact", tool(() => [orders(), "kept"], { ...T, responseFormat: "content_and_artifact" })],
  ["a stateTool", stateTool(state({ messages: messages() }), T, () => ({ content: orders() }))],
])("the same holds for %s", async (kind, made) => {
  const { content, artifact } = await resultOf(made);
  expect([content, artifact]).toEqual(['{"orders":"42"}', kind === "an artifact" ? "kept" : undefined]);
});

test("half a character is mended in a block, and in an error", async () => {
  const half = "😀".slice(0, 1);
  const results = [
    await resultOf(tool(() => [text(half)], T)),
    await resultOf(tool(() => Promise.reject(new Error(half)), T)),
  ];
  expect(results.map(({ content }) => content)).toEqual([[text("\uFFFD")], "Error: \uFFFD"]);
});

test("a tool that graphc has run gives other callers what it did before", async () => {
  const made = tool(orders, T);
  await resultOf(made);
  expect(await made.invoke({})).toEqual(orders());
});

const LINK = "https://example.invalid/a";
const text = (words: string) => ({ type: "text", text: words });
const IMAGE = { type: "image", data: "AAAA", mimeType: "image/png" };

test.each([
  { type: "video", title: "Cats", url: LINK },
  { type: "file", name: "a.md", size: 3, url: LINK },
  { type: "text", name: "city", value: "Oslo" },
  { type: "text", text: "Good", author: "Ann" },
  { type: "text", text: "Good", id: 7 },
  { type: "image", url: "a.png" },
  { type: "document", source: "wiki" },
  { type: "tool_rental", value: 5 },
  { type: "constructor", text: "a" },
])("a list with %j is data", async (item) => {
  const list = [text("found"), item];
  expect((await resultOf(tool(() => list, T))).content).toBe(JSON.stringify(list));
});

test.each([
  { ...text("a"), cache_control: { type: "ephemeral" } },
  { type: "image", url: LINK },
  { type: "image", source_type: "base64", data: "AAAA", mime_type: "image/png" },
  { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } },
  { type: "image_url", image_url: { url: LINK } },
  { type: "input_file", file_id: "f", filename: "a.pdf" },
  { type: "document", source: { type: "text", media_type: "text/plain", data: "a" }, title: "A" },
  { type: "search_result", source: LINK, title: "A", content: [text("a")] },
  { type: "resource", resource: { uri: "file:///a", text: "a" } },
  { type: "tool_reference", tool_name: "t" },
])("a list with %j is blocks", async (block) => {
  expect((await resultOf(tool(() => [block], T))).content).toEqual([block]);
});

const LEFT_OUT = '{"type":"image","data":"[left out: this model cannot be sent it]","mimeType":"image/png"}';
const VIDEO = { type: "video", url: LINK };
const SCRIPT: Reply[] = [{ calls: [["t", "{}"]] }, { text: "Seen." }];

test.each([
  ["ollama", [text("a"), text("b")], "a\nb"],
  ["ollama", [{ type: "resource", resource: { uri: "a" } }], '{"type":"resource","resource":{"uri":"a"}}'],
  ["ollama", [text("a"), IMAGE], `a\n${LEFT_OUT}`],
  ["openai", [text("a"), IMAGE], [text("a"), text(LEFT_OUT)]],
  ["anthropic", [text("a"), text(""), VIDEO], [text("a"), text(JSON.stringify(VIDEO))]],
] as const)("%s is sent %j as %j, and the blocks are kept", async (provider, blocks, sent) => {
  const { say, requests } = await chat(graphs.byHand, { provider, tools: [tool(() => blocks, T)] }, ...SCRIPT);
  expect((await say("go"))[2].additional_kwargs.blocks).toEqual(blocks);
  const { content } = requests[1]!.body.messages.at(-1);
  expect(provider === "anthropic" ? content[0].content : content).toEqual(sent);
});

test("Anthropic is sent an image, and the agent can go on with Ollama", async () => {
  const first = await chat(graphs.agent, { provider: "anthropic", tools: [tool(() => [IMAGE], T)] }, ...SCRIPT);
  const history = await first.say("go");
  expect(first.requests[1]!.body.messages.at(-1).content[0].content).toMatchObject([{ source: { data: "AAAA" } }]);
  const second = await chat(graphs.agent, { provider: "ollama" }, { text: "Fine." });
  expect((await second.say([...history, "and?"]))[2].content).toEqual([IMAGE]);
  expect(second.requests[0]!.body.messages[2].content).toBe(LEFT_OUT);
});

test("a thread that already holds blocks for Ollama goes on", async () => {
  const { say, graph } = await chat(graphs.byHand, { provider: "ollama" }, { text: "Hello." }, { text: "Fine." });
  await say("hi");
  const tool_calls = [{ id: "c", name: "t", args: {} }];
  const asking = new AIMessage({ content: "", tool_calls, response_metadata: { model_provider: "ollama" } });
  await graph.updateState({ messages: [asking, new ToolMessage({ tool_call_id: "c", content: [text("a")] })] });
  expect((await say("again")).slice(3).map(({ content }) => content)).toEqual(["a", "again", "Fine."]);
});
