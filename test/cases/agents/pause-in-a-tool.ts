// expect: unbounded-loop
import { END } from "graphc";
import { hasToolCalls, stateTool, toolNode } from "graphc/langchain";
import { ask, named, S } from "./shared.js";

const t = stateTool(S, named("t"), (_args, _s, run) => run.interrupt<string>("?"));

export default S.graph({
  start: "model",
  nodes: { model: ask, tools: toolNode([t]) },
  edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model" },
});
