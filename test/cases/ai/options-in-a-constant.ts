// expect: ok
// calls: 4
import { toolNode } from "graphc/ai";
import { ask, S, search, toTools } from "./shared.js";

const options = { approve: { search: true } };

export default S.graph({
  start: "model",
  nodes: { model: { run: ask, limit: 4 }, tools: toolNode({ search }, options) },
  edges: { model: toTools, tools: "model" },
});
