// Correct programs that look like faults. Each gets a note or nothing, and its faulty twin keeps the finding.
import { expect, test } from "vitest";
import { audit } from "graphc/compiler";
import { makeProject } from "../support/project.js";
import { gives, graph, logs, testCases, thread, throws, type Case } from "./cases.js";

const first = (fn: string) => `.addNode("a", ${fn}).addEdge(START, "a")`;
const then = (fn: string) => `.addNode("b", ${fn}).addEdge("a", "b")`;
const state = (more: string) => `Annotation.Root({ ...S.spec, ${more} })`;
const last = (initial: string) => `Annotation({ reducer: (_, next) => next, default: () => ${initial} })`;
const sends = (fn: string, router: string) => `.addNode("w", ${fn}).addConditionalEdges(START, ${router}, ["w"])`;
const each = (payload = "{ item }") => `(s) => s.pick.split("").map((item) => new Send("w", ${payload}))`;
const PLAN = state("plan: Annotation<{ done?: boolean }>");
const META = state("meta: Annotation<any>({ reducer: (a, b) => ({ ...a, ...b }), default: () => ({}) })");
const KINDS = `() => ["x", "y"].map((kind) => new Send("w", { kind }))`;
const XY = { pick: "xy" };
const CLASH = /can only receive one value per step/;
const UNEVEN = `.addNode("x", () => ({ text: "x" })).addNode("y", () => ({})).addNode("z", () => ({ pick: "z" }))
  .addEdge(START, "x").addEdge(START, "y").addEdge("y", "z")`;
const JOIN = (
  test: string,
) => `.addNode("x", say("x")).addNode("v", () => ({})).addNode("y", say("y")).addNode("j", say("j"))
  .addEdge(START, "x").addEdge(START, "v").addConditionalEdges("v", (s) => (${test} ? END : "y")).addEdge(["x", "y"], "j")`;
const NAMES = `const NAMES = { a: "a", later: "summary" } as const;`;
const switched = (type: string) =>
  graph(
    `.addNode("a", say("a")).addConditionalEdges(START, (s) => { switch (s.kind) { case "a": return "a"; default: return END; } }, ["a"])`,
    state(`kind: Annotation<${type}>`),
  );

