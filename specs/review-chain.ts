// Write, review, and revise once, whatever the review says. review-loop.ts lets the review decide.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { END, state } from "graphc";
import { messages } from "graphc/langchain";
import { CODER, REVIEWER, speak } from "./support/roles.js";

const Review = state({ messages: messages() }).context<{ model: BaseChatModel }>();

export default Review.graph({
  start: "write",
  nodes: {
    write: async (s, { context }) => ({ messages: await speak(context.model, CODER, s.messages) }),
    review: async (s, { context }) => ({ messages: await speak(context.model, REVIEWER, s.messages) }),
    revise: async (s, { context }) => ({ messages: await speak(context.model, CODER, s.messages) }),
  },
  edges: { write: "review", review: "revise", revise: END },
});
