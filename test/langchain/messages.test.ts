import { createRequire } from "node:module";
import {
  AIMessage,
  AIMessageChunk,
  ChatMessage,
  HumanMessage,
  RemoveMessage,
  ToolMessage,
} from "@langchain/core/messages";
import { addMessages as peer } from "@langchain/langgraph";
import fc from "fast-check";
import { memoryCheckpointer, memoryStore, overwrite } from "graphc";
import { messageClasses, REMOVE_ALL_MESSAGES } from "graphc/langchain";
import { addMessages } from "graphc/langchain/runtime";
import { expect, test } from "vitest";
import { onBackends } from "../support/backends.js";
import { buildGraphs } from "../support/project.js";
import { eventsOf, IMPORTS, lines } from "./support.js";

const S = `${IMPORTS} const S = state({ messages: messages() }).context<{ write: (s: any) => any }>();`;
const { graphs } = await buildGraphs({
  one: `${S} export default S.graph({ start: "a", edges: { a: END },
    nodes: { a: (s, { context }) => ({ messages: context.write(s) }) } });`,
  twice: `${S} const write = S.node((s, { context }) => ({ messages: context.write(s) }));
    export default S.graph({ start: "a", nodes: { a: write, b: write }, edges: { a: "b", b: END } });`,
  outer: `import twice from "./twice.js"; ${S}
    export default S.graph({ start: "sub", nodes: { sub: { graph: twice } }, edges: { sub: END } });`,
  fan: `${S} export default S.graph({ start: () => Array.from({ length: 5000 }, (_, n) => send("a", n)), edges: { a: END },
    nodes: { a: { limit: 5000, each: (n: number) => ({ messages: String(n) }) } } });`,
});
const writing = (write: (s: any) => unknown) => ({ context: { write } });

test("strings, tuples, roles and chunks become whole messages with ids", async () => {
  const given = new HumanMessage("own");
  const call = { id: "1", type: "function", function: { name: "f", arguments: '{"a":1}' } };
  const write = [
    given,
    ["system", "s"],
    { role: "assistant", content: "", tool_calls: [call] },
    new AIMessageChunk("c"),
  ];
  const { messages } = await graphs.one.invoke(
    { messages: "hi" },
    writing(() => write),
  );
  expect(lines(messages)).toEqual(["human: hi", "human: own", "system: s", "ai: f", "ai: c"]);
  expect(messages[3].tool_calls[0].args).toEqual({ a: 1 });
  expect(messages[4].constructor).toBe(AIMessage);
  expect(new Set(messages.map(({ id }: any) => id).filter(Boolean)).size).toBe(5);
  expect(given.id).toBeUndefined();
  expect(messages[1].toJSON().kwargs.id).toBe(messages[1].id);
});

