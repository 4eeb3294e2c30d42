// Routers that go by what a node has left in a channel.
import { expect, test } from "vitest";
import { gives, graph, logs, testCases, thread, throws, type Case } from "./cases.js";

const RELAY = "(s) => s.pick";
const routed = (node: string, router = RELAY, map = `, ["b", "c"]`) =>
  `.addNode("a", ${node}).addEdge(START, "a").addNode("b", say("b")).addNode("c", say("c")).addConditionalEdges("a", ${router}${map})`;
const PICK = `s.text === "b" ? "b" : s.text === "c" ? "c" : "split"`;
const THREE = `(s) => ({ pick: ${PICK} })`;
const MISMATCH = ["error route-mismatch"];
const fails = throws(/unknown or null/);
const WITH_PLAN = `Annotation.Root({ ...S.spec, plan: Annotation<any> })`;
const ZOD = `z.object({ text: z.string().optional(), pick: z.string().optional(), log: z.array(z.string()).optional() })`;

const inner = (node: string, more = "") =>
  `new StateGraph(Annotation.Root({ text: Annotation<string>, pick: Annotation<string> }))
     .addNode("choose", ${node}).addEdge(START, "choose")${more}.compile()`;
const THEN = (node: string) => `.addNode("then", ${node}).addEdge("choose", "then")`;

