// expect: no-op-write warning
import { END, state } from "graphc";
import { trimMessages } from "@langchain/core/messages";
import { messages } from "graphc/langchain";

export default state({ messages: messages() }).graph({
  start: "work",
  nodes: {
    work: async (s) => ({
      messages: await trimMessages(s.messages, { maxTokens: 4, tokenCounter: (all) => all.length }),
    }),
  },
  edges: { work: END },
});
