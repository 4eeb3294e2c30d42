// The tool loop on a library that is not LangChain, with no compiler.
import { END, memoryCheckpointer, resume, state, sum } from "graphc";
import { abilities, addend, define, limiter, one, sequential, START, stateMachine } from "graphc/runtime";
import { testRun } from "graphc/testing";
import { expect, test } from "vitest";
import { closeHistories, closeHistory } from "../../dist/runtime/agents/closing.js";
import { mergeMessages } from "../../dist/runtime/agents/messages.js";
import { salvageCalls } from "../../dist/runtime/agents/salvage.js";
import { runStateTool, type ToolFunction } from "../../dist/runtime/agents/state-tool.js";
import { agentSpec } from "../../dist/runtime/agents/tool-agent.js";
import { runTools } from "../../dist/runtime/agents/tool-node.js";
import { parseResult } from "../../dist/runtime/agents/updates.js";
import { commandOf } from "../../dist/runtime/dsl/commands.js";
import { gate } from "../runtime/support.js";
import { format, library, type Gadget, type Note } from "./library.js";

const S = state({ messages: { kind: "messages", initial: [] }, paid: sum() });
const UNFINISHED = "Error: this call did not come to a result. It may or may not have taken effect.";

const stateTool = (fn: ToolFunction<typeof S.fields, unknown, never, unknown>): Gadget => ({
  "~fields": S.fields,
  use: (args, scope) => runStateTool("gadget", fn, args, scope),
});
const pay = stateTool(() => ({ content: "paid", update: { paid: 1 } }));
const confirm = stateTool((_args, _s, run) => `told ${run.interrupt<string>("Sure?")}`);

/** A reply that calls these tools. A call's id is its place. */
const calling = (...names: string[]): Note => ({
  from: "model",
  calls: names.map((name, place) => ({ id: String(place), name, args: {} })),
});

const lines = (history: Note[]) =>
  history.map(
    ({ text, calls, results }) =>
      text ??
      calls?.map(({ name }) => `${name}()`).join(" ") ??
      results!.map((result) => `${result.to}${result.failed ? "!" : ""}: ${result.text}`).join(", "),
  );

/** An agent whose model gives these replies and then "done", on a machine like the one that the compiler would write. */
function agent(tools: Record<string, Gadget>, ...replies: Note[]) {
  const requests: any[] = [];
  const reply = (request: object): Note => (requests.push(request), replies.shift() ?? { from: "model", text: "done" });
  const spec: any = agentSpec(library, S, { tools, model: { reply }, prompt: "Be brief", limit: 5 });
  const graph = define<any>("agent", spec, () =>
    stateMachine<any, string>({
      name: "agent",
      bounds: { steps: 10, visits: { model: 5, tools: 5 } },
      stepper: sequential,
      abilities,
      limiter,
      adapter: {
        option: "notes",
        classes: [],
        around: (_root, _settings, work) => work(),
        aroundNode: async (run: any, _input, work) => parseResult(format, run, await work()),
        salvage: (machine, frame) => salvageCalls(format, machine, frame),
        settle: (machine, left, s) => closeHistories(format, machine, left, s),
      },
      fields: { messages: "messages", paid: "sum" },
      nodes: { model: "run", tools: "run" },
      input: ["messages"],
      output: ["messages", "paid"],
      limited: ["model"],
      initial: () => ({ messages: [], paid: 0 }),
      reduce: (s, field, write, copies) =>
        field === "paid" ? s.paid + addend(write) : mergeMessages(format, s.messages, write, copies),
      step(node, phase, s, run, given): any {
        if (node === START) return spec.start;
        if (phase === "run") return (node === "model" ? spec.nodes.model.run : spec.nodes.tools)(s, run);
        if (phase === "goto") return one(given, [END]);
        if (phase === "edge") return node === "model" ? one(spec.edges.model(s), ["tools", END]) : spec.edges.tools;
        return phase === "limit" && node === "model" ? { max: spec.nodes.model.limit } : undefined;
      },
    }),
  );
  return { graph: graph.with({ checkpointer: memoryCheckpointer(), thread: "one" }) as any, requests };
}

