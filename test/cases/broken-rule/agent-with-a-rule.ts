// expect: ok
// An agent takes rules for its own two nodes.
import { END, state, value } from "graphc";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { messages, stateTool, toolAgent } from "graphc/langchain";
import { z } from "zod";

const S = state({ messages: messages(), isTainted: value(false) }).context<{
  model: BaseChatModel;
  inbox: () => Promise<string>;
}>();

const NO_ARGUMENTS = z.object({});
const readInbox = stateTool(
  S,
  { name: "read_inbox", description: "Reads the inbox", schema: NO_ARGUMENTS },
  async (_args, _s, { context }) => ({ content: await context.inbox(), update: { isTainted: true } }),
);
export default toolAgent(S, {
  tools: [readInbox],
  limit: { max: 4, else: END },
  rules: { tools: { after: "model", fresh: true } },
});
