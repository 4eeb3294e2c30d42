// What the module of a spec that uses the AI SDK imports, and which types it has.
import fs from "node:fs";
import path from "node:path";
import { build } from "graphc/compiler";
import { describe, expect, test } from "vitest";
import { importFrom, makeProject, specFiles, stripTypes } from "../support/project.js";
import { MODEL } from "./bodies.js";
import { MAJORS, projectOn } from "./compiled-project.js";

const graph = (fields: string, body: string, more = "") => `
  import { generateText, type LanguageModel } from "ai";
  import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
  export default state({ ${fields} }).context<{ model: LanguageModel; hidden(): Promise<void>; ${body.includes("chat") ? "chat: BaseChatModel" : ""} }>().graph({
    ${more} start: "a", nodes: { a: async (_s, run) => { ${body} } }, edges: { a: END },
  });`;
const BARE = 'await generateText({ model: run.context.model, prompt: "q" });';
const IN_RUN = 'await generateText({ model: inRun(run, run.context.model), prompt: "q" });';
const HIDDEN = "await run.context.hidden();";
const AI = 'import { inRun, messages } from "graphc/ai";';
const moduleOf = (cwd: string, name: string) => fs.readFileSync(path.join(cwd, `generated/${name}.ts`), "utf8");

describe("with both libraries installed", async () => {
  const specs: Record<string, [library: string[], spec: string]> = {
    bare: [[], graph("", BARE)],
    "bare-under-a-budget": [[], graph("", BARE, "budget: { calls: 1 },")],
    "in-run": [["ai"], AI + graph("", IN_RUN + HIDDEN, "budget: { calls: 5 },")],
    history: [["ai"], AI + graph("messages: messages()", `${IN_RUN} await run.context.chat.invoke("q");`)],
    "bare-beside-langchain": [["langchain"], graph("", `${BARE} await run.context.chat.invoke("q");`)],
    "in-run-beside-langchain": [["langchain"], AI + graph("", `${IN_RUN} await run.context.chat.invoke("q");`)],
    hidden: [["langchain"], graph("", HIDDEN, "budget: { calls: 5 },")],
  };
  const texts = Object.entries(specs).map(([name, [, text]]) => [name, text]);
  const cwd = makeProject({ ...specFiles(Object.fromEntries(texts)), "model.ts": MODEL });
  await build("specs", { cwd });
  stripTypes(cwd);
  const { own: model } = await importFrom(cwd, "model.js");

  test.each(Object.entries(specs))("%s runs under its library", (name, [library]) => {
    const imported = [...moduleOf(cwd, name).matchAll(/"graphc\/(\w+)\/runtime"/g)].map((match) => match[1]);
    expect([...new Set(imported)]).toEqual(library);
  });

  test("a graph whose only model is bare runs, and refuses a budget", async () => {
    const { default: bare } = await importFrom(cwd, "generated/bare.js");
    await expect(bare.invoke({}, { context: { model } })).resolves.toEqual({});
    await expect(bare.invoke({}, { context: { model }, budget: { calls: 0 } })).rejects.toMatchObject({
      code: "invalid-input",
    });
  });

  test("inRun is metered under LangChain", async () => {
    const { default: both } = await importFrom(cwd, "generated/in-run-beside-langchain.js");
    await expect(both.invoke({}, { context: { model }, budget: { calls: 0 } })).rejects.toMatchObject({
      code: "budget",
    });
  });
});

const agent = (tools: string, more = "") => `
  import type { MCPClient } from "@ai-sdk/mcp";
  import { openai } from "@ai-sdk/openai";
  import { jsonSchema, tool, type ToolSet } from "ai";
  import { messages, stateTool, toolAgent } from "graphc/ai";
  import { z } from "zod";
  const S = state({ messages: messages() }).context<{ client: MCPClient; tools: ToolSet }>();
  const paying = { description: "Pays.", inputSchema: z.object({ amount: z.number() }) };
  const pay = tool({ ...paying, execute: async () => "paid" });
  export default toolAgent(S, { model: "openai/gpt-5", limit: 3, tools: ${tools}, ${more} });`;
const PAY = 'tool: "pay"; args: { amount: number }; toolCallId: string';

describe.each(MAJORS)("ai %i", async (major) => {
  const agents: Record<string, [question: string | undefined, spec: string]> = {
    approve: [PAY, agent("{ pay }", "approve: { pay: ({ amount }) => amount > 9 }")],
    "needs-approval": [PAY, agent("{ pay: { ...pay, needsApproval: true } }")],
    "state-tool": [PAY, agent('{ pay: stateTool(S, { ...paying, needsApproval: async () => true }, () => "paid") }')],
    "json-schema": [
      PAY,
      agent(
        '{ pay: tool({ inputSchema: jsonSchema<{ amount: number }>({}), needsApproval: true, execute: () => "" }) }',
      ),
    ],
    "out-of-sight": ["tool: string", agent("(run) => run.context.tools")],
    plain: [undefined, agent("{ pay, quiet: { ...pay, needsApproval: false } }")],
    mcp: [undefined, agent("async (run) => ({ pay, ...(await run.context.client.tools()) })")],
    "mcp-alone": [undefined, agent("async (run) => await run.context.client.tools()")],
    provider: [undefined, agent("{ search: openai.tools.webSearch({}) as unknown as ToolSet[string] }")],
  };
  const cwd = projectOn(
    major,
    specFiles(Object.fromEntries(Object.entries(agents).map(([name, [, text]]) => [name, text]))),
  );
  const report = await build("specs", { cwd });

  test("every agent builds with no warning and has its figure", () => {
    expect(report.diagnostics).toEqual([]);
    expect(report.graphs.map(({ cost }) => cost?.calls)).toEqual(Object.keys(agents).map(() => 3));
  });

  test.each(Object.entries(agents))("%s has the question of its approvals", (name, [question]) => {
    const type = /export type Question =(.*?)export/s.exec(moduleOf(cwd, name))?.[1]!.replace(/\s+/g, " ");
    expect(type).toEqual(question && expect.stringContaining(question));
  });
});