const cases: Record<string, Case> = {
  "change-inside": [
    graph(first(`(s) => { s.plan.done = true; return {}; }`) + then(`(s) => ({ text: String(s.plan.done) })`), PLAN),
    ["info state-mutation"],
    gives({ text: "true" }, { plan: {} }),
  ],
  "change-for-the-node-itself": [
    graph(first(`(s) => { s.text = s.text.trim(); return { log: [s.text] }; }`)),
    ["info state-mutation"],
    logs("x", { text: " x " }),
  ],
  "change-that-a-later-node-misses": [
    graph(first(`(s) => { s.text = "new"; return { log: [s.text] }; }`) + then(`(s) => ({ log: [s.text] })`)),
    ["warning state-mutation"],
    logs("new old", { text: "old" }),
  ],
  "count-in-place": [
    graph(first(`(s) => { s.tries++; return { log: [String(s.tries)] }; }`)),
    ["warning state-mutation"],
    gives({ tries: 0 }),
  ],
  "prompt-left-in-messages": [
    graph(
      first(`(s) => { s.messages.push({ role: "system", content: "Be brief." }); return {}; }`),
      "MessagesAnnotation",
    ),
    ["warning state-mutation"],
    async (run) => expect((await run.invoke({ messages: ["hi"] })).messages).toHaveLength(2),
  ],
  "change-in-a-routers-own-view": [
    graph(
      `${first(`() => ({ meta: { seen: true } })`)}.addNode("b", (s) => ({ text: String(s.meta.why) }))
       .addConditionalEdges("a", (s) => { s.meta.why = "stuck"; return "b"; })`,
      META,
    ),
    ["warning state-mutation"],
    gives({ text: "undefined" }),
  ],
  "change-for-a-payload": [
    graph(sends(`(t) => ({ log: [t.text] })`, `(s) => { s.text = "x"; return [new Send("w", s)]; }`)),
    ["info state-mutation"],
    logs("x"),
  ],
  "change-returned-by-a-handler": [
    graph(
      first(
        `() => { if (Date.now()) throw new Error("no"); return {}; }, { errorHandler: (s) => { s.text = "x"; return { text: s.text }; } }`,
      ),
    ),
    [],
    gives({ text: "x" }),
  ],
  "reducer-that-pushes-once": [
    graph(
      `${first(`say("a")`)}.addConditionalEdges("a", () => END)`,
      `Annotation.Root({ log: Annotation<string[]>({ reducer: (a, b) => { for (const x of b) if (!a.includes(x)) a.push(x); return a; }, default: () => [] }) })`,
    ),
    [],
    logs("a"),
  ],
  "echo-of-nothing": [
    `${graph(first(`(s) => ({ ...s, text: "x" })`), `Annotation.Root({ spare: list(), text: Annotation<string> })`)}
     export const start = () => graph.invoke({ spare: [] });`,
    ["info state-echo"],
    gives({ spare: [] }, { spare: [] }),
  ],
  "task-guards-its-payload": [
    graph(sends(`(t) => (t.item ? { log: [t.item] } : { text: "missing" })`, each())),
    ["info write-conflict"],
    logs("x y", XY),
  ],
  "task-of-each-kind": [
    graph(sends(`(t) => (t.kind === "x" ? { text: "x" } : { pick: "y" })`, KINDS)),
    ["info write-conflict"],
    gives({ text: "x", pick: "y" }),
  ],
  "tasks-of-one-kind": [
    graph(sends(`(t) => (t.kind === "z" ? { pick: "z" } : { text: t.kind })`, KINDS)),
    ["warning write-conflict"],
    throws(CLASH),
  ],
  "list-picks-nodes": [
    graph(
      `.addNode("x", () => ({ text: "x" })).addNode("y", say("y"))
       .addConditionalEdges(START, (s) => s.pick.split("").map((name) => new Send(name as "x" | "y", s)), ["x", "y"])`,
    ),
    ["info write-conflict"],
    gives({ text: "x", log: ["y"] }, XY),
  ],
  "remark-beside-results": [
    graph(sends(`(t) => ({ log: [t.item], remark: "did " + t.item })`, each()), state(`remark: ${last('""')}`)),
    ["info write-conflict"],
    logs("x y", XY),
  ],
  "payload-handed-back": [
    graph(sends(`(t) => ({ log: [t.item], item: t.item })`, each())),
    ["info unknown-field"],
    logs("x y", XY),
  ],
  "nodes-for-cases-of-their-own": [
    graph(
      ["x", "y"]
        .map(
          (one) =>
            `.addNode("${one}", (s) => (s.pick.startsWith("${one}") ? { text: "${one}" } : {})).addEdge(START, "${one}")`,
        )
        .join(""),
    ),
    ["info write-conflict"],
    gives({ text: "x" }, XY),
  ],
  "nodes-that-both-fail": [
    graph(
      ["x", "y"]
        .map(
          (one) =>
            `.addNode("${one}", (s) => { try { JSON.parse(s.pick); return {}; } catch { return { text: "bad" }; } }).addEdge(START, "${one}")`,
        )
        .join(""),
    ),
    ["warning write-conflict"],
    throws(CLASH, XY),
  ],
  "option-of-a-payload": [
    graph(sends(`(t) => ({ log: [JSON.parse(t.item, t.reviver)] })`, each())),
    ["info send-payload"],
    gives({ log: [1] }, { pick: "1" }),
  ],
  "key-behind-an-unsent-flag": [
    graph(sends(`(t) => ({ log: [t.again ? t.text.trim() : t.item] })`, each())),
    [],
    logs("x y", XY),
  ],
  "empty-where-it-is-empty": [
    graph(
      first(`say("a")`) + then(`(s) => { if (s.log.length === 0) return { log: [] }; return { text: s.log.join() }; }`),
    ),
    ["info no-op-write"],
    gives({ text: "a" }),
  ],
  "worker-that-brings-nothing": [
    graph(`${first(`say("a")`) + then(`() => ({ log: [] })`)}.addNode("c", say("c")).addEdge("a", "c")`),
    ["info no-op-write"],
    logs("a c"),
  ],
  "empty-list-before-a-worker": [
    graph(`${first(`say("a")`) + then(`() => ({ log: [] })`)}.addNode("c", say("c")).addEdge("b", "c")`),
    ["warning no-op-write"],
    logs("a c"),
  ],
  "empty-record": [
    graph(first(`() => ({ meta: { seen: true } })`) + then(`() => ({ meta: {} })`), META),
    ["info no-op-write"],
    gives({ meta: { seen: true } }),
  ],
  "waits-by-running-again": [
    graph(
      `${UNEVEN}.addNode("j", (s) => (s.text && s.pick ? { log: ["j"] } : {})).addEdge("x", "j").addEdge("z", "j")`,
    ),
    ["info runs-twice"],
    logs("j"),
  ],
  "last-branch-goes-on": [
    `const ready = (s) => (s.text?.length && s.pick?.length ? "j" : END);
     ${graph(`${UNEVEN}.addNode("j", say("j")).addConditionalEdges("x", ready).addConditionalEdges("z", ready)`)}`,
    ["info runs-twice"],
    logs("j"),
  ],
  "join-given-up": [graph(JOIN(`s.pick === "abort"`)), ["info starved-join"], logs("x", { pick: "abort" })],
  "join-of-alternatives": [
    graph(
      `.addNode("x", say("x")).addNode("y", say("y")).addNode("j", say("j"))
       .addConditionalEdges(START, (s) => s.pick, ["x", "y"]).addConditionalEdges("x", () => END, [END]).addEdge(["x", "y"], "j")`,
    ),
    ["error starved-join"],
    logs("x", { pick: "x" }),
  ],
  "join-after-a-list-in-a-channel": [
    graph(
      `.addNode("x", say("x")).addNode("y", say("y")).addNode("j", say("j"))
       .addConditionalEdges(START, (s) => s.targets, ["x", "y"]).addEdge(["x", "y"], "j")`,
      state("targets: Annotation<any>"),
    ),
    [],
    logs("x y j", { targets: ["x", "y"] }),
  ],
  "join-in-a-line-that-gives-up": [
    graph(
      `${first(`say("a")`)}.addNode("b", say("b")).addNode("j", say("j"))
       .addConditionalEdges("a", (s) => (s.pick === "abort" ? END : "b")).addEdge(["a", "b"], "j")`,
    ),
    ["warning starved-join"],
    logs("a", { pick: "abort" }),
  ],
  "index-that-stands": [
    graph(
      `${first(`(s) => ({ itemIndex: s.itemIndex })`)}.addConditionalEdges("a", (s) => (s.itemIndex < s.log.length ? "a" : END))`,
      state(`itemIndex: ${last("0")}`),
    ),
    ["error unbounded-loop"],
    throws(/Recursion limit/, { log: ["x"] }),
  ],
  "join-of-an-optional-branch": [
    graph(JOIN(`s.pick === "short"`)),
    ["warning starved-join"],
    logs("x", { pick: "short" }),
  ],
  "goto-before-a-deferred-node": [
    graph(
      `${first(`() => new Command({ goto: "c" }), { ends: ["c"] }`)}.addNode("c", say("c")).addNode("b", say("b"), { defer: true }).addEdge("a", "b")`,
    ),
    ["info goto-and-edge"],
    logs("c b"),
  ],
  "name-from-a-table": [
    NAMES +
      graph(
        `.addNode("r", (s) => new Command({ goto: NAMES[s.kind] }), { ends: [NAMES.a] }).addNode(NAMES.a, say("a")).addEdge(START, "r")`,
        state("kind: Annotation<keyof typeof NAMES>"),
      ),
    ["info unknown-node"],
    logs("a", { kind: "a" }),
  ],
  "default-after-all-cases": [switched(`"a"`), ["info route-mismatch"], logs("a", { kind: "a" })],
  "default-for-other-cases": [
    switched(`"a" | "b"`),
    ["error route-mismatch"],
    throws(/unknown or null destination/, { kind: "b" }),
  ],
  "end-as-a-word": [
    graph(`${first(`say("a")`)}.addConditionalEdges("a", () => "end")`),
    ["info unknown-node"],
    logs("a"),
  ],
  "guard-against-no-state": [
    graph(first(`(s: any) => (!s || typeof s !== "object" ? { problem: "no state" } : { log: ["a"] })`)),
    [],
    logs("a"),
  ],
  "lap-back-into-one-branch": [
    graph(
      `.addNode("x", say("x")).addNode("y", say("y")).addNode("j", (s) => ({ tries: s.tries + 1 })).addEdge(START, "x").addEdge(START, "y")
       .addEdge("x", "j").addEdge("y", "j").addConditionalEdges("j", (s) => (s.tries < 2 ? "y" : END))`,
    ),
    [],
    logs("x y y"),
  ],
  "handler-in-a-path-map": [
    graph(
      `${first(`say("a"), { errorHandler: () => ({}) }`)}.addConditionalEdges("a", () => "done", { done: END, drawn: "__error_handler__a" })`,
    ),
    [],
    logs("a"),
  ],
  "state-under-its-own-name": [
    graph(first(`(state) => ({ state })`)),
    ["info unknown-field"],
    gives({ text: "x" }, { text: "x" }),
  ],
  "echo-where-it-is-empty": [
    graph(first(`say("a")`) + then(`(s) => { if (!s.log.length) return s; return {}; }`)),
    ["info state-echo"],
    logs("a"),
  ],
  "echo-taken-out": [
    graph(
      first(`say("a")`) +
        then(`(s) => { const all = [...s.log, "b"]; return { log: all.filter((one) => !s.log.includes(one)) }; }`),
    ),
    ["info state-echo"],
    logs("a b"),
  ],
  "echo-dropped-by-a-wrapper": [
    `const changes = (fn) => (s) => { const out = fn(s); if (out.log === s.log) delete out.log; return out; };
     ${graph(first(`say("a")`) + then(`changes((s) => ({ ...s, text: "b" }))`))}`,
    ["info state-echo"],
    logs("a"),
  ],
  "echo-with-a-mark": [
    graph(
      first(`say("a")`) + then(`(s) => ({ log: ["reset", ...s.log] })`),
      `Annotation.Root({ log: Annotation<string[]>({ reducer: (a, b) => (b[0] === "reset" ? b.slice(1) : a.concat(b)), default: () => [] }) })`,
    ),
    ["info state-echo"],
    logs("a"),
  ],
  "key-for-another-caller": [
    `const search = () => ({ text: "found", hits: 3 });
     export function count() { const result = search(); return result.hits; }
     ${graph(first("search"))}`,
    ["info unknown-field"],
    gives({ text: "found" }),
  ],
  "number-from-a-caller": [
    `${graph(first(`(s) => ({ page: s.page + 1 })`), state("page: Annotation<number>"))}
     export const next = (page: number) => graph.invoke({ page });`,
    ["info read-before-write"],
    gives({ page: 2 }, { page: 1 }),
  ],
  "number-counted-down": [
    graph(first(`(s) => ({ left: s.left - 1 })`), state("left: Annotation<number>")),
    ["info read-before-write"],
    gives({ left: 2 }, { left: 3 }),
  ],
  "join-that-waits-for-a-failure": [
    graph(JOIN(`s.pick !== "abort"`).replaceAll(`"y"`, `"reject"`)),
    ["warning starved-join"],
    logs("x"),
  ],
  "switched-off": [
    `const REVIEWS = false;
     ${graph(`${first(`say("a")`)}.addNode("b", say("b")).addConditionalEdges("a", () => (REVIEWS ? "b" : END), ["b", END])`)}`,
    ["info unreachable-node"],
    logs("a"),
  ],
  "started-by-a-caller": [
    `${graph(`${first(`say("a")`)}.addNode("undo", say("undo")).addConditionalEdges("a", () => END)`, "S", "{ checkpointer: new MemorySaver() }")}
     export const undo = (config) => graph.invoke(new Command({ goto: "undo" }), config);`,
    ["info unreachable-node"],
    async (run) => {
      const { Command } = await import("@langchain/langgraph");
      await run.invoke({}, thread);
      await logs("a undo", new Command({ goto: "undo" }))(run);
    },
  ],
  "rethrown-by-a-helper": [
    `function passOn(error) { if (error.name === "GraphInterrupt") throw error; }
     ${graph(first(`() => { try { return { text: interrupt("Go?") }; } catch (error) { passOn(error); return {}; } }`), "S", "{ checkpointer: new MemorySaver() }")}`,
    ["info caught-interrupt"],
    gives({ __interrupt__: [{ value: "Go?" }] }),
  ],
};

