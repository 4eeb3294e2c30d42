// The model calls of one call, by the shape of its graph.
import { check } from "graphc/compiler";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";

const spec = (graph: string, top = "") => `
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { Runnable } from "@langchain/core/runnables";
import { tool } from "@langchain/core/tools";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { END, goto, send, state, sum, value, type RunOf } from "graphc";
import { messages, stateTool, toolAgent, toolNode } from "graphc/langchain";
import { z } from "zod";
const S = state({ n: sum(), pages: value<string[]>([]), messages: messages() })
  .context<{ model: BaseChatModel; some: Runnable; coin(): boolean }>();
type Run = RunOf<typeof S>;
const own = new FakeListChatModel({ responses: [] });
const ask = async (run: Run, times = 1) => { for (let i = 0; i < times; i++) await run.context.model.invoke("q"); };
const calling = (times: number) => S.node(async (_, run) => { await ask(run, times); });
const counting = S.node(async (_, run) => { await ask(run); return { n: 1 }; });
const child = (times: number, rest = {}) => S.graph({ start: "inner", nodes: { inner: calling(times) }, edges: { inner: END }, ...rest });
const plain = tool(() => "x", { name: "plain", schema: z.object({}) });
${top}
export default ${graph.startsWith("toolAgent") ? graph : `S.graph({ ${graph} })`};`;

const only = (node: string, rest = "") => `start: "a", nodes: { a: ${node} }, edges: { a: END }, ${rest}`;
const loop = (node: string, router = 's.n >= 4 ? END : "a"') =>
  `start: "a", nodes: { a: ${node} }, edges: { a: async (s, run) => ${router} }`;

