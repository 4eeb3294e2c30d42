// expect: ok
// bounds: billing=1
import { END } from "graphc";
import { hasToolCalls, stateTool, toolNode, type Tool } from "graphc/langchain";
import { ask, named, S } from "./shared.js";

const tools: Tool[] = [];
tools.push(stateTool(S, named("t"), () => ({ content: "", goto: "billing" })));

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode(tools), billing: () => {} },
  edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model", billing: END },
});
