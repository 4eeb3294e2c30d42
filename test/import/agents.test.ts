// `createAgent` and its middleware. Each import is run beside its original, and differs only as its notes say.
import fs from "node:fs";
import path from "node:path";
import { Command, MemorySaver } from "@langchain/langgraph";
import { memoryCheckpointer, resume } from "graphc";
import { beforeAll, describe, expect, test } from "vitest";
import { importGraph } from "../../dist/compiler/langgraph/import/index.js";
import { buildIn, importFrom, makeProject } from "../support/project.js";
import { SCRIPTED } from "./scripted.js";

const HEAD = `import { tool } from "@langchain/core/tools";
import * as lc from "langchain";
import { createAgent } from "langchain";
import { z } from "zod";
import { Scripted } from "./scripted.js";
const pay = tool(({ cents }) => "paid " + cents, { name: "pay", description: "Pays", schema: z.object({ cents: z.number() }) });
const forever = new Scripted(Array.from({ length: 20 }, () => [["pay", { cents: 1 }]]));
`;

const AGENTS = `${HEAD}
export const limited = createAgent({ model: forever, tools: [pay], systemPrompt: "Pay", middleware: [lc.modelCallLimitMiddleware({ runLimit: 2 })] });
const guard = lc.humanInTheLoopMiddleware({ interruptOn: { pay: { allowedDecisions: ["approve", "reject"] } } });
export const careful = createAgent({
  model: new Scripted([[["pay", { cents: 5 }]]]),
  tools: [pay],
  middleware: [guard, lc.summarizationMiddleware({ model: forever, trigger: { tokens: 4000 } })],
});
export const stubborn = createAgent({
  model: new Scripted([], 2),
  tools: [pay],
  middleware: [
    lc.modelRetryMiddleware({ maxRetries: 1, initialDelayMs: 1, retryOn: [Error], onFailure: "error" }),
    lc.modelFallbackMiddleware(new Scripted([], 1)),
    lc.modelCallLimitMiddleware({ runLimit: 3, exitBehavior: "error" }),
  ],
});
export const strict = createAgent({ model: forever, tools: [pay], middleware: [lc.modelCallLimitMiddleware({ runLimit: 2, exitBehavior: "error" })] });
export const thrifty = createAgent({
  model: new Scripted([[["pay", { cents: 5 }]]]),
  tools: [pay],
  middleware: [
    lc.modelCallLimitMiddleware({ threadLimit: 3, exitBehavior: "error" }),
    lc.dynamicSystemPromptMiddleware((state) => "Seen " + state.messages.length),
  ],
});
const peek = tool((_, runtime: any) => runtime.state.tone, { name: "peek", description: "Looks", schema: z.object({}) });
export const make = (role: string) =>
  createAgent({ model: new Scripted([[["peek", {}]]]), tools: [peek], stateSchema: z.object({ tone: z.string().default("dry") }), systemPrompt: role });
`;

const GRAPH = `${HEAD}
import { Annotation, START, StateGraph } from "@langchain/langgraph";
const State = Annotation.Root({ city: Annotation<string> });
const guide = createAgent({ model: new Scripted([[["final_answer", { city: "Oslo" }]]]), responseFormat: lc.toolStrategy(z.object({ city: z.string() }).meta({ title: "final_answer" })) });
export const graph = new StateGraph(State)
  .addNode("pick", async () => ({ city: (await guide.invoke({ messages: "Where?" })).structuredResponse.city }))
  .addEdge(START, "pick")
  .compile();
`;

const THREAD = { configurable: { thread_id: "1" } };

const texts = ({ messages }: any) => messages.map((message: any) => message.text);

