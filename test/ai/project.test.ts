// A project with `ai` and no LangChain: it builds, type-checks, runs and bundles.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import path from "node:path";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { STRICTEST, tsc } from "../support/tsc.js";
import { aiProject, graphcIn, MAJORS } from "./project.js";

const FILES = {
  "tsconfig.json": JSON.stringify({ compilerOptions: { ...STRICTEST, types: ["node"] } }),
  "shop.ts": `import { tool, type LanguageModel } from "ai";
    import { state, sum } from "graphc";
    import { messages, stateTool, toolNode, type Message } from "graphc/ai";
    import { z } from "zod";
    export const S = state({ messages: messages(), paid: sum() }).context<{ model: LanguageModel }>();
    const find = tool({ inputSchema: z.object({ id: z.string() }), execute: async ({ id }) => ({ id }) });
    const pay = stateTool(S, { description: "Pays", inputSchema: z.object({ cents: z.number() }) }, ({ cents }, s) => ({
      content: s.paid + cents,
      update: { paid: cents },
    }));
    export const tools = { find, pay };
    export const node = toolNode(tools);
    export const notesOf = (message: Message) => message.graphc;`,
  "specs/agent.ts": `import { toolAgent } from "graphc/ai";
    import { z } from "zod";
    import { S, tools } from "../shop.js";
    export default toolAgent(S, {
      tools,
      approve: { pay: ({ cents }, s) => cents + s.paid > 100, find: ({ id }) => id.startsWith("x") },
      history: { maxTokens: 1000 },
      response: z.object({ isPaid: z.boolean() }),
      limit: 3,
    });`,
  "specs/loop.ts": `import { generateText } from "ai";
    import { END } from "graphc";
    import { hasToolCalls, inRun, toolNode, withoutExecute } from "graphc/ai";
    import { S, tools } from "../shop.js";
    export default S.graph({
      start: "model",
      nodes: {
        model: {
          limit: 3,
          async run(s, run) {
            const model = inRun(run, run.context.model);
            const result = await generateText({ model, messages: [...s.messages], tools: withoutExecute(tools) });
            return { messages: result.response.messages };
          },
        },
        tools: toolNode(tools, { approve: { pay: ({ cents }) => cents > 100 } }),
      },
      edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model" },
    });`,
  "main.ts": `import { MockLanguageModelV3 } from "ai/test";
    import agent from "./generated/agent.js";
    const usage = {
      inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
      outputTokens: { total: 1, text: 1, reasoning: 0 },
    };
    const model = new MockLanguageModelV3({
      doGenerate: {
        content: [{ type: "tool-call", toolCallId: "1", toolName: "final_answer", input: '{"isPaid":true}' }],
        finishReason: { unified: "tool-calls", raw: undefined },
        usage,
        warnings: [],
      },
    });
    const { response } = await agent.invoke({ messages: "hi" }, { context: { model }, ai: { maxRetries: 0 } });
    console.log(response?.isPaid);`,
  "types.ts": `import { dynamicTool, generateText, jsonSchema, streamText, tool, ToolLoopAgent, wrapLanguageModel } from "ai";
    import type { LanguageModel, ModelMessage, ToolSet } from "ai";
    import type { MCPClient } from "@ai-sdk/mcp";
    import { MockLanguageModelV3 } from "ai/test";
    import { state, value, type Run } from "graphc";
    import { closeToolCalls, inRun, messages, removeMessage, stateTool, toolAgent, toolNode } from "graphc/ai";
    import type { ToolRecord } from "graphc/ai";
    import { z } from "zod";
    import agent from "./generated/agent.js";
    import { S, tools } from "./shop.js";
    declare const [run, model, served, client]: [Run, LanguageModel, ToolSet, MCPClient];

    S.node(async (s) => {
      await generateText({ model: inRun(run, model), messages: closeToolCalls(s.messages), tools });
      streamText({ model: inRun(run, model), messages: s.messages });
      return { messages: [removeMessage(s.messages[0]!.id), "hi", { role: "user", content: "hi", id: "1" }] };
    });
    new ToolLoopAgent({ model: wrapLanguageModel({ model: inRun(run, new MockLanguageModelV3()), middleware: [] }) });
    for await (const event of agent.stream({ messages: [] as ModelMessage[] }, { context: { model } }))
      if (event.type === "token" && event.chunk.type === "tool-call") event.chunk.toolName satisfies string;

    const any = dynamicTool({ inputSchema: jsonSchema({}), execute: () => 1 });
    const inline = { n: tool({ inputSchema: jsonSchema<{ n: number }>({}), execute: ({ n }) => n }) };
    toolAgent({ tools: { ...inline, any }, model, approve: { n: ({ n }) => n > 1, any: true }, limit: 1 });
    const mixed = async (): Promise<ToolRecord> => ({ ...tools, ...(await client.tools()) });
    toolAgent(S, { tools: mixed, approve: { remove: true }, limit: 1 });
    toolAgent(S, { tools: (_run) => client.tools(), approve: { remove: true }, limit: 1 });
    const typed = await client.tools({ schemas: { n: { inputSchema: z.object({ n: z.number() }) } } });
    toolNode(typed, { approve: { n: ({ n }) => n > 1 } });
    toolAgent({ tools: served, approve: { whatever: true }, limit: 1 });
    toolAgent(S, { tools: async () => tools, approve: { pay: ({ cents }) => cents > 1 }, limit: 1 });
    toolAgent(S, { tools: (own) => (own.context.model ? tools : tools), model: (own) => inRun(own, model), limit: 1 });
    toolAgent({ tools: { n: tool({ inputSchema: z.object({ n: z.number() }), execute: ({ n }) => n + 1 }) }, limit: 1 });
    stateTool(S, { name: "a", description: "", schema: z.object({ n: z.number() }) }, ({ n }) => n + 1);
    stateTool(S, { description: "", inputSchema: z.object({ n: z.number() }), needsApproval: ({ n }) => n > 1 }, () => 1);

    // @ts-expect-error
    toolAgent(S, { tools, approve: { pya: true }, limit: 1 });
    // @ts-expect-error
    toolAgent(S, { tools, approve: { pay: ({ euros }) => euros > 1 }, limit: 1 });
    // @ts-expect-error
    toolNode(tools, { approve: { find: ({ cents }) => cents > 1 } });
    // @ts-expect-error
    toolNode([tools.find]);
    const Other = state({ messages: messages(), paid: value("") }).context<{ model: LanguageModel }>();
    // @ts-expect-error
    toolAgent(Other, { tools, limit: 1 });
    // @ts-expect-error
    Other.node(toolNode(tools));
    // @ts-expect-error
    S.node(() => ({ messages: { role: "human", content: "hi" } }));
    // @ts-expect-error
    void agent.invoke({}, { context: { model }, ai: { retries: 1 } });`,
};

