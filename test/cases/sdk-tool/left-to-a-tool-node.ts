// expect: ok
// calls: 4
import { generateText } from "ai";
import { inRun, stateTool, toolNode, withoutExecute } from "graphc/ai";
import { described, S, search, toTools } from "../ai/shared.js";

const tools = { search, pay: stateTool(S, described, ({ text }, _s, run) => run.interrupt<string>(text)) };

export default S.graph({
  start: "model",
  nodes: {
    model: {
      limit: 4,
      run: async (s, run) => {
        const model = inRun(run, run.context.model);
        const { response } = await generateText({ model, messages: s.messages, tools: withoutExecute(tools) });
        return { messages: response.messages };
      },
    },
    tools: toolNode(tools),
  },
  edges: { model: toTools, tools: "model" },
});
