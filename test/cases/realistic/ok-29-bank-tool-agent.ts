// expect: ok
// bounds: model=8
// The tool agent has a limit of eight calls of the model.
import { append, END, state } from "graphc";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { messages, stateTool, toolAgent } from "graphc/langchain";
import { z } from "zod";

const S = state({ messages: messages(), frozen: append<string>() }).context<{
  model: BaseChatModel;
  freeze: (card: string) => Promise<void>;
}>();

const freezeCard = stateTool(
  S,
  { name: "freeze_card", description: "Freezes a card", schema: z.object({ card: z.string() }) },
  async ({ card }, s, run) => {
    if (s.frozen.includes(card)) return "Already frozen.";
    if (!run.interrupt(`Freeze ${card}?`, z.boolean())) return "The customer said no.";
    await run.context.freeze(card);
    return { content: "Frozen.", update: { frozen: [card] } };
  },
);

export default toolAgent(S, {
  prompt: "You help with lost cards.",
  tools: [freezeCard],
  limit: { max: 8, else: END },
});