test("calls run side by side, are answered in order, and have their writes joined", async () => {
  const { opened, open } = gate();
  const slow = { use: () => opened.then(() => "slow") };
  const fast = { use: () => (open(), "fast") };
  const { graph, requests } = agent({ slow, fast, pay }, calling("slow", "fast", "pay", "pay"));
  const { messages, paid } = await graph.invoke({ messages: "hi" });
  const turn = ["hi", "slow() fast() pay() pay()", "0: slow", "1: fast", "2: paid", "3: paid"];
  expect([lines(messages), paid]).toEqual([[...turn, "done"], 2]);
  expect(new Set(messages.map(({ key }: Note) => key)).size).toBe(7);
  expect(requests[1]).toEqual({ system: "Be brief", messages: messages.slice(0, -1), tools: ["slow", "fast", "pay"] });
});

test("one call pauses while another finishes for good, and a message added meanwhile moves behind both", async () => {
  let uses = 0;
  const { graph } = agent({ confirm, count: { use: () => ++uses } }, calling("confirm", "count"));
  expect((await graph.invoke({ messages: "hi" })).__interrupt__).toMatchObject([{ value: "Sure?" }]);
  expect(uses).toBe(1);
  await graph.updateState({ messages: "hurry" });
  const { messages } = await graph.invoke(resume("yes"));
  expect(lines(messages)).toEqual(["hi", "confirm() count()", "0: told yes", "1: 1", "hurry", "done"]);
});

test("new input keeps what a finished call has written, and closes the open one", async () => {
  const { graph } = agent({ confirm, pay }, calling("confirm", "pay"));
  await graph.invoke({ messages: "hi" });
  const { messages, paid } = await graph.invoke({ messages: "stop" }, { discard: true });
  expect([lines(messages), paid]).toEqual([
    ["hi", "confirm() pay()", "1: paid", `0!: ${UNFINISHED}`, "stop", "done"],
    1,
  ]);
});

test("a tool with returnDirect ends the agent only once it has succeeded", async () => {
  let uses = 0;
  const last = { returnDirect: true, use: () => (uses++ ? "fine" : Promise.reject(new Error("busy"))) };
  const { messages } = await agent({ last }, calling("last"), calling("last")).graph.invoke({ messages: "hi" });
  expect(lines(messages)).toEqual(["hi", "last()", "0!: Error: busy", "last()", "0: fine"]);
});

test("a tool node follows the first hand-off, and tells the model of one that it has not", async () => {
  const to = (node: string) => stateTool(() => ({ content: "over", goto: node }));
  const options = { tools: { sales: to("sales"), help: to("help") }, field: "chat" };
  const command: any = commandOf(await runTools(library, options, { chat: [calling("sales", "help")] }, testRun()));
  const refusal = "Error: this hand-off was not followed, since an earlier call had made another.";
  expect([command.to, lines(command.update.chat)]).toEqual(["sales", ["0: over", `1!: over\n${refusal}`]]);
});

test("a call with no id and a made-up name is mended and answered", async () => {
  const { graph } = agent({ pay }, { from: "model", calls: [{ name: "multi.use", args: {} }] });
  const answer = 'call_1_0!: Error: there is no tool "multi.use". The tools are: pay.';
  expect(lines((await graph.invoke({ messages: "hi" })).messages)).toEqual(["hi", "multi_use()", answer, "done"]);
});

test("closing counts each result of a message that has several, and moves a late one up", () => {
  const answering = (...ids: string[]): Note => ({ from: "tool", results: ids.map((to) => ({ to, text: "ok" })) });
  const history = [calling("a", "b", "c", "d"), answering("0", "1"), format.parse("well?"), answering("2")];
  const closed = ["a() b() c() d()", "0: ok, 1: ok", "2: ok", `3!: ${UNFINISHED}`, "well?"];
  expect(lines(closeHistory(format, history))).toEqual(closed);
});