describe.each(MAJORS)("with only ai %s", (major) => {
  const cwd = aiProject(major, FILES);

  test("a project builds with no warning, and type-checks", async () => {
    const require = createRequire(path.join(cwd, "node_modules/graphc/package.json"));
    expect(require("ai/package.json").version).toMatch(new RegExp(`^${major}\\.`));
    expect(() => require.resolve("@langchain/core/package.json")).toThrow("Cannot find");
    expect(graphcIn(cwd, "build")).not.toContain("warning[");
    // Under its alias, version 7 has its own packages inside it, where no declaration can name them.
    const options = major === "6" ? ["--declaration"] : [];
    for (const version of ["5.9", "7"]) expect(await tsc(cwd, version, ...options)).toEqual([]);
  });

  test("an agent's bundle holds no LangChain, and runs", async () => {
    const { metafile } = await build({
      absWorkingDir: cwd,
      entryPoints: ["main.ts"],
      outfile: "bundle.js",
      bundle: true,
      format: "esm",
      platform: "node",
      metafile: true,
      banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    });
    const inputs = Object.keys(metafile.inputs);
    expect(inputs).toContainEqual(expect.stringContaining("integrations/ai/"));
    expect(inputs.filter((file) => /langchain|langsmith/i.test(file))).toEqual([]);
    expect(execFileSync(process.execPath, ["bundle.js"], { cwd, encoding: "utf8" })).toBe("true\n");
  });
});
