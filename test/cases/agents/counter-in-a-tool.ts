// expect: unbounded-loop
import { END } from "graphc";
import { stateTool, toolNode } from "graphc/langchain";
import { ask, named, S } from "./shared.js";

const t = stateTool(S, named("t"), () => ({ content: "", update: { used: 1 } }));

export default S.graph({
  start: "model",
  nodes: { model: ask, tools: toolNode([t]) },
  edges: { model: (s) => (s.used < 3 ? "tools" : END), tools: "model" },
});
