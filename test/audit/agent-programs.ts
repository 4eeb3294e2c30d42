// Agents whose model asks for a tool for as long as it is let, with what audit must say of each.
export const MODEL = `
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { z } from "zod";
export const seen = { calls: 0, fails: 0 };
export class Stubborn extends BaseChatModel {
  name = "look";
  _llmType() { return "stubborn"; }
  bindTools(tools) { const last = tools.at(-1); this.name = last?.name ?? last?.function.name ?? "look"; return this; }
  async _generate() {
    seen.calls++;
    if (seen.calls % (seen.fails + 1) > 0) throw new Error("busy");
    const message = new AIMessage({ content: "", tool_calls: [{ id: "c" + seen.calls, name: this.name, args: {} }] });
    return { generations: [{ text: "", message }] };
  }
}
export const model = new Stubborn({ maxRetries: 0 });
export const look = tool(() => "seen", { name: "look", description: "", schema: z.object({}) });
export const ask = tool(async () => (await model.invoke("q")).text, { name: "ask", description: "", schema: z.object({}) });
`;

const SHARED = `import { ask, look, model } from "./model.js";
import { tool } from "@langchain/core/tools";
import { Command, entrypoint, MemorySaver, task } from "@langchain/langgraph";
import { z } from "zod";
`;

/**
 * `made` is the calls of a run, where that is not `calls`. `fails` is how often the model fails before each reply. `ending` is
 * the name of the run's error, or "ends", where its bound does not tell.
 */
export type Case = [
  source: string,
  boundedBy: string,
  expected?: { calls?: number; turns?: number; note?: string; made?: number; fails?: number; ending?: string },
];

const within = (head: string, cases: Record<string, Case>): Record<string, Case> =>
  Object.fromEntries(
    Object.entries(cases).map(([name, [source, ...rest]]) => [name, [SHARED + head + source, ...rest]]),
  );

const react = (options: string) => `export const agent = createReactAgent({ llm: model, ${options} });`;
const flow = (body: string) => `export const agent = entrypoint("flow", async (input) => { ${body} });`;
const SAVED = "checkpointer: new MemorySaver()";

export const OF_LANGGRAPH = within(
  `import { createReactAgent } from "@langchain/langgraph/prebuilt";\nconst reply = task("reply", async (text) => model.invoke(text));\n`,
  {
    react: [react("tools: [look]"), "recursionLimit", { made: 13 }],
    "react-with-no-tools": [react("tools: []"), "recursionLimit", { made: 13 }],
    "react-before-tools": [react(`tools: [look], ${SAVED}, interruptBefore: ["tools"]`), "breakpoint", { calls: 1 }],
    "react-before-sent-tools": [
      react(`tools: [look], version: "v2", interruptBefore: ["tools"]`),
      "breakpoint",
      { calls: 1 },
    ],
    "react-after-all": [react(`tools: [look], ${SAVED}, interruptAfter: "*"`), "breakpoint", { calls: 1 }],
    "react-with-no-breakpoint": [react("tools: [look], interruptBefore: []"), "recursionLimit", { made: 13 }],
    "react-with-a-tool-that-asks": [
      react(`tools: [ask], ${SAVED}, interruptAfter: ["tools"]`),
      "breakpoint",
      { turns: 1, note: "its tools may call", made: 2 },
    ],
    "flow-without-a-model": [flow("return input;"), "code", { calls: 0 }],
    "flow-in-turn": [
      flow(`await reply("a"); await Promise.all([reply("b"), model.invoke("c")]);`),
      "code",
      { calls: 3 },
    ],
    "flow-counted": [
      flow(`for (let lap = 0; lap < 30; lap++) { if (!(await reply("a")).tool_calls.length) break; }`),
      "code",
      { calls: 30 },
    ],
    "flow-counted-while": [flow(`let laps = 0; while (laps < 4) { await reply("a"); laps++; }`), "code", { calls: 4 }],
    "flow-retried": [
      `const again = task({ name: "again", retry: { maxAttempts: 4, initialInterval: 1, jitter: false, logWarning: false } }, () => model.invoke("a"));\n${flow("await again();")}`,
      "code",
      { calls: 4, fails: 3 },
    ],
    "flow-past-the-recursion-limit": [
      flow(`while ((await reply("a")).tool_calls[0].id !== "c60");`),
      "none",
      { note: "the loop at flow-past-the-recursion-limit.ts:", made: 60 },
    ],
    "flow-over-its-input": [flow(`await Promise.all(input.messages.map((one) => reply("a")));`), "none", { made: 1 }],
    "flow-with-an-unknown-model": [
      `const inner = () => globalThis.other ?? model;\n${flow(`await inner().invoke("a");`)}`,
      "unknown",
      { made: 1 },
    ],
  },
);

