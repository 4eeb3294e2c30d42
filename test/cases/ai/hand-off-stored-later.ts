// expect: ok
// bounds: billing=1
import type { ToolSet } from "ai";
import { END } from "graphc";
import { stateTool, toolNode } from "graphc/ai";
import { ask, described, S, search, toTools } from "./shared.js";

const transfer = stateTool(S, described, () => ({ content: "", goto: "billing" }));
const tools: ToolSet = { search };
tools.transfer = transfer;

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode(tools), billing: () => {} },
  edges: { model: toTools, tools: "model", billing: END },
});
