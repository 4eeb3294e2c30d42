import type { BaseMessage } from "@langchain/core/messages";
import { END, state, value } from "graphc";
import { messages } from "graphc/langchain";

export default state({ turns: value<number>(), messages: messages() })
  .context<{ say: (turn: number) => BaseMessage }>()
  .graph({
    input: ["turns", "messages"],
    start: "speak",
    nodes: { speak: { limit: 10_000, run: async (s, { context }) => ({ messages: context.say(s.messages.length) }) } },
    edges: { speak: (s) => (s.messages.length >= s.turns ? END : "speak") },
  });
