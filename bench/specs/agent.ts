import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { tool } from "@langchain/core/tools";
import { END, state } from "graphc";
import { hasToolCalls, messages, toolNode } from "graphc/langchain";
import { z } from "zod";

export const echo = tool(({ text }) => text, { name: "echo", description: "", schema: z.object({ text: z.string() }) });

export default state({ messages: messages() })
  .context<{ model: BaseChatModel }>()
  .graph({
    start: "model",
    nodes: {
      model: { limit: 11, run: async (s, { context }) => ({ messages: await context.model.invoke(s.messages) }) },
      tools: toolNode([echo]),
    },
    edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model" },
  });
