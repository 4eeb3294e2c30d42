// expect: unreachable-node
import { END } from "graphc";
import { stateTool, toolNode } from "graphc/ai";
import { ask, described, S, search, toTools } from "./shared.js";

export const transfer = stateTool(S, described, () => ({ content: "", goto: "billing" }));

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode({ search }), billing: () => {} },
  edges: { model: toTools, tools: "model", billing: END },
});
