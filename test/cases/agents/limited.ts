// expect: ok
// bounds: steps=8 model=4 tools=4
import { tool } from "@langchain/core/tools";
import { END } from "graphc";
import { hasToolCalls, toolNode } from "graphc/langchain";
import { ask, named, S } from "./shared.js";

const t = tool(({ text }) => text, named("t"));

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode([t]) },
  edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model" },
});
