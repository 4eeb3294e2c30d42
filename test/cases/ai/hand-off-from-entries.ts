// expect: ok
// bounds: billing=1
import { END } from "graphc";
import { stateTool, toolNode } from "graphc/ai";
import { ask, described, S, search, toTools } from "./shared.js";

const transfer = stateTool(S, described, () => ({ content: "", goto: "billing" }));
const tools = Object.fromEntries(Object.entries({ search, transfer }).filter(([name]) => process.env[name]));

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode(tools), billing: () => {} },
  edges: { model: toTools, tools: "model", billing: END },
});
