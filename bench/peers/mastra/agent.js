import { Agent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { z } from "zod";

const echo = createTool({
  id: "echo",
  description: "Says a text back",
  inputSchema: z.object({ text: z.string() }),
  execute: async ({ text }) => text,
});

export default (model) => {
  const agent = new Agent({ id: "agent", name: "Agent", instructions: "Use the tool.", model, tools: { echo } });
  return async () => (await agent.generate("go", { maxSteps: 11 })).text;
};
