import { setTimeout as sleep } from "node:timers/promises";
import { AIMessage } from "@langchain/core/messages";
import { memoryCheckpointer, resume, resumeEach } from "graphc";
import { testRun } from "graphc/testing";
import { expect, test } from "vitest";
import { onBackends } from "../support/backends.js";
import { buildGraphs, importFrom } from "../support/project.js";
import { eventsOf, IMPORTS, lines, saying } from "./support.js";

const TOOLS = `${IMPORTS}
  export const S = state({ messages: messages(), spent: sum(), last: value(""), seen: reducer((all: string, one: string) => all + one, "") })
    .context<{ model: BaseChatModel; work: (name: string, signal: AbortSignal) => Promise<unknown>; result?: any }>();
  const named = (name: string) => ({ name, description: name, schema: z.object({ x: z.string() }) });
  export const tools = [
    tool(({ x }) => { if (x === "boom") throw new Error("it broke"); return { got: x }; }, named("plain")),
    stateTool(S, named("work"), async ({ x }, _s, { context, signal }) => {
      await context.work(x, signal);
      return { content: x, update: { spent: 1, seen: x, messages: [["human", "note " + x] as [string, string]] } };
    }),
    stateTool(S, named("pay"), async ({ x }, s, run) => {
      if (!run.interrupt<boolean>("pay " + x)) return "refused";
      await run.context.work("pay " + x, run.signal);
      return { content: "paid " + x + " after " + s.spent, update: { spent: 10 } };
    }),
    stateTool(S, named("set"), ({ x }) => ({ content: "set", update: { last: x } })),
    stateTool(S, named("odd"), (_args, _s, { context }) => context.result as string),
  ];`;
const { graphs, folder } = await buildGraphs({
  agent: `${TOOLS} export default toolAgent(S, { tools, limit: 3 });`,
  outer: `import agent, { S } from "./agent.js";
    export default S.graph({ start: "sub", nodes: { sub: { graph: agent } }, edges: { sub: END } });`,
  handing: `${TOOLS}
    const hand = stateTool(S, named("hand"), ({ x }) => ({ content: "over", goto: x === "a" ? "a" : "b" }));
    export default S.graph({ start: "tools", edges: { tools: END, a: END, b: END },
      nodes: { tools: toolNode([...tools, hand]), a: () => ({ last: "a" }), b: () => ({ last: "b" }) } });`,
  spent: `${TOOLS} export default S.graph({ start: "model", edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model" },
    nodes: { model: async (s, { context }) => ({ messages: await context.model.invoke(s.messages) }),
      tools: { run: toolNode(tools), limit: { max: 1, else: END } } } });`,
  other: `${IMPORTS} const S = state({ chat: messages() }).context<{ tools: ReturnType<typeof tool>[] }>();
    export default S.graph({ start: "tools", edges: { tools: END },
      nodes: { tools: toolNode(({ context }) => context.tools, { field: "chat" }) } });`,
});

const calls = (...all: string[]): any => all.map((call) => [call.split(" ")[0], { x: call.split(" ")[1] }]);
const asking = (...all: string[]) =>
  new AIMessage({
    content: "",
    tool_calls: calls(...all).map(([name, args]: any, n: number) => ({ id: `c${n}`, name, args })),
  });
function worker() {
  const log: string[] = [];
  return { log, work: async (name: string) => void log.push(name) };
}

test("calls run side by side and are answered in order, with every write kept", async () => {
  const [started, gate] = [[] as string[], makeGate()];
  const work = async (name: string) => (started.push(name) === 2 ? gate.resolve() : gate.promise.then(() => sleep(5)));
  const model = saying(calls("work a", "work b", "plain c"), "done");
  const result = await graphs.agent.invoke({}, { context: { model, work } });
  expect(lines(result.messages).slice(1)).toEqual([
    "tool: a",
    "tool: b",
    'tool: {"got":"c"}',
    "human: note a",
    "human: note b",
    "ai: done",
  ]);
  expect(result).toMatchObject({ spent: 2, seen: "ab" });
});

function makeGate() {
  let resolve!: () => void;
  return { promise: new Promise<void>((done) => (resolve = done)), resolve: () => resolve() };
}

test("concurrency holds for tool calls", async () => {
  let [running, most] = [0, 0];
  const work = async () => ((most = Math.max(most, ++running)), await sleep(2), running--);
  const model = saying(calls(..."abcdef".split("").map((x) => `work ${x}`)), "done");
  expect(await graphs.agent.invoke({}, { context: { model, work }, concurrency: 2 })).toMatchObject({ seen: "abcdef" });
  expect(most).toBe(2);
});

