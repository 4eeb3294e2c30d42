// Loops with no way out and limits that do nothing, where a part of the loop is hard to follow.
import { expect, test } from "vitest";
import { gives, graph, logs, testCases, thread, throws, type Case } from "./cases.js";
import { audited } from "./support.js";

const runsAway = throws(/Recursion limit/);
const pauses = async (run: any) => expect(await run.invoke({}, thread)).toHaveProperty("__interrupt__");
const SAVED = "{ checkpointer: new MemorySaver() }";

const agent = (tool: string, reply: string, options = "{}") => `
  import { AIMessage } from "@langchain/core/messages";
  import { tool } from "@langchain/core/tools";
  import { ToolNode } from "@langchain/langgraph/prebuilt";
  const tools = [tool(${tool}, { name: "look", description: "Finds the parent of an interrupted job.", schema: z.object({}) })];
  const model = { bindTools: (_, options) => ({ invoke: async () => new AIMessage(${reply}) }) };
  const builder = new StateGraph(MessagesAnnotation)
    .addNode("model", async (s) => ({ messages: [await model.bindTools(tools, ${options}).invoke(s.messages)] }))
    .addNode("tools", new ToolNode(tools))
    .addEdge(START, "model").addEdge("model", "tools").addEdge("tools", "model");`;
const COMPILED = `export const graph = builder.compile(${SAVED});`;
const CALL = `{ content: "", tool_calls: [{ id: String(Math.random()), name: "look", args: {} }] }`;
const ASKS = `() => interrupt("Where?")`;
const injected = (field: string, module: string) => `
  import { find } from "./container.js";
  import "./${module}.js";
  ${graph(
    `.addNode("a", find("${module}")).addEdge(START, "a").addConditionalEdges("a", (s) => (s.${field} >= 3 ? END : "a"))`,
    `Annotation.Root({ ${field}: Annotation<number>({ reducer: (_, next) => next, default: () => 0 }) })`,
  )}`;

const exits: Record<string, Case> = {
  "tools-that-speak-of-a-parent": [agent(`() => "found"`, `"Done."`) + COMPILED, ["error no-exit"], runsAway],
  "tool-that-goes-to-the-end": [
    agent(
      `(_, { toolCall }) => new Command({ goto: END, update: { messages: [{ role: "tool", content: "", tool_call_id: toolCall.id }] } })`,
      CALL,
    ) + COMPILED,
    ["error no-exit"],
    runsAway,
  ],
  "tool-that-may-pause": [agent(ASKS, `"Done."`) + COMPILED, ["warning no-exit"], runsAway],
  "tool-that-may-pause-after-an-opaque-model": [
    agent(ASKS, `"Done."`)
      .replace("({ messages: [await", `Reflect.get({ it: { messages: [await`)
      .replace("s.messages)] })", `s.messages)] } }, "it")`) + COMPILED,
    ["warning no-exit"],
    runsAway,
  ],
  "tool-that-must-pause": [agent(ASKS, CALL, `{ tool_choice: "any" }`) + COMPILED, [], pauses],
  "tool-that-leaves-for-the-parent": [
    agent(`() => new Command({ graph: Command.PARENT, goto: "b" })`, CALL) +
      graph(`.addNode("a", builder.compile(), { ends: ["b"] }).addNode("b", say("b")).addEdge(START, "a")`),
    [],
    logs("b"),
  ],
  "subgraph-that-pauses-on-a-longer-lap": [
    `const inner = new StateGraph(Annotation.Root({ text: Annotation<string> }))
       .addNode("ask", async () => ({ text: await Promise.resolve("Go on?").then(interrupt) })).addEdge(START, "ask").compile();
     ${graph(
       `.addNode("a", () => ({})).addNode("b", inner).addEdge(START, "a").addEdge("b", "a")
        .addConditionalEdges("a", (s) => (s.text ? "a" : "b"))`,
       "S",
       SAVED,
     )}`,
    [],
    pauses,
  ],
};

const counted = (node: string, state = "S", test = "s.tries >= 3") =>
  graph(`.addNode("a", ${node}).addEdge(START, "a").addConditionalEdges("a", (s) => (${test} ? END : "a"))`, state);
const reducing = (reducer: string) =>
  `Annotation.Root({ tries: Annotation<number>({ reducer: ${reducer}, default: () => 0 }) })`;