await testCases(cases);

const LOST = `import { Annotation, START, StateGraph } from "@langchain/langgraph";
export const graph = new StateGraph(Annotation.Root({ text: Annotation() }))
  .addNode("a", (s) => { s.text = "lost"; return {}; }).addEdge(START, "a").compile();`;

test("a change inside a value is a warning with a checkpointer that stores only what is written", async () => {
  const cwd = makeProject({
    "graph.ts": `import { Annotation, START, StateGraph } from "@langchain/langgraph";
      import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
      export const graph = new StateGraph(Annotation.Root({ plan: Annotation<{ done: boolean }>, done: Annotation<boolean> }))
        .addNode("a", (s) => { s.plan.done = true; return {}; }).addNode("b", (s) => ({ done: s.plan.done }))
        .addEdge(START, "a").addEdge("a", "b").compile({ checkpointer: PostgresSaver.fromConnString("") });`,
  });
  expect((await audit(".", { cwd })).diagnostics).toMatchObject([{ code: "state-mutation", severity: "warning" }]);
});

test("built files in a folder are skipped and listed, and are read if they are named", async () => {
  const cwd = makeProject({
    "src/graph.ts": LOST,
    "src/graph.js": `Object.defineProperty(exports, "__esModule", { value: true });\n${LOST}`,
    "bundle/app.mjs": `var __defProp = Object.defineProperty;\n${LOST}`,
    "bundle/large.js": LOST + "\n".repeat(1_000_000),
    "bundle/other.js": "var __defProp = Object.defineProperty;",
    "lib/graph.js": `${LOST}\n//# sourceMappingURL=graph.js.map`,
  });
  const { diagnostics, skipped } = await audit(".", { cwd });
  expect(diagnostics.map(({ file }) => file)).toEqual(["src/graph.ts"]);
  expect(skipped).toEqual(["bundle/app.mjs", "bundle/large.js", "lib/graph.js", "src/graph.js"]);
  await expect(audit("lib", { cwd })).rejects.toThrow("it skipped lib/graph.js as built output");
  expect((await audit("lib/graph.js", { cwd })).diagnostics).toMatchObject([{ code: "state-mutation" }]);
});