type Figures = Record<string, number | null>;
const GRAPHS: Record<string, [calls: number | null, byNode: Figures, graph: string, top?: string]> = {
  fork: [
    3,
    { a: 2, b: 3 },
    'start: (_, run) => (run.context.coin() ? "a" : "b"), nodes: { a: calling(2), b: calling(3) }, edges: { a: END, b: END }',
  ],
  "side-by-side": [
    6,
    { c: 1 },
    'start: ["a", "b"], nodes: { a: calling(2), b: calling(3), c: { join: true, run: calling(1) } }, edges: { a: "c", b: "c", c: END }',
  ],
  counter: [4, {}, loop("counting")],
  "first-lap-only": [
    6,
    {},
    loop("async (s, run) => { if (s.n === 0) await ask(run, 2); await ask(run); return { n: 1 }; }") + ", input: []",
  ],
  "last-lap-only": [
    2,
    {},
    'start: "a", nodes: { a: { limit: 9, run: async (_, run) => { if (run.context.coin()) return goto("a"); await ask(run, 2); return goto(END); } } }',
  ],
  router: [8, { a: 8 }, loop("counting", '(await ask(run), s.n >= 4 ? END : "a")')],
  "router-on-the-way-back": [7, {}, loop("counting", 's.n >= 4 ? END : (await ask(run), "a")') + ", input: []"],
  "start-router": [
    3,
    { __start__: 1, a: 2 },
    'start: async (_, run) => (await ask(run), "a"), nodes: { a: calling(2) }, edges: { a: END }',
  ],
  retry: [6, {}, only("{ retry: { attempts: 3 }, run: calling(2) }")],
  "retry-from-outside": [null, {}, only("{ retry: { attempts: Number(process.env.N) }, run: calling(1) }")],
  "retry-of-nothing": [0, {}, only("{ retry: { attempts: Number(process.env.N) }, run: calling(0) }")],
  "on-error": [
    7,
    {},
    'start: "a", nodes: { a: { retry: { attempts: 2 }, onError: "b", run: calling(2) }, b: calling(3) }, edges: { a: END, b: END }',
  ],
  otherwise: [
    5,
    {},
    'start: "a", nodes: { a: { limit: { max: 3, else: "b" }, run: calling(1) }, b: calling(2) }, edges: { a: "a", b: END }',
  ],
  endless: [
    null,
    {},
    'start: "a", nodes: { a: { limit: Infinity, run: calling(1) } }, edges: { a: (_, run) => (run.context.coin() ? END : "a") }',
  ],
  "endless-and-free": [
    1,
    { a: 0 },
    'start: "a", nodes: { a: { limit: Infinity, run: calling(0) }, b: calling(1) }, edges: { a: (_, run) => (run.context.coin() ? "b" : "a"), b: END }',
  ],
  "fan-out": [
    101,
    { a: 100 },
    'start: (s) => s.pages.map((p) => send("a", p)), nodes: { a: { limit: 50, each: (_: string, run) => ask(run, 2) }, b: calling(1) }, edges: { a: "b", b: END }',
  ],
  "fan-out-of-two": [
    2,
    {},
    'start: () => [send("a", 1), send("a", 2)], nodes: { a: { each: (_: number, run) => ask(run) } }, edges: { a: END }',
  ],
  pause: [
    3,
    {},
    'start: "a", nodes: { a: calling(3), b: async (_, run) => { run.interrupt("?"); await ask(run, 2); } }, edges: { a: "b", b: END }',
  ],
  "pause-that-is-caught": [
    5,
    {},
    'start: "a", nodes: { a: calling(3), b: async (_, run) => { try { run.interrupt("?"); } finally { await ask(run, 2); } } }, edges: { a: "b", b: END }',
  ],
  "callee-that-pauses": [
    5,
    {},
    'start: "a", nodes: { a: calling(3), b: async (_, run) => { await run.call(asking, {}); await ask(run, 2); }, c: calling(2) }, edges: { a: "b", b: "c", c: END }',
    'const asking = S.graph({ start: "x", nodes: { x: async (_, run) => { await ask(run); run.interrupt("?"); } }, edges: { x: END } });',
  ],
  "callee-whose-pause-is-caught": [
    6,
    { b: 3 },
    'start: "a", nodes: { a: calling(3), b: async (_, run) => { try { await run.call(asking, {}); } finally { await ask(run, 2); } } }, edges: { a: "b", b: END }',
    'const asking = S.graph({ start: "x", nodes: { x: async (_, run) => { await ask(run); run.interrupt("?"); } }, edges: { x: END } });',
  ],
  chat: [
    1,
    {},
    'start: "a", nodes: { a: calling(1), b: (_, run) => { run.interrupt("?"); } }, edges: { a: "b", b: "a" }',
  ],
  subgraph: [6, { a: 6, "a/inner": 6 }, only("{ retry: { attempts: 2 }, graph: child(3) }")],
  "pause-in-a-subgraph": [
    4,
    {},
    'start: "a", nodes: { a: calling(3), b: { graph: asking } }, edges: { a: "b", b: END }',
    'const asking = S.graph({ start: "x", nodes: { x: calling(1), y: async (_, run) => { run.interrupt("?"); await ask(run, 2); } }, edges: { x: "y", y: END } });',
  ],
  "subgraph-that-ends-with-a-pause": [
    3,
    {},
    'start: "a", nodes: { a: { graph: asking }, b: calling(3) }, edges: { a: "b", b: END }',
    'const asking = S.graph({ start: "x", nodes: { x: calling(2), y: (_, run) => { run.interrupt("?"); } }, edges: { x: "y", y: END } });',
  ],
  callees: [
    4,
    {},
    only("async (_, run) => { await (run.context.coin() ? run.call(two, {}) : run.call(three, {})); await ask(run); }"),
    "const two = child(2); const three = child(3, { input: [] });",
  ],
  "callee-in-a-loop": [
    40,
    {},
    only("async (_, run) => { for (let i = 0; i < 20; i++) await run.call(two, {}); }"),
    "const two = child(2);",
  ],
  "callee-for-each-page": [
    null,
    {},
    only("async (s, run) => { for (const _ of s.pages) await run.call(two, {}); }"),
    "const two = child(2);",
  ],
  "model-as-a-node": [
    1,
    {},
    only("chain"),
    'import { RunnableLambda } from "@langchain/core/runnables"; const chain = RunnableLambda.from((_: unknown) => "q").pipe(own).pipe(() => ({ n: 1 }));',
  ],

  "one-function-in-two-graphs": [
    7,
    { a: 3, b: 4, "b/inner": 4 },
    'start: "a", nodes: { a: { retry: { attempts: 3 }, run: shared }, b: { graph: inner } }, edges: { a: "b", b: END }',
    'const shared = calling(1); const inner = S.graph({ start: "inner", nodes: { inner: { limit: { max: 4, else: END }, run: shared } }, edges: { inner: "inner" } });',
  ],
  timeout: [4, {}, only("{ timeout: 5, retry: { attempts: 2 }, run: calling(2) }")],
  "dearer-in-a-later-run": [
    3,
    {},
    only("async (s, run) => { await ask(run, s.n > 5 ? 3 : 1); return { n: 1 }; }", "input: []"),
  ],
  "dearer-by-its-input": [3, {}, only("async (s, run) => { if (s.n === 7) await ask(run, 3); }", 'input: ["n"]')],
  "fan-out-that-fails": [
    9,
    { a: 6, b: 3 },
    'start: () => [send("a", 1), send("a", 2)], nodes: { a: { retry: { attempts: 3 }, onError: "b", each: (_: number, run) => ask(run) }, b: calling(3) }, edges: { a: END, b: END }',
  ],
  "under-way-at-a-pause": [
    5,
    {},
    'start: "a", nodes: { a: calling(3), b: async (_, run) => { const later = ask(run, 2); run.interrupt("?"); await later; } }, edges: { a: "b", b: END }',
  ],

  agent: [5, { model: 5, tools: 0 }, "toolAgent(S, { limit: 5, tools: [plain] })"],
  "agent-that-retries": [10, {}, "toolAgent(S, { limit: 5, retry: { attempts: 2 }, tools: [plain] })"],
  "agent-with-a-prompt": [
    10,
    {},
    'toolAgent(S, { limit: 5, tools: [], prompt: async (_, run) => (await ask(run), "p") })',
  ],
  "model-in-a-tool": [
    null,
    { model: 5, tools: null },
    'toolAgent(S, { limit: 5, tools: [tool(() => own.invoke("q"), { name: "t", schema: z.object({}) })] })',
  ],
  "model-in-the-config-of-a-tool": [
    null,
    { tools: null },
    'toolAgent(S, { limit: 5, tools: [tool((_, config) => config.configurable!.model.invoke("q"), { name: "t", schema: z.object({}) })] })',
  ],
  "model-in-a-state-tool": [
    null,
    { tools: null },
    'toolAgent(S, { limit: 5, tools: [stateTool(S, { name: "t", description: "", schema: z.object({}) }, async (_, __, run) => (await ask(run), "x"))] })',
  ],
  "model-in-a-pushed-tool": [
    null,
    {},
    only("toolNode(tools)"),
    'import type { StructuredToolInterface } from "@langchain/core/tools"; const tools: StructuredToolInterface[] = [plain]; export const add = () => tools.push(tool(() => own.invoke("q"), { name: "t", schema: z.object({}) }));',
  ],

  "calls-stand-in": [
    14,
    {},
    only('{ calls: 7, retry: { attempts: 2 }, run: async (_, run) => { await run.context.some.invoke("q"); } }'),
  ],
  "calls-above-the-count": [2, {}, only("{ calls: 7, run: calling(2) }")],
  "calls-below-the-count": [1, {}, only("{ calls: 1, run: calling(2) }")],
  "calls-out-of-sight": [7, {}, only("{ calls: 7, run: (_, run) => void run.context.coin() }")],
  budget: [3, { a: 3 }, loop("counting") + ", budget: { calls: 3, usd: Number(process.env.USD) }"],
  "budget-stands-in": [
    9,
    {},
    only('async (_, run) => { await run.context.some.invoke("q"); }', "budget: { calls: 9 }"),
  ],
  "budget-from-outside": [4, {}, loop("counting") + ", budget: { calls: Number(process.env.N) }"],
  "budget-of-an-agent": [2, {}, "toolAgent(S, { limit: 5, tools: [plain], budget: { calls: 2 } })"],
};