const labels: Record<string, Case> = {
  "label-from-a-subgraph": [graph(routed(inner(THREE, THEN("() => ({})")))), MISMATCH, fails],
  "label-that-a-subgraph-puts-right": [
    graph(routed(inner(THREE, THEN(`(s) => ({ pick: s.pick === "c" ? "c" : "b" })`)))),
    [],
    logs("b"),
  ],
  "label-that-a-subgraph-turns-back": [
    graph(
      routed(
        inner(
          THREE,
          `.addNode("mend", () => ({ pick: "b" })).addConditionalEdges("choose", (s) => (s.pick === "split" ? "mend" : END))`,
        ),
      ),
    ),
    [],
    logs("b"),
  ],
  "node-that-a-subgraph-never-selects": [
    graph(routed(inner(`() => ({ pick: "b" })`))),
    ["warning unreachable-node"],
    logs("b", { pick: "c" }),
  ],
  "node-that-the-caller-selects-through-a-subgraph": [
    graph(routed(inner(`(s) => (s.text ? { pick: "b" } : {})`))),
    [],
    logs("c", { pick: "c" }),
  ],
  "label-through-an-awaited-helper": [
    `const next = async (s) => s.pick; ${graph(routed(THREE, "async (s) => await next(s)"))}`,
    MISMATCH,
    fails,
  ],
  "label-from-an-awaited-helper": [
    `async function decide(s) { return ${PICK}; } ${graph(routed("async (s) => ({ pick: await decide(s) })"))}`,
    MISMATCH,
    fails,
  ],
  "label-that-an-awaited-helper-turns": [
    `const next = async (s) => (s.pick === "split" ? "b" : s.pick); ${graph(routed(THREE, "async (s) => await next(s)"))}`,
    [],
    logs("b"),
  ],
  "labels-beside-a-null": [
    graph(
      routed(`(s) => ({ pick: s.text ? (s.text === "b" ? "b" : "c") : null })`, `(s) => s.pick ?? "b"`, ""),
      `Annotation.Root({ ...S.spec, pick: Annotation({ reducer: (_, next) => next }) })`,
    ),
    [],
    logs("b"),
  ],
  "label-in-a-channel": [graph(routed(THREE)), MISMATCH, fails],
  "label-in-zod": [graph(routed(THREE, `({ pick }) => pick || "b"`, `, { b: "b", c: "c" }`), ZOD), MISMATCH, fails],
  "label-of-a-class": [
    `class Desk {
       decide(s) { return ${PICK}; }
       ask = async (s) => ({ pick: this.decide(s) });
       route(s) { const { pick } = s; if (s.tries > 3) return "c"; return pick; }
     }
     const desk = new Desk();
     ${graph(routed("desk.ask", "(s) => desk.route(s)"))}`,
    MISMATCH,
    fails,
  ],
  "label-through-a-reducer": [
    graph(
      routed(THREE),
      `{ channels: { log: null, text: null, pick: { value: (a, b) => b || a, default: () => "" } } }`,
    ),
    MISMATCH,
    fails,
  ],
  "label-under-a-key": [
    graph(routed(`(s) => ({ plan: { next: ${PICK} } })`, `(s) => s.plan?.next ?? "b"`), WITH_PLAN),
    MISMATCH,
    fails,
  ],
  "label-from-an-earlier-node": [
    graph(
      routed(`say("a")`).replace(`addEdge(START, "a")`, `addNode("z", ${THREE}).addEdge(START, "z").addEdge("z", "a")`),
    ),
    MISMATCH,
    fails,
  ],
  "label-past-a-test-of-the-same-channel": [
    `const orShort = (pick) => pick ?? "b";
     ${graph(routed(THREE, `(s) => (s.text?.endsWith("!") ? "c" : orShort(s.pick))`))}`,
    ["warning route-mismatch"],
    fails,
  ],
  "label-with-no-map": [
    graph(routed(THREE, RELAY, "")),
    ["error unknown-node"],
    async (run) => expect((await run.invoke({})).log).toEqual([]),
  ],
  "label-that-is-turned": [graph(routed(THREE, `(s) => (s.pick === "split" ? "b" : s.pick)`)), [], logs("b")],
  "label-that-is-screened": [
    graph(routed(THREE, `(s) => (new Set(["b", "c"]).has(s.pick) ? s.pick : "b")`)),
    [],
    logs("b"),
  ],
  "key-that-is-screened": [
    graph(
      routed(`(s) => ({ plan: { next: ${PICK} } })`, `(s) => (s.plan.next === "split" ? "b" : s.plan.next)`),
      WITH_PLAN,
    ),
    [],
    logs("b"),
  ],
  "label-beside-a-flag": [
    graph(
      routed(
        `(s) => (s.text ? { pick: s.text === "b" ? "b" : "c" } : { pick: "split", tries: 9 })`,
        `(s) => (s.tries > 3 ? "b" : s.pick)`,
      ),
    ),
    [],
    logs("b"),
  ],
  "label-beside-an-error": [
    graph(
      routed(
        `(s) => { try { return { pick: JSON.parse(s.text) ? "b" : "c" }; } catch (error) { return { pick: "failed", plan: String(error) }; } }`,
        `(s) => (s.plan ? "b" : s.pick)`,
      ),
      WITH_PLAN,
    ),
    [],
    logs("b"),
  ],
  "label-by-the-same-test": [
    graph(
      routed(`(s) => ({ pick: s.tries < 1 ? "split" : s.text ? "b" : "c" })`, `(s) => (s.tries < 1 ? "b" : s.pick)`),
    ),
    [],
    logs("b"),
  ],
  "label-by-the-flag-beside-it": [
    graph(
      routed(
        `(s) => { const bad = JSON.parse("true"); return { plan: bad, pick: bad ? "split" : s.text ? "b" : "c" }; }`,
        `(s) => (s.plan ? "b" : s.pick)`,
      ),
      WITH_PLAN,
    ),
    [],
    logs("b"),
  ],
  "label-that-a-package-screens": [
    `import { inspect } from "node:util";\n${graph(routed(THREE, `(s) => (inspect(s).includes("split") ? "b" : s.pick)`))}`,
    [],
    logs("b"),
  ],
  "label-for-another-router": [
    graph(
      `.addNode("a", () => ({ pick: "on" })).addNode("b", () => ({ pick: "done", log: ["b"] })).addEdge(START, "a")
       .addConditionalEdges("a", ${RELAY}, { on: "b" }).addConditionalEdges("b", ${RELAY}, { done: END })`,
    ),
    [],
    logs("b"),
  ],
  "function-of-two-nodes": [
    `const step = (s) => ({ pick: s.pick === "b" ? END : "b", log: ["step"] });
     ${graph(`.addNode("a", step).addNode("b", step).addEdge(START, "a").addConditionalEdges("a", ${RELAY}, ["b"]).addConditionalEdges("b", ${RELAY}, [END])`)}`,
    [],
    logs("step step"),
  ],
};

const ONLY_B = `() => ({ pick: "b" })`;
const LOST = ["warning unreachable-node"];
const ignoresTheCaller = logs("b", { pick: "c", text: "c" });

