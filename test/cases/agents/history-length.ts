// expect: ok
// bounds: model=9
import { tool } from "@langchain/core/tools";
import { END } from "graphc";
import { toolNode } from "graphc/langchain";
import { ask, named, S } from "./shared.js";

const t = tool(({ text }) => text, named("t"));

export default S.graph({
  start: "model",
  nodes: { model: ask, tools: toolNode([t]) },
  edges: { model: (s) => (s.messages.length < 9 ? "tools" : END), tools: "model" },
});
