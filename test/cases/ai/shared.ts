import { generateText, tool, type LanguageModel, type ToolSet } from "ai";
import { append, END, state, sum, value } from "graphc";
import { hasToolCalls, inRun, messages, type Message } from "graphc/ai";
import { z } from "zod";

export const S = state({ messages: messages(), used: sum(), log: append<string>(), user: value<string>() }).context<{
  model: LanguageModel;
  extra: ToolSet;
}>();

export const ask = S.node(async (s, run) => {
  const { response } = await generateText({ model: inRun(run, run.context.model), messages: s.messages });
  return { messages: response.messages };
});

export const toTools = (s: { messages: readonly Message[] }) => (hasToolCalls(s.messages) ? "tools" : END);

export const described = { description: "A tool.", inputSchema: z.object({ text: z.string() }) };

export const search = tool({ ...described, execute: async ({ text }) => text.toUpperCase() });
