// expect: unknown-node
// says: billing
import { END } from "graphc";
import { hasToolCalls, stateTool, toolNode } from "graphc/langchain";
import { ask, named, S } from "./shared.js";

const t = stateTool(S, named("t"), () => ({ content: "", goto: "biling" }));

const u = stateTool(S, named("u"), () => ({ content: "", goto: "billing" }));

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode([t, u]), billing: () => {} },
  edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model", billing: END },
});
