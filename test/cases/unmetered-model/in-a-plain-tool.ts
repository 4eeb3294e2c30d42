// expect: unmetered-model warning
// calls: null
import { generateText, tool } from "ai";
import { toolAgent } from "graphc/ai";
import { described, S } from "../ai/shared.js";

const expert = tool({
  ...described,
  execute: async ({ text }) => (await generateText({ model: "openai/gpt-5", prompt: text })).text,
});

export default toolAgent(S, { tools: { expert }, limit: 3, budget: { calls: 9 } });
