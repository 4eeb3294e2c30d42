// expect: ok
// bounds: steps=7
import { tool } from "@langchain/core/tools";
import { END } from "graphc";
import { toolNode } from "graphc/langchain";
import { ask, named, S } from "./shared.js";

const t = tool(({ text }) => text, named("t"));

const tools = toolNode([t]);

export default S.graph({
  start: "model",
  nodes: { model: ask, tools: async (s, run) => ({ ...(await tools(s, run)), used: 1 }) },
  edges: { model: (s) => (s.used < 3 ? "tools" : END), tools: "model" },
});
