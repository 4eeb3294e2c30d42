// expect: ok
// bounds: steps=10 model=5
// `calls` rises with each call of the model, and the router stops at five.
import { END, overwrite, state, sum } from "graphc";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { tool } from "@langchain/core/tools";
import { hasToolCalls, messages, toolNode } from "graphc/langchain";
import { z } from "zod";

const stock = tool(({ sku }) => `${sku}: in stock`, {
  name: "stock",
  description: "Checks stock",
  schema: z.object({ sku: z.string() }),
});
const S = state({ messages: messages(), calls: sum() }).context<{ model: BaseChatModel }>();

export default S.graph({
  input: ["messages"],
  start: "begin",
  nodes: {
    begin: () => ({ calls: overwrite(0) }),
    model: async (s, { context }) => ({
      messages: await context.model.bindTools!([stock]).invoke([...s.messages]),
      calls: 1,
    }),
    tools: toolNode([stock]),
  },
  edges: {
    begin: "model",
    model: (s) => (hasToolCalls(s.messages) && s.calls < 5 ? "tools" : END),
    tools: "model",
  },
});
