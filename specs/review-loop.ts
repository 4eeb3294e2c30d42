// A coder and a reviewer take turns, until the review says PASS or three rounds are done.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { END, state, sum } from "graphc";
import { messages } from "graphc/langchain";
import { CODER, REVIEWER, speak } from "./support/roles.js";

const Review = state({ messages: messages(), iterations: sum() }).context<{ model: BaseChatModel }>();

export default Review.graph({
  input: ["messages"],
  start: "coder",
  nodes: {
    coder: async (s, { context }) => ({ messages: await speak(context.model, CODER, s.messages), iterations: 1 }),
    reviewer: async (s, { context }) => ({ messages: await speak(context.model, REVIEWER, s.messages) }),
  },
  edges: {
    coder: "reviewer",
    reviewer: (s) => (s.iterations >= 3 || s.messages.at(-1)?.text.includes("PASS") ? END : "coder"),
  },
});