const [OR, MAX] = [reducing("(last, next) => next || last || 0"), reducing("(a, b) => Math.max(a, b)")];
const SPAN = `const tracer = Reflect.get({ it: { startActiveSpan: (_, work) => work({ end() {} }) } }, "it");`;
const inSpan = (tries: string) =>
  SPAN + counted(`(s) => tracer.startActiveSpan("a", async (span) => { span.end(); return { tries: ${tries} }; })`);
const traced = (tries: string) =>
  `import { traceable } from "langsmith/traceable"; ${counted(`traceable(async (s) => ({ tries: ${tries} }))`)}`;
const numbered = (field: string) => `Annotation.Root({ ${field}: Annotation<number> })`;
const IDLE = ["warning unbounded-loop"];
const BROKEN = ["error unbounded-loop"];
const NOTE = ["info unbounded-loop"];
const ends = gives({ tries: 3 });

const limits: Record<string, Case> = {
  "kept-through-or": [counted("(s) => ({ tries: s.tries ?? 0 })", OR), BROKEN, runsAway],
  "counted-through-or": [counted("(s) => ({ tries: (s.tries ?? 0) + 1 })", OR), [], ends],
  "kept-through-max": [counted("(s) => ({ tries: s.tries })", MAX), BROKEN, runsAway],
  "kept-through-a-reducer-that-counts": [
    counted("(s) => ({ tries: s.tries })", reducing("(last) => last + 1")),
    [],
    ends,
  ],
  "kept-in-a-span": [inSpan("s.tries"), BROKEN, runsAway],
  "counted-in-a-span": [inSpan("s.tries + 1"), [], ends],
  "kept-in-a-traceable": [traced("s.tries"), BROKEN, runsAway],
  "counted-in-a-traceable": [traced("s.tries + 1"), [], ends],
  "injected-node-that-forgets": [injected("passesMade", "forgetful"), ["warning unbounded-loop"], runsAway],
  "injected-node-that-counts": [injected("callsMade", "mindful"), NOTE, gives({ callsMade: 3 })],
  "injected-node-that-counts-by-a-key": [injected("asksMade", "keyed"), NOTE, gives({ asksMade: 3 })],
  "kept-with-no-default": [
    counted("(s) => ({ searches: s.searches ?? 0 })", numbered("searches"), "s.searches >= 3"),
    IDLE,
    runsAway,
  ],
  "counted-with-no-default": [
    counted("(s) => ({ looks: (s.looks ?? 0) + 1 })", numbered("looks"), "s.looks >= 3"),
    [],
    gives({ looks: 3 }),
  ],
  "score-that-the-caller-gives": [
    counted("(s) => ({ ...s })", numbered("merit"), "s.merit >= 3"),
    NOTE,
    gives({ merit: 4 }, { merit: 4 }),
  ],
  "kept-with-a-limit-of-one": [counted("(s) => ({ tries: s.tries })", "S", "s.tries >= 1"), BROKEN, runsAway],
  "kept-with-a-limit-past-one": [counted("(s) => ({ tries: s.tries })", "S", "s.tries > 1"), BROKEN, runsAway],
  "counted-with-a-limit-past-one": [
    counted("(s) => ({ tries: s.tries + 1 })", "S", "s.tries > 1"),
    [],
    gives({ tries: 2 }),
  ],
  "kept-as-its-caller-starts-it": [
    counted("(s) => ({ tries: s.tries })", numbered("tries"), "!(s.tries < 3)"),
    BROKEN,
    throws(/Recursion limit/, { tries: 0 }),
  ],
  "counted-with-a-limit-of-one": [
    counted("(s) => ({ tries: s.tries + 1 })", "S", "s.tries >= 1"),
    [],
    gives({ tries: 1 }),
  ],
  "idle-beside-another-test": [
    counted(
      `(s) => ({ messages: JSON.parse("[]") })`,
      `Annotation.Root({ ...MessagesAnnotation.spec, draftsSeen: Annotation<number>({ reducer: (_, next) => next, default: () => 0 }) })`,
      "s.draftsSeen >= 3 || s.messages.length > 5",
    ),
    ["warning unbounded-loop"],
    runsAway,
  ],
};

const UNSTARTED = `Annotation.Root({ seen: Annotation<number>, text: Annotation<string> })`;
const COUNT = `.addNode("count", (s) => ({ seen: s.seen + 1 }))`;
const twoSteps = (first: string) =>
  `.addNode("first", ${first})${COUNT}.addEdge(START, "first").addEdge("first", "count")`;
