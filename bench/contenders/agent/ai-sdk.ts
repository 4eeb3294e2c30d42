import { stepCountIs, ToolLoopAgent, type LanguageModel } from "ai";
import { echo } from "../../specs/support/ai-echo.js";

export default (model: LanguageModel) => {
  const agent = new ToolLoopAgent({ model, instructions: "Use the tool.", tools: { echo }, stopWhen: stepCountIs(11) });
  return async () => (await agent.generate({ prompt: "go" })).text;
};