const WRONG = {
  "negative-calls": [only("{ calls: -1, run: calling(1) }"), "calls must be a whole number from 0"],
  "calls-from-outside": [
    only("{ calls: Number(process.env.N), run: calling(1) }"),
    "`calls` cannot be read without running code",
  ],
  "half-a-token": [only("calling(1)", "budget: { tokens: 0.5 }"), "tokens must be a whole number from 0"],
  "negative-money": [only("calling(1)", "budget: { usd: -1 }"), "usd must be 0 or more"],
};

const files = [
  ...Object.entries(GRAPHS).map(([name, [, , graph, top]]) => [`specs/${name}.ts`, spec(graph, top)]),
  ...Object.entries(WRONG).map(([name, [graph]]) => [`specs/${name}.ts`, spec(graph!)]),
];
const report = await check("specs", { cwd: makeProject(Object.fromEntries(files)) });
const messagesOf = (name: string) =>
  report.diagnostics.filter(({ file }) => file === `specs/${name}.ts`).map(({ message }) => message);

test.each(Object.entries(GRAPHS))("%s", (name, [calls, byNode]) => {
  expect(messagesOf(name)).toEqual([]);
  expect(report.graphs.find((graph) => graph.name === name)!.cost).toMatchObject({ calls, byNode });
});

test.each(Object.entries(WRONG))("%s is refused", (name, [, message]) => {
  expect(messagesOf(name)).toEqual([message]);
});
