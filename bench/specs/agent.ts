import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { END, state } from "graphc";
import { hasToolCalls, messages, toolNode } from "graphc/langchain";
import { echo } from "./support/langchain-echo.js";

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
