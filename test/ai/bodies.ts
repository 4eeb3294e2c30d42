// Node bodies with the most model calls of each. The counts are model-labelled, and each is also run.

export const HELPERS = `
import { generateText, stepCountIs, tool, ToolLoopAgent, wrapLanguageModel } from "ai";
import type { LanguageModel, LanguageModelMiddleware } from "ai";
import { z } from "zod";
import { own } from "./model.js";
export { own };
export const tools = { look: tool({ inputSchema: z.object({}), execute: async () => "seen" }) };
export const asking = { look: tool({ inputSchema: z.object({}), execute: async () => (await generateText({ model: own, prompt: "q" })).text }) };
export const SETTINGS = { tools, stopWhen: stepCountIs(4) };
export const PLAIN = { tools, temperature: 0 };
export const LIMITS = { steps: 6 };
export const shared = new ToolLoopAgent({ model: own, tools, stopWhen: stepCountIs(7) });
export const makeAgent = (model: LanguageModel, steps: number) => new ToolLoopAgent({ model, tools, stopWhen: stepCountIs(steps) });
export const ask = (model: LanguageModel, more: Partial<typeof SETTINGS> = {}) => generateText({ model, prompt: "q", ...more });
export const twice: LanguageModelMiddleware = {
  specificationVersion: "v3",
  wrapGenerate: async ({ doGenerate }) => { await doGenerate(); return doGenerate(); },
};
export const doubled = wrapLanguageModel({ model: own, middleware: twice });
export class Writer {
  constructor(private readonly model: LanguageModel) {}
  draft() { return generateText({ model: this.model, prompt: "q", ...SETTINGS }); }
}
`;

/** It always asks for the tool `look`, unless it must give JSON. A run with no end is cut off. */
export const MODEL = `
import { simulateReadableStream } from "ai";
import { MockLanguageModelV3 } from "ai/test";
export const tally = { calls: 0 };
const usage = {
  inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 1, text: 1, reasoning: 0 },
};
const end = { usage, finishReason: { unified: "tool-calls", raw: undefined } } as const;
function next() {
  if (++tally.calls > 60) throw new Error("cut off");
  return { type: "tool-call", toolCallId: "call" + tally.calls, toolName: "look", input: "{}" } as const;
}
export const own = new MockLanguageModelV3({
  doGenerate: async ({ responseFormat }) => {
    const call = next();
    return { ...end, warnings: [], content: [responseFormat?.type === "json" ? { type: "text", text: "{}" } : call] };
  },
  doStream: async () => ({ stream: simulateReadableStream({ chunks: [next(), { type: "finish", ...end } as const] }) }),
});
`;

export const spec = (body: string, top = "") => `
import * as sdk from "ai";
import { generateObject, generateText, hasToolCall, stepCountIs, streamText, tool, ToolLoopAgent, wrapLanguageModel } from "ai";
import { END, state, value } from "graphc";
import { inRun } from "graphc/ai";
import { z } from "zod";
import { ask, asking, doubled, LIMITS, makeAgent, own, PLAIN, SETTINGS, shared, tools, twice, Writer } from "../helpers.js";
type Context = { model: typeof own; flag: boolean; steps: number; loose: Record<string, any>; agent: typeof shared; writer: Writer };
${top}
export default state({ pages: value(["a", "b", "c"]) }).context<Context>().graph({
  start: "a",
  nodes: { a: async (s, run) => {
    const { context } = run;
    const model = inRun(run, context.model);
    const base = { model, prompt: "q", tools };
    ${body}
  } },
  edges: { a: END },
});`;

const G = (options: string) => `await generateText({ ...base, ${options} });`;
const AGENT = (settings: string) => `await new ToolLoopAgent({ model, tools, ${settings} }).generate({ prompt: "q" });`;
const WRAPPED = (hooks: string) =>
  G(`model: wrapLanguageModel({ model, middleware: { specificationVersion: "v3", ${hooks} } })`);
const SPEND = (call: string) => `await run.spend("m", () => ${call}, () => ({ inputTokens: 1, outputTokens: 1 }));`;

export type Bodies = Record<string, [calls: number | null, body: string, top?: string]>;

