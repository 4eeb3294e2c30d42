// The graphs that LangGraph's clients are tested on. test/reference/graphs.mjs has `chat` and `nested` in LangGraph.
import fs from "node:fs";
import path from "node:path";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessageChunk } from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import { buildGraphs, temporaryFolder } from "../../support/project.js";
import { scriptedModel } from "./model.mjs";

export const model = scriptedModel({ BaseChatModel, AIMessageChunk, ChatGenerationChunk });

const CHAT = `
  import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
  import { tool } from "@langchain/core/tools";
  import { hasToolCalls, messages, toolAgent, toolNode } from "graphc/langchain";
  import { z } from "zod";
  const S = state({ messages: messages(), secret: value("") }).context<{ model: BaseChatModel; paid?: number[] }>();
  const schema = z.object({ n: z.number() });
  const add = tool(({ n }) => \`sum \${n + 1}\`, { name: "add", description: "Adds 1", schema });`;

const chat = `S.graph({
  input: ["messages"],
  output: ["messages"],
  start: "agent",
  nodes: {
    agent: {
      limit: 5,
      async run(s, run) {
        const { text } = s.messages.at(-1)!;
        if (text === "fail") throw new Error("a secret cause");
        if (text === "ask") return { messages: [{ role: "assistant", content: \`Got \${run.interrupt<string>({ question: "ok?" })}\` }] };
        if (text === "emit") run.emit({ progress: 1 });
        return { messages: [await run.context.model.invoke(s.messages)], secret: "a secret value" };
      },
    },
    tools: toolNode([add]),
  },
  edges: { agent: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "agent" },
})`;

export const { graphs } = await buildGraphs({
  chat: `${CHAT} export default ${chat};`,
  nested: `${CHAT}
    const inner = ${chat};
    export default S.graph({
      input: ["messages"],
      output: ["messages"],
      start: "inner",
      nodes: { inner: { graph: inner }, after: () => ({ messages: [{ role: "assistant", content: "Bye" }] }) },
      edges: { inner: "after", after: END },
    });`,
  payer: `${CHAT}
    const pay = tool(({ n }) => \`paid \${n}\`, { name: "pay", description: "Pays", schema });
    export default toolAgent(S, { tools: [add, pay], approve: { pay: true }, limit: 3, input: ["messages"], output: ["messages"] });`,
  vercel: `
    import { tool, type LanguageModel } from "ai";
    import { messages, toolAgent } from "graphc/ai";
    import { z } from "zod";
    const S = state({ messages: messages() }).context<{ ai: Exclude<LanguageModel, string> }>();
    const pay = tool({ inputSchema: z.object({ n: z.number() }), execute: ({ n }) => ({ paid: n }) });
    export default toolAgent(S, { model: (run) => run.context.ai, tools: { pay }, approve: { pay: true }, limit: 3 });`,
  form: `
    const S = state({ count: value(0), answers: append<unknown>(), big: value<bigint>(1n) });
    export default S.graph({
      input: ["count"],
      start: ["left", "right"],
      nodes: {
        left: (_s, run) => ({ answers: [run.interrupt<{ name: string }>("name?")] }),
        right: (_s, run) => ({ answers: [run.interrupt<boolean>("sure?")] }),
      },
      edges: { left: END, right: END },
    });`,
});

export const say = (content: string) => ({ messages: [{ type: "human", content }] });

/** A word at which the model waits until `release` is called. */
export function hold() {
  const file = path.join(temporaryFolder(), "released");
  return { word: `hold:${file}`, release: () => fs.writeFileSync(file, "") };
}
