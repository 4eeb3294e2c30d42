// Faults that another path, a tool, a type or another fault could hide, and the programs that only look like them.
import { gives, graph, logs, testCases, throws, type Case } from "./cases.js";

const first = (fn: string) => `.addNode("a", ${fn}).addEdge(START, "a")`;
const runsAway = (input = {}) => throws(/Recursion limit of 25/, input);
const BARE = "const B = Annotation.Root({ tries: Annotation<number> });";
const COUNTS = `const child = new StateGraph(B)${first("(s) => ({ tries: s.tries + 1 })")}.compile();`;
const agent = (tool: string, edge: string) => `
  import { AIMessage } from "@langchain/core/messages";
  import { tool } from "@langchain/core/tools";
  import { ToolNode } from "@langchain/langgraph/prebuilt";
  const M = Annotation.Root({ ...MessagesAnnotation.spec, depth: Annotation<number>({ reducer: (_, next) => next, default: () => 0 }) });
  const look = tool(${tool}, { name: "look", schema: z.object({}) });
  const ask = () => ({ messages: [new AIMessage({ content: "", tool_calls: [{ name: "look", args: {}, id: crypto.randomUUID() }] })] });
  ${graph(`${first("ask")}.addNode("tools", new ToolNode([look])).addEdge("tools", "a")${edge}`, "M", "{ checkpointer: new MemorySaver() }")}`;
const LIMIT = `.addConditionalEdges("a", (s) => (s.depth >= 3 ? END : "tools"))`;

const cases: Record<string, Case> = {
  "change-returned-only-on-another-path": [
    graph(first(`(s) => { if (s.pick) return { text: "picked" }; s.text = "plain"; return {}; }`)),
    ["warning state-mutation"],
    gives({ text: "x" }, { text: "x" }),
  ],
  "change-returned-unless-it-throws": [
    graph(
      first(`(s) => { s.text = "new"; try { JSON.parse(s.pick); return { text: s.text }; } catch { return {}; } }`),
    ),
    [],
    gives({ text: "new" }, { pick: "1" }),
  ],
  "change-in-a-loop-and-returned": [
    graph(
      first(
        `(s) => { for (const row of s.rows) for (const key of Object.keys(row)) if (row[key]) row[key] = row[key].trim(); return { rows: s.rows }; }`,
      ),
      "Annotation.Root({ rows: Annotation<Record<string, string>[]> })",
    ),
    [],
    gives({ rows: [{ a: "x" }] }, { rows: [{ a: " x" }] }),
  ],
  "change-of-a-live-object": [
    `interface Screen { lines: string[]; draw: () => string }
     ${graph(first(`(s) => { s.screen.lines.push("hello"); return { text: s.screen.draw() }; }`), "Annotation.Root({ screen: Annotation<Screen>, text: Annotation<string> })")}`,
    [],
    (run) => {
      const lines: string[] = [];
      return gives({ text: "hello" }, { screen: { lines, draw: () => lines.join() } })(run);
    },
  ],
  "sorted-for-the-result": [
    graph(first(`(s) => ({ text: s.log.sort()[0] })`)),
    [],
    gives({ text: "a" }, { log: ["b", "a"] }),
  ],
  "optional-counter": [
    graph(first("(s) => ({ tries: s.tries! + 1 })"), "Annotation.Root({ tries: Annotation<number | undefined> })"),
    ["warning read-before-write"],
    gives({ tries: NaN }),
  ],
  "optional-counter-with-a-fallback": [
    graph(first("(s) => ({ tries: (s.tries ?? 0) + 1 })"), "z.object({ tries: z.number().optional() })"),
    [],
    gives({ tries: 1 }),
  ],
  "counter-that-no-parent-starts": [
    BARE + COUNTS + graph(first("child"), "B"),
    ["warning read-before-write"],
    gives({ tries: NaN }),
  ],
  "counter-that-the-parent-starts": [BARE + COUNTS + graph(first("child")), [], gives({ tries: 1 })],
  "no-exit-through-tools": [agent(`() => "seen"`, `.addEdge("a", "tools")`), ["error no-exit"], runsAway()],
  "tool-that-pauses": [
    agent(`() => interrupt("Look?")`, `.addEdge("a", "tools")`),
    [],
    gives({ __interrupt__: [{ value: "Look?" }] }),
  ],
  "counter-that-no-tool-moves": [agent(`() => "seen"`, LIMIT), ["error unbounded-loop"], runsAway()],
  "counter-that-a-tool-moves": [
    agent(`() => new Command({ update: { depth: 3 } })`, LIMIT),
    ["info unbounded-loop"],
    gives({ depth: 3 }),
  ],
  "conflict-after-a-goto-to-end": [
    graph(`${first("() => new Command({ goto: END })")}
      .addNode("b", () => ({ text: "b" })).addNode("c", () => ({ text: "c" })).addEdge("a", "b").addEdge("a", "c")`),
    ["error goto-and-edge", "error write-conflict"],
    throws(/one value per step/),
  ],
  "join-that-ends-a-loop": [
    graph(`${first(`say("a")`)}.addNode("b", say("b")).addNode("c", say("c"))
      .addConditionalEdges("a", (s) => (s.pick ? "b" : "c")).addEdge(["b", "c"], "a")`),
    ["error starved-join"],
    logs("a c"),
  ],
  "join-before-a-router-that-cannot-be-followed": [
    graph(`${first(`say("a")`)}.addNode("b", say("b")).addNode("c", say("c")).addNode("d", say("d"))
      .addConditionalEdges("a", (s) => (s.pick ? "b" : "c")).addEdge(["b", "c"], "d")
      .addConditionalEdges("d", (s) => JSON.parse(s.text), [END])`),
    ["warning starved-join"],
    logs("a c"),
  ],
  "goto-a-channel-with-a-wrong-type": [
    graph(
      `${first(`() => ({ back: "b" as "B" })`)}.addNode("b", say("b")).addEdge("a", "c")
       .addNode("c", (s) => new Command({ goto: s.back }), { ends: ["b"] })`,
      `Annotation.Root({ log: list(), back: Annotation<"A" | "B"> })`,
    ),
    [],
    logs("b"),
  ],
  "object-spread-into-itself": [
    `const kept: Record<string, any> = {};
     ${graph(first(`(s) => { let all = kept; all = { ...all, [s.pick]: () => "x" }; return { text: all[s.pick]() }; }`))}`,
    [],
    gives({ text: "x" }),
  ],
};

await testCases(cases);