const sent = (node: string) =>
  graph(`.addNode("a", ${node}).addConditionalEdges(START, () => new Send("a", { text: "sent" }), ["a"])`);
const leavesUnset = async (run: any) => expect((await run.invoke({ text: "given" })).pick).toBeUndefined();

const state: Record<string, Case> = {
  "counter-that-is-only-handed-on": [
    graph(twoSteps("(s) => ({ ...s })"), UNSTARTED),
    ["warning read-before-write"],
    gives({ seen: NaN }),
  ],
  "counter-that-is-started": [graph(twoSteps("(s) => ({ ...s, seen: 0 })"), UNSTARTED), [], gives({ seen: 1 })],
  "assigned-to-a-payload": [sent(`(s) => { s.pick = s.text; return {}; }`), ["warning state-mutation"], leavesUnset],
  "assigned-to-a-payload-and-returned": [
    sent(`(s) => { s.pick = s.text; return { pick: s.pick }; }`),
    [],
    gives({ pick: "sent" }),
  ],
  "assigned-to-a-payload-and-used": [sent(`(s) => { s.pick = s.text; return { log: [s.pick] }; }`), [], logs("sent")],
  "misspelt-in-one-of-two-ways-in": [
    graph(`.addNode("a", (s) => { const word = s.pick; return { log: [word ? word : "none"] }; }).addNode("b", () => ({}))
      .addEdge("b", "a").addConditionalEdges(START, (s) => (s.text ? "b" : new Send("a", { pikc: "x" })), ["a", "b"])`),
    ["warning send-payload"],
    logs("none"),
  ],
};

/** A node that hands its state to a function with more steps than a helper is given. */
const handedOn = (tries: string) =>
  `async function work(s) { let sum = 0; ${"sum = 1 + 2 + 3 + 4;".repeat(3000)} return { tries: ${tries} }; }
   ${counted("async (s) => { return await work(s); }")}`;
limits["kept-by-a-long-delegate"] = [handedOn("s.tries"), BROKEN, runsAway];
limits["counted-by-a-long-delegate"] = [handedOn("s.tries + 1"), [], ends];

const injectedField = `
  const inject = (target, key) => void (target[key] = { find: () => say("a") });
  class Base { @inject context: any; node() { const all = this.context.find(); if (!all) throw new Error("none"); return all; } }
  class Flow extends Base { build() { return new StateGraph(S).addNode("a", this.node()).addEdge(START, "a").addEdge("a", "a").compile(); } }`;
const named = (target: string) =>
  `const names = JSON.parse('["helper", "step2"]');
   const builder = new StateGraph(Annotation.Root({ seen: Annotation<number> })).addNode("planner", () => ({})).addNode("step1", () => ({}));
   for (const name of names) builder.addNode(name, () => ({}));
   export const graph = builder.addEdge(START, "${target}").compile();`;

test("a graph is checked as far as it is known", async () => {
  const { findings } = await audited({
    injectedField,
    slip: named("plannerr"),
    other: named("helper"),
    numbered: named("step2"),
    counts: named("planner").replace("() => ({})", "(s) => ({ seen: s.seen + 1 })"),
  });
  const codes = (name: string) => findings(name).map(({ code }) => code);
  expect(codes("injectedField")).toEqual(["no-exit"]);
  expect(codes("slip")).toEqual(["not-static", "unknown-node"]);
  expect([codes("other"), codes("numbered")]).toEqual([["not-static"], ["not-static"]]);
  expect(codes("counts").sort()).toEqual(["not-static", "read-before-write"]);
});

const registered = (name: string, node: string) => `import { add } from "./container.js"; add("${name}", ${node});`;
await testCases(
  { ...exits, ...limits, ...state },
  {
    container: `const all = (globalThis.nodes ??= {});
      export const add = (name, node) => Reflect.set(all, name, node);
      export const find = (name) => Reflect.get(all, name);`,
    forgetful: registered("forgetful", "(s) => ({ passesMade: s.passesMade })"),
    mindful: registered("mindful", "(s) => ({ callsMade: s.callsMade + 1 })"),
    keyed: `const key = "asksMade"; ${registered("keyed", "(s) => ({ [key]: s[key] + 1 })")}`,
  },
);
