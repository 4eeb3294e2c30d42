// Echoes of a list that is empty, and labels of steps that are done. Each is a note, and its faulty twin keeps the finding.
import { expect } from "vitest";
import { gives, graph, logs, testCases, thread, throws, type Case } from "./cases.js";

const ECHO = `(s) => ({ ...s, text: "x" })`;
const chain = (a: string, b: string) => `.addNode("a", ${a}).addNode("b", ${b}).addEdge(START, "a").addEdge("a", "b")`;
const FIRST = chain(ECHO, `say("b")`);
const SAVED = "{ checkpointer: new MemorySaver() }";
const CHAT = "Annotation.Root({ messages: list(), text: Annotation<string> })";
const run = (code: string, input = "{}") => `${code}\nexport const start = (given, id) => graph.invoke(${input});`;
const NOTE = ["info state-echo"];
const ERROR = ["error state-echo"];

const STEPS = "Annotation.Root({ ...S.spec, error: Annotation<string> })";
const steps = (router: string, a: string, b: string) =>
  `const next = ${router};
   ${graph(
     `.addNode("a", ${a}).addNode("b", ${b}).addEdge(START, "a")
      .addConditionalEdges("a", next, ["b", END]).addConditionalEdges("b", next, [END])`,
     STEPS,
   )}`;
const DONE = ["info route-mismatch", "info route-mismatch"];

const cases: Record<string, Case> = {
  "left-out-by-the-caller": [run(graph(FIRST), `{ pick: given }`), NOTE, logs("b")],
  "given-by-the-caller": [run(graph(FIRST), `{ log: [given] }`), ERROR, logs("x x b", { log: ["x"] })],
  "given-in-a-constant": [
    `${graph(FIRST)}
     export function start(log) { const input = { log }; return graph.invoke(input); }`,
    ERROR,
    logs("x x b", { log: ["x"] }),
  ],
  "pushed-by-the-caller": [
    `${graph(FIRST)}
     export function start(word) { const input = { log: [] }; input.log.push(word); return graph.invoke(input); }`,
    ERROR,
    logs("x x b", { log: ["x"] }),
  ],
  "started-empty-by-a-helper": [
    run(`const initial = (pick) => ({ pick, log: [] });\n${graph(FIRST)}`, "initial(given)"),
    NOTE,
    logs("b", { log: [] }),
  ],
  "filled-by-a-helper": [
    run(`const initial = (pick) => ({ pick, log: [pick] });\n${graph(FIRST)}`, "initial(given)"),
    ERROR,
    logs("x x b", { log: ["x"] }),
  ],
  "same-key-in-other-objects": [
    run(
      `const initial = (pick) => ({ pick });
       export const reply = (result) => ({ log: result.log });
       export const job = (id) => ({ id, name: "job", log: [id] });
       ${graph(FIRST)}`,
      "initial(given)",
    ),
    NOTE,
    logs("b"),
  ],
  "run-by-a-service": [
    `${graph(chain(ECHO, ECHO), CHAT)}
     export const start = (service, input) => service.executeGraph(graph, input);`,
    [...NOTE, ...NOTE],
    gives({ messages: [] }),
  ],
  "messages-from-a-request": [
    run(graph(chain(`(s) => ({ messages: [...s.messages, "a"] })`, "() => ({})"), CHAT), "given.body"),
    ERROR,
    gives({ messages: ["x", "x", "a"] }, { messages: ["x"] }),
  ],
  "call-in-a-node-is-no-caller": [
    `const agent = { invoke: (_) => "x" };
     ${graph(chain(`(s) => ({ ...s, text: agent.invoke({ input: 1 }) })`, "() => ({})"), CHAT)}`,
    ERROR,
    gives({ messages: ["x", "x"] }, { messages: ["x"] }),
  ],
  "list-that-nothing-uses": [graph(chain(ECHO, "() => ({})")), NOTE, gives({ log: [] })],
  "filled-by-an-earlier-node": [run(graph(chain(`say("a")`, ECHO))), ERROR, logs("a a")],
  "filled-on-an-earlier-lap": [
    run(graph(`${FIRST}.addConditionalEdges("b", (s) => (s.log.length < 2 ? "a" : END))`)),
    ERROR,
    logs("b b b"),
  ],
  "filled-on-a-branch-beside": [
    run(graph(`${chain("() => ({})", ECHO)}.addNode("c", say("c")).addEdge(START, "c")`)),
    ERROR,
    logs("c c"),
  ],
  "filled-by-its-default": [
    run(
      graph(
        chain(ECHO, "() => ({})"),
        `Annotation.Root({ ...S.spec, log: Annotation<string[]>({ reducer: (a, b) => a.concat(b), default: () => ["x"] }) })`,
      ),
    ),
    ERROR,
    logs("x x"),
  ],
  "filled-by-an-earlier-turn": [
    run(graph(FIRST, "S", SAVED), `{}, { configurable: { thread_id: id } }`),
    ERROR,
    async (compiled) => {
      await compiled.invoke({}, thread);
      await logs("b b b")(compiled);
    },
  ],
  "sum-that-starts-at-zero": [
    run(
      graph(
        chain(`(s) => ({ cost: s.cost + 2 })`, "() => ({})"),
        `Annotation.Root({ cost: Annotation<number>({ reducer: (a, b) => a + b, default: () => 0 }) })`,
      ),
      "{ cost: 0 }",
    ),
    NOTE,
    gives({ cost: 2 }, { cost: 0 }),
  ],
  "subgraph-handed-no-messages": [
    run(
      `const Chat = ${CHAT};
       const inner = new StateGraph(Chat).addNode("i", () => ({ messages: ["i"] })).addEdge(START, "i").compile();
       ${graph(chain("inner", "() => ({})"), "Chat")}`,
      "{ text: given }",
    ),
    ["info subgraph-echo"],
    gives({ messages: ["i"] }),
  ],
  "steps-in-a-set": [
    steps(
      `(s) => { const done = new Set(s.log); if (!done.has("a")) return "a"; return done.has("b") ? END : "b"; }`,
      `say("a")`,
      `say("b")`,
    ),
    DONE,
    logs("a b"),
  ],
  "steps-by-their-results": [
    steps(
      `({ text, pick }) => (!text ? "a" : !pick ? "b" : END)`,
      `() => ({ text: String(Date.now()) })`,
      `() => ({ pick: "b" })`,
    ),
    DONE,
    gives({ pick: "b" }),
  ],
  "step-tried-again": [
    steps(`(s) => (s.error ? "a" : !s.pick ? "b" : END)`, `(s) => ({ error: s.text })`, `() => ({ pick: "b" })`),
    ["error route-mismatch", "error route-mismatch"],
    throws(/unknown or null/, { text: "bad" }),
  ],
  "failure-only-in-a-comment": [
    graph(`.addNode("x", say("x")).addNode("v", () => ({})).addNode("y", say("y")).addNode("j", say("j"))
      .addEdge(START, "x").addEdge(START, "v").addEdge(["x", "y"], "j")
      .addConditionalEdges("v", (s) => { /* A quick run is no error. */ return s.pick ? END : "y"; })`),
    ["warning starved-join"],
    logs("x", { pick: "quick" }),
  ],
};

await testCases(cases);

// What is said of threads holds for a whole project, so this one stands alone.
await testCases({
  "thread-for-each-run": [
    run(graph(FIRST, "S", SAVED), `{ log: [] }, { configurable: { thread_id: crypto.randomUUID() } }`),
    NOTE,
    async (compiled) => expect((await compiled.invoke({ log: [] }, thread)).log).toEqual(["b"]),
  ],
});
