// expect: ok
import { END } from "graphc";
import { hasToolCalls, stateTool, toolNode } from "graphc/langchain";
import { ask, named, S } from "./shared.js";

const t = stateTool(S, named("t"), (_args, s) => s.user.toUpperCase());

export default S.graph({
  input: ["messages", "user"],
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode([t]) },
  edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model" },
});