test("the reducer agrees with LangGraph's, and leaves each earlier history alone", () => {
  const id = fc.constantFrom("a", "b", "c", "d");
  const item = fc.oneof(
    { weight: 6, arbitrary: fc.tuple(id, fc.nat(9)).map(([id, n]) => new HumanMessage({ id, content: String(n) })) },
    { weight: 2, arbitrary: id.map((id) => new RemoveMessage({ id })) },
  );
  const write = fc.oneof(
    { weight: 9, arbitrary: fc.array(item, { maxLength: 4 }) },
    {
      weight: 1,
      arbitrary: fc.constant([
        new RemoveMessage({ id: REMOVE_ALL_MESSAGES }),
        new HumanMessage({ id: "a", content: "x" }),
      ]),
    },
  );
  const outcome = (reduce: () => any[]) => {
    try {
      return reduce();
    } catch {
      return undefined;
    }
  };
  const property = fc.property(fc.array(fc.tuple(write, fc.nat(2)), { maxLength: 12 }), (writes) => {
    // A long history has an index, and a short one has none.
    const histories: any[][] = [addMessages([], Array(writes.length % 2 ? 40 : 0).fill("old"))];
    for (const [one, back] of writes) {
      const base = histories.at(-1 - back) ?? histories[0]!;
      const before = [...base];
      const ours = outcome(() => addMessages(base, one));
      expect(ours).toEqual(outcome(() => peer(before, one)));
      expect(base).toEqual(before);
      if (ours) histories.push(ours);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("adding a message reads no earlier one", () => {
  let reads = 0;
  const watched = Array.from(
    { length: 100 },
    (_, n) =>
      new Proxy(new HumanMessage({ id: `m${n}`, content: "" }), {
        get: (target, key) => (reads++, Reflect.get(target, key)),
      }),
  );
  const history = addMessages([], watched);
  reads = 0;
  expect(addMessages(addMessages(history, "a"), "b")).toHaveLength(102);
  expect(reads).toBe(0);
});

test("a fan-out adds its messages in the order sent", async () => {
  const { messages } = await graphs.fan.invoke(
    {},
    writing(() => {}),
  );
  expect(messages.map(({ content }: any) => Number(content))).toEqual(Array.from({ length: 5000 }, (_, n) => n));
});

test.each([
  [null, /null is no message/],
  [[5], /5 is no message/],
  [{ role: "robot", content: "private" }, /its role is "robot"/],
  [{ role: "user", text: "private" }, /no content/],
  [{ role: "user", content: { text: "private" } }, /content is an object/],
  [new RemoveMessage({ id: "gone" }), /no message "gone" to remove/],
])("%j is refused as a write and as input, without its text", async (write, message) => {
  const [asWrite, asInput] = await Promise.all(
    [
      graphs.one.invoke(
        {},
        writing(() => write),
      ),
      graphs.one.invoke(
        { messages: write },
        writing(() => []),
      ),
    ].map((call) => call.catch((error: any) => error)),
  );
  expect(asWrite).toMatchObject({ code: "invalid-update", node: "a", message: expect.stringMatching(message) });
  expect(asInput).toMatchObject({ code: "invalid-input", message: expect.stringMatching(message) });
  expect(asWrite.message).not.toContain("private");
});

test("a message has one id in the stream, in a subgraph and in its parent", async () => {
  const write = ({ messages }: any) =>
    messages.length < 2 ? ["scratch", "kept"] : new RemoveMessage({ id: messages[1].id });
  const events = await eventsOf(graphs.outer.stream({ messages: "hi" }, writing(write)));
  const { messages } = events.at(-1).output;
  expect(lines(messages)).toEqual(["human: hi", "human: kept"]);
  expect(events[0].update.messages[1]).toBe(messages[1]);
});

test("overwrite sets a history", async () => {
  const { messages } = await graphs.one.invoke(
    { messages: ["a", "b"] },
    writing((s) => overwrite([s.messages[1], new AIMessage("c")])),
  );
  expect([lines(messages), typeof messages[1].id]).toEqual([["human: b", "ai: c"], "string"]);
});

const rich = () => [
  new HumanMessage({
    id: "h",
    name: "ada",
    content: [
      { type: "text", text: "\0" },
      { type: "image", data: new Uint8Array([1]), mimeType: "image/png" },
    ],
  }),
  new AIMessage({
    id: "a",
    contentBlocks: [{ type: "reasoning", reasoning: "hm" }],
    tool_calls: [{ id: "1", name: "f", args: { $: "x", when: new Date(0) } }],
    usage_metadata: { input_tokens: 1, output_tokens: 2, total_tokens: 3 },
  }),
  new ToolMessage({ id: "t", tool_call_id: "1", content: "r", status: "error", artifact: new Map([[1n, null]]) }),
  new ChatMessage({ id: "c", role: "critic", content: "no" }),
];
const facts = (messages: any[]) => messages.map(({ lc_kwargs: _, ...own }, at) => [messages[at].constructor, own]);

onBackends((create) => {
  test("messages come back as the same classes, with all that they held", async () => {
    const database = await create();
    const options = { thread: "t", ...writing(rich) };
    await graphs.one.invoke({}, { ...options, checkpointer: await database.checkpointer() });
    const { values } = await graphs.one.getState({ ...options, checkpointer: await database.checkpointer() });
    expect(facts(values.messages)).toEqual(facts(rich()));
    expect(values.messages[1].toJSON().kwargs).toMatchObject({
      tool_calls: [{ name: "f" }],
      usage_metadata: { total_tokens: 3 },
    });
  });
});

test("a message from LangChain's CommonJS build is saved, and a subclass is not taken for its base", async () => {
  const other = createRequire(import.meta.url)("@langchain/core/messages");
  class Mine extends AIMessage {}
  const graph = graphs.one.with({ thread: "t", checkpointer: memoryCheckpointer() });
  await graph.invoke(
    {},
    writing(() => new other.AIMessage("hi")),
  );
  expect((await graph.getState()).values.messages[0].constructor).toBe(AIMessage);
  await expect(
    graph.invoke(
      {},
      writing(() => new Mine("hi")),
    ),
  ).rejects.toMatchObject({ code: "unsaveable" });
});

test("a store holds messages once it is given their classes", async () => {
  const store = memoryStore({ classes: messageClasses });
  await store.put(["a"], "k", rich());
  expect(facts((await store.get<any[]>(["a"], "k"))!.value)).toEqual(facts(rich()));
});
