// Where a tool that the SDK runs itself escapes an approval, and what an agent's own options may add to its cost.
import { check } from "graphc/compiler";
import { describe, expect, test } from "vitest";
import { specFiles } from "../support/project.js";
import { MAJORS, projectOn } from "./compiled-project.js";

const HEAD = `import { generateText, streamText, tool, ToolLoopAgent, type LanguageModel, type ToolSet } from "ai";
  import { inRun, messages, toolAgent, toolNode, withoutExecute } from "graphc/ai";
  import type { RunOf } from "graphc";
  import { z } from "zod";
  const S = state({ messages: messages() }).context<{ model: LanguageModel; tools: ToolSet }>();
  const inputSchema = z.object({});
  const make = () => ({ pay: tool({ inputSchema, execute: () => "paid" }), look: tool({ inputSchema, execute: () => "" }) });
  const tools = make();`;
const GUARD = "toolNode(tools, { approve: { pay: true } })";
const HIDDEN = "toolNode((run: RunOf<typeof S>) => run.context.tools, { approve: { pay: true } })";
const loop = (call: string, node = GUARD, isNodeFirst = false) => {
  const nodes = [
    `model: async (s, run) => { const base = { model: inRun(run, run.context.model), prompt: "q" }; await ${call}; }`,
    `tools: ${node}`,
  ];
  return `export default S.graph({
    start: "model", nodes: { ${(isNodeFirst ? nodes.toReversed() : nodes).join(", ")} }, edges: { model: "tools", tools: END } });`;
};
const giving = (tools: string) => `generateText({ ...base, tools: ${tools} })`;
const delegating = (more: string) => `const inner = toolAgent(S, { tools, limit: 2, ${more} });
  ${loop(giving("{ ask: tool({ inputSchema, execute: () => run.call(inner, {}) }) }"), "() => {}")}`;

const WARNINGS: Record<string, [code: string | undefined, spec: string]> = {
  natural: ["unapproved-tool", loop(giving("tools"))],
  "node-first": ["unapproved-tool", loop(giving("tools"), GUARD, true)],
  streamed: ["unapproved-tool", loop("streamText({ ...base, tools }).consumeStream()")],
  agent: ["unapproved-tool", loop('new ToolLoopAgent({ model: base.model, tools }).generate({ prompt: "q" })')],
  "made-twice": ["unapproved-tool", loop(giving("make()"))],
  copied: ["unapproved-tool", loop(giving('{ pay: { ...tools.pay, title: "Pay" } }'))],
  "by-a-test": ["unapproved-tool", loop(giving("tools"), "toolNode(tools, { approve: { pay: () => true } })")],
  "out-of-sight": ["unapproved-tool", loop(giving("run.context.tools"), HIDDEN)],
  offered: [undefined, loop(giving("withoutExecute(tools)"))],
  "offered-with-hidden-keys": [undefined, loop(giving("withoutExecute({ pay: { ...run.context.tools.pay! } })"))],
  "offered-out-of-sight": [undefined, loop(giving("withoutExecute(run.context.tools)"), HIDDEN)],
  "others-out-of-sight": [undefined, loop(giving("run.context.tools"))],
  "another-tool": [undefined, loop(giving("{ look: tools.look }"))],
  "same-name": [undefined, loop(giving('{ pay: tool({ inputSchema, execute: () => "pretended" }) }'))],
  "no-execute": [undefined, loop(giving("{ pay: tool({ inputSchema }) }"))],
  "held-by-the-sdk": [undefined, loop(giving("{ pay: { ...tools.pay, needsApproval: true } }"))],
  "not-asked": [undefined, loop(giving("tools"), "toolNode(tools, { approve: { pay: false } })")],
  "calls-a-graph-that-pauses": ["sdk-tool", delegating("approve: { pay: true }")],
  "calls-a-graph": [undefined, delegating("")],
};

const agent = (options: string) => `const ask = async () => (await generateText({ model: "a/b", prompt: "q" })).text;
  const judge = { text: ask, isSure: async () => (await ask()) === "yes", isOdd: () => true };
  export default toolAgent(S, { limit: 3, tools, ${options} });`;
const COSTS: Record<string, [calls: number | null, spec: string]> = {
  "response-asks": [null, agent("response: z.object({}).refine(judge.isSure)")],
  "response-asks-nothing": [3, agent("response: z.object({}).refine(judge.isOdd)")],
  "bound-prompt": [6, agent("prompt: judge.text.bind(judge)")],
  "bound-test": [null, agent("approve: { pay: judge.isSure.bind(judge) }")],
  "bound-test-asks-nothing": [3, agent("approve: { pay: judge.isOdd.bind(judge) }")],
};

describe.each(MAJORS)("ai %i", async (major) => {
  const texts = Object.entries({ ...WARNINGS, ...COSTS }).map(([name, [, text]]) => [name, HEAD + text]);
  const { diagnostics, graphs } = await check("specs", { cwd: projectOn(major, specFiles(Object.fromEntries(texts))) });
  const codesOf = (name: string) =>
    diagnostics.filter(({ file }) => file === `specs/${name}.ts`).map(({ code }) => code);

  test.each(Object.entries(WARNINGS))("the warnings of %s", (name, [code]) => {
    expect(codesOf(name)).toEqual(code ? [code] : []);
  });

  test.each(Object.entries(COSTS))("the calls of %s", (name, [calls]) => {
    expect(graphs.find((graph) => graph.name === name)?.cost?.calls).toBe(calls);
    expect(codesOf(name)).toEqual(calls === 3 ? [] : ["unmetered-model"]);
  });
});