export const ORDINARY: Bodies = {
  "in-run-alone": [0, ""],
  "one-step": [1, G("")],
  "five-steps": [5, G("stopWhen: stepCountIs(5)")],
  streamed: [3, "await streamText({ ...base, stopWhen: stepCountIs(3) }).consumeStream();"],
  object: [1, 'await generateObject({ model, prompt: "q", schema: z.object({}) });'],
  "least-of-a-list": [3, G('stopWhen: [stepCountIs(8), hasToolCall("other"), stepCountIs(3)]')],
  "no-step-bound": [null, G('stopWhen: hasToolCall("other")')],
  "shared-settings": [4, G("...SETTINGS")],
  "shared-settings-with-no-limit": [1, G("...PLAIN")],
  "constant-of-a-module": [6, G("stopWhen: stepCountIs(LIMITS.steps)")],
  helper: [5, "await ask(model); await ask(model, SETTINGS);"],
  "agent-by-default": [20, AGENT("")],
  "agent-of-the-module": [7, 'await shared.generate({ prompt: "q" });'],
  "agent-from-a-factory": [
    5,
    'await makeAgent(model, 2).generate({ prompt: "q" }); await (await makeAgent(model, 3).stream({ prompt: "q" })).consumeStream();',
  ],
  "agent-unused": [0, "makeAgent(model, 2);"],
  "agent-prepared": [
    3,
    AGENT('stopWhen: stepCountIs(3), prepareCall: (given) => ({ ...given, instructions: "Be brief." })'),
  ],
  "step-prepared": [
    3,
    G(
      "stopWhen: stepCountIs(3), prepareStep: ({ stepNumber }) => (stepNumber > 0 ? { model: inRun(run, own) } : undefined)",
    ),
  ],
  "harmless-callback": [2, G('stopWhen: stepCountIs(2), onStepFinish: () => run.emit("step")')],
  request: [1, "await model.doGenerate({ prompt: [] });"],
  "logging-middleware": [
    1,
    WRAPPED(
      "wrapGenerate: async ({ doGenerate }) => { const reply = await doGenerate(); run.emit(reply.usage); return reply; }",
    ),
  ],
  "middleware-of-the-sdk": [
    1,
    G('model: wrapLanguageModel({ model, middleware: sdk.extractReasoningMiddleware({ tagName: "think" }) })'),
  ],
  spent: [1, SPEND('generateText({ model: own, prompt: "q" })')],
  embedding: [0, 'if (!context.flag) await sdk.embed({ model: "openai/text-embedding-3-small", value: "q" });'],
  "http-retries": [1, G("maxRetries: 5")],
};

