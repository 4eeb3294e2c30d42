// expect: caught-interrupt warning
import { END } from "graphc";
import { hasToolCalls, stateTool, toolNode } from "graphc/langchain";
import { ask, named, S } from "./shared.js";

const t = stateTool(S, named("t"), (_args, _s, run) => {
  try {
    return run.interrupt<string>("?");
  } catch {
    return "no";
  }
});

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode([t]) },
  edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model" },
});