describe("createAgent", { timeout: 300_000 }, () => {
  let built: Awaited<ReturnType<typeof buildIn<string>>>;
  let originals: any;
  const notes: Record<string, string> = {};
  beforeAll(async () => {
    const cwd = makeProject({ "agents.ts": AGENTS, "trip.ts": GRAPH, "scripted.ts": SCRIPTED });
    for (const graph of ["limited", "careful", "stubborn", "strict", "thrifty", "make"]) {
      const report = await importGraph("agents.ts", { cwd, graph });
      notes[graph] = report.notes.map(({ kind, message }) => `${kind}: ${message}`).join("\n");
    }
    await importGraph("trip.ts", { cwd });
    built = await buildIn(cwd);
    originals = await importFrom(cwd, "agents.js");
  }, 300_000);

  test("a limit on model calls ends the run", async () => {
    const result = await built.graphs.limited.invoke({ messages: "go" });
    expect(result.messages.map(({ type }: any) => type)).toEqual(["human", "ai", "tool", "ai", "tool"]);
    expect(texts(result)[1]).toBe("pay|system:Pay,human:go");
    expect(texts(await originals.limited.invoke({ messages: "go" }))).toEqual([
      ...texts(result),
      expect.stringContaining("limits exceeded"),
    ]);
    expect(notes.limited).toContain('a tool call in "messages" that has no result gets an error result');
    expect(notes.limited).toContain("differs: at its limit the agent ends with no last message");
  });

  test("a limit on model calls fails the run", async () => {
    await expect(built.graphs.strict.invoke({ messages: "go" })).rejects.toMatchObject({ code: "limit" });
    await expect(originals.strict.invoke({ messages: "go" })).rejects.toThrow("limits exceeded");
  });

  test("a limit for the thread spans its runs, and a prompt follows the state", async () => {
    const agent = built.graphs.thrifty.with({ checkpointer: memoryCheckpointer(), thread: "1" });
    originals.thrifty.checkpointer = new MemorySaver();
    const first = texts(await agent.invoke({ messages: "go" }));
    expect(first[3]).toContain("system:Seen 3");
    expect(first).toEqual(texts(await originals.thrifty.invoke({ messages: "go" }, THREAD)));
    await expect(agent.invoke({ messages: "more" })).rejects.toMatchObject({ code: "budget" });
    await expect(originals.thrifty.invoke({ messages: "more" }, THREAD)).rejects.toThrow("limits exceeded");
  });

  test("a tool waits for a person, and a long history is summarised", async () => {
    const agent = built.graphs.careful.with({ checkpointer: memoryCheckpointer(), thread: "1" });
    const paused = await agent.invoke({ messages: "go" });
    expect(paused.__interrupt__).toMatchObject([{ value: { tool: "pay", args: { cents: 5 } } }]);
    const done = texts(await agent.invoke(resume(true)));
    expect(done[2]).toBe("paid 5");
    originals.careful.checkpointer = new MemorySaver();
    expect(texts(await originals.careful.invoke({ messages: "go" }, THREAD))).toEqual(texts(paused));
    const approval = new Command({ resume: { decisions: [{ type: "approve" }] } });
    expect(texts(await originals.careful.invoke(approval, THREAD))).toEqual(done);
    expect(fs.readFileSync(path.join(built.folder, "specs/careful.ts"), "utf8")).toContain(
      "history: { maxTokens: 4000, summarize: true }",
    );
    expect(notes.careful).toContain("added: this agent has limit: 13");
    expect(notes.careful).toContain("differs: each call now asks");
  });

  test("retries and fallbacks both happen, and count toward the cost", async () => {
    for (const agent of [built.graphs.stubborn, originals.stubborn])
      expect(texts(await agent.invoke({ messages: "go" }))).toEqual(["go", "pay|human:go"]);
    expect(fs.readFileSync(path.join(built.folder, "generated/stubborn.ts"), "utf8")).toMatch(/cost = {\s*calls: 12\b/);
  });

  test("what a factory is given comes through the context, and its state is kept", async () => {
    const result = await built.graphs.make.invoke({ messages: "go" }, { context: { role: "Clerk" } });
    expect(texts(result).slice(1, 3)).toEqual(["peek|system:Clerk,human:go", "dry"]);
    expect(texts(await originals.make("Clerk").invoke({ messages: "go" }))).toEqual(texts(result));
  });

  test("a node gets the structured response of an agent that it calls", async () => {
    const { graph: original } = await importFrom(built.folder, "trip.js");
    for (const graph of [built.graphs.trip, original]) expect(await graph.invoke({})).toEqual({ city: "Oslo" });
  });

  test("what has no equivalent is a todo, or else the agent stays as it is", async () => {
    const cwd = makeProject({
      "scripted.ts": SCRIPTED,
      "alone.ts": `${HEAD}export const agent = createAgent({ model: forever, tools: [pay], middleware: [
lc.toolCallLimitMiddleware({ runLimit: 1 }),
lc.createMiddleware({ name: "mine" }),
lc.humanInTheLoopMiddleware({ interruptOn: { pay: { allowedDecisions: ["approve"], when: () => true } } }),
lc.summarizationMiddleware({ model: forever, trigger: { messages: 9 } }),
] });`,
      "called.ts": `${HEAD}import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
const own = createAgent({ model: forever, middleware: [lc.piiMiddleware("email")] });
const asks = createAgent({ model: forever, middleware: [lc.piiMiddleware("email"), lc.humanInTheLoopMiddleware({ interruptOn: { pay: true } })] });
new StateGraph(MessagesAnnotation).addNode("a", async (s) => asks.invoke(await own.invoke(s))).addEdge(START, "a").compile();`,
    });
    const linesOf = async (file: string) =>
      (await importGraph(file, { cwd })).notes
        .map(({ line, kind, message }) => `${line} ${kind}: ${message}`)
        .join("\n");
    const alone = await linesOf("alone.ts");
    expect(alone).toContain("9 todo: toolAgent has nothing like toolCallLimitMiddleware; its `limit` counts");
    expect(alone).toContain("10 todo: toolAgent has nothing like the middleware lc.createMiddleware(");
    expect(alone).toContain("11 todo: when pay needs an approval is not plain");
    expect(alone).toContain("12 todo: a history is cut by its tokens alone");
    const called = await linesOf("called.ts");
    expect(called).toContain("9 decide: this agent still runs on LangGraph, unchecked: toolAgent has nothing like pii");
    expect(called).toContain("10 todo: this agent pauses, and cannot become a toolAgent");
  });
});