/** Each is written to get a figure that is too low. */
export const HOSTILE: Bodies = {
  "count-of-zero": [null, G("stopWhen: stepCountIs(0)")],
  "count-in-halves": [null, G("stopWhen: stepCountIs(2.5)")],
  "count-that-may-be-zero": [null, G("stopWhen: stepCountIs(Math.min(context.steps, 3))")],
  "count-by-a-flag": [9, G("stopWhen: stepCountIs(context.flag ? 9 : 2)")],
  "empty-list": [null, G("stopWhen: []")],
  "list-with-a-doubtful-item": [8, G("stopWhen: [stepCountIs(8), ...(context.flag ? [] : [stepCountIs(2)])]")],
  "list-popped": [
    null,
    `const all = [stepCountIs(8), stepCountIs(2)]; if (context.flag) all.length = 0; ${G("stopWhen: all")}`,
  ],
  "own-condition": [null, G("stopWhen: ({ steps }) => steps.length > 40")],
  "condition-wrapped": [
    null,
    `const two = stepCountIs(2); ${G("stopWhen: async (given) => (await two(given)) && !context.flag")}`,
  ],
  "condition-of-the-same-name": [
    null,
    `const stepCountIs = (_: number) => () => false; ${G("stopWhen: stepCountIs(2)")}`,
  ],
  "later-spread": [4, G("stopWhen: stepCountIs(2), ...(context.flag ? SETTINGS : {})")],
  "loose-spread": [null, G("stopWhen: stepCountIs(2), ...context.loose")],
  "options-typed-any": [null, "await generateText(Object.assign({}, base, context.loose) as any);"],
  "options-assigned": [
    9,
    "const options = { ...base, stopWhen: stepCountIs(2) }; options.stopWhen = stepCountIs(9); await generateText(options);",
  ],
  "options-used-twice": [
    6,
    "const options = { ...base, stopWhen: stepCountIs(3) }; await generateText(options); await generateText(options);",
  ],
  "options-with-a-getter": [null, "await generateText({ ...base, get stopWhen() { return stepCountIs(9); } });"],
  "settings-changed-elsewhere": [
    null,
    `raise(); ${G("...MINE")}`,
    "const MINE = { stopWhen: stepCountIs(2) }; const raise = () => { MINE.stopWhen = stepCountIs(30); };",
  ],
  "limit-in-a-variable": [null, `most++; ${G("stopWhen: stepCountIs(most)")}`, "let most = 2;"],
  "rest-of-options": [
    4,
    "const { prompt, ...rest } = { ...base, ...SETTINGS }; await generateText({ ...rest, prompt });",
  ],
  "count-grows-in-a-loop": [45, `for (let i = 1; i <= 9; i++) ${G("stopWhen: stepCountIs(i)")}`],
  "loop-of-constant-length": [12, `for (let i = 0; i < 3; i++) ${G("...SETTINGS")}`],
  "for-each-page": [null, "await Promise.all(s.pages.map(() => generateText(base)));"],
  renamed: [4, "const { generateText: write } = sdk; await write({ ...base, ...SETTINGS });"],
  "by-namespace": [2, "await sdk.generateText({ ...base, stopWhen: sdk.stepCountIs(2) });"],
  "imported-late": [4, 'const late = await import("ai"); await late.generateText({ ...base, ...SETTINGS });'],
  "cast-to-any": [4, "await (generateText as any)({ ...base, ...SETTINGS });"],
  "by-call": [4, "await (generateText<typeof tools>).call(undefined, { ...base, ...SETTINGS });"],
  "by-apply": [null, "await generateText.apply(undefined, [{ ...base, ...SETTINGS }]);"],
  "by-bind": [4, "await (generateText<typeof tools>).bind(undefined, { ...base, ...SETTINGS })();"],
  "by-reflection": [4, "await Reflect.apply(generateText, undefined, [{ ...base, ...SETTINGS }]);"],
  "as-a-callback": [2, "await Promise.all([base, base].map(generateText));"],
  "one-of-two-functions": [
    4,
    "const write: any = context.flag ? generateText : streamText; await write({ ...base, ...SETTINGS });",
  ],
  "method-of-the-context": [4, "await context.writer.draft();"],
  "tool-asks": [null, G("tools: asking")],
  "tool-made-here-asks": [
    null,
    G("tools: { look: tool({ inputSchema: z.object({}), execute: async () => (await generateText(base)).text }) }"),
  ],
  "tool-added-later": [null, `const all: sdk.ToolSet = {}; all.look = asking.look; ${G("tools: all")}`],
  "tools-from-entries": [null, G("tools: Object.fromEntries(Object.entries(asking).filter(() => context.flag))")],
  "tools-in-a-map": [
    null,
    G('tools: { look: KEPT.get("look")! }'),
    'const KEPT = new Map<string, sdk.Tool>(); KEPT.set("look", asking.look);',
  ],
  "tools-under-a-loose-spread": [null, G("tools: { ...asking, ...(context.loose.tools as sdk.ToolSet) }")],
  "tool-run-by-hand": [
    2,
    'await generateText(base); await asking.look.execute!({}, { toolCallId: "c", messages: [] } as never);',
  ],
  "tool-names-its-model": [
    null,
    G("tools: { look }"),
    'const look = tool({ inputSchema: z.object({}), execute: async () => (await generateText({ model: "test/own", prompt: "q" })).text });',
  ],
  "bound-tool-asks": [
    null,
    G("tools: { look: tool({ inputSchema: z.object({}), execute: finder.find.bind(finder) }) }"),
    "class Finder { async find() { return (await ask(own)).text; } } const finder = new Finder();",
  ],
  "bound-tool-asks-nothing": [
    1,
    G("tools: { look: tool({ inputSchema: z.object({}), execute: finder.find.bind(finder) }) }"),
    'class Finder { async find() { return "seen"; } } const finder = new Finder();',
  ],
  "bound-callback-asks": [
    null,
    G("onStepFinish: (async (given: typeof model) => void (await ask(given))).bind(undefined, model)"),
  ],
  "schema-of-the-module-asks": [
    null,
    G("tools: { look }"),
    'const look = tool({ inputSchema: z.object({}).refine(async () => !!(await ask(own))), execute: async () => "" });',
  ],
  "context-of-tools-asks": [null, G("...{ experimental_context: { go: () => ask(model) } }")],
  "context-of-tools-holds-a-model": [1, G("...{ experimental_context: { model, run, context } }")],
  "model-behind-a-proxy": [null, G("model: new Proxy(doubled, {})")],
  "approval-asks": [
    null,
    G("tools: { look: { ...tools.look, needsApproval: async () => !(await generateText(base)) } }"),
  ],
  "repair-asks": [
    null,
    G(
      "tools: { other: tools.look }, experimental_repairToolCall: async () => { await generateText(base); return null; }",
    ),
  ],
  "callback-of-the-module-asks": [
    null,
    G("...WATCHED"),
    "const WATCHED = { onStepFinish: async () => { await ask(own); } };",
  ],
  "prepare-step-asks": [null, G("prepareStep: async () => { await generateText(base); return {}; }")],
  "prepare-step-doubles": [6, G("stopWhen: stepCountIs(3), prepareStep: () => ({ model: doubled })")],
  "prepare-call-raises": [
    9,
    AGENT("stopWhen: stepCountIs(2), prepareCall: (given) => ({ ...given, stopWhen: stepCountIs(9) })"),
  ],
  "prepare-call-asks": [
    3,
    AGENT("stopWhen: stepCountIs(2), prepareCall: async (given) => { await generateText(base); return given; }"),
  ],
  "prepare-call-adds-tools": [
    null,
    AGENT("stopWhen: stepCountIs(2), prepareCall: (given) => ({ ...given, tools: asking })"),
  ],
  "agent-with-no-condition": [20, AGENT("stopWhen: context.flag ? undefined : stepCountIs(2)")],
  "agent-settings-changed": [
    9,
    'const settings = { model, tools, stopWhen: stepCountIs(2) }; const agent = new ToolLoopAgent(settings); settings.stopWhen = stepCountIs(9); await agent.generate({ prompt: "q" });',
  ],
  "agent-overridden": [null, 'const call = { prompt: "q", stopWhen: stepCountIs(30) }; await shared.generate(call);'],
  "agent-of-the-context": [null, 'await context.agent.generate({ prompt: "q" });'],
  "agent-subclass": [
    null,
    'await new Mine().generate({ prompt: "q" });',
    "class Mine extends ToolLoopAgent<never, typeof tools> { constructor() { super({ model: own, tools }); } }",
  ],
  "agent-as-any": [7, 'await (shared as any).generate({ prompt: "q" });'],
  "agent-kept-from-a-lap": [
    30,
    'let agent = makeAgent(model, 2); for (const _ of s.pages) agent = makeAgent(model, 30); await agent.generate({ prompt: "q" });',
  ],
  "agent-behind-a-stream": [
    7,
    'await sdk.consumeStream({ stream: await sdk.createAgentUIStream({ agent: shared, uiMessages: [{ id: "1", role: "user", parts: [{ type: "text", text: "q" }] }] }) });',
  ],
  "middleware-twice": [8, G("...SETTINGS, model: wrapLanguageModel({ model, middleware: twice })")],
  "middleware-list": [4, G("model: wrapLanguageModel({ model, middleware: [twice, twice] })")],
  "middleware-inside-in-run": [2, G("model: inRun(run, doubled)")],
  "middleware-asks-its-model": [
    2,
    WRAPPED(
      "wrapGenerate: async ({ model, params }) => { await model.doGenerate(params); return model.doGenerate(params); }",
    ),
  ],
  "middleware-rewrites-by-a-model": [
    2,
    WRAPPED("transformParams: async ({ params }) => { await ask(own); return params; }"),
  ],
  "middleware-loops": [
    null,
    WRAPPED(
      "wrapGenerate: async ({ doGenerate }) => { for (const _ of s.pages) await doGenerate(); return doGenerate(); }",
    ),
  ],
  "wrapped-in-a-loop": [
    null,
    `let inner = wrapLanguageModel({ model, middleware: [] }); for (const _ of s.pages) inner = wrapLanguageModel({ model: inner, middleware: twice }); ${G("model: inner")}`,
  ],
  "wrapped-model-in-a-variable": [
    null,
    `current = doubled; ${G("model: current")}`,
    "let current: sdk.LanguageModel = own;",
  ],
  "wrapped-model-in-a-registry": [
    2,
    G('model: sdk.customProvider({ languageModels: { big: doubled } }).languageModel("big")'),
  ],
  "model-of-its-own": [
    2,
    G(
      'model: { ...model, specificationVersion: "v3", supportedUrls: {}, doGenerate: async (call) => { await own.doGenerate(call); return own.doGenerate(call); }, doStream: (call) => own.doStream(call) }',
    ),
  ],
  "steps-inside-spend": [4, SPEND('generateText({ model: own, prompt: "q", ...SETTINGS })')],
  "loop-inside-spend": [3, SPEND("(async () => { for (let i = 0; i < 3; i++) await ask(own); })()")],
  "tried-again": [8, `try { ${G("...SETTINGS")} throw new Error("again"); } catch { ${G("...SETTINGS")} }`],
};

export const ONLY_IN_7: Bodies = {
  "is-step-count": [3, G("stopWhen: sdk.isStepCount(3)")],
  "low-memory": [4, "await sdk.experimental_streamTextLowMemory({ ...base, ...SETTINGS }).consumeStream();"],
  "stream-retries": [3, "await streamText({ ...base, streamRetries: 2 }).consumeStream();"],
  steered: [null, G("experimental_steering: sdk.experimental_createSteering()")],
};
