// expect: broken-rule
// The tool hands off past the approval.
import { END, state } from "graphc";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { hasToolCalls, messages, stateTool, toolNode } from "graphc/langchain";
import { z } from "zod";

const S = state({ messages: messages() }).context<{ model: BaseChatModel }>();

const NO_ARGUMENTS = z.object({});
const requestRefund = stateTool(
  S,
  { name: "request_refund", description: "Asks for a refund", schema: NO_ARGUMENTS },
  () => ({ content: "Handed over.", goto: "refund" }),
);

export default S.graph({
  start: "model",
  nodes: {
    model: {
      run: async (s, { context }) => ({ messages: await context.model.bindTools!([requestRefund]).invoke(s.messages) }),
      limit: 5,
    },
    tools: toolNode([requestRefund]),
    approve: (_s, run) => void run.interrupt("Refund?"),
    refund: () => {},
  },
  edges: {
    model: (s) => (hasToolCalls(s.messages) ? "tools" : "approve"),
    tools: "model",
    approve: "refund",
    refund: END,
  },
  rules: { refund: { after: "approve", fresh: true } },
});
