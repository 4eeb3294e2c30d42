// expect: unmetered-model warning
// says: make the call or the agent there
// calls: 20
import { ToolLoopAgent } from "ai";
import { END } from "graphc";
import { S } from "../ai/shared.js";

const agent = new ToolLoopAgent({ model: "openai/gpt-5" });

export default S.graph({
  start: "work",
  nodes: {
    work: async () => {
      await agent.generate({ prompt: "q" });
    },
  },
  edges: { work: END },
});
