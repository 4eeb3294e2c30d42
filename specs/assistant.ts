// An assistant with memory: its thread holds the conversation, and the store holds facts across threads.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { state } from "graphc";
import { messages, stateTool, toolAgent, type Tool } from "graphc/langchain";
import { z } from "zod";

const Assistant = state({ messages: messages() }).context<{
  model: BaseChatModel;
  user: string;
  /** The tools of an MCP server: see support/mcp.ts. */
  tools: () => Promise<Tool[]>;
}>();

const remember = stateTool(
  Assistant,
  {
    name: "remember",
    description: "Keeps a fact about the user for later conversations. A topic holds one fact",
    schema: z.object({ topic: z.string(), fact: z.string() }),
  },
  async ({ topic, fact }, _s, { store, context }) => {
    await store.put(["facts", context.user], topic, { fact });
    return "Remembered.";
  },
);

export default toolAgent(Assistant, {
  limit: 8,
  tools: async ({ context }) => [remember, ...(await context.tools())],
  async prompt(_s, { store, context }) {
    const known = await store.search<{ fact: string }>(["facts", context.user], { limit: 50 });
    const facts = known.map(({ key, value }) => `- ${key}: ${value.fact}`);
    return ["You are a personal assistant. Remember what will matter later. You know of the user:", ...facts].join(
      "\n",
    );
  },
});