const selections: Record<string, Case> = {
  "never-written": [graph(routed(ONLY_B)), LOST, ignoresTheCaller],
  "never-written-in-zod": [graph(routed(ONLY_B), ZOD), LOST, ignoresTheCaller],
  "never-a-case": [
    graph(routed(ONLY_B, `(s) => { switch (s.pick) { case "c": return "c"; default: return "b"; } }`, "")),
    LOST,
    ignoresTheCaller,
  ],
  "never-of-an-enum": [
    `import { choose, Next } from "./helpers.js";
     ${graph(routed("choose", RELAY, `, { [Next.Short]: "b", [Next.Long]: "c", [Next.Stop]: END }`))}`,
    LOST,
    ignoresTheCaller,
  ],
  "never-under-a-key": [
    graph(routed(`() => ({ plan: { next: "b" } })`, `(s) => s.plan.next`), WITH_PLAN),
    LOST,
    ignoresTheCaller,
  ],
  "never-by-an-earlier-node": [
    graph(
      routed(`() => ({})`).replace(
        `addEdge(START, "a")`,
        `addNode("z", ${ONLY_B}).addEdge(START, "z").addEdge("z", "a")`,
      ),
    ),
    LOST,
    ignoresTheCaller,
  ],
  "never-written-with-a-breakpoint-elsewhere": [
    graph(
      `${routed(`() => ({ plan: "b" })`, "(s) => s.plan")}.addNode("d", say("d")).addEdge("b", "d")`,
      WITH_PLAN,
      `{ checkpointer: new MemorySaver(), interruptBefore: ["d"] }`,
    ),
    LOST,
    logs("b", { plan: "c" }),
  ],
  "written-from-data": [graph(routed(`(s) => ({ pick: s.text || "b" })`)), [], logs("c", { text: "c" })],
  "given-by-the-caller": [graph(routed(`(s) => (s.text ? { pick: "b" } : {})`)), [], logs("c", { pick: "c" })],
  "kept-by-a-spread": [graph(routed(`(s) => (s.text ? { pick: "b" } : { ...s })`), ZOD), [], logs("c", { pick: "c" })],
  "kept-by-the-reducer": [
    graph(
      routed(`(s) => ({ pick: s.text ? "b" : undefined })`),
      `Annotation.Root({ ...S.spec, pick: Annotation<string>({ reducer: (a, b) => b ?? a }) })`,
    ),
    [],
    logs("c", { pick: "c" }),
  ],
  "never-written-with-an-optional-breakpoint-elsewhere": [
    graph(
      `${routed(ONLY_B)}.addNode("d", say("d")).addEdge("b", "d")`,
      "S",
      `{ interruptAfter: process.env.PAUSE ? ["d"] : undefined }`,
    ),
    ["warning unreachable-node"],
    logs("b d"),
  ],
  "open-to-edits-at-an-optional-breakpoint": [
    graph(routed(ONLY_B), "S", `{ interruptAfter: process.env.PAUSE ? ["a"] : undefined }`),
    [],
    logs("b"),
  ],
  "written-by-a-subgraph": [
    `const child = new StateGraph(S).addNode("in", (s) => (s.text ? {} : { pick: "c" })).addEdge(START, "in").compile();
     ${graph(routed("child").replace(`addEdge(START, "a")`, `addNode("z", ${ONLY_B}).addEdge(START, "z").addEdge("z", "a")`))}`,
    [],
    logs("c"),
  ],
  "written-as-a-list": [graph(routed(`() => ({ pick: ["b", "c"] })`)), [], logs("b c")],
  "reached-another-way": [graph(`${routed(ONLY_B)}.addEdge("b", "c")`), [], logs("b c")],
  "written-for-another-caller": [
    `function build(pick) { return new StateGraph(S)${routed(`() => ({ pick })`)}.compile(); }
     export const other = build("b");
     export const graph = build("c");`,
    [],
    logs("c"),
  ],
  "edited-at-a-breakpoint": [
    graph(routed(ONLY_B), "S", `{ checkpointer: new MemorySaver(), interruptAfter: ["a"] }`),
    [],
    async (run) => {
      await run.invoke({}, thread);
      await run.updateState(thread, { pick: "c" }, "a");
      await gives({ log: ["c"] }, null as never)(run);
    },
  ],
};

const project = await testCases(
  { ...labels, ...selections },
  {
    helpers: `export const Next = { Short: "short", Long: "long", Stop: "stop" } as const;
      export const choose = (s) => ({ pick: s.text === "stop" ? Next.Stop : Next.Short });`,
  },
);

test("the findings name the channel and its values", () => {
  expect(project.findings("label-from-an-earlier-node")[0]!.message).toBe(
    '"z" can set "pick" to "split", and the router of "a" returns that, but the path map lacks it',
  );
  expect(project.findings("never-of-an-enum")[0]).toMatchObject({
    message: 'no run can reach "c"',
    notes: ['the router of "a" goes by "pick", which is only ever "short" or "stop" there'],
  });
});
