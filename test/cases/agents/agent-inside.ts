// expect: ok
// bounds: steps=2 sub/model=6
import { tool } from "@langchain/core/tools";
import { END } from "graphc";
import { toolAgent } from "graphc/langchain";
import { named, S } from "./shared.js";

const t = tool(({ text }) => text, named("t"));

const agent = toolAgent({ tools: [t], limit: 3 });

export default S.graph({
  start: "sub",
  nodes: { sub: { graph: agent, limit: { max: 2, else: END } } },
  edges: { sub: "sub" },
});
