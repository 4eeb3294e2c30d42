// The two roles of review-chain.ts and review-loop.ts.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { HumanMessage, type BaseMessage } from "@langchain/core/messages";

export const CODER = "You are a coder. Answer with code alone, and mend whatever the latest review has found.";
export const REVIEWER = "You are a reviewer. If the latest code is right, answer PASS. If not, name its faults.";

/** Providers want a conversation to end on the user's turn, so a role that follows the other is given a cue. */
export function speak(model: BaseChatModel, role: string, history: readonly BaseMessage[]): Promise<BaseMessage> {
  const turns = history.flatMap((message) => (message.type === "ai" ? [message, new HumanMessage("Next.")] : message));
  return model.invoke([["system", role], ...turns]);
}
