// What does not depend on the library, and is too rare for the suite to build for each.
import { tool } from "@langchain/core/tools";
import { memoryCheckpointer, resume, resumeEach } from "graphc";
import { toolAgent, toolNode } from "graphc/langchain";
import { testRun } from "graphc/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { CLIENTS } from "../langchain/clients.js";
import { IMPORTS, lines, saying } from "../langchain/support.js";
import { buildGraphs } from "../support/project.js";
import { providerServer } from "../support/provider-server.js";

const SHARED = `${IMPORTS} const S = state({ messages: messages() }).context<{ model: BaseChatModel }>();
  const pay = tool(() => "paid", { name: "pay", description: "", schema: z.object({}) });
  const agent = toolAgent(S, { tools: [pay], limit: 3, approve: { pay: true } });
  const ask = S.node((s, run) => void run.interrupt(s.messages.length + " messages?"));
  const act = S.node(() => ({ messages: { role: "assistant", content: "sent" } }));
  const steps = { start: "ask", nodes: { ask, act }, edges: { ask: "act", act: END } } as const;`;
const { graphs } = await buildGraphs({
  both: `${SHARED} export default S.graph({
    start: ["a", "b"], nodes: { a: { graph: agent }, b: { graph: agent } }, edges: { a: END, b: END } });`,
  ownRule: `${SHARED} const inner = S.graph({ ...steps, rules: { act: { after: "ask", unchanged: ["messages"] } } });
    export default S.graph({ start: "inner", nodes: { inner: { graph: inner } }, edges: { inner: END } });`,
  outerRule: `${SHARED} export default S.graph({ start: "inner", nodes: { inner: { graph: S.graph(steps) } },
    edges: { inner: END }, rules: { "inner/act": { after: "inner/ask", unchanged: ["messages"] } } });`,
  plain: `export default state({ n: sum() }).graph({ start: "a", nodes: { a: () => ({ n: 1 }) }, edges: { a: END } });`,
});

const onThread = (graph: any, model?: unknown) =>
  graph.with({ context: { model }, thread: "t", checkpointer: memoryCheckpointer() });

test("forward gives each of two subgraphs the message", async () => {
  const graph = onThread(graphs.both, saying([["pay", {}]], [["pay", {}]], "done", "done"));
  const [a, b] = (await graph.invoke({ messages: "hi" })).__interrupt__;
  await graph.updateState({ messages: "late" }, { forward: true });
  const { messages } = await graph.invoke(resumeEach({ [a.id]: true, [b.id]: true }));
  const each = ["ai: pay", "tool: paid", "human: late", "ai: done"];
  expect(lines(messages)).toEqual(["human: hi", ...each, ...each]);
});

test.each(["ownRule", "outerRule"] as const)("%s: forward withdraws a question on unchanged messages", async (name) => {
  const graph = onThread(graphs[name]);
  await graph.invoke({ messages: "hi" });
  await graph.updateState({ messages: "late" }, { forward: true });
  await expect(graph.invoke(resume(true))).rejects.toMatchObject({ code: "invalid-resume" });
  expect((await graph.invoke(null)).__interrupt__).toMatchObject([{ value: "2 messages?" }]);
  expect(lines((await graph.invoke(resume(true))).messages)).toEqual(["human: hi", "human: late", "ai: sent"]);
});

test("forward is refused with no messages, or with one that is none", async () => {
  await expect(onThread(graphs.plain).updateState({ n: 1 }, { forward: true })).rejects.toThrow("needs a messages()");
  await expect(onThread(graphs.both).updateState({ messages: 7 }, { forward: true })).rejects.toThrow("is no message");
});

const remove = tool(() => "gone", { name: "delete_file", description: "", schema: z.object({}) });

test.each(
  [true, ["delete_file"], new Map([["delete_file", true]]), { delete_file: "yes" }, { delete: true }].map((one) => [
    one,
  ]),
)("approve: %o is refused, since its tool would run unasked", (approve) =>
  expect(() => toolNode([remove], { approve } as never)).toThrow(/^approve /),
);

test("so is another spelling of a tool that a function gives", async () => {
  const s = { messages: [await saying([["delete_file", {}]]).invoke("hi")] };
  const visit = (name: string) => toolNode(() => [remove], { approve: { [name]: true } })(s, testRun());
  await expect(visit("deleteFile")).rejects.toThrow('the tool is "delete_file"');
  expect(lines((await visit("another")).messages)).toEqual(["tool: gone"]);
});

async function offered(response: any) {
  const { url, requests } = await providerServer({ text: "Hm." });
  const { nodes } = toolAgent({ tools: [], limit: 1, response, model: CLIENTS.anthropic(url) }) as any;
  await nodes.model.run({ messages: [] }, testRun());
  return requests[0]!.tools[0]!.parameters;
}

test("a response is described by what its schema takes, with references that still lead to it", async () => {
  const nested: z.ZodType = z.array(z.union([z.string().transform(Number), z.lazy(() => nested)]));
  expect((await offered(nested)).properties.value.items.anyOf).toEqual([
    { type: "string" },
    { allOf: [{ $ref: "#/properties/value" }] },
  ]);
  expect((await offered(z.record(z.string(), z.number()))).required).toEqual(["value"]);
});

test("one that cannot be described is refused", async () => {
  const opaque = { type: "object", "~standard": { validate: (value: unknown) => ({ value }) } };
  await expect(offered(opaque)).rejects.toThrow("Standard JSON Schema");
});
