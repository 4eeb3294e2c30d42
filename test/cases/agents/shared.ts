import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { append, state, sum, value } from "graphc";
import { messages } from "graphc/langchain";
import { z } from "zod";

export const S = state({ messages: messages(), used: sum(), log: append<string>(), user: value<string>() }).context<{
  model: BaseChatModel;
}>();

export const ask = S.node(async (s, { context }) => ({ messages: await context.model.invoke(s.messages) }));

export function named(name: string) {
  return { name, description: name, schema: z.object({ text: z.string() }) };
}