test("reads a node that uses the default of a dynamic import", async () => {
  const cwd = makeProject({
    "rates.json": "{}",
    "old.cjs": "module.exports = { rate: () => 1 };",
    "graph.ts": `import { Annotation, START, StateGraph } from "@langchain/langgraph";
      export const graph = new StateGraph(Annotation.Root({ text: Annotation() }))
        .addNode("a", async () => {
          const rates = await import("./rates.json");
          const old = await import("./old.cjs");
          return { text: rates.default.toString() + old.default.rate() };
        }).addEdge(START, "a").compile();`,
  });
  expect(await audit(".", { cwd })).toMatchObject({ diagnostics: [], graphs: [{ complete: true }] });
});

test("`found && { found }` is never `found` itself, even in a node with too many paths to keep apart", async () => {
  const many = (code: (at: number) => string) => Array.from({ length: 18 }, (_, at) => code(at)).join("\n");
  const cwd = makeProject({
    "graph.ts": `import { Annotation, START, StateGraph } from "@langchain/langgraph";
      import { ask } from "some-package";
      export const graph = new StateGraph(Annotation.Root({ found: Annotation() }))
        .addNode("a", async () => {
          ${many((at) => `const a${at} = await ask();`)}
          ${many((at) => `const b${at} = await ask();`)}
          ${many((at) => `if (a${at}) ask();`)}
          ${many((at) => `if (a${at} && b${at}) return {};`)}
          const found = (await ask()) ? { reason: 1 } : null;
          return { ...(found && { found }) };
        }).addEdge(START, "a").compile();`,
  });
  expect((await audit(".", { cwd })).diagnostics).toEqual([]);
});