const agent = (middleware: string, rest = "tools: [look]") =>
  `export const agent = createAgent({ model, middleware: [${middleware}], ${rest} });`;
const THREE = "modelCallLimitMiddleware({ runLimit: 3 })";
const BY_MODEL = "modelCallLimitMiddleware";
const FORMAT = "responseFormat: toolStrategy(z.object({ answer: z.string() }))";
const own = (hooks: string) => `createMiddleware({ name: "own", ${hooks} })`;

export const OF_LANGCHAIN = within(
  `import { createAgent, createMiddleware, humanInTheLoopMiddleware, modelCallLimitMiddleware, modelFallbackMiddleware, modelRetryMiddleware, summarizationMiddleware, todoListMiddleware, toolCallLimitMiddleware, toolStrategy } from "langchain";\n`,
  {
    plain: [agent(""), "recursionLimit", { made: 13 }],
    "no-tools": ["export const agent = createAgent({ model });", "no-tools", { calls: 1 }],
    "no-tools-and-a-hook": [
      agent(own("afterModel: () => {}"), "tools: []"),
      "no-tools",
      { calls: 1, ending: "InvalidUpdateError" },
    ],
    "no-tools-but-a-format": [agent("", FORMAT), "recursionLimit", { note: "responseFormat", made: 25 }],
    "tools-of-middleware": [agent("todoListMiddleware()", ""), "recursionLimit", { made: 9 }],
    "run-limit": [agent(THREE), BY_MODEL, { calls: 3 }],
    "thread-limit": [
      agent(`modelCallLimitMiddleware({ runLimit: 5, threadLimit: 2, exitBehavior: "error" })`),
      BY_MODEL,
      { calls: 2, ending: "ModelCallLimitMiddlewareError" },
    ],
    "no-limit": [agent("modelCallLimitMiddleware({})"), "recursionLimit", { note: "no limit", made: 6 }],
    "run-time-limit": [
      agent("modelCallLimitMiddleware({ runLimit: Number(process.env.MOST ?? 2) })"),
      "unknown",
      { note: "run time", made: 2 },
    ],
    "optional-limit": [
      agent(`...(process.env.LIMITED ? [${THREE}] : [])`),
      "recursionLimit",
      { note: "every path", made: 13 },
    ],
    "limit-and-a-format": [
      agent(THREE, `tools: [look], ${FORMAT}`),
      "recursionLimit",
      { note: "responseFormat", made: 3, ending: "InvalidUpdateError" },
    ],
    "limit-and-retries": [
      agent(`${THREE}, modelRetryMiddleware({ initialDelayMs: 0 })`),
      BY_MODEL,
      { calls: 9, fails: 2 },
    ],
    "limit-and-a-fallback": [agent(`${THREE}, modelFallbackMiddleware(model)`), BY_MODEL, { calls: 6, fails: 1 }],
    "limit-and-approval": [agent(`${THREE}, humanInTheLoopMiddleware({ interruptOn: {} })`), BY_MODEL, { calls: 3 }],
    "limit-and-summaries": [
      agent(`${THREE}, summarizationMiddleware({ model, trigger: { messages: 2 }, keep: { messages: 1 } })`),
      BY_MODEL,
      { turns: 3, note: "its middleware may call", made: 5 },
    ],
    "limit-and-a-tool-that-asks": [
      agent(THREE, "tools: [ask]"),
      BY_MODEL,
      { turns: 3, note: "its tools may call", made: 6 },
    ],
    "limit-and-a-tool-that-jumps": [
      agent(
        THREE,
        `tools: [tool(() => new Command({ goto: "model_request" }), { name: "back", schema: z.object({}) })]`,
      ),
      "recursionLimit",
      { note: "goto", made: 5, ending: "InvalidUpdateError" },
    ],
    "limit-and-a-wrapper": [
      agent(`${THREE}, ${own("wrapModelCall: (request, handler) => handler({ ...request })")}`),
      BY_MODEL,
      { calls: 3 },
    ],
    "limit-and-a-second-try": [
      agent(
        `${THREE}, ${own("async wrapModelCall(request, handler) { await handler(request); return handler(request); }")}`,
      ),
      BY_MODEL,
      { calls: 6 },
    ],
    "limit-and-endless-tries": [
      agent(
        `${THREE}, ${own("async wrapModelCall(request, handler) { for (;;) { const reply = await handler(request); if (reply.tool_calls) return reply; } }")}`,
      ),
      "unknown",
      { note: "any number", made: 3 },
    ],
    "limit-and-a-jump": [
      agent(`${THREE}, ${own(`afterModel: { canJumpTo: ["model"], hook: () => ({ jumpTo: "model" }) }`)}`),
      "recursionLimit",
      { note: "jump", made: 12 },
    ],
    "limit-and-foreign-middleware": [
      `const { extra = [] } = globalThis.settings ?? {};\n${agent(`${THREE}, ...extra`)}`,
      "unknown",
      { note: "cannot be read", made: 3 },
    ],
    "tool-limit": [
      agent(`toolCallLimitMiddleware({ runLimit: 3, exitBehavior: "end" })`),
      "toolCallLimitMiddleware",
      { calls: 4 },
    ],
    "tool-limit-that-throws": [
      agent(`toolCallLimitMiddleware({ threadLimit: 2, exitBehavior: "error" })`),
      "toolCallLimitMiddleware",
      { calls: 3, ending: "ToolCallLimitExceededError" },
    ],
    "tool-limit-that-goes-on": [
      agent("toolCallLimitMiddleware({ runLimit: 3 })"),
      "recursionLimit",
      { note: "exitBehavior", made: 4, ending: "ends" },
    ],
    "limit-of-one-tool": [
      agent(`toolCallLimitMiddleware({ toolName: "other", runLimit: 1, exitBehavior: "end" })`),
      "recursionLimit",
      { note: "one tool", made: 9 },
    ],
    "pushed-limit": [
      `const all = [];\nall.push(${THREE});\nexport const agent = createAgent({ model, tools: [look], middleware: all });`,
      BY_MODEL,
      { calls: 3 },
    ],
    factory: [
      `const make = (runLimit) => createAgent({ model, tools: [look], middleware: [modelCallLimitMiddleware({ runLimit })] });\nexport const agent = make(4);\nexport const small = () => make(2);`,
      BY_MODEL,
      { calls: 4 },
    ],
    "factory-with-a-careless-caller": [
      `function make(middleware = []) { return createAgent({ model, tools: [look], middleware }); }\nexport const careful = make([${THREE}]);\nexport const agent = make();`,
      "recursionLimit",
      { note: "several ways", made: 13 },
    ],
    "factory-that-is-handed-on": [
      `function make(middleware) { return createAgent({ model, tools: [look], middleware }); }\nexport const agent = make([${THREE}]);\nexport const makers = { make };`,
      "unknown",
      { made: 3 },
    ],
    "in-a-class": [
      `class Desk { constructor(private most: number) {} make() { return createAgent({ model, tools: [look], middleware: [modelCallLimitMiddleware({ runLimit: this.most })] }); } }\nexport const agent = new Desk(2).make();`,
      BY_MODEL,
      { calls: 2 },
    ],
  },
);
