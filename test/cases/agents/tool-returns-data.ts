// expect: ok
import { END } from "graphc";
import { hasToolCalls, stateTool, toolNode } from "graphc/langchain";
import { ask, named, S } from "./shared.js";

const t = stateTool(S, named("t"), ({ text }) => ({ title: text, rows: [1, 2] }));

const u = stateTool(S, named("u"), () => ({ content: { content: 1 } }));

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode([t, u]) },
  edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model" },
});
