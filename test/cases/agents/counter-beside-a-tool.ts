// expect: ok
// bounds: steps=5 model=3 tools=2
import { END } from "graphc";
import { stateTool, toolNode } from "graphc/langchain";
import { named, S } from "./shared.js";

const t = stateTool(S, named("t"), () => ({ content: "", update: { used: 1 } }));

export default S.graph({
  start: "model",
  nodes: {
    model: async (s, { context }) => ({ messages: await context.model.invoke(s.messages), used: 1 }),
    tools: toolNode([t]),
  },
  edges: { model: (s) => (s.used < 3 ? "tools" : END), tools: "model" },
});
