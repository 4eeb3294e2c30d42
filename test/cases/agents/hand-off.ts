// expect: ok
// bounds: billing=1
import { END } from "graphc";
import { hasToolCalls, stateTool, toolNode } from "graphc/langchain";
import { ask, named, S } from "./shared.js";

const t = stateTool(S, named("t"), async () => ({ content: "", goto: "billing" }));

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode([t]), billing: () => {} },
  edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model", billing: END },
});
