// A model and its tools, written out by hand. weather-agent.ts is the same graph in one call.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { END, state } from "graphc";
import { hasToolCalls, messages, toolNode } from "graphc/langchain";
import { PROMPT, weather } from "./support/weather.js";

const Chat = state({ messages: messages() }).context<{ model: BaseChatModel }>();

export default Chat.graph({
  start: "model",
  nodes: {
    model: {
      limit: 5,
      run: async (s, { context }) => ({
        messages: await context.model.bindTools!([weather]).invoke([["system", PROMPT], ...s.messages]),
      }),
    },
    tools: toolNode([weather]),
  },
  edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model" },
});