test("what goes wrong becomes a message that the model can act on", async () => {
  const message = asking("nothing a", "plain", "plain boom");
  message.invalid_tool_calls = [{ id: "bad", name: "plain", args: "{x:", type: "invalid_tool_call" }];
  const { messages } = await graphs.handing.invoke({ messages: message }, { context: {} });
  expect(lines(messages)).toEqual([
    "ai: nothing, plain, plain, plain",
    expect.stringMatching(/^tool!: .*no tool "nothing".*plain, work/),
    expect.stringMatching(/^tool!: .*expected string.*x/s),
    "tool!: Error: it broke",
    "tool!: Error: the arguments are not valid JSON: {x:",
  ]);
  expect(messages.slice(1).map((one: any) => one.tool_call_id)).toEqual(
    messages[0].tool_calls.map(({ id }: any) => id),
  );
});

test("calls with no id, or with one id, are each answered", async () => {
  const message = asking("plain a", "plain b", "plain c");
  message.tool_calls![1]!.id = "c0";
  delete message.tool_calls![2]!.id;
  const { messages } = await graphs.handing.invoke({ messages: message }, { context: {} });
  const ids = messages.slice(1).map((one: any) => one.tool_call_id);
  expect([new Set(ids).size, ids]).toEqual([3, messages[0].tool_calls.map(({ id }: any) => id)]);
});

test("a call that has a result is not run again", async () => {
  const answered = { role: "tool", tool_call_id: "c0", content: "by hand" };
  const { messages } = await graphs.handing.invoke(
    { messages: [asking("plain a", "plain b"), answered] },
    { context: {} },
  );
  expect(lines(messages).slice(1)).toEqual(["tool: by hand", 'tool: {"got":"b"}']);
});

test("the first hand-off takes the place of the edge, and the model hears of a second", async () => {
  const result = await graphs.handing.invoke({ messages: asking("hand b", "work w", "hand a") }, { context: worker() });
  expect(result).toMatchObject({ last: "b", spent: 1 });
  expect(lines(result.messages).slice(1, 4)).toEqual([
    "tool: over",
    "tool: w",
    expect.stringMatching(/^tool!: .*not followed/s),
  ]);
});

test.each([
  [["set a", "set b"], undefined, /"last" in the same step.*would be lost/],
  [["odd a"], { content: "", updates: {} }, /"odd", which returned "updates"/],
  [["odd a"], { content: "", update: { spnet: 1 } }, /"odd", which wrote "spnet"/],
])("%j giving %j fails the run, since a write would be lost", async (all, result, message) => {
  await expect(graphs.handing.invoke({ messages: asking(...all) }, { context: { result } })).rejects.toMatchObject({
    code: "invalid-update",
    node: "tools",
    message: expect.stringMatching(message),
  });
});

test("tools can come from the context, for a field of another name", async () => {
  const { tools } = await importFrom(folder, "specs/agent.js");
  expect(lines((await graphs.other.invoke({ chat: asking("plain a") }, { context: { tools } })).chat)[1]).toBe(
    'tool: {"got":"a"}',
  );
});

onBackends((create) => {
  test.for([
    ["agent", "tools"],
    ["outer", "sub/tools"],
  ] as const)("in %s each call pauses on its own, and none that has finished runs again", async ([name, node]) => {
    const database = await create();
    const { log, work } = worker();
    const context = { model: saying(calls("pay a", "work w", "pay b", "work v"), "done"), work };
    const call = async (input: unknown) =>
      graphs[name].invoke(input, { context, thread: "t", checkpointer: await database.checkpointer() });
    const [a, b] = (await call({ messages: "go" })).__interrupt__;
    expect([a, b]).toMatchObject([
      { node, value: "pay a" },
      { node, value: "pay b" },
    ]);
    expect((await call(resumeEach({ [b.id]: true }))).__interrupt__).toEqual([a]);
    const result = await call(resume(false));
    expect(log).toEqual(["w", "v", "pay b"]);
    expect(lines(result.messages).slice(2, 6)).toEqual(["tool: refused", "tool: w", "tool: paid b after 0", "tool: v"]);
    expect(result).toMatchObject({ spent: 12, seen: "wv" });
  });
});

