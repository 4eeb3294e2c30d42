// expect: unknown-node
import { stateTool, toolNode } from "graphc/ai";
import { ask, described, S, toTools } from "./shared.js";

const transfer = stateTool(S, described, () => ({ content: "", goto: "billing" }));

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode({ transfer }) },
  edges: { model: toTools, tools: "model" },
});