test("a call that is edited during its pause asks again, and runs with the new arguments", async () => {
  const { log, work } = worker();
  const graph = graphs.handing.with({ context: { work }, thread: "t", checkpointer: memoryCheckpointer() });
  const { messages } = await graph.invoke({ messages: asking("work w", "pay 100") });
  await graph.updateState({ messages: Object.assign(asking("work w", "pay 10", "work new"), { id: messages[0].id }) });
  expect((await graph.invoke(resume(true))).__interrupt__).toHaveLength(1);
  expect(log.toSorted()).toEqual(["new", "w"]);
  await graph.invoke(resume(true));
  expect(log.toSorted()).toEqual(["new", "pay 10", "w"]);
});

test("the stream shows a tool node as one node, with or without a thread", async () => {
  const events = await eventsOf(graphs.handing.stream({ messages: asking("work w", "pay a") }, { context: worker() }));
  expect(events).toMatchObject([{ type: "interrupt", node: "tools", path: [], step: 1 }, { type: "done" }]);
  const updates = await eventsOf(
    graphs.handing.stream({ messages: asking("plain a", "plain b") }, { context: {} }),
    "update",
  );
  expect(updates.map(({ node, update }) => [node, update.messages.length])).toEqual([["tools", 2]]);
});

function aborting() {
  const abort = new AbortController();
  const log: string[] = [];
  const work = async (name: string, signal: AbortSignal) => {
    if (log.push(name) !== 2) return;
    setTimeout(() => abort.abort(), 50);
    await sleep(60_000, undefined, { signal }).catch((error) => Promise.reject((log.push("stopped"), error)));
  };
  const context = { model: saying(calls("work a", "work b"), "done"), work };
  const graph = graphs.agent.with({ context, thread: "t", checkpointer: memoryCheckpointer() });
  return { log, graph, first: graph.invoke({ messages: "go" }, { signal: abort.signal }) };
}

test("after an abort, going on repeats only the unfinished call", async () => {
  const { log, graph, first } = aborting();
  await expect(first).rejects.toMatchObject({ code: "aborted" });
  expect(await graph.invoke(null)).toMatchObject({ seen: "ab" });
  expect(log).toEqual(["a", "b", "stopped", "b"]);
});

test("after an abort, the next turn holds no call without a result", async () => {
  const { graph, first } = aborting();
  await expect(first).rejects.toMatchObject({ code: "aborted" });
  const unfinished = expect.stringMatching(/^tool!: .*may or may not/);
  expect(lines((await graph.invoke({ messages: "again" })).messages)).toEqual([
    "human: go",
    "ai: work, work",
    "tool: a",
    unfinished,
    "human: note a",
    "human: again",
    "ai: done",
  ]);
});

test("nor after a spent limit, and a result that the caller gives is kept", async () => {
  const context = { model: saying(calls("plain a"), calls("plain b", "plain c"), "done") };
  const graph = graphs.spent.with({ context, thread: "t", checkpointer: memoryCheckpointer() });
  const [b] = (await graph.invoke({ messages: "go" })).messages.at(-1).tool_calls;
  const { messages } = await graph.invoke({
    messages: [{ role: "tool", tool_call_id: b.id, content: "mine" }, "again"],
  });
  expect(lines(messages).slice(4)).toEqual(["tool: mine", expect.stringMatching(/^tool!/), "human: again", "ai: done"]);
});

test("toolAgent fails at its limit with every call answered", async () => {
  const model = saying(...Array(9).fill(calls("plain a")));
  const error = await graphs.agent.invoke({}, { context: { model } }).catch((thrown: any) => thrown);
  expect([error.code, error.node, error.state.messages.map(({ type }: any) => type).join()]).toEqual([
    "limit",
    "model",
    "ai,tool,ai,tool,ai,tool",
  ]);
  await expect(graphs.agent.invoke({}, { context: {} })).rejects.toThrow("toolAgent has no model");
});

test("testRun calls one node, with its answers in order", async () => {
  const { nodes } = (await importFrom(folder, "specs/agent.js")).default;
  const s = { messages: [asking("pay a")], spent: 5 };
  const run = testRun({ context: worker(), answers: [true] });
  const update = await nodes.tools(s, run);
  expect([lines(update.messages), update.spent, run.questions]).toEqual([["tool: paid a after 5"], 10, ["pay a"]]);
  await expect(nodes.tools(s, testRun({ context: worker() }))).rejects.toThrow('paused on "pay a"');
});

test("testRun keeps events, results of once and a store", async () => {
  const run = testRun();
  let times = 0;
  run.emit(await run.once("k", () => ++times));
  run.emit(await run.once("k", () => ++times));
  await run.store.put(["a"], "k", 1);
  expect([run.emitted, (await run.store.get(["a"], "k"))?.value]).toEqual([[1, 1], 1]);
  await expect(run.call({ fields: {} }, {})).rejects.toThrow("give testRun a `call`");
});
